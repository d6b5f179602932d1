"""Writes any choice of a page's blocks as valid Markdown that shows where text was left out."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .page import TABLE_RULE, Block, Page, without_addresses

GAP = "[…]"
LONGEST_TERM = 160  # characters; a longer list item is text, not a name to repeat above its parts

_TERM = re.compile(r"[ >]*- ([^\s#>|~+].*)")


def quote(page: Page, blocks: Iterable[Block]) -> str:
    """The blocks in page order, each unbroken run under its heading and its term."""
    runs: list[list[Block]] = []
    for block in sorted(blocks):
        if runs and _follows(page, runs[-1][-1], block):
            runs[-1].append(block)
        else:
            runs.append([block])
    texts, shown = [], -1
    for run in runs:
        first, above = run[0].first, page.headings_above(run[0].first)
        labels = [(heading.line, without_addresses(page.lines[heading.line])) for heading in above[-1:]]
        labels = [label for label in labels if above[-1].level > 1] + [term_above(page, first)]
        texts.append("".join(f"{text}\n\n" for line, text in labels if shown < line < first) + _standalone(page, run))
        shown = run[-1].end - 1
    return f"\n\n{GAP}\n\n".join(texts)


def term_above(page: Page, line: int) -> tuple[int, str]:
    """The line and the text of the term that a line helps to define, or -1 and ""."""
    parent = page.parent_item(line)
    term = _TERM.match(without_addresses(page.lines[parent])) if parent >= 0 else None
    if term and len(term[1]) > LONGEST_TERM and "(" in term[1][:LONGEST_TERM] and not term[1].endswith("."):
        return parent, f"{term[1].partition('(')[0].lstrip('`*')}(…)"  # a long signature
    return (parent, term[1]) if term and len(term[1]) <= LONGEST_TERM else (-1, "")


def _follows(page: Page, left: Block, right: Block) -> bool:
    if left.first == right.first:
        return bool(left.piece + 1 == right.piece)
    return right.piece <= 1 and _ends_line(page, left) and not "".join(page.lines[left.end : right.first]).strip(" >")


def _ends_line(page: Page, block: Block) -> bool:
    if not block.piece:
        return True
    line = page.lines[block.first]
    return (line if page.code_block(block.first) else without_addresses(line)).endswith(block.text)


def _standalone(page: Page, run: list[Block]) -> str:
    """A run with the fences and the table header that it was cut from, and no indent that would make it code."""
    text = run[0].text
    for left, right in zip(run, run[1:]):
        between = "" if left.first == right.first else "\n".join(["", *page.lines[left.end : right.first], ""])
        text += between + right.text
    lines = [*_opening(page, run[0]), *text.split("\n"), *_closing(page, run[-1])]
    indent = len(lines[0])
    for number, line in enumerate(lines):
        # Text that is indented less than the start has left the list; what follows keeps its own indent.
        indent = min(indent, len(line) - len(line.lstrip(" "))) if line.strip() else indent
        lines[number] = line[indent:]
    return "\n".join(lines).rstrip("\n >").lstrip("\n") if lines[-1].strip(" >") == "" else "\n".join(lines)


def _opening(page: Page, block: Block) -> list[str]:
    """What a block inside code or a table needs before it: the fence and a gap mark, or the header."""
    lines, start = page.lines, block.first
    if (code := page.code_block(start)) and code[0] < start:
        is_cut = start > code[0] + 1 or block.piece > 1
        return [lines[code[0]], *[_margin(lines[code[0]]) + GAP] * is_cut]
    while start and lines[start].lstrip(" >")[:1] == "|" == lines[start - 1].lstrip(" >")[:1]:
        start -= 1
    if start < block.first and not block.piece and TABLE_RULE.match(lines[start + 1]):
        return [without_addresses(line) for line in lines[start : min(start + 2, block.first)]]
    return []


def _closing(page: Page, block: Block) -> list[str]:
    """What a block that ends inside code needs after it: a gap mark and the fence."""
    code = page.code_block(block.end - 1)
    if not code or block.end == code[1]:
        return []
    is_cut = block.end < code[1] - 1 or not _ends_line(page, block)
    return [*[_margin(page.lines[code[0]]) + GAP] * is_cut, page.lines[code[1] - 1]]


def _margin(fence: str) -> str:
    """The indent and the quote marks of the lines inside a code block."""
    return re.sub("[^ >]", " ", re.split("[`~]", fence)[0])
