"""Reads HTML that passes for an Office file. Confluence and many other programs export a .doc or .xls that is so."""

import base64
import email
import posixpath
import re
from typing import NamedTuple

from lxml import etree
from w3lib.encoding import html_to_unicode

from webtoskill.content.dom.document import parse
from webtoskill.content.dom.tree import raw_text

_OPENS_AS_HTML = re.compile(rb"\s*<(?:!doctype html|html|head|meta|body|table|div|style)\b", re.IGNORECASE)
_OPENS_AS_MIME = re.compile(rb"(?:[\w-]+:.*\n){0,10}MIME-Version:", re.IGNORECASE)


class WebPage(NamedTuple):
    html: str  # of its body
    text: str


def html_in(data: bytes) -> WebPage | None:
    """The page in an HTML file, or in an MHTML archive with its pictures. None for anything else."""
    opening = data[:4096].removeprefix(b"\xef\xbb\xbf")
    if _OPENS_AS_HTML.match(opening):
        return _page([html_to_unicode(None, data)[1]], {})
    if not _OPENS_AS_MIME.match(opening):
        return None
    pages, files = [], {}
    for part in email.message_from_bytes(data).walk():
        if not isinstance(body := part.get_payload(decode=True), bytes):
            continue
        if part.get_content_type() == "text/html":
            pages.append(html_to_unicode(str(part["Content-Type"]), body)[1])
        else:
            address = f"data:{part.get_content_type()};base64,{base64.b64encode(body).decode()}"
            files[_file_name(str(part["Content-Location"]))] = address
    return _page(pages, files) if pages else None


def _page(sources: list[str], files: dict[str, str]) -> WebPage:
    bodies = [parse(source, "").body for source in sources]
    for body in bodies:
        body.tag = "div"
        etree.strip_elements(body, "script", "style", with_tail=False)
        for image in body.iter("img"):
            image.set("src", files.get(_file_name(image.get("src", "")), image.get("src", "")))
    html = "".join(etree.tostring(body, method="html", encoding=str) for body in bodies)
    return WebPage(html, "".join(map(raw_text, bodies)).strip())


def _file_name(address: str) -> str:
    return posixpath.basename(address.replace("\\", "/"))
