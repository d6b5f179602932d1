"""Carries HTML past the parser: a placeholder goes into the file's XML as text, and is replaced in the result."""

import re
from html import escape
from typing import NamedTuple

# Unicode reserves these two noncharacters for a program's own use.
_PLACEHOLDER = re.compile("\ufdd0([0-9]{1,9})\ufdd1")


class _Piece(NamedTuple):
    html: str
    text: str
    is_block: bool


class Placeholders:
    def __init__(self) -> None:
        self._pieces: dict[str, _Piece] = {}

    def add(self, html: str, text: str, is_block: bool = False) -> str:
        """Returns the placeholder. `text` stands in where HTML cannot, as in a title. A block fills its paragraph."""
        number = str(len(self._pieces))
        self._pieces[number] = _Piece(html, text, is_block)
        return f"\ufdd0{number}\ufdd1"

    def tagged(self, tag: str, text: str) -> str:
        return self.add(f"<{tag}>{self.as_html(text)}</{tag}>", self.as_text(text))

    def code_block(self, code: str) -> str:
        return self.add(f'<pre class="language-none">{escape(code)}</pre>', code, is_block=True)

    def is_block(self, text: str) -> bool:
        found = _PLACEHOLDER.fullmatch(text.strip())
        return bool(found and self._piece(found).is_block)

    def as_html(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self._piece(found).html, escape(text))

    def as_text(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self._piece(found).text, text)

    def _piece(self, found: re.Match[str]) -> _Piece:
        return self._pieces.get(found[1]) or _Piece("", "", False)
