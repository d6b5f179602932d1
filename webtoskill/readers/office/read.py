"""Reads Word, Excel and PowerPoint files, and their OpenDocument counterparts."""

from dataclasses import replace

import anydoc

from webtoskill.content.clean.template import Template
from webtoskill.content.clean.title import name_in
from webtoskill.items import Part, Reading, Reason, SourceKind
from webtoskill.profiles import Profile
from webtoskill.readers import Resource, chapters, watchdog
from webtoskill.readers.office.markup import Writer
from webtoskill.readers.office.package import prepare
from webtoskill.readers.unreadable import Unreadable

SECONDS_PER_MEGABYTE = 30  # a workbook packs many cells into one
_KINDS = {
    **dict.fromkeys(("doc", "docx", "odt", "rtf"), SourceKind.WORD),
    **dict.fromkeys(("xlsx", "ods"), SourceKind.EXCEL),
    **dict.fromkeys(("ppt", "pptx", "odp"), SourceKind.POWERPOINT),
}


def read(resource: Resource, profile: Profile, template: Template) -> Reading:
    watchdog.allow(SECONDS_PER_MEGABYTE * len(resource.data) / 1_000_000)
    return Reading.of_parts(resource.url, read_office(resource.data, resource.url))


def read_office(data: bytes, url: str) -> list[Part]:
    """Raises Unreadable for a locked, damaged, empty or oversized file."""
    data, title = prepare(data)
    found = anydoc.format_from_bytes(data) or "docx"  # a locked file hides its format
    try:
        document = anydoc.to_document(data, found)
    except anydoc.EncryptedError as error:
        raise Unreadable(Reason.LOCKED, "the file needs a password") from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable(Reason.TOO_LARGE, str(error)) from error
    except anydoc.ConvertError as error:
        raise Unreadable(Reason.DAMAGED, str(error)) from error
    writer = Writer(document)
    blocks = [block for source in document.blocks for block in writer.top_blocks(source)]
    if not any(block.size for block in blocks):
        raise Unreadable(Reason.EMPTY, "the file has no text")
    kind = _KINDS.get(found, SourceKind.WORD)
    first, *others = chapters.cut(blocks + writer.unplaced_notes(), url, title or name_in(url), kind)
    return [replace(first, page=replace(first.page, missing=writer.missing)), *others]
