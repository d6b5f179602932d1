"""Named repairs that a profile runs on the document before its body is chosen."""

from collections.abc import Callable

from lxml import etree

from webtoskill.content import platforms
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import select
from webtoskill.errors import WebToSkillError


def _javadoc_tables(document: Document) -> None:
    """Javadoc draws a table as a flat run of cells, which its style sheet folds into rows."""
    for table in select(document.body, "div.summary-table, div.details-table"):
        cells = table.findall("div")
        width = sum("table-header" in cell.get("class", "") for cell in cells)
        if width > 1:
            table.tag = "table"
            for index, cell in enumerate(cells):
                cell.tag = "th" if index < width else "td"
            for start in range(0, len(cells), width):
                etree.SubElement(table, "tr").extend(cells[start : start + width])


STEPS: dict[str, Callable[[Document], None]] = {"javadoc-tables": _javadoc_tables, **platforms.STEPS}


def run(document: Document, names: tuple[str, ...]) -> None:
    for name in names:
        if name not in STEPS:
            known = ", ".join(sorted(STEPS)) or "none"
            raise WebToSkillError(f"The profile names an unknown step, {name!r}; remove it (known steps: {known}).")
        STEPS[name](document)
