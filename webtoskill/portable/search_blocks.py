"""A page as blocks small enough to quote, and any choice of them as valid Markdown."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import namedtuple
from collections.abc import Iterable, Iterator

from .headings import code_lines, headings

GAP = "[…]"
SMALL = 300  # bytes; rows and list items are joined up to this
LARGE = 700  # longer blocks are cut between lines, and longer lines between sentences

# `piece` counts from 1 through the parts of one long line, and is 0 for whole lines.
Block = namedtuple("Block", "first end piece text")

_LINK = re.compile(
    r"\\.|(`+)[^`]+\1|(!?)\[((?:\\.|`[^`]*`|!\[[^\]]*\]\([^)]*\)|[^\[\]\\`])*)\]\((<[^<>]*>|[^()\s]*)(?: \"[^\"]*\")?\)"
)
_ITEM = re.compile(r"[ >]*(?:\||[-*+] |\d+[.)] )")
_TERM = re.compile(r" *- ([^\s#>|~+-].{0,159})$")
_RULE = re.compile(r"[ >]*\|(?: *:?-+:? *\|)+ *$")
_FENCE = re.compile(r"(.*?)(`{3,}|~{3,})")


class Page:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._code = list(code_lines(lines))
        self._headings = list(headings(lines))
        self._heading_lines = [line for line, *_ in self._headings]

    def blocks(self, first: int, end: int) -> Iterator[Block]:
        start, size = first, 0
        texts: list[str] = []
        for number in range(first, end):
            line = self._lines[number] if self._code[number] else _without_addresses(self._lines[number])
            length = len(line.encode())
            if texts and (size + length > LARGE or self._starts_block(number, size)):
                yield Block(start, number, 0, "\n".join(texts))
                texts, size = [], 0
            if length > LARGE:
                yield from (Block(number, number + 1, *piece) for piece in enumerate(_pieces(line), 1))
            elif texts or line.strip() or self._code[number]:
                start = start if texts else number
                texts.append(line)
                size += length
        if texts:
            yield Block(start, end, 0, "\n".join(texts))

    def section(self, line: int) -> list[tuple[int, int, str, str]]:
        """The headings above a line, outermost first."""
        path: list[tuple[int, int, str, str]] = []
        for heading in reversed(self._headings[: bisect_right(self._heading_lines, line)]):
            if not path or heading[1] < path[0][1]:
                path.insert(0, heading)
        return path

    def subject(self, number: int) -> tuple[int, str]:
        """The line and text of the short list item that a line is indented under: the name that it defines."""
        indent = _indent(self._lines[number])
        for above in range(number - 1, max(number - 200, -1), -1) if indent else ():
            line = self._lines[above]
            if line.strip() and _indent(line) < indent:
                item = None if self._code[above] else _TERM.match(_without_addresses(line))
                return (above, item[1]) if item else (-1, "")
        return -1, ""

    def quote(self, blocks: Iterable[Block]) -> tuple[str, list[tuple[int, int]]]:
        """The blocks in page order, each unbroken run under its heading and subject, and the line range of each run."""
        runs: list[list[Block]] = []
        for block in sorted(blocks):
            if runs and self._follows(runs[-1][-1], block):
                runs[-1].append(block)
            else:
                runs.append([block])
        texts, shown = [], -1
        for run in runs:
            line, level, _, _ = (self.section(run[0].first) or [(0, 1, "", "")])[-1]
            title = f"{_without_addresses(self._lines[line])}\n\n" if shown < line < run[0].first and level > 1 else ""
            line, subject = self.subject(run[0].first)
            texts.append(title + (f"{subject}\n\n" if line > shown else "") + self._standalone(run))
            shown = run[-1].end - 1
        return f"\n\n{GAP}\n\n".join(texts), list(dict.fromkeys((run[0].first, run[-1].end) for run in runs))

    def _starts_block(self, number: int, size: int) -> bool:
        line, before = self._lines[number], self._lines[number - 1]
        if not line.strip(" >") or self._code[number - 1]:
            return False
        if not before.strip(" >"):
            return size > 80  # a heading, a term or a lead-in stays with what it introduces
        return size > SMALL and bool(_ITEM.match(line)) and not _RULE.match(line)

    def _follows(self, left: Block, right: Block) -> bool:
        if left.piece or right.piece:
            return bool(left.first == right.first and left.piece + 1 == right.piece)
        return not "".join(self._lines[left.end : right.first]).strip()

    def _standalone(self, run: list[Block]) -> str:
        """A run with the fences and the table header that it was cut from, and no indent that would make it code."""
        lines = [run[0].text]
        for left, right in zip(run, run[1:]):
            lines += [*self._lines[left.end : right.first], right.text]
        lines = ("" if run[0].piece else "\n").join(lines).split("\n")
        if self._code[run[0].first] or not run[0].piece:
            lines[:0] = self._opening(run[0].first)
        indent = _indent(lines[0])
        for number, line in enumerate(lines):
            # Text that is indented less than the start has left the list; what follows keeps its own indent.
            indent = min(indent, _indent(line)) if line.strip() else indent
            lines[number] = line[indent:]
        return _closed(lines).strip("\n")

    def _opening(self, number: int) -> list[str]:
        """The fence or the table header above a line that stands inside a code block or a table."""
        start = number
        if self._code[number]:
            while start and self._code[start - 1]:
                start -= 1
            return self._lines[start : min(start + 1, number)]
        while start and self._lines[start].lstrip(" >")[:1] == "|" == self._lines[start - 1].lstrip(" >")[:1]:
            start -= 1
        if start < number and _RULE.match(self._lines[start + 1]):
            return [_without_addresses(line) for line in self._lines[start : min(start + 2, number)]]
        return []


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _closed(lines: list[str]) -> str:
    """The lines, with a closing fence if they end inside a code block."""
    code = list(code_lines([*lines, ""]))
    if code.pop():
        start = len(code) - code[::-1].index(False) if False in code else 0
        if fence := _FENCE.match(lines[start]):
            lines = [*lines, re.sub("[^ >]", " ", fence[1]) + fence[2]]
    return "\n".join(lines)


def _without_addresses(line: str) -> str:
    """Links become their text. A picture keeps its path, from the skill's top folder."""

    def replace(found: re.Match[str]) -> str:
        if found[4] is None:
            return found[0]
        if found[2] and found[4].startswith("../images/"):
            return f"![{found[3]}](references{found[4][2:]})"
        return _without_addresses(found[3])

    return _LINK.sub(replace, line) if "](" in line else line


def _pieces(line: str) -> Iterator[str]:
    """A long line in parts that end with a sentence, or failing that with a word."""
    longest = LARGE // 2 if line.isascii() else LARGE // 4
    start = 0
    while len(line) - start > longest:
        window = line[start : start + longest]
        for ending in (r"[.!?;] |[。！？；]", r"[ ，、]", r"$"):
            cuts = [found.end() for found in re.finditer(ending, window) if found.end() > longest // 3]
            if cuts := [cut for cut in cuts if window.count("`", 0, cut) % 2 == 0 or ending == "$"]:
                break
        yield window[: cuts[-1]]
        start += cuts[-1]
    yield line[start:]
