"""Writes what styles do to the text as ordinary markup, which Markdown can spell."""

from lxml import etree

from webtoskill.content.dom.roles import Role, RoleIndex
from webtoskill.content.dom.tree import HEADINGS, INLINE_TAGS, Element, holds, raw_text, within, wrap_content

_LINES = ("a", "p", "button", "label", "summary", "caption", "legend", "dt", "strong", "b", *HEADINGS)
_TEXT_BEFORE = etree.XPath("string(preceding-sibling::node()[1])")
_TEXT_AFTER = etree.XPath("string(following-sibling::node()[1])")


def write_as_markup(found: RoleIndex) -> None:
    rows = {row for row in found[Role.ROW] if not _is_code(row)}
    for row in rows:
        for item in row:
            if item.tag in INLINE_TAGS or item.tag == "button" or "-" in str(item.tag):
                _set_apart(item)
    for block in found[Role.BLOCK]:
        if block.tag not in INLINE_TAGS or block.getparent() in rows or within(block, "code"):
            continue
        if block.tag == "span" and not within(block, *_LINES):
            block.tag = "p"
        else:
            _set_apart(block)
    for spaced in found[Role.SPACED]:
        # A single letter with a margin is a drop cap.
        if spaced.tag in ("span", "small") and len(raw_text(spaced)) > 1 and not within(spaced, "code", "pre"):
            _part_words(spaced)
    for struck in found[Role.STRUCK]:
        if struck.tag not in ("s", "del", "strike", "pre") and not within(struck, "code", "s", "del", "strike"):
            _strike(struck)


def _is_code(element: Element) -> bool:
    return element.tag == "code" or within(element, "code")


def _set_apart(element: Element) -> None:
    if (before := element.getprevious()) is not None:
        before.tail = (before.tail or "") + " "
    elif (parent := element.getparent()) is not None:
        parent.text = (parent.text or "") + " "
    element.tail = " " + (element.tail or "")


def _part_words(element: Element) -> None:
    """Adds a space only where a word of the element would run into one beside it."""
    text = raw_text(element)
    if text[0].isalnum() and _TEXT_BEFORE(element)[-1:].isalnum():
        element.text = " " + (element.text or "")
    if text[-1].isalnum() and _TEXT_AFTER(element)[:1].isalnum():
        element.tail = " " + (element.tail or "")


def _strike(element: Element) -> None:
    """Markdown strikes out only within a line, so a block of blocks is struck one by one."""
    if element.tag == "code":
        wrap_content(element, "code")
        element.tag = "del"
    elif holds(element, "p", "div", "li", "td", "pre", *HEADINGS):
        for child in element:
            if child.tag != "pre":
                _strike(child)
    else:
        wrap_content(element, "del")
