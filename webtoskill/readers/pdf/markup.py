"""Writes a PDF's groups of lines as blocks of HTML."""

from collections.abc import Callable, Iterator
from html import escape

from webtoskill.readers.chapters import LONGEST_UNCUT, Block
from webtoskill.readers.pdf.blocks import Group, Kind, Text
from webtoskill.readers.pdf.code import code_text
from webtoskill.readers.pdf.lists import MARKER, Lists
from webtoskill.readers.pdf.model import Figure, Line, Table
from webtoskill.readers.pdf.prose import Hyphenation, inline_html

LONGEST_LABEL = 24  # characters


def to_blocks(groups: list[Group], hyphenation: Hyphenation, picture: Callable[[Figure], str]) -> list[Block]:
    """A whole list is one block. Each page's `#page=N` leads to the first block that starts on it."""
    blocks: list[Block] = []
    lists = Lists()
    reached = 0
    for group in groups:
        lines = list(_lines(group))
        is_heading = isinstance(group, Text) and group.kind is Kind.HEADING
        marker = MARKER.match(lines[0].text) if isinstance(group, Text) and group.kind is Kind.PARAGRAPH else None
        left = lines[0].box.left if isinstance(group, Text) else group.box.left
        if lists.levels and (is_heading or blocks[-1].size > LONGEST_UNCUT):
            blocks[-1].html += lists.block(float("-inf"))
        elif lists.levels and not marker:
            blocks[-1].html += lists.block(left)
        if not lists.levels:
            blocks.append(Block("", 0, place=f"page={group.page}"))
        block = blocks[-1]
        if marker:
            block.html += f"{lists.item(left, marker[1])}<p>{inline_html(lines, hyphenation, marker.end())}</p>"
        elif is_heading:
            block.html, block.level, block.title = inline_html(lines, hyphenation), lines[0].level, lines[0].text
        else:
            block.html += _html(group, hyphenation, picture)
        block.size += sum(len(line.text.encode()) for line in lines)
        block.ids += tuple(f"page={number}" for number in range(reached + 1, group.page + 1))
        reached = max(reached, group.page)
    if lists.levels:
        blocks[-1].html += lists.block(float("-inf"))
    return blocks


def _lines(group: Group) -> Iterator[Line]:
    if isinstance(group, Table):
        return (line for row in group.rows for cell in row for line in cell)
    return iter(group.labels if isinstance(group, Figure) else group.lines)


def _is_label(cell: list[Line]) -> bool:
    """Whether it could name a column. Chinese type seldom has a bold face to say so."""
    spans = [span for line in cell for span in line.spans]
    is_plain = not any(span.font.is_code or span.link or span.text[0].isdigit() for span in spans)
    return all(line.is_bold for line in cell) or (is_plain and sum(len(span.text) for span in spans) <= LONGEST_LABEL)


def _html(group: Group, hyphenation: Hyphenation, picture: Callable[[Figure], str]) -> str:
    if isinstance(group, Figure):
        return f"<p>{picture(group)}</p><p>{inline_html(group.labels, hyphenation)}</p>"
    if isinstance(group, Table):
        rows = ["".join(f"<td>{inline_html(cell, hyphenation)}</td>" for cell in row) for row in group.rows]
        if len(rows) > 1 and all(map(_is_label, group.rows[0])):
            return f"<table><thead><tr>{rows[0]}</tr></thead><tr>{'</tr><tr>'.join(rows[1:])}</tr></table>"
        return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"
    if group.kind is Kind.CODE:
        return f"<pre>{escape(code_text(group.lines), quote=False)}</pre>"
    return f"<p>{inline_html(group.lines, hyphenation)}</p>"
