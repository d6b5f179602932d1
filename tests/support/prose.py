"""Manuals whose pages have texts of their own, as real ones do."""

import random
import zlib

from .crawls import with_validator
from .server import page

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
NOTICE = "<title>Hold on</title><h1>Hold on</h1><p>We are changing a few pipes at the moment, so look in later.</p>"


def prose(seed, length=60):
    """The same words for the same seed, and others for another."""
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(_SYLLABLES, k=3)) for _ in range(length)).capitalize() + "."


def article(name, text="", more="", menu=()):
    return page(name.title(), f"<p>{text or prose(name)}</p>{more}", menu)


def site(*names):
    """An index and a page for each name, all with the same menu."""
    menu = ["/docs/", *(f"/docs/{name}" for name in names)]
    return {path: article(path.removeprefix("/docs/") or "home", menu=menu) for path in menu}


def validated(routes):
    """Each page with an ETag."""
    return {
        path: with_validator(body, zlib.crc32(repr(body).encode())) if isinstance(body, str | bytes) else body
        for path, body in routes.items()
    }
