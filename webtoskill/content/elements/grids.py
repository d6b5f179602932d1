"""Puts together tables that a component library draws in pieces: boxes with ARIA roles, or a header table apart."""

from itertools import islice

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.tree import Element, holds, raw_text, text_of

MOST_WRAPPERS = 3  # around a header table, below the level at which the table of its rows follows
_CELLS = {"columnheader": "th", "rowheader": "th", "cell": "td", "gridcell": "td"}
_TABLES = ("table", "grid", "treegrid")


def convert(root: Element, drawn: list[Element]) -> None:
    """`drawn` are the elements that have the role of a table."""
    for box in reversed(drawn):
        if box.tag != "table":
            _convert_roles(box)
    for table in list(root.iter("table")):
        _join_header(table)


def _convert_roles(box: Element) -> None:
    """Moves the rows into a real table at the box's end. Whatever else it holds stays above, like a caption."""
    lines: dict[object, list[Element]] = {}
    for row in _nearest(box, ("row",)):
        cells = _nearest(row, tuple(_CELLS)) or [child for child in row if child.tag != "table"]
        # A grid with pinned columns draws each row in several pieces.
        lines.setdefault(_index(row, "aria-rowindex") or row, []).extend(cells)
    if not any(lines.values()):
        return
    table = etree.Element("table")
    is_indexed = all(isinstance(key, int) for key in lines)
    for key in sorted(lines, key=hash) if is_indexed else lines:
        line = etree.SubElement(table, "tr")
        for cell in sorted(lines[key], key=lambda cell: _index(cell, "aria-colindex")):
            spans = {name: value for name in ("colspan", "rowspan") if (value := cell.get(f"aria-{name}"))}
            real = etree.SubElement(line, _CELLS.get(cell.get("role", ""), "td"), spans)
            cell.tag = "div" if cell.tag in ("li", "td", "th", "dd", "dt") else cell.tag
            real.append(cell)
    box.tag = "div"
    box.append(table)


def _nearest(parent: Element, roles: tuple[str, ...]) -> list[Element]:
    """The outermost descendants with one of these roles, outside any nested table."""
    found, pending = [], parent[::-1]
    while pending:
        element = pending.pop()
        if element.get("role") in roles:
            found.append(element)
        elif element.tag != "table" and element.get("role") not in _TABLES:
            pending += element[::-1]
    return found


def _index(element: Element, name: str) -> int:
    value = element.get(name, "")
    return int(value[:9]) if value.isdecimal() else 0


def _join_header(head: Element) -> None:
    """Ant Design and Element keep a header in view by drawing it as a table of its own, above the table of rows."""
    if holds(head, "td") or not holds(head, "th"):
        _remove_measuring_row(head)
        return
    for wrapper in (head, *islice(head.iterancestors(), MOST_WRAPPERS)):
        if (following := wrapper.getnext()) is not None:
            body = next(following.iter("table"), None)
            if body is not None and not holds(body, "thead") and text_of(following) == text_of(body):
                section = etree.Element("thead")
                section.extend(list(head.iter("tr")))
                body.insert(0, section)
                head.tag = "div"
            return


def _remove_measuring_row(table: Element) -> None:
    """Ant Design measures its columns with an unseen first row, which is empty or repeats the header."""
    row = table.find("tbody/tr")
    if row is not None and row.get("aria-hidden") == "true":
        header = table.find("thead")
        if "".join(raw_text(row).split()) in ("", None if header is None else "".join(raw_text(header).split())):
            decisions.remove(row, "hidden", "a row that only measures the columns")
