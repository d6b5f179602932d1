"""Tables of data become rectangles; tables that only arrange a page become plain blocks."""

from copy import deepcopy

from lxml import etree

from webtoskill.content.dom.tree import HEADINGS, Element, holds, raw_text, within

WIDEST_SPAN = 100  # columns; authors write a larger `colspan` to mean "to the end of the row"
# Spans and padding multiply cells. A table may grow to so many for each real cell, plus a fixed allowance.
MOST_GROWTH = 20
SPARE_CELLS = 1000
LONGEST_REPEAT = 500  # characters; a longer cell is not copied into each row that it spans
LONGEST_COLUMN_LABEL = 29  # characters; a first row of longer texts is no header
_PARTS = ("thead", "tbody", "tfoot")
_STRAY_CELLS = etree.XPath("descendant::td[not(parent::tr)] | descendant::th[not(parent::tr)]")
_HAS_SPANS = etree.XPath("boolean(descendant::*/@colspan | descendant::*/@rowspan)")
_PART_ORDER = {"thead": 0, "tfoot": 2}


def tidy(root: Element) -> None:
    for table in list(root.iter("table")):
        _add_missing_rows(table)
        rows = _rows(table)
        if (within(table, "table") and not holds(table, "th")) or _is_layout(table, rows):
            _unwrap(table, rows)
        else:
            _make_rectangular(table, rows)
    for row in list(root.iter("tr", "caption", *_PARTS)):
        if not within(row, "table"):
            row.tag = "div"
    for cell in _STRAY_CELLS(root) if holds(root, "td", "th") else ():
        cell.tag = "div"


def _add_missing_rows(table: Element) -> None:
    """A browser supplies the `tr` around cells that have none."""
    for part in (table, *table.iterchildren(*_PARTS)):
        for cell in list(part.iterchildren("td", "th")):
            row = cell.getprevious()
            if row is None or row.get("supplied") is None:
                cell.addprevious(row := etree.Element("tr", supplied=""))
            row.append(cell)


def _nearest(parent: Element, tags: tuple[str, ...]) -> list[Element]:
    """The nearest descendants with these tags, through wrappers such as `tbody` and `form`."""
    found, pending = [], parent[::-1]
    while pending:
        element = pending.pop()
        if element.tag in tags:
            found.append(element)
        elif element.tag not in ("table", "td", "th"):
            pending += element[::-1]
    return found


def _rows(table: Element) -> list[list[Element]]:
    rows = sorted(_nearest(table, ("tr",)), key=lambda row: _PART_ORDER.get(getattr(row.getparent(), "tag", ""), 1))
    return [cells for row in rows if (cells := _nearest(row, ("td", "th")))]


def _is_filled(cell: Element) -> bool:
    return bool((cell.text or "").strip() or raw_text(cell).strip())


def _is_layout(table: Element, rows: list[list[Element]]) -> bool:
    """Whether the table only arranges blocks on the page, and holds no rows of data."""
    has_header_row = len(rows) > 1 and all(cell.tag == "th" for cell in rows[0])
    if all(len(row) < 2 for row in rows):  # one column is data only as a header above several plain values
        return not has_header_row or len(rows) < 3 or holds(table, "p", "div", "pre", "table", "ul", *HEADINGS)
    if any(holds(inner, "th") for inner in table.iterdescendants("table")):
        return not has_header_row or len(rows[0]) < 2 or holds(table, *HEADINGS)
    has_columns = any(sum(map(_is_filled, row)) > 1 for row in rows)
    if any(cell.tag == "th" for row in rows for cell in row):
        return not has_columns and _is_docbook_note(rows)
    if table.get("role") == "presentation" or len(rows) == 1 or holds(table, "table", *HEADINGS):
        return True
    if holds(table, "pre"):
        return not all(map(_is_column_label, rows[0])) or any(len(row) != len(rows[0]) for row in rows)
    return not has_columns and not holds(table, "img")


def _is_docbook_note(rows: list[list[Element]]) -> bool:
    """DocBook draws a note as two rows: an icon beside a header cell, and the text below."""
    return len(rows) < 3 and not any(holds(cell, "img") for row in rows[1:] for cell in row)


