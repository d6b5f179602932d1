"""Tells bold, italic and code fonts apart."""

import re
from dataclasses import dataclass, field
from statistics import median

from webtoskill.portable.cjk import CJK
from webtoskill.readers.typefaces import is_code_font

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

    @classmethod
    def named(cls, name: str, flags: int) -> "Font":
        name = name.rpartition("+")[2]  # a subset has a prefix
        is_bold = bool(flags & _BOLD_FLAG or _BOLD.search(name))
        return cls(is_bold, bool(flags & _ITALIC_FLAG or _ITALIC.search(name)), is_code_font(name))

    def settle(self) -> None:
        """Once the whole document is read, takes a font whose letters have one width for a code font."""
        narrow, wide = ([self.widths[letter] for letter in kind & self.widths.keys()] for kind in (_NARROW, _WIDE))
        if not narrow + wide:
            return
        self.pitch = median(narrow + wide) or self.pitch
        even = [abs(width - self.pitch) < _SAME_WIDTH for width in (*narrow, *wide)]
        # Chinese and Japanese text fonts, such as SimSun, have Latin letters of one width.
        if narrow and wide and all(even) and not _HAS_CJK.search("".join(self.widths)):
            self.is_code = True
