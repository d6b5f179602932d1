"""Tables of data become rectangles; tables that only arrange a page become plain blocks."""

from copy import deepcopy

from lxml import etree

from webtoskill.content.dom.tree import HEADINGS, Element, holds, raw_text, within

_WIDEST_SPAN = 100
# Spans multiply cells. Past this many for each real cell, they are ignored.
_MOST_GROWTH = 20
_LONGEST_REPEAT = 500
_PARTS = ("thead", "tbody", "tfoot")


_ARIA = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "columnheader": "th",
    "rowheader": "th",
    "cell": "td",
    "gridcell": "td",
}


def tidy(root: Element, drawn: list[Element]) -> None:
    """`drawn` are tables made of `div`s with ARIA roles."""
    for table in drawn:
        for part in list(table.iter("div", "span")):
            part.tag = _ARIA.get(part.get("role", ""), part.tag)
    for table in list(root.iter("table")):
        _add_missing_rows(table)
        rows = _rows(table)
        if (within(table, "table") and not holds(table, "th")) or _is_layout(table, rows):
            _unwrap(table, rows)
        else:
            _square(table, rows)
    for stray in list(root.iter("tr", "td", "th", "caption", *_PARTS)):
        if not within(stray, "table"):
            stray.tag = "div"


def _add_missing_rows(table: Element) -> None:
    """A browser supplies the `tr` around cells that have none."""
    for part in (table, *table.iterchildren(*_PARTS)):
        for cell in list(part.iterchildren("td", "th")):
            row = cell.getprevious()
            if row is None or row.get("supplied") is None:
                cell.addprevious(row := etree.Element("tr", supplied=""))
            row.append(cell)


def _owned(parent: Element, tags: tuple[str, ...]) -> list[Element]:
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
    rows = sorted(_owned(table, ("tr",)), key=lambda row: _PART_ORDER.get(getattr(row.getparent(), "tag", ""), 1))
    return [cells for row in rows if (cells := _owned(row, ("td", "th")))]


_PART_ORDER = {"thead": 0, "tfoot": 2}


def _is_filled(cell: Element) -> bool:
    return bool((cell.text or "").strip() or raw_text(cell).strip())


def _is_layout(table: Element, rows: list[list[Element]]) -> bool:
    is_headed = len(rows) > 1 and all(cell.tag == "th" for cell in rows[0])
    if all(len(row) < 2 for row in rows):
        return not is_headed or len(rows) < 3 or holds(table, "p", "div", "pre", "table", "ul", *HEADINGS)
    if any(holds(inner, "th") for inner in table.iterdescendants("table")):
        return not is_headed or len(rows[0]) < 2 or holds(table, *HEADINGS)
    has_columns = any(sum(map(_is_filled, row)) > 1 for row in rows)
    if any(cell.tag == "th" for row in rows for cell in row):
        # DocBook draws a note as an icon beside a heading and a text.
        return not has_columns and not any(holds(cell, "img") for row in rows[1:] for cell in row) and len(rows) < 3
    if table.get("role") == "presentation" or len(rows) == 1 or holds(table, "table", *HEADINGS):
        return True
    if holds(table, "pre"):  # data only under a row of short labels
        is_labelled = all(0 < len(raw_text(cell).strip()) < 30 and not holds(cell, "pre", "a") for cell in rows[0])
        return not is_labelled or any(len(row) != len(rows[0]) for row in rows)
    return not has_columns and not holds(table, "img")


def _unwrap(table: Element, rows: list[list[Element]]) -> None:
    for row in rows:
        is_line = not any(holds(cell, "p", "div", "pre", "table", "ul", "ol", "dl", "br", *HEADINGS) for cell in row)
        for cell in row:
            cell.tag = "span" if is_line else "div"
            cell.tail = " " + (cell.tail or "")
    for part in [*_owned(table, ("tr", "caption")), *_owned(table, _PARTS), table]:
        part.tag = "div"


def _square(table: Element, rows: list[list[Element]]) -> None:
    grid = _spread(rows) or rows
    # A span of 100 only means "to the end".
    real = {cell for row in rows for cell in row}
    width = max(index for line in grid for index, cell in enumerate(line, 1) if cell in real)
    grid = [line[:width] for line in grid]
    if width * len(grid) > _MOST_GROWTH * sum(map(len, rows)) + 1000:  # one long row among many short ones
        _unwrap(table, rows)
        return
    has_head = within(rows[0][0], "thead") or all(cell.tag == "th" or _is_bold(cell) for cell in rows[0])
    has_head = has_head or (rows[0][-1].tag == "th" and len(rows) > 1)
    lines = []
    for cells in grid if has_head else [[], *grid]:
        line = etree.Element("tr")
        for cell in cells:
            cell.tail = None
            line.append(cell)
        line.extend(etree.Element("td") for _ in range(width - len(cells)))
        lines.append(line)
    # Whatever is left, the caption included, goes before the table, as in a browser.
    inner = etree.SubElement(table, "table")
    inner.extend(lines)
    table.tag = "div"


def _is_bold(cell: Element) -> bool:
    bold = next(cell.iter("b", "strong"), None)
    return raw_text(cell).strip() == ("" if bold is None else raw_text(bold).strip())


def _spread(rows: list[list[Element]]) -> list[list[Element]] | None:
    """A cell is repeated down the rows that it spans, so that each row reads alone, and padded across columns."""
    room = _MOST_GROWTH * sum(map(len, rows)) + _WIDEST_SPAN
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
            for offset in range(min(_span(cell, "colspan", 1), _WIDEST_SPAN)):
                if height > 1:
                    above[len(line)] = (None if offset else cell, number + height - 1)
                line.append(etree.Element("td") if offset else cell)
        grid.append(line)
        if (room := room - len(line)) < 0:
            return None
    return grid


def _repeated(cell: Element | None) -> Element:
    return etree.Element("td") if cell is None or len(raw_text(cell)) > _LONGEST_REPEAT else deepcopy(cell)


def _span(cell: Element, name: str, when_zero: int) -> int:
    value = cell.get(name, "").strip()
    return (int(value) or when_zero) if value.isdecimal() and len(value) < 7 else 1