def _is_column_label(cell: Element) -> bool:
    return 0 < len(raw_text(cell).strip()) <= LONGEST_COLUMN_LABEL and not holds(cell, "pre", "a")


def _unwrap(table: Element, rows: list[list[Element]]) -> None:
    """Turns a layout table into plain blocks; a row of short cells becomes one line."""
    for row in rows:
        is_line = not any(holds(cell, "p", "div", "pre", "table", "ul", "ol", "dl", "br", *HEADINGS) for cell in row)
        for cell in row:
            cell.tag = "span" if is_line else "div"
            cell.tail = " " + (cell.tail or "")
    for part in [*_nearest(table, ("tr", "caption")), *_nearest(table, _PARTS), table]:
        part.tag = "div"


def _make_rectangular(table: Element, rows: list[list[Element]]) -> None:
    """Rebuilds the table as Markdown needs it: a header row, no spans, and rows of equal length."""
    grid = (_HAS_SPANS(table) and _expand_spans(rows)) or rows
    # Columns that only a span reaches into are cut off.
    real = {cell for row in rows for cell in row}
    width = max(next((index for index in range(len(line), 0, -1) if line[index - 1] in real), 0) for line in grid)
    grid = [line[:width] for line in grid]
    if width * len(grid) > MOST_GROWTH * sum(map(len, rows)) + SPARE_CELLS:  # one long row among many short ones
        _unwrap(table, rows)
        return
    lines = []
    for cells in grid if _has_header(rows) else [[], *grid]:
        line = etree.Element("tr")
        for cell in cells:
            if cell.tail and not cell.tail.isspace() and cell in real:
                etree.SubElement(table, "p").text = cell.tail
            cell.tail = None
        line.extend(cells + [etree.Element("td") for _ in range(width - len(cells))])
        lines.append(line)
    # Whatever is left, the caption included, goes before the table, as in a browser.
    inner = etree.SubElement(table, "table")
    inner.extend(lines)
    table.tag = "div"


def _has_header(rows: list[list[Element]]) -> bool:
    top = rows[0]
    if within(top[0], "thead") or (top[-1].tag == "th" and len(rows) > 1):
        return True
    return all(cell.tag == "th" or _is_bold(cell) for cell in top)


def _is_bold(cell: Element) -> bool:
    bold = next(cell.iter("b", "strong"), None)
    return raw_text(cell).strip() == ("" if bold is None else raw_text(bold).strip())


def _expand_spans(rows: list[list[Element]]) -> list[list[Element]] | None:
    """Returns the rows without spans, or None if that takes too many cells.

    A cell is repeated down the rows that it spans, so that each row reads alone, and padded across columns.
    """
    room = MOST_GROWTH * sum(map(len, rows)) + WIDEST_SPAN
    above: dict[int, tuple[Element | None, int]] = {}  # column -> the cell that reaches down, and its last row
    grid = []
    for number, row in enumerate(rows):
        line: list[Element] = []
        waiting = row[::-1]
        above = {column: reach for column, reach in above.items() if reach[1] >= number}
        end = max(above, default=-1)
        while waiting or len(line) <= end:
            if len(line) in above or not waiting:
                line.append(_repeated(above.get(len(line), (None, 0))[0]))
                continue
            cell = waiting.pop()
            height = _span(cell, "rowspan", len(rows))
            for offset in range(min(_span(cell, "colspan", 1), WIDEST_SPAN)):
                if height > 1:
                    above[len(line)] = (None if offset else cell, number + height - 1)
                line.append(etree.Element("td") if offset else cell)
        grid.append(line)
        if (room := room - len(line)) < 0:
            return None
    return grid


def _repeated(cell: Element | None) -> Element:
    return etree.Element("td") if cell is None or len(raw_text(cell)) > LONGEST_REPEAT else deepcopy(cell)


def _span(cell: Element, name: str, when_zero: int) -> int:
    value = cell.get(name, "").strip()
    return (int(value) or when_zero) if value.isdecimal() and len(value) < 7 else 1
