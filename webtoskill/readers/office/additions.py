"""What is read from an Office file without the parser."""

import base64
from dataclasses import dataclass, field
from html import escape

from webtoskill.readers.office.placeholders import Placeholders

_SHOWN_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml", "image/bmp")


@dataclass
class Additions:
    title: str = ""  # in the file's properties
    placeholders: Placeholders = field(default_factory=Placeholders)
    below_sheets: dict[str, list[str]] = field(default_factory=dict)  # a sheet's name -> paragraphs with placeholders
    missing: list[str] = field(default_factory=list)  # for Page.missing

    def note_missing_object(self) -> None:
        self.missing.append("drawing or object in an Office file")

    def image(self, media_type: str, data: bytes, description: str) -> str:
        """As HTML. Of a format that browsers cannot show, only the description is kept."""
        if media_type not in _SHOWN_IMAGES:
            self.note_missing_object()
            return escape(description)
        return f'<img src="data:{media_type};base64,{base64.b64encode(data).decode()}" alt="{escape(description)}">'
