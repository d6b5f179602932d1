"""Recognises downloaded images by their first bytes."""

import re

from webtoskill.content.elements import svg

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


def as_image_file(data: bytes) -> tuple[bytes, str] | None:
    """Returns the bytes to save and their file ending, or None if they are not an image."""
    for ending, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return data, ending
    drawing = svg.clean_file(data)
    return None if drawing is None else (drawing, "svg")
