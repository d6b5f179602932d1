"""Finds the empty elements in a page's text that a script may fill."""

from collections.abc import Iterator
from itertools import islice

from lxml import etree

from webtoskill.content.classify.closed_controls import has_content
from webtoskill.content.dom.tree import HEADINGS, Element, within

_PROSE = frozenset({"p", "pre", "ul", "ol", "table", "blockquote", *HEADINGS})
_BOXES = frozenset({"div", "section", "figure", "ul", "ol", "pre", "table"})
_BLANK_LEAVES = etree.XPath(".//*[not(*)][not(normalize-space())]")
_LOOKS = frozenset({"class", "style", "role", "aria-hidden"})  # attributes that say nothing about what is to come


def empty_places(main: Element) -> Iterator[Element]:
    """Empty blocks beside prose, tables with only a head, and empty spans that carry data."""
    for place in dict.fromkeys(map(_place_around, _BLANK_LEAVES(main))):
        if place is not None and not within(place, "pre", "svg", "math", "template", "noscript", "button", "a"):
            yield place


def is_addressed(place: Element) -> bool:
    """Whether it has a name or data that a script could fill it by. Others are mostly there for the layout."""
    is_bare = not place.attrib and not len(place)
    return is_bare or "-" in str(place.tag) or not _LOOKS.issuperset(place.attrib)


def is_beside_prose(element: Element) -> bool:
    holders = (element, *islice(element.iterancestors(), 1 if element.tag == "select" else 0))
    return any(
        one is not None and one.tag in _PROSE for each in holders for one in (each.getprevious(), each.getnext())
    )


def _place_around(leaf: Element) -> Element | None:
    """The place that an element without text or children stands for, if any."""
    if leaf.tag == "tbody":
        return leaf
    if leaf.tag == "span" and any(name.startswith("data-") for name in leaf.attrib) and within(leaf, "p"):
        return leaf
    if leaf.tag not in _BOXES and leaf.tag != "code" and "-" not in str(leaf.tag):
        return None
    for box in (leaf, *islice(leaf.iterancestors(), 3)):
        if has_content(box):
            break
        if box.tag != "code" and is_beside_prose(box) and not _is_anchor(box):
            return box
    return None


def _is_anchor(box: Element) -> bool:
    after = box.getnext()
    return after is not None and after.tag in HEADINGS and box.keys() == ["id"]
