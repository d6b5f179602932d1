"""Reads Word, Excel and PowerPoint files, and their OpenDocument counterparts."""

import zipfile
import zlib
from dataclasses import replace

import anydoc
from lxml import etree

from webtoskill.content.clean.template import Template
from webtoskill.content.clean.title import name_in
from webtoskill.profiles import Profile
from webtoskill.readers import Resource, chapters, watchdog
from webtoskill.readers.office import slides, word, workbook
from webtoskill.readers.office.additions import Additions
from webtoskill.readers.office.markup import Writer
from webtoskill.readers.office.package import Package
from webtoskill.readers.office.web_page import html_in
from webtoskill.readers.pages import page_from_html
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import Part, Reading, SourceKind

SECONDS_PER_MEGABYTE = 30  # a workbook packs many cells into one
PARSER_OMISSIONS = "any comments, text boxes or hidden cells in a legacy or OpenDocument file"
_KINDS = {
    **dict.fromkeys(("xls", "xlsx", "ods"), SourceKind.EXCEL),
    **dict.fromkeys(("ppt", "pptx", "odp"), SourceKind.POWERPOINT),
}
_EDITORS = {"docx": word.edit, "xlsx": workbook.edit, "pptx": slides.edit}
_OPEN_DOCUMENT_TEXT = "content.xml"


def read(resource: Resource, profile: Profile, template: Template) -> Reading:
    watchdog.allow(SECONDS_PER_MEGABYTE * len(resource.data) / 1_000_000)
    return Reading.of_parts(resource.url, read_office(resource.data, resource.url))


def read_office(data: bytes, url: str) -> list[Part]:
    """Raises Unreadable for a locked, damaged, empty or oversized file."""
    if (page := html_in(data)) and page.text:
        kind = _KINDS.get(name_in(url).rpartition(".")[2].lower(), SourceKind.WORD)
        return [Part(url, page_from_html(page.html, url), kind)]
    file_format, additions = anydoc.format_from_bytes(data), Additions()
    edited = _edited(data, file_format, additions) if data.startswith(b"PK") else None
    if not edited:
        additions.missing.append(PARSER_OMISSIONS)
    kind = _KINDS.get(file_format or "", SourceKind.WORD)
    blocks = Writer(_parsed(edited or data, file_format), additions, is_workbook=kind is SourceKind.EXCEL).blocks()
    if not any(block.size for block in blocks):
        raise Unreadable(Reason.EMPTY, "the file has no text")
    first, *others = chapters.cut(blocks, url, additions.title or name_in(url), kind)
    return [replace(first, page=replace(first.page, missing=additions.missing)), *others]


def _edited(data: bytes, file_format: str | None, additions: Additions) -> bytes | None:
    """The file with what the parser would skip written into its text; None if its format has no editor."""
    try:
        package = Package(data)
        for name in package.related("", "core-properties"):
            additions.title = " ".join((package.xml(name).findtext("{*}title") or "").split())
        if _OPEN_DOCUMENT_TEXT in package.names:
            package.xml(_OPEN_DOCUMENT_TEXT)  # only to see that it is whole
        main = next(iter(package.related("", "officeDocument")), "")
        if not main.endswith(".xml") or file_format not in _EDITORS:
            return None
        _EDITORS[file_format](package, main, additions)
        return package.as_bytes()
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, etree.XMLSyntaxError) as error:
        raise Unreadable(Reason.DAMAGED, "the file is cut short, or one of its parts is broken") from error


def _parsed(data: bytes, file_format: "anydoc.Format | None") -> anydoc.Document:
    try:
        return anydoc.to_document(data, file_format or "docx")  # a locked file hides its format
    except anydoc.EncryptedError as error:
        raise Unreadable(Reason.LOCKED, "the file needs a password") from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable(Reason.TOO_LARGE, str(error)) from error
    except anydoc.ConvertError as error:
        detail = str(error) if file_format else "it is not a Word, Excel or PowerPoint file of 1997 or later"
        raise Unreadable(Reason.DAMAGED, detail) from error
