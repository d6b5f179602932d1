"""Makes a page from markup that is all content, such as a reader's own HTML. Nothing is removed as boilerplate."""

from collections import defaultdict

from lxml import etree

from webtoskill.content.clean.title import name_in
from webtoskill.content.convert import write_page
from webtoskill.content.dom.document import parse
from webtoskill.content.dom.roles import RoleIndex
from webtoskill.content.dom.tree import HEADINGS, Element, prepend, raw_text, rewrite, select, text_of, within
from webtoskill.content.elements import formulas, media
from webtoskill.content.elements.code import languages
from webtoskill.profiles import Profile
from webtoskill.records.reading import Page


def page_from_html(html: str, url: str, title: str = "") -> Page:
    """Converts an HTML fragment whose relative links start from `url`.

    An H1 that comes before all other headings names the page; failing that, `title`, a `<title>` or the file's name.
    """
    document = parse(html, url)
    root = document.body
    etree.strip_elements(root, "script", "style", "template", with_tail=False)
    for block in [block for block in root.iter("pre") if not within(block, "pre")]:
        _flatten_code(block)
    for box in select(root, "input[type=checkbox]"):
        rewrite(box, "x-task", "[ ]" if box.get("checked") is None else "[x]")
    formulas.tidy(select(root, "span.math, math"))
    media.tidy(root)
    _keep_one_title(root, title or document.title or name_in(url))
    no_roles: RoleIndex = defaultdict(list)
    return write_page(document, root, no_roles, Profile(), [])


def _flatten_code(block: Element) -> None:
    attributes = {"id": block.get("id", ""), "lang": languages.of([*block.iter("code"), block])}
    rewrite(block, "pre", raw_text(block).strip("\n"))
    block.attrib.update({name: value for name, value in attributes.items() if value})


def _keep_one_title(root: Element, fallback: str) -> None:
    """Puts the title first. If other H1s remain, every heading moves down a level."""
    headings = list(root.iter(*HEADINGS))
    if headings and headings[0].tag == "h1" and text_of(headings[0]):
        opening = headings.pop(0)
        title = etree.Element("h1", dict(opening.attrib))
        title.text = opening.text
        title.extend(list(opening))
        rewrite(opening, "div")
    else:
        title = etree.Element("h1")
        title.text = fallback
    if any(heading.tag == "h1" for heading in headings):
        for heading in headings:
            heading.tag = HEADINGS[min(HEADINGS.index(str(heading.tag)) + 1, len(HEADINGS) - 1)]
    prepend(root, title)
