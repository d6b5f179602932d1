"""Tells bold, italic and code fonts apart."""

import re
from dataclasses import dataclass, field
from statistics import median

from webtoskill.portable.cjk import CJK
from webtoskill.readers.typefaces import is_code_font, symbols_of

_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|^(cm|ec|sf)(ss)?bx|^cmb\d|-bd|-w[6-9]", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|slant|-it$|^(cm|ec|sf)(bx)?(ti|sl)\d", re.IGNORECASE)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
# No proportional font gives a letter of the first kind the width of one of the second.
_NARROW, _WIDE = frozenset("fijlrtI/(["), frozenset("abdeghmnopquwABCDEGHMNOPRUW")
_HAS_CJK = re.compile(f"[{CJK}]")
_SAME_WIDTH = 0.03  # ems


@dataclass(eq=False)
class Font:
    is_bold: bool
    is_italic: bool
    is_code: bool
    widths: dict[str, float] = field(default_factory=dict)  # of the first characters of words, in ems
    advances: dict[str, float] = field(default_factory=dict)  # the widths that the font declares, in ems
    pitch: float = 0.6  # the width of each character of a code font
    symbols: dict[int, str] = field(default_factory=dict)  # what the private characters of a symbol font stand for

    @classmethod
    def named(cls, name: str, flags: int) -> "Font":
        name = name.rpartition("+")[2]  # a subset has a prefix
        is_bold = bool(flags & _BOLD_FLAG or _BOLD.search(name))
        is_italic = bool(flags & _ITALIC_FLAG or _ITALIC.search(name))
        return cls(is_bold, is_italic, is_code_font(name), symbols=symbols_of(name))

    def settle(self) -> None:
        """Once the whole document is read, takes a font whose letters have one width for a code font."""
        if widths := [self.widths[letter] for letter in (_NARROW | _WIDE) & self.widths.keys()]:
            self.pitch = median(widths) or self.pitch
        self.is_code |= is_monospaced(self.widths)


def is_monospaced(widths: dict[str, float]) -> bool:
    """Whether a font whose letters have these widths is a code font."""
    narrow, wide = ([widths[letter] for letter in kind & widths.keys()] for kind in (_NARROW, _WIDE))
    # Chinese and Japanese text fonts, such as SimSun, have Latin letters of one width.
    if not (narrow and wide) or _HAS_CJK.search("".join(widths)):
        return False
    pitch = median(narrow + wide)
    return all(abs(width - pitch) < _SAME_WIDTH for width in (*narrow, *wide))
