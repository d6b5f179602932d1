"""Turns a PDF into pages: lines, then running headers, tables, reading order, headings, blocks and chapters."""

import base64
import re
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from webtoskill.content.clean.template import Template
from webtoskill.content.clean.title import name_in
from webtoskill.profiles import Profile
from webtoskill.readers import Resource, chapters, watchdog
from webtoskill.readers.pdf import drawings
from webtoskill.readers.pdf.blocks import Grouper
from webtoskill.readers.pdf.fonts import Font
from webtoskill.readers.pdf.headings import with_headings
from webtoskill.readers.pdf.links import read_links
from webtoskill.readers.pdf.markup import to_blocks
from webtoskill.readers.pdf.model import Bookmark, Figure, Item, Line, Sheet
from webtoskill.readers.pdf.order import in_reading_order
from webtoskill.readers.pdf.prose import Hyphenation
from webtoskill.readers.pdf.running import remove_running
from webtoskill.readers.pdf.text import TextReader
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import Part, Reading, SourceKind

MOST_PAGES = 10_000
SECONDS_PER_PAGE = 0.3  # thirty times the usual
MOST_FIGURE_BYTES = 40_000_000  # of one document; later figures are named but not kept
LABEL_ROOM = 36  # points around a drawing, where the labels of its axes are
SCAN_COVER = 0.6  # of a page without text that an image covers
MOST_GARBLED = 0.3  # of a page's characters
_GARBLED = re.compile("[\ufffd\ue000-\uf8ff]")
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled|^about:|^microsoft ", re.IGNORECASE)


def read(resource: Resource, profile: Profile, template: Template) -> Reading:
    return Reading.of_parts(resource.url, read_pdf(resource.data, resource.url))


def read_pdf(data: bytes, url: str) -> list[Part]:
    """Raises Unreadable for a locked, damaged, scanned or oversized file."""
    try:
        with closing(pdfium.PdfDocument(data)) as pdf:
            # PDFium would read what there is of a cut file, and say nothing.
            if b"%%EOF" not in data.rstrip(b"\0")[-4096:]:
                raise Unreadable(Reason.DAMAGED, "the PDF is cut short")
            return _read(pdf, url)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(Reason.LOCKED, "the PDF needs a password") from error
        raise Unreadable(Reason.DAMAGED, "the PDF cannot be opened, or one of its pages cannot") from error


def _read(pdf: pdfium.PdfDocument, url: str) -> list[Part]:
    if len(pdf) > MOST_PAGES:
        raise Unreadable(Reason.TOO_LARGE, f"the PDF has {len(pdf):,} pages; the limit is {MOST_PAGES:,}")
    watchdog.allow(SECONDS_PER_PAGE * len(pdf))
    fonts: dict[str, Font] = {}
    sheets = [_sheet(pdf, number, fonts) for number in range(1, len(pdf) + 1)]
    for font in fonts.values():
        font.settle()
    remove_running(sheets, _body_size([line for sheet in sheets for line in sheet.lines]))
    unread = _set_aside_unread(sheets)
    lines = [line for sheet in sheets for line in sheet.lines]
    body_size = _body_size(lines)
    pages = with_headings([in_reading_order(sheet) for sheet in sheets], _bookmarks(pdf), body_size)
    title = _title(pdf, pages[0], body_size) or name_in(url)
    pictures = _Pictures(pdf, sheets, unread)
    blocks = to_blocks(Grouper(pages, body_size).groups(), Hyphenation(lines), pictures.html)
    first, *others = chapters.cut(blocks, url, title, SourceKind.PDF)
    return [replace(first, page=replace(first.page, missing=pictures.missing())), *others]


def _sheet(pdf: pdfium.PdfDocument, number: int, fonts: dict[str, Font]) -> Sheet:
    with closing(pdf[number - 1]) as page:
        text = TextReader(page, fonts)
        frame = text.frame
        drawn = drawings.read_drawings(page, frame)
        lines = drawn.with_bullets(text.lines(number, read_links(page, frame), drawn.rules))
        box = frame.box(*frame.bounds)
        figures = [figure for figure in drawn.figures(number, lines) if not _is_backdrop(figure, lines)]
        return Sheet(number, box, frame.turns, lines, drawn.rules, figures)


