"""Finds the tables of a page: by their rules, or else by cells that line up."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise

from webtoskill.readers.pdf.lists import MARKER
from webtoskill.readers.pdf.model import Box, Line, Sheet, Table, around, clusters
from webtoskill.readers.pdf.prose import CATEGORY
from webtoskill.readers.pdf.text import is_walled

RULE_REACH = 2.5  # points between rules that meet, or that are one double rule
CELL_GAP = 0.9  # ems between cells that no rule parts
LINE_GAP = 1.3  # ems of white between the lines of a cell
ROW_GAP = 2.5  # ems of white between rows
WIDEST_PADDING = 5.5  # points between a cell's edge and its text; Word's default
WIDEST_LETTER = 0.9  # ems
TALLEST_MERGED_CELL = 3  # lines; with more, the column may just have no rules
TALLEST_FIRST_CELL = 7  # lines; beside a taller one stands the page's next column
_COMMENT = re.compile(r"#|//|/\*|--|;|%")
_SECTION_NUMBER = re.compile(r"(\d+|[A-Z])(\.\d+)*\.?")
_LEADER = re.compile(r"(\. ?){5}")

Cell = list[Line]
Row = list[Cell]


def with_tables(sheet: Sheet) -> list[Line | Table]:
    """The page's lines in the order drawn, with each table in place of its lines."""
    items: list[Line | Table] = list(sheet.lines)
    for box, rules in clusters(sheet.rules, RULE_REACH):
        inside = [item for item in items if isinstance(item, Line) and not item.is_turned and box.holds(item.box)]
        if inside and (table := _ruled(inside, box, rules)):
            items[items.index(inside[0])] = table
            taken = set(inside)
            items = [item for item in items if item not in taken]
    found: list[Line | Table] = []
    run: list[Line] = []
    for item in items:
        if isinstance(item, Line) and not item.is_turned:
            run.append(item)
        else:
            found += [*_with_unruled(run), item]
            run = []
    return found + _with_unruled(run)


def _pieces(line: Line, walls: list[Box] | None = None) -> list[Line]:
    """The line, cut at vertical rules if `walls` are given, and else at wide gaps."""
    cuts = [
        index
        for index, (before, after) in enumerate(pairwise(line.spans), 1)
        if (is_walled(before, after, walls) if walls else after.left - before.right > CELL_GAP * line.size)
    ]
    if not cuts:
        return [line]
    return [Line(line.spans[start:end], line.page) for start, end in pairwise([0, *cuts, len(line.spans)])]


def _ruled(lines: list[Line], box: Box, rules: list[Box]) -> Table | None:
    walls = [rule for rule in rules if rule.height > max(rule.width, RULE_REACH * 2)]
    columns = _distinct([wall.left for wall in walls if box.left + 5 < wall.left < box.right - 5])
    edges = [box.left, *columns, box.right]
    floor_rules = [rule for rule in rules if _is_floor(rule, edges)]
    floors = _distinct([rule.top for rule in floor_rules])
    if not columns or not floors:
        return None
    # With a rule only under the head, a row ends where the text goes back to an earlier column.
    has_row_rules = sum(box.top + 5 < floor < box.bottom - 5 for floor in floors) > 1
    grid: dict[tuple[int, int], Row] = {}
    turn = last = 0
    for piece in (piece for line in lines for piece in _pieces(line, walls)):
        column = bisect(columns, piece.box.left + 1.5)
        turn += column < last and not has_row_rules
        last = column
        piece.fills_cell = _fills(piece, edges[column], edges[column + 1])
        key = bisect(floors, piece.baseline - piece.size / 4), turn
        grid.setdefault(key, [[] for _ in range(len(columns) + 1)])[column].append(piece)
    if has_row_rules:
        _repeat_merged_cells({floor: row for (floor, _), row in sorted(grid.items())}, floors, floor_rules, edges)
    used = [column for column in range(len(columns) + 1) if any(row[column] for row in grid.values())]
    rows = [[grid[key][column] for column in used] for key in sorted(grid)]
    return Table(rows, lines[0].page, box) if len(used) > 1 else None


def _fills(line: Line, left: float, right: float) -> bool:
    """A line that overflows does not: its typesetter never cuts a word."""
    padding = min(line.box.left - left, WIDEST_PADDING)
    return -1 < right - left - 2 * padding - line.box.width < WIDEST_LETTER * line.size


def _repeat_merged_cells(rows: dict[int, Row], floors: list[float], rules: list[Box], edges: list[float]) -> None:
    """A cell spans rows where the rule between them stops short of its column. A row's key is the floors above it."""
    for column, (left, right) in enumerate(pairwise(edges)):
        starts = sorted(bisect(floors, rule.top) for rule in rules if rule.left < (left + right) / 2 < rule.right)
        for _, keys in groupby(rows, partial(bisect, starts)):
            spanned = [rows[key] for key in keys]
            lines = [line for row in spanned for line in row[column]]
            for row in spanned if len(lines) <= TALLEST_MERGED_CELL else ():
                row[column] = list(lines)


def _is_floor(rule: Box, edges: list[float]) -> bool:
    """Whether it runs from the edge of a column to that of another, unlike the underline of a link."""
    has_ends = all(any(abs(end - edge) < RULE_REACH for edge in edges) for end in (rule.left, rule.right))
    return has_ends and rule.width > max(rule.height, RULE_REACH * 2)


def _distinct(places: list[float]) -> list[float]:
    return [place for before, place in pairwise([-1e9, *sorted(places)]) if place - before > RULE_REACH]


