"""Reads a page's links."""

import ctypes

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from webtoskill.readers.pdf.model import Box
from webtoskill.readers.pdf.text import Frame


def read_links(page: pdfium.PdfPage, frame: Frame) -> list[tuple[Box, str]]:
    """Each link's area, with its URL or the `#page=N` that it leads to."""
    found = []
    position, link, rect = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        if (target := _target(page.pdf, link)) and raw.FPDFLink_GetAnnotRect(link, rect):
            low, high = sorted((rect.bottom, rect.top))
            found.append((frame.box(rect.left, low, rect.right, high), target))
    return found


def _target(pdf: pdfium.PdfDocument, link: object) -> str:
    action = raw.FPDFLink_GetAction(link)
    kind = raw.FPDFAction_GetType(action) if action else raw.PDFACTION_GOTO
    if kind == raw.PDFACTION_URI:
        address = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(pdf, action, None, 0) + 1)
        raw.FPDFAction_GetURIPath(pdf, action, address, len(address))
        return address.value.decode(errors="replace")
    if kind == raw.PDFACTION_GOTO and (place := raw.FPDFLink_GetDest(pdf, link)):
        index = raw.FPDFDest_GetDestPageIndex(pdf, place)
        return f"#page={index + 1}" if index >= 0 else ""
    return ""
