"""Checks and prepares the zip that a modern Office file is."""

import io
import re
import zipfile
import zlib
from typing import NamedTuple
from xml.parsers import expat

from lxml import etree

from webtoskill.content.dom.tree import Element
from webtoskill.items import Reason
from webtoskill.readers.office.word_code import mark_code
from webtoskill.readers.unreadable import Unreadable

MOST_UNPACKED_MEGABYTES = 500
_WORD_PARTS = ("word/document.xml", "word/styles.xml")
_SHEET_OR_SLIDE = re.compile(r"(xl/worksheets|ppt/slides)/[^/]+\.xml|content\.xml")
_PROPERTIES = "docProps/core.xml"


class Package(NamedTuple):
    data: bytes
    title: str  # in the file's properties


def prepare(data: bytes) -> Package:
    """Raises Unreadable for a zip that is damaged or unpacks to too much."""
    if not data.startswith(b"PK"):
        return Package(data, "")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check(archive)
            names = set(archive.namelist())
            title = _xml(archive, _PROPERTIES).findtext("{*}title") if _PROPERTIES in names else ""
            marked = _with_code_marked(archive) if names.issuperset(_WORD_PARTS) else None
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, expat.ExpatError, etree.XMLSyntaxError) as error:
        raise Unreadable(Reason.DAMAGED, "the file is cut short, or one of its parts is broken") from error
    return Package(marked or data, " ".join((title or "").split()))


def _check(archive: zipfile.ZipFile) -> None:
    megabytes = sum(member.file_size for member in archive.infolist()) / 1_000_000
    if megabytes > MOST_UNPACKED_MEGABYTES:
        detail = f"it unpacks to {megabytes:,.0f} MB; the limit is {MOST_UNPACKED_MEGABYTES} MB"
        raise Unreadable(Reason.TOO_LARGE, detail)
    # The parser skips a part that it cannot unpack or parse, and does not say so.
    if broken := archive.testzip():
        raise zipfile.BadZipFile(broken)
    for name in filter(_SHEET_OR_SLIDE.fullmatch, archive.namelist()):
        with archive.open(name) as part:
            expat.ParserCreate().ParseFile(part)


def _xml(archive: zipfile.ZipFile, name: str) -> Element:
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def _with_code_marked(archive: zipfile.ZipFile) -> bytes | None:
    parts = {name: _xml(archive, name) for name in _WORD_PARTS}
    if not mark_code(*parts.values()):
        return None
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as marked:
        for name in dict.fromkeys(archive.namelist()):
            marked.writestr(name, etree.tostring(parts[name]) if name in parts else archive.read(name))
    return copy.getvalue()