def _with_unruled(lines: list[Line]) -> list[Line | Table]:
    """Producers draw a table cell by cell, so a row shows as text that steps to the right without going down."""
    cut = [_pieces(line) for line in lines]
    pieces = [piece for line in cut for piece in line]
    owners = [index for index, line in enumerate(cut) for _ in line]

    def rejoined(start: int, end: int) -> Iterator[Line]:
        for owner, run in groupby(range(start, end), owners.__getitem__):
            rest = [pieces[index] for index in run]
            yield from [lines[owner]] if len(rest) == len(cut[owner]) else rest

    found: list[Line | Table] = []
    done = 0
    for group in _groups(_rows(pieces)):
        if table := _aligned([row for *_, row in group]):
            found += [*rejoined(done, group[0][0]), table]
            done = group[-1][1]
    return [*found, *rejoined(done, len(pieces))]


def _steps_right(cell: Cell, piece: Line) -> bool:
    gap = piece.box.left - max(line.box.right for line in cell)
    return gap > piece.size / 4 and piece.box.top < cell[-1].box.bottom


def _rows(pieces: list[Line]) -> list[tuple[int, int, Row]]:
    """Each row of two cells or more, with the index of its first piece and of the one after its last."""
    rows: list[tuple[int, int, Row]] = []
    index = 1
    while index < len(pieces):
        floor = rows[-1][1] if rows else 0
        if index == floor or not _steps_right([pieces[index - 1]], pieces[index]):
            index += 1
            continue
        start = index - 1
        while start > floor and _is_in_first_cell(pieces[start - 1], pieces[start], pieces[index]):
            start -= 1
        row = [pieces[start:index], [pieces[index]]]
        index += 1
        while len(row[0]) <= TALLEST_FIRST_CELL and index < len(pieces) and _extend(row, pieces[index]):
            index += 1
        if len(row[0]) <= TALLEST_FIRST_CELL:
            rows.append((start, index, row))
    return rows


def _is_in_first_cell(piece: Line, below: Line, second_cell: Line) -> bool:
    is_beside = piece.box.right < second_cell.box.left and piece.baseline > second_cell.box.top
    return is_beside and piece.baseline < below.baseline


def _extend(row: Row, piece: Line) -> bool:
    """Adds the piece to the row's last cell, or as its next cell, if it is either."""
    cell = row[-1]
    bottom = max(other[-1].box.bottom for other in row)
    if piece.box.left > max(line.box.right for line in cell) and piece.box.top < bottom:
        row.append([piece])
        return True
    is_in_column = piece.box.left > max(line.box.right for line in row[-2])
    if is_in_column and -piece.size * 1.1 < piece.box.top - cell[-1].box.bottom < LINE_GAP * piece.size:
        cell.append(piece)
        return True
    return False


def _groups(rows: list[tuple[int, int, Row]]) -> list[list[tuple[int, int, Row]]]:
    """Rows that follow each other with nothing between."""
    groups: list[list[tuple[int, int, Row]]] = []
    for start, end, row in rows:
        if groups and groups[-1][-1][1] == start and _is_next_row(groups[-1][-1][2], row):
            groups[-1].append((start, end, row))
        else:
            groups.append([(start, end, row)])
    return groups


def _is_next_row(above: Row, row: Row) -> bool:
    gap = min(cell[0].box.top for cell in row) - max(cell[-1].box.bottom for cell in above)
    return -row[0][0].size < gap < ROW_GAP * row[0][0].size


def _aligned(rows: list[Row]) -> Table | None:
    """The rows as a table, if those with the usual number of cells leave clear lanes between their columns."""
    has_head = all(cell[0].is_bold and not cell[0].spans[0].font.is_code for cell in rows[0])
    if len(rows) < 2 or 2 * sum(_is_other_layout(row, has_head) for row in rows) > len(rows):
        return None
    if all(map(_is_numbered, rows)) and (rows[0][0][0].is_bold or len({row[1][0].size for row in rows}) > 1):
        return None  # a chapter's heading, and that of its first section
    counts = Counter(map(len, rows))
    width = max(counts, key=lambda count: (counts[count] > 1, count))
    full = [row for row in rows if len(row) == width]
    columns = [around(line.box for row in full for line in row[index]) for index in range(width)]
    if len(full) < 2 or any(left.right > right.left + 1 for left, right in pairwise(columns)):
        return None
    grid: list[Row] = []
    for row in rows:
        grid.append([[] for _ in columns])
        for cell in row:
            shares = [column.shared_width(cell[0].box) for column in columns]
            grid[-1][shares.index(max(shares))] += cell
    return Table(grid, rows[0][0][0].page, around(line.box for row in rows for cell in row for line in cell))


def _is_numbered(row: Row) -> bool:
    return len(row) == 2 and bool(_SECTION_NUMBER.fullmatch(row[0][0].text))


def _is_other_layout(row: Row, has_head: bool) -> bool:
    """Whether it is a list item, a signature, an entry of the contents or a line of code."""
    first, last = row[0][0], row[-1][0]
    if MARKER.fullmatch(first.text) and len(row) == 2:
        return True
    if CATEGORY.fullmatch(last.text):
        return True
    if any(_LEADER.search(line.text) for cell in row for line in cell):
        return True
    is_code = [cell[0].spans[0].font.is_code for cell in row]
    return not has_head and (all(is_code) or (is_code[0] and bool(_COMMENT.match(last.text))))
