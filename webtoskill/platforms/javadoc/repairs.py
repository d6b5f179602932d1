"""Javadoc draws a table as a flat run of cells, which its style sheet folds into rows."""

from lxml import etree

from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import select


def repair_tables(document: Document) -> None:
    for table in select(document.body, "div.summary-table, div.details-table"):
        cells = table.findall("div")
        width = sum("table-header" in cell.get("class", "") for cell in cells)
        if width > 1:
            table.tag = "table"
            for index, cell in enumerate(cells):
                cell.tag = "th" if index < width else "td"
            for start in range(0, len(cells), width):
                etree.SubElement(table, "tr").extend(cells[start : start + width])


STEPS = {"javadoc-tables": repair_tables}
