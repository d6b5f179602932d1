"""Removes line numbers: inside a code block, beside it, or in the first column of a table."""

import re

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.tree import Element, holds, raw_text, style_of
from webtoskill.content.elements.code import syntax
from webtoskill.content.elements.code.hints import Part, part_of
from webtoskill.content.elements.code.lines import shown_text

RULE = "line-numbers"
_NUMBERS = re.compile(r"[\d\s.:|_]*")

_GUTTER_STYLE = re.compile(r"user-select:\s*none")
_GUTTER_COLOUR = re.compile(r"#008080|\(0, ?128, ?128\b")  # the teal of a widely used blog editor's numbers
_START = "\ue000"  # stand on both sides of a number while its place in the line is checked
_END = "\ue001"


def is_marked_gutter(element: Element) -> bool:
    """Whether it is named or styled like a gutter, and holds nothing but numbers.

    The name is not enough: Prism calls the code itself `line-numbers`.
    """
    if element.tag == "code" and not holds(element, "span"):
        return False
    is_unselectable = element.get("aria-hidden") == "true" or _GUTTER_STYLE.search(element.get("style", ""))
    if part_of(element) is Part.GUTTER:
        return bool(_NUMBERS.fullmatch(raw_text(element)))
    return bool(is_unselectable) and "".join(raw_text(element).split()).isdecimal()


def numbers_lines(element: Element, code: str) -> bool:
    """Whether it holds nothing but one rising number for each line of `code`."""
    numbers = _numbers_in(element)
    # Some gutters also number the empty line after the last line break.
    return len(numbers) > 1 and len(numbers) - code.strip("\n").count("\n") in (1, 2) and _counts_up(numbers)


def is_block_of_numbers(pre: Element) -> bool:
    """Whether a `pre` is the gutter of the next one. It must be marked or stand in a row: input may be numbers too."""
    if not _numbers_in(pre) or (parent := pre.getparent()) is None:
        return False
    column = parent if len(parent) == 1 and parent.tag == "div" else pre
    row, following = column.getparent(), column.getnext()
    code = None if following is None else next(following.iter("pre"), None)
    if row is None or code is None:
        return False
    is_row = re.search(r"(flex|grid)(?![-\w])(?!.*col)", f"{row.get('class')} {style_of(row).get('display')}")
    return is_marked_gutter(pre) or is_marked_gutter(column) or bool(is_row and numbers_lines(pre, shown_text(code)))


def remove_unmarked(block: Element) -> None:
    """Removes numbers inside a block that only their place gives away: all in one element, or one before each line."""
    opener = next((part for part in block.iterdescendants() if (part.text or "").strip()), None)
    if opener is None or (block.text or "").strip() or not (opener.text or "").strip().isdecimal():
        return
    for column in (opener, *opener.iterancestors()):
        if column is block or not (numbers := _numbers_in(column)):
            break
        if len(numbers) > 1 and _remove_column(column, block):
            return
    _remove_line_openers(block, opener)


def _remove_column(column: Element, block: Element) -> bool:
    code = shown_text(block).lstrip().removeprefix(shown_text(column).strip())
    # A column of numbers that a program printed is followed by more of its output, not by a box of its own.
    if column.getnext() is None or (column.tail or "").strip() or not numbers_lines(column, code):
        return False
    if column.tag == "span" and not column.get("class") and not column.get("style"):
        return False
    decisions.remove(column, RULE, "one number for each line of the code")
    return True


