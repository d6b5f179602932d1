"""Code for the sites that a profile alone cannot describe. Each has one folder here, with up to three files.

    source.py   `PLATFORM`, a `base.Platform` that reads the site's own table of contents or text.
                A profile selects it with `source = "<folder>"`.
    repairs.py  `STEPS`, named functions that turn the site's markup into ordinary HTML.
                A profile selects them with `steps = ["<folder>-<what it repairs>"]`.
    browser.js  A script that copies data out of a rendered page.

`webtoskill.plugins` finds these files by name, so there is no list to extend.
"""
