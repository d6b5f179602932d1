"""Words that only a style sheet has, in the `content` of `::before` and `::after`, such as "required"."""

import re
from contextlib import suppress

from webtoskill.content.css.selectors import unescape
from webtoskill.content.dom import styles
from webtoskill.content.dom.tree import HEADINGS, Element, holds, style_of, text_of, within
from webtoskill.portable.text import printable

LONGEST_LABEL = 60  # characters; a longer text is the theme's message to the author
_CONTENT = re.compile(r"""(?:^|;)\s*content\s*:\s*(["'])((?:(?!\1)[^\\]|\\.)*+)\1\s*(?:!important\s*)?(?:;|$)""")
_UNREAD = re.compile(r"display: ?none|visibility: ?hidden|opacity: ?0(?![.\d])|font[^;]*(icon|symbol|awesome)", re.I)
_WORD = re.compile(r"[^\W\d_]{2}")
_ANSWER = re.compile("[✓✔✅☑✗✘✕✖❌]\ufe0f?")
_ICON_NAME = re.compile(r"[a-z]+(_[a-z]+)+")
# What a style writes on a control says what a click does, and on code it is the language or a prompt.
_NO_HOSTS = ("a", "button", "summary", "pre", "code", *HEADINGS)


def text_in(block: str) -> str:
    """The words or the sign that a rule's declarations show, or ""."""
    found = _CONTENT.search(block)
    text = unescape(found[2]) if found else ""
    return text if (_WORD.search(text) or _ANSWER.search(text)) and not _UNREAD.search(block) else ""


def write(hosts: list[Element]) -> None:
    """Makes it text of the elements that show it."""
    for host in hosts:
        if host.tag in _NO_HOSTS or within(host, *_NO_HOSTS) or holds(host, "pre", "button"):
            continue
        before, after = (_meaning(host, place) for place in styles.PSEUDO_ELEMENTS)
        if before:
            host.text = f"{before} {host.text or ''}"
        if after and len(host):
            host[-1].tail = f"{host[-1].tail or ''} {after}"
        elif after:
            host.text = f"{host.text or ''} {after}"


def _meaning(host: Element, place: str) -> str:
    """A word that the element does not say itself, or a tick or cross that is all that a cell shows."""
    text = ""
    with suppress(ValueError):  # a page's own `style` may have a property of this name
        text = printable(bytes.fromhex(style_of(host).get(place, "")).decode()).strip()
    if _ANSWER.fullmatch(text):
        cell = host if host.tag == "td" else next(host.iterancestors("td"), None)
        return text if cell is not None and not text_of(cell) else ""
    is_word = (
        _WORD.search(text) and not _ICON_NAME.fullmatch(text) and len(text) <= LONGEST_LABEL and text.isprintable()
    )
    return text if is_word and text.strip(":()[] ").lower() not in text_of(host).lower() else ""