def _remove_line_openers(block: Element, first: Element) -> None:
    kind = (first.tag, first.get("class"), first.get("style"))
    alike = [
        part
        for part in block.iter(str(first.tag))
        if (part.tag, part.get("class"), part.get("style")) == kind and (part.text or "").strip().isdecimal()
    ]
    texts = [part.text or "" for part in alike]
    for index, part in enumerate(alike):
        part.text = f"{_START}{index}{_END}"
    lines = [re.match(rf"\s*{_START}(\d+){_END}(.*)", line) for line in shown_text(block).strip().split("\n")]
    for part, text in zip(alike, texts, strict=True):
        part.text = text
    openers = {int(line[1]): line[2] for line in lines if line}
    if len(openers) < max(len(lines), 2) or not _counts_up([int(texts[index]) for index in openers]):
        return
    is_painted = bool(_GUTTER_COLOUR.search(first.get("style", "")))
    # Numbers that belong to the text are followed by a space, a sign or one and the same unit.
    starts = {rest[:1] for rest in openers.values() if rest}
    if is_painted or first.tag == "div" or (len(starts) > 1 and any(map(str.isalpha, starts))):
        for number in map(alike.__getitem__, openers):
            decisions.remove(number, RULE, "a rising number before each line")
            if is_painted:
                number.tail = (number.tail or "").removeprefix(" ")


def split_off_numbers(text: str) -> tuple[str, str]:
    """The lines without their numbers, and the numbers, if every line starts with its own."""
    pieces = (line.strip() for line in text.split("\n") if line.strip())
    lines: list[str] = []
    for piece in pieces:
        if not piece.startswith(number := str(len(lines) + 1)):
            return text, ""
        lines.append(piece.removeprefix(number) or next(pieces, ""))  # the number may be in a box of its own
    return "\n".join(lines), " ".join(str(index + 1) for index in range(len(lines)))


def remove_table_column(table: Element) -> None:
    """Unwraps a table with numbers in one cell and code in the next: once for the block, or on a row for each line."""
    first = next(table.iter("td"), None)
    if first is None or not _NUMBERS.fullmatch(raw_text(first)):
        return
    rows = [cells for row in table.iter("tr") if (cells := row.findall("td"))]
    titles = list(table.iter("th", "caption"))
    if not rows or len(titles) > 1 or any(len(row) != 2 or not _NUMBERS.fullmatch(raw_text(row[0])) for row in rows):
        return
    if sum(map(_letters, [*titles, *(cell for row in rows for cell in row)])) != _letters(table):
        return  # it has text outside its cells
    if len(rows) == 1 and holds(rows[0][1], "pre"):
        if is_marked_gutter(first) or holds(first, "pre") or numbers_lines(first, raw_text(rows[0][1])):
            decisions.note(" ".join(first.itertext()), RULE, "a cell of numbers beside the code")
            table[:] = [*titles, rows[0][1]]
            for part in (table, *table):
                part.tag = "div"
    elif not titles and not any(part_of(part) is Part.LINE for part in rows[0][1].iterdescendants("div")):
        _join_rows(table, rows)


def _join_rows(table: Element, rows: list[list[Element]]) -> None:
    lines = [raw_text(_without_wrappers(code)).strip("\n") for _, code in rows]
    numbers = [number for row in rows for number in _numbers_in(row[0])]
    is_counted = len(numbers) == len(rows) > 1 and _counts_up(numbers)
    is_code = all(holds(code, "pre") for _, code in rows) or syntax.reads_as_code(lines)
    if all(is_marked_gutter(row[0]) for row in rows) or (is_counted and is_code):
        decisions.note(" ".join(map(str, numbers)), RULE, "a column of numbers beside the code")
        block = etree.Element("pre")
        block.text = "\n".join(lines)
        table[:], table.tag = [block], "div"


def _without_wrappers(cell: Element) -> Element:
    """The cell's `pre` if that has all its text, since the space around it only lays out the source."""
    return next((pre for pre in cell.iter("pre") if _letters(pre) == _letters(cell)), cell)


def _letters(element: Element) -> int:
    return len("".join(raw_text(element).split()))


def _numbers_in(element: Element) -> list[int]:
    """The numbers that it holds, or nothing if it has any other text."""
    numbers = []
    for text in element.itertext():
        for word in text.split():
            if not re.fullmatch(r"[0-9]{1,9}\.?", word):
                return []
            numbers.append(int(word.rstrip(".")))
    return numbers


def _counts_up(numbers: list[int]) -> bool:
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))
