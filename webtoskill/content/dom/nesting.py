"""Parses HTML with libxml2, and mends the places where that nests elements otherwise than a browser."""

import re
from itertools import takewhile

from lxml import etree

from webtoskill.content.dom.tree import HEADINGS, Element, holds
from webtoskill.errors import WebToSkillError

DEEPEST_NESTING = 2048  # libxml2's own limit
# libxml2 drops what follows the end of the body, and nests what follows a `wbr` inside it.
_MISREAD = re.compile(rb"<(?:/body|/html|/?wbr|/BODY|/HTML|WBR)\s*/?>")
_STRAY_END = re.compile(r"Unexpected end tag : (\w+)$")
# libxml2 ends these at the first block inside them, and then reports their real end tag.
_CUT_SHORT = frozenset({*HEADINGS, "pre", "a", "b", "i", "u", "tt", "font", "span", "small", "big", "address"})
_DISGUISE = "webtoskill-"
_HEADING_WITH_END = re.compile(rb"(<(h[1-6])\b(?:[^<]++|<(?!/?h[1-6]))*+</)h[1-6]", re.IGNORECASE)
_BREAK_AS_END = re.compile(rb"(?<!<br>)</br>", re.IGNORECASE)
_NOT_IN_HEADINGS = ("pre", "table", "tr", "td", "th", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", *HEADINGS)
_IN_HEAD = frozenset({"title", "meta", "link", "base", "style", "script", "noscript", "template"})


def parse_tree(data: bytes, url: str) -> Element:
    """The `html` element of a page in UTF-8. It always has a `body`."""
    data = _MISREAD.sub(b"", data)
    root, stray_ends = _parse(data, url)
    if (mended := _mend_tags(data, stray_ends)) != data:
        root, _ = _parse(mended, url)
        _undisguise(root, stray_ends & _CUT_SHORT)
    if (body := root.find("body")) is None:
        body = etree.SubElement(root, "body")
    _move_out_of_head(root, body)
    _close_headings(body)
    _close_list_items(body)
    _close_cells(body)
    return root


def _parse(data: bytes, url: str) -> tuple[Element, set[str]]:
    """The tree, and the names of the end tags that libxml2 could not place."""
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root: Element | None = etree.fromstring(data or b" ", parser)
    errors = [error.message.strip() for error in parser.error_log]
    if any("Excessive depth" in error for error in errors):
        raise WebToSkillError(f"{url} nests elements more than {DEEPEST_NESTING} deep; leave it out with --exclude.")
    stray_ends = {found[1] for error in errors if (found := _STRAY_END.match(error))}
    return etree.Element("html") if root is None else root, stray_ends


def _mend_tags(data: bytes, stray_ends: set[str]) -> bytes:
    """Rewrites the tags of these names, so that a second parse reads them as a browser does."""
    if "br" in stray_ends:
        data = _BREAK_AS_END.sub(b"<br>", data)
    if not stray_ends.isdisjoint(HEADINGS):  # any heading's end tag closes any heading
        data = _HEADING_WITH_END.sub(rb"\1\2", data)
    if names := "|".join(sorted(stray_ends & _CUT_SHORT)).encode():  # an unknown element may hold anything
        data = re.sub(rb"(?i)<(/?)(?=(?:%s)[\s>])" % names, rb"<\1" + _DISGUISE.encode(), data)
    return data


def _undisguise(root: Element, names: set[str]) -> None:
    for name in names:
        for element in list(root.iter(_DISGUISE + name)):
            element.tag = name
    # These hold their markup as text.
    for element in root.iter("script", "textarea", "xmp", "title"):
        element.text = (element.text or "").replace(f"<{_DISGUISE}", "<").replace(f"</{_DISGUISE}", "</")


def _move_out_of_head(root: Element, body: Element) -> None:
    """libxml2 leaves newer elements in the head."""
    if strays := [child for child in root.iterfind("head/*") if child.tag not in _IN_HEAD]:
        strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), None
        body[:0] = strays


def _close_headings(body: Element) -> None:
    for heading in [heading for heading in body.iter(*HEADINGS) if len(heading) and holds(heading, *_NOT_IN_HEADINGS)]:
        for badge in heading.iterfind(".//small/pre"):  # a version beside the title
            badge.tag, badge.text = "span", f" {badge.text or ''}"
        if holds(heading, *_NOT_IN_HEADINGS):
            _close_early(heading)


def _close_early(heading: Element) -> None:
    """A heading without an end tag ends at its first block."""
    inner = etree.Element(heading.tag)
    inner.text, heading.text, heading.tag = heading.text, None, "div"
    blocks = ("p", "div", *_NOT_IN_HEADINGS)
    inner.extend(list(takewhile(lambda child: next(child.iter(*blocks), None) is None, heading)))
    heading.insert(0, inner)


def _close_list_items(body: Element) -> None:
    """libxml2 nests an item in the one before, when that one's end tag is left out."""
    for item in reversed([item for item in body.iter("li", "dt", "dd") if _parent_tag(item) not in ("ul", "ol", "dl")]):
        holder = next(item.iterancestors("li", "dt", "dd", "ul", "ol", "dl", "menu", "td", "blockquote"), None)
        if holder is not None and holder.tag in ("li", "dt", "dd") and (holder.tag == "li") == (item.tag == "li"):
            _move_behind(item, holder)


def _close_cells(body: Element) -> None:
    """It does the same with cells and rows, when an element in the cell before is left open."""
    for cell in reversed([cell for cell in body.iter("td", "th") if _parent_tag(cell) != "tr"]):
        holder = next(cell.iterancestors("td", "th", "tr", "table"), None)
        if holder is not None and holder.tag in ("td", "th"):
            _move_behind(cell, holder)
    for row in reversed([row for row in body.iter("tr") if _parent_tag(row) not in ("table", "tbody", "thead")]):
        holder = next(row.iterancestors("tr", "table"), None)
        if holder is not None and holder.tag == "tr":
            _move_behind(row, holder)


def _move_behind(first: Element, holder: Element) -> None:
    """Takes an element, and its later siblings, out of the holder."""
    for moved in reversed([first, *first.itersiblings()]):
        holder.addnext(moved)


def _parent_tag(element: Element) -> object:
    return None if (parent := element.getparent()) is None else parent.tag
