"""Reads an element's text with a line break wherever a browser would show one."""

import re
from itertools import islice

from lxml import etree

from webtoskill.content.dom.tree import Element, holds, raw_text, style_of
from webtoskill.content.elements.code.hints import LINE_TAGS, Part, is_block_line, part_of


def shown_text(block: Element) -> str:
    # Spans and `code` elements stand for lines only where nothing else breaks them.
    spans_are_lines = (
        "\n" not in raw_text(block).strip()
        and not any(_is_between_lines(br) for br in block.iter("br"))
        and len(list(islice(filter(_is_line_span, block.iterdescendants()), 2))) > 1
    )
    if not spans_are_lines and not holds(block, "br", *LINE_TAGS):
        return raw_text(block)
    pieces: list[str] = []
    open_lines: dict[Element, int] = {}  # each with the count of pieces before it
    for event, element in etree.iterwalk(block, events=("start", "end")):
        if event == "start":
            if element is not block and (is_block_line(element) or (spans_are_lines and _is_line_span(element))):
                _end_line(pieces)
                open_lines[element] = len(pieces)
            text = "\n" if element.tag == "br" else element.text
        elif element in open_lines:
            if open_lines.pop(element) == len(pieces) and _is_blank_line(element):
                pieces.append("\n")
            _end_line(pieces)
            text = _after_line(element)
        else:
            text = None if element is block else element.tail
        if text:
            pieces.append(text)
    return "".join(pieces)


def collapse_spaces(block: Element) -> None:
    """Drops the white space that a browser ignores outside `pre`, where only `br` and no-break spaces lay text out."""
    for part in block.iter():
        part.text = part.text and re.sub(r"[ \t\n]+", " ", part.text)
        if part is block or part.tag in LINE_TAGS:
            part.text = part.text and part.text.lstrip(" ")
        if part is not block and part.tail:
            part.tail = re.sub(r"[ \t\n]+", " ", part.tail)
            if part.tag == "br":
                part.tail = part.tail.lstrip(" ")


def _end_line(pieces: list[str]) -> None:
    if pieces and not pieces[-1].endswith("\n"):
        pieces.append("\n")


def _after_line(line: Element) -> str:
    """The text that follows a line. Space between two lines only lays out the source, but after a run it is code."""
    if not (tail := line.tail):
        return ""
    text, following = raw_text(line), line.getnext()
    is_between = following is None or following.tag in LINE_TAGS or _is_line_span(following)
    if tail.isspace() and is_between and "\n" not in text.strip():
        return ""
    return tail if text.endswith("\n") else tail.removeprefix("\n")


def _is_between_lines(br: Element) -> bool:
    parent = br.getparent()
    return parent is None or not _is_line_span(parent)


def _is_line_span(element: Element) -> bool:
    if element.tag == "code":
        neighbours = (element.getprevious(), element.getnext())
        return not element.tail and any(other is not None and other.tag == "code" for other in neighbours)
    if part_of(element) is Part.LINE or element.get("data-line") is not None:
        return True
    return element.tag == "span" and style_of(element).get("display") == "block"


def _is_blank_line(empty: Element) -> bool:
    """Whether an empty element is a blank line, and not a leftover such as an emptied toolbar."""
    return not empty.get("class") or empty.tag != "div" or part_of(empty) is Part.LINE
