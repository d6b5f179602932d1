"""Which bytes are an image."""

import re

from lxml import etree

_SIGNATURES = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "avif": rb"....ftyp(avi[fs]|mif1)",
    "bmp": rb"BM....\0\0\0\0",
    "ico": rb"\0\0\x01\0",
    "tiff": rb"II\*\0|MM\0\*",
}
_MAY_RUN = re.compile(rb"script|\son[a-z]+\s*=|<!ENTITY|&#|foreignObject", re.IGNORECASE)
_ACTIVE_TAGS = ("{*}script", "{*}iframe", "{*}object", "{*}embed")


def as_image_file(data: bytes) -> tuple[bytes, str] | None:
    """The bytes to save and their file ending."""
    for ending, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return data, ending
    return _svg(data) if b"svg" in data[:4096] else None


def _svg(data: bytes) -> tuple[bytes, str] | None:
    """A drawing that is opened by itself would run its scripts, so they go."""
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(recover=True, resolve_entities="internal"))
    except etree.XMLSyntaxError:
        return None
    if root is None or str(root.tag).rpartition("}")[2] != "svg":
        return None
    if not _MAY_RUN.search(data):
        return data, "svg"
    etree.strip_elements(root, *_ACTIVE_TAGS, with_tail=False)
    for element in root.iter(etree.Element):
        for name, value in element.items():
            if name.lower().startswith("on") or "javascript:" in "".join(value.lower().split()):
                del element.attrib[name]
    return etree.tostring(root), "svg"
