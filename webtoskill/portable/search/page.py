"""The structure of a page's Markdown: its sections and terms, and its text as blocks small enough to quote."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import namedtuple
from collections.abc import Iterator

from ..headings import code_blocks, headings

SHORT_LEAD = 80  # bytes; a heading, a term or a lead-in this short stays with what it introduces
SMALL = 300  # rows and list items are joined up to this
LARGE = 700  # longer blocks are cut between lines, and longer lines between sentences
WHOLE_CODE = 1200  # a code block up to this is never cut
LOOK_BACK = 400  # lines, for the term or the step that a line belongs to

# `piece` counts from 1 through the parts of one long line, and is 0 for whole lines.
Block = namedtuple("Block", "first end piece text")
Heading = namedtuple("Heading", "line level text slug")

TABLE_RULE = re.compile(r"[ >]*\|(?: *:?-+:? *\|)+ *$")
_LINK = re.compile(
    r"\\.|(`+)[^`]+\1|(!?)\[((?:\\.|`[^`]*`|!\[[^\]]*\]\([^)]*\)|[^\[\]\\`])*)\]\((<[^<>]*>|[^()\s]*)(?: \"[^\"]*\")?\)"
)
_ITEM_OR_ROW = re.compile(r"[ >]*(?:\||[-*+] |\d+[.)] )")
# A list item, a row or a line made only of links to pages of the manual, as in a table of contents or an index.
_CONTENTS_ENTRY = re.compile(r"[ >]*(?:[-*+|] |\d+[.)] )?(?:\[(?:(?!\]\().)*\]\((?:[\w.-]+\.md|#)[^)]*\)[,|· ]*)+$")
_MAY_BE_ENTRY = re.compile(r"[ >]*[-*+|\d[]")
_STEP = re.compile(r"\d+[.)] ")


class Page:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.headings = list(map(Heading._make, headings(lines)))
        self._heading_lines = [heading.line for heading in self.headings]
        self._code = {line: block for block in code_blocks(lines) for line in range(*block)}

    def code_block(self, line: int) -> tuple[int, int] | None:
        """The first and the end line of the code block that has this line."""
        return self._code.get(line)

    def headings_above(self, line: int) -> list[Heading]:
        """Outermost first."""
        path: list[Heading] = []
        for heading in reversed(self.headings[: bisect_right(self._heading_lines, line)]):
            if not path or heading.level < path[0].level:
                path.insert(0, heading)
        return path

    def section(self, line: int) -> tuple[int, int]:
        """The first and end line of a line's section with its subsections. The title's section is the introduction."""
        position = bisect_right(self._heading_lines, line)
        first, level, *_ = self.headings[position - 1] if position else (0, 1)
        ends = (heading.line for heading in self.headings[position:] if level == 1 or heading.level <= level)
        return first, next(ends, len(self.lines))

    def parent_item(self, line: int) -> int:
        """The line of the list item that a line is indented under, or -1."""
        indent = indent_of(self.lines[line])
        for above in range(line - 1, max(line - LOOK_BACK, -1), -1) if indent else ():
            text = self.lines[above]
            if text.strip(" >") and indent_of(text) < indent:
                return above if above not in self._code and _ITEM_OR_ROW.match(text) else -1
        return -1

    def item_end(self, line: int) -> int:
        """The end line of a list item. Terms with no text of their own share that of the next."""
        indent, has_text = indent_of(self.lines[line]), False
        for number in range(line + 1, len(self.lines)):
            text = self.lines[number]
            if not text.strip(" >"):
                continue
            if indent_of(text) > indent:
                has_text = True
            elif has_text or self.lines[number - 1].strip(" >") or not text.startswith("- ", indent):
                return number
        return len(self.lines)

    def procedure(self, line: int) -> tuple[int, int] | None:
        """The first and end line of the numbered list that has this line."""
        while line >= 0 and not self._is_step(line):
            line = self.parent_item(line)
        if line < 0:
            return None
        indent, first, end = indent_of(self.lines[line]), line, line
        for number in self._lines_in_list(range(line, max(line - LOOK_BACK, -1), -1), indent):
            first = number if indent_of(self.lines[number]) == indent else first
        for number in self._lines_in_list(range(line, len(self.lines)), indent):
            end = number + 1
        return first, end

    def next_text(self, line: int) -> int:
        """The first line from this one on that is not blank."""
        return next((at for at in range(line, len(self.lines)) if self.lines[at].strip(" >")), len(self.lines))

    def blocks(self, first: int, end: int) -> Iterator[Block]:
        """The blocks of these lines, without tables of contents. A short code block is whole even if it juts out."""
        start = number = first
        while number < end:
            if code := self._code.get(number):
                yield from self._text_blocks(start, number)
                text = "\n".join(self.lines[slice(*code)])
                if len(text.encode()) <= WHOLE_CODE:
                    yield Block(*code, 0, text)
                else:
                    yield from self._text_blocks(number, min(end, code[1]))
                start = number = code[1]
            elif _MAY_BE_ENTRY.match(self.lines[number]) and self._is_contents_entry(number):
                yield from self._text_blocks(start, number)
                start = number = number + 1
            else:
                number += 1
        yield from self._text_blocks(start, end)

    def _is_step(self, line: int) -> bool:
        return line not in self._code and bool(_STEP.match(self.lines[line].lstrip(" >")))

    def _lines_in_list(self, numbers: range, indent: int) -> Iterator[int]:
        """The lines with text, up to the first that is neither a step nor indented under one."""
        for number in numbers:
            if self.lines[number].strip(" >"):
                depth = indent_of(self.lines[number])
                if depth < indent or (depth == indent and not self._is_step(number)):
                    return
                yield number

    def _is_contents_entry(self, line: int) -> bool:
        """A line made of links to the manual, or a short label among such items. A term with text is neither."""
        text, following = self.lines[line], self.next_text(line + 1)
        below = self.lines[following] if following < len(self.lines) else ""
        is_parent = indent_of(below) > indent_of(text)
        if _CONTENTS_ENTRY.match(text):
            return not is_parent or bool(_ITEM_OR_ROW.match(below))
        is_label = len(text) <= SHORT_LEAD and "|" not in text and bool(_CONTENTS_ENTRY.match(below))
        return is_label and (is_parent or bool(_CONTENTS_ENTRY.match(self.lines[line - 1])))

    def _text_blocks(self, first: int, end: int) -> Iterator[Block]:
        start, size = first, 0
        texts: list[str] = []
        for number in range(first, end):
            line = self.lines[number] if number in self._code else without_addresses(self.lines[number])
            length = len(line.encode())
            if texts and (size + length > LARGE or self._starts_block(number, size)):
                yield Block(start, number, 0, "\n".join(texts))
                texts, size = [], 0
            if length > LARGE:
                yield from (Block(number, number + 1, *piece) for piece in enumerate(_pieces(line), 1))
            elif texts or line.strip(" >") or number in self._code:
                start = start if texts else number
                texts.append(line)
                size += length
        if texts:
            yield Block(start, end, 0, "\n".join(texts))

    def _starts_block(self, number: int, size: int) -> bool:
        line, before = self.lines[number], self.lines[number - 1]
        if not line.strip(" >") or number in self._code:
            return False
        if not before.strip(" >"):
            return size > SHORT_LEAD
        return size > SMALL and bool(_ITEM_OR_ROW.match(line)) and not TABLE_RULE.match(line)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" >"))


def without_addresses(line: str) -> str:
    """Links become their text. A picture keeps its path, from the skill's top folder."""

    def replace(found: re.Match[str]) -> str:
        if found[4] is None:
            return found[0]
        if found[2] and found[4].startswith("../images/"):
            return f"![{found[3]}](references{found[4][2:]})"
        return without_addresses(found[3])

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
