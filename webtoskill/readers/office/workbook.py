"""Edits an Excel file's XML so that the parser keeps hidden rows, line breaks, links and notes; reads its drawings."""

import mimetypes
from collections.abc import Iterator
from html import escape

from lxml import etree

from webtoskill.content.dom.tree import Element
from webtoskill.readers.office.additions import Additions
from webtoskill.readers.office.package import (
    Package,
    add_child,
    attribute,
    check_size,
    local_name,
    relation_id,
    text_in,
)
from webtoskill.readers.office.placeholders import Placeholders

_POSITIONS = {"superscript": "sup", "subscript": "sub"}


def edit(package: Package, main: str, additions: Additions) -> None:
    workbook, relations = package.xml(main), package.relations(main)
    strings: dict[str, str] = {}
    for name in package.related(main, "sharedStrings"):
        root = package.xml(name)
        strings = {str(n): _marked(entry, additions.placeholders) for n, entry in enumerate(root.iterfind("{*}si"))}
        package.save(name, root)
    lengths = {number: len(additions.placeholders.as_text(text)) for number, text in strings.items()}
    letters = 0
    for entry in workbook.iterfind("{*}sheets/{*}sheet"):
        if entry.get("state") == "veryHidden":  # only macros can show it
            continue
        if not (relation := relations.get(relation_id(entry))) or relation.target not in package.names:
            additions.missing.append("sheet that its file lacks")
            continue
        entry.attrib.pop("state", "")
        sheet = _Sheet(package, relation.target, strings, additions)
        # Every cell may repeat one long string, and so a small file could fill any memory.
        letters += sum(lengths.get(value.text or "", 0) for value in sheet.root.iterfind(".//{*}c[@t='s']/{*}v"))
        check_size(letters)
        additions.below_sheets[" ".join(entry.get("name", "").split())] = sheet.edit()
    package.save(main, workbook)


def _marked(string: Element, placeholders: Placeholders) -> str:
    """Puts placeholders for a string's line breaks and superscripts, and returns its text."""
    for run in (string, *string.iterfind("{*}r")):
        if (piece := run.find("{*}t")) is None or not piece.text:
            continue
        if "\n" in piece.text:
            piece.text = piece.text.replace("\n", placeholders.add("<br>", " "))
        if tag := _POSITIONS.get(attribute(run.find("{*}rPr/{*}vertAlign"), "val")):
            piece.text = placeholders.tagged(tag, piece.text)
    return text_in(string)


class _Sheet:
    def __init__(self, package: Package, name: str, strings: dict[str, str], additions: Additions) -> None:
        self._package, self._name, self._strings, self._additions = package, name, strings, additions
        self._placeholders = additions.placeholders
        self.root = package.xml(name)

    def edit(self) -> list[str]:
        """Returns the paragraphs that have no place in a cell."""
        for line in self.root.iter("{*}row", "{*}col"):  # a filter or a folded group hides them
            line.attrib.pop("hidden", "")
        for string in self.root.iter("{*}is"):
            _marked(string, self._placeholders)
        for formula in self.root.findall(".//{*}c/{*}f"):
            self._show_if_not_computed(formula)
        cells = {cell.get("r", ""): cell for cell in self.root.iter("{*}c")}
        below = [*self._add_links(cells), *self._add_notes(cells)]
        self._package.save(self._name, self.root)
        return below + [text for name in self._package.related(self._name, "drawing") for text in self._drawing(name)]

    def _show_if_not_computed(self, formula: Element) -> None:
        """Libraries that write workbooks leave the computing to Excel."""
        cell = formula.getparent()
        if cell is not None and formula.text and not cell.findtext("{*}v") and cell.get("t") != "str":
            _set_text(cell, f"={formula.text}")

    def _add_links(self, cells: dict[str, Element]) -> Iterator[str]:
        relations = self._package.relations(self._name)
        for link in self.root.iterfind("{*}hyperlinks/{*}hyperlink"):
            if not (relation := relations.get(relation_id(link))):
                continue
            address = relation.target + (f"#{link.get('location')}" if link.get("location") else "")
            place = link.get("ref", "").partition(":")[0]
            text = self._text(cells.get(place))
            html = f'<a href="{escape(address)}">{self._placeholders.as_html(text or address)}</a>'
            placeholder = self._placeholders.add(html, self._placeholders.as_text(text or address))
            if text:
                _set_text(cells[place], placeholder)
            else:
                yield f"Link in {place}: {placeholder}"

    def _add_notes(self, cells: dict[str, Element]) -> Iterator[str]:
        for name in self._package.related(self._name, "comments"):
            for comment in self._package.xml(name).iter("{*}comment"):
                place, note = comment.get("ref", ""), " ".join(map(text_in, comment.iterfind("{*}text"))).strip()
                if note and (text := self._text(cells.get(place))):
                    _set_text(cells[place], f"{text} (Note: {note})")
                elif note:
                    yield f"Note on {place}: {note}"

    def _text(self, cell: Element | None) -> str:
        """Empty for a number, which only the parser can format."""
        if cell is None:
            return ""
        value = cell.findtext("{*}v") or ""
        written = {"s": self._strings.get(value, ""), "str": value}
        return written.get(cell.get("t", "")) or "".join(map(text_in, cell.iterfind("{*}is")))

    def _drawing(self, name: str) -> Iterator[str]:
        """Text boxes and pictures."""
        drawing, relations = self._package.xml(name), self._package.relations(name)
        etree.strip_elements(drawing, "{*}Fallback")
        for element in drawing.iter("{*}p", "{*}pic", "{*}graphicFrame"):
            picture = relations.get(attribute(element.find("{*}blipFill/{*}blip"), "embed"))
            if local_name(element) == "p":
                yield text_in(element)
            elif picture and picture.target in self._package.names:
                media_type = mimetypes.guess_type(picture.target)[0] or ""
                description = attribute(element.find("{*}nvPicPr/{*}cNvPr"), "descr")
                html = self._additions.image(media_type, self._package.read(picture.target), description)
                yield self._placeholders.add(html, description)
            else:
                self._additions.note_missing_object()


def _set_text(cell: Element, text: str) -> None:
    del cell[:]
    cell.set("t", "inlineStr")
    add_child(add_child(cell, "is"), "t", text)