def _is_backdrop(figure: Figure, lines: list[Line]) -> bool:
    """Whether the text is printed over it, as on a letterhead or on a scan whose text was recognised."""
    text = sum(line.box.area for line in lines if figure.box.holds(line.box))
    return text > drawings.MOST_TEXT_IN_DRAWING * figure.box.area


def _set_aside_unread(sheets: list[Sheet]) -> set[int]:
    """Finds the pages whose text cannot be read, and keeps each as a picture. Refuses a file that is mostly such."""
    scanned = [sheet for sheet in sheets if _is_scan(sheet)]
    garbled = [sheet for sheet in sheets if _is_garbled(sheet)]
    readable = sum(bool(sheet.lines) for sheet in sheets) - len(garbled)
    if len(scanned) + len(garbled) > readable:
        why = (
            "its pages are pictures" if len(scanned) >= len(garbled) else "its fonts do not say what their letters are"
        )
        raise Unreadable(Reason.SCANNED, f"{why}, so the PDF needs text recognition")
    if not readable:
        raise Unreadable(Reason.EMPTY, "the PDF has no text")
    for sheet in garbled:
        sheet.lines, sheet.figures = [], [Figure(sheet.number, sheet.box, False)]
    return {sheet.number for sheet in scanned + garbled}


def _is_scan(sheet: Sheet) -> bool:
    return not sheet.lines and any(figure.box.area > SCAN_COVER * sheet.box.area for figure in sheet.figures)


def _is_garbled(sheet: Sheet) -> bool:
    text = "".join(line.text for line in sheet.lines)
    return len(_GARBLED.findall(text)) > MOST_GARBLED * len(text)


def _body_size(lines: list[Line]) -> float:
    sizes = Counter[float]()
    for line in [line for line in lines if not line.spans[0].font.is_code] or lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _bookmarks(pdf: pdfium.PdfDocument) -> list[Bookmark]:
    found = []
    for mark in pdf.get_toc():
        place = mark.get_dest()
        if place and (index := place.get_index()) is not None and index < len(pdf):
            found.append(Bookmark(mark.level + 1, mark.get_title(), index + 1))
    return found


def _title(pdf: pdfium.PdfDocument, first_page: list[Item], body_size: float) -> str:
    """The title in the file's properties, unless it is a file's name; else the first page's largest heading."""
    declared: str = " ".join(pdf.get_metadata_value("Title").split())
    if declared and not _FILE_NAME.search(declared):
        return declared
    headings = [item for item in first_page if isinstance(item, Line) and item.level and item.size > body_size]
    return max(headings, key=lambda line: line.size).text if headings else ""


class _Pictures:
    """Renders figures while the document's allowance lasts."""

    def __init__(self, pdf: pdfium.PdfDocument, sheets: list[Sheet], unread: set[int]) -> None:
        self._pdf, self._sheets, self._unread = pdf, sheets, unread
        self._room = MOST_FIGURE_BYTES
        self._left_out = 0

    def html(self, figure: Figure) -> str:
        name = f"Page {figure.page}, whose text was not read" if figure.page in self._unread else ""
        name = name or f"Figure on page {figure.page}"
        if self._room <= 0:
            self._left_out += 1
            return f"({name}: see the PDF.)"
        sheet = self._sheets[figure.page - 1]
        box = figure.box.widened(LABEL_ROOM * figure.is_drawn, sheet.box)
        if min(box.width, box.height) <= 0:  # it lies outside the page
            return ""
        with closing(self._pdf[figure.page - 1]) as page:
            png = drawings.render(page, sheet, box)
        self._room -= len(png)
        return f'<img alt="{name}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'

    def missing(self) -> list[str]:
        return ["PDF page without readable text"] * len(self._unread) + ["PDF figure past the limit"] * self._left_out
