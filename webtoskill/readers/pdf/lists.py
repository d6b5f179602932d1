"""Recognises list items, and nests them by their indentation."""

import re
from dataclasses import dataclass, field

# Word's bullets are in the private use area of symbol fonts.
_BULLETS = "•◦▪▫■□●○◆◇‣⁃∙·►▶➢➤✓\uf0a7\uf0b7\uf06c\uf06e\uf075\uf0d8\uf0fc"
MARKER = re.compile(rf"[{_BULLETS}]\s*|[-–*∗](?:\s+|$)|(\d{{1,3}})(?:[.)](?:\s+|$)|、)")
SAME_INDENT = 3.0  # points


@dataclass
class _Level:
    tag: str
    left: float  # of its markers


@dataclass
class Lists:
    """Writes the tags around the blocks of a list and of the lists inside it."""

    levels: list[_Level] = field(default_factory=list)

    def item(self, left: float, number: str | None) -> str:
        """The tags that open an item whose marker stands at `left`."""
        tag = "ol" if number else "ul"
        html = self._close_beyond(left + 2 * SAME_INDENT)
        if self.levels and left < self.levels[-1].left + 2 * SAME_INDENT:
            if self.levels[-1].tag == tag:
                return f'{html}</li><li value="{number or ""}">'
            html += f"</li></{self.levels.pop().tag}>"
        self.levels.append(_Level(tag, left))
        return f'{html}<{tag}><li value="{number or ""}">'

    def block(self, left: float) -> str:
        """The tags that close the lists that a block at `left` is not indented under."""
        return self._close_beyond(left - SAME_INDENT)

    def _close_beyond(self, edge: float) -> str:
        html = ""
        while self.levels and self.levels[-1].left > edge:
            html += f"</li></{self.levels.pop().tag}>"
        return html
