"""Removes the marks, such as ¶, with which a heading links to itself."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from webtoskill.content.decisions import Decision
from webtoskill.content.dom.roles import Role, RoleIndex
from webtoskill.content.dom.tree import HEADINGS, Element, holds, raw_text, text_of

_SIGNS = frozenset({"", "#", "¶", "§", "🔗", "⚓", "↑", "◆", "∞"})
_WORDS = frozenset({"link", "permalink", "anchor"})
_PADDING = re.compile("[\\s\u200b\ue000-\uf8ff]")  # icon fonts draw private characters
_PERMALINK = re.compile(r"(?i)\W*(perma(nent )?link|(direct |copy )?link( to .*)?|anchor|section titled .*)\W*")


def permalinks(root: Element, found: RoleIndex) -> Iterator[Decision]:
    for mark in found[Role.PERMALINK]:
        if _is_mark(mark, _SIGNS | _WORDS):
            yield _permalink(mark)
    for line in list(root.iter(*HEADINGS, "dt")):
        yield from _marks_of(line)


def _permalink(mark: Element) -> Decision:
    return Decision(mark, "permalink", "it only links to its own heading")


def _marks_of(line: Element) -> Iterator[Decision]:
    for link in list(line.iter("a")) if len(line) else ():
        address = link.get("href", "")
        if "#" not in address:
            continue
        is_own = address[1:] == line.get("id") and not (link.tail or "").strip() and _PERMALINK.fullmatch(text_of(link))
        is_icon = not text_of(link) and bool(text_of(line)) and _leads_to(address, line)
        is_toggle = address == "#" and "toggle" in link.get("class", "")
        if is_icon or _is_mark(link, _SIGNS) or ((is_own or is_toggle) and _has_several_pieces(line)):
            yield _permalink(link)
        elif len(link) and link[0].tag == "span" and not link.text and text_of(link[0]) in ("#", "¶"):
            yield _permalink(link[0])
    after = line.getnext()
    if after is not None and after.tag == "a" and after.get("href", "")[:1] == "#" and _is_mark(after, _SIGNS):
        yield _permalink(after)


def _leads_to(address: str, line: Element) -> bool:
    """Whether an address is that of a heading, of an anchor in it or of the section that it opens."""
    places = (*line.iter(), *islice(line.iterancestors(), 1))
    return address.startswith("#") and any(place.get("id") == unquote(address[1:]) for place in places)


def _is_mark(element: Element, marks: frozenset[str]) -> bool:
    if len(element) and any(image.get("alt", "").lower() not in _SIGNS | _WORDS for image in element.iter("img")):
        return False
    text = _PADDING.sub("", raw_text(element)).lower()
    if text not in marks or holds(element, "pre", "code", *HEADINGS):
        return False
    # A heading may be nothing but a link that reads "Link".
    line = next(element.iterancestors(*HEADINGS, "dt"), None)
    return not text or line is None or _has_several_pieces(line)


def _has_several_pieces(line: Element) -> bool:
    return len(list(islice(filter(str.strip, line.itertext()), 2))) > 1
