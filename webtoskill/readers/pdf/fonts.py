"""Tells bold, italic and code fonts apart."""

import re
from dataclasses import dataclass, field

_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|^(cm|ec|sf)(ss)?bx|^cmb\d|-bd|-w[6-9]", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|slant|-it$|^(cm|ec|sf)(bx)?(ti|sl)\d", re.IGNORECASE)
_MONOSPACED = re.compile(r"mono|courier|consol|menlo|typewriter|code(?<!unicode)|^(cm|ec|sf)\w*tt\d", re.IGNORECASE)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
# No proportional font gives a letter of the first kind the width of one of the second.
_NARROW, _WIDE = frozenset("fijlrtI.,:;/()[]"), frozenset("abdeghmnopquwABCDEGHMNOPRUW")
_SAME_WIDTH = 0.03  # ems


@dataclass(eq=False)
class Font:
    is_bold: bool
    is_italic: bool
    is_code: bool
    widths: dict[str, float] = field(default_factory=dict)  # of the characters seen, in ems
    pitch: float = 0.6  # the width of each character of a code font

    @classmethod
    def named(cls, name: str, flags: int) -> "Font":
        name = name.rpartition("+")[2]  # a subset has a prefix
        is_bold = bool(flags & _BOLD_FLAG or _BOLD.search(name))
        return cls(is_bold, bool(flags & _ITALIC_FLAG or _ITALIC.search(name)), bool(_MONOSPACED.search(name)))

    def settle(self) -> None:
        """Lets the measured widths overrule the name, once the whole document is read."""
        widths = sorted(width for letter, width in self.widths.items() if letter in _NARROW or letter in _WIDE)
        if not widths:
            return
        self.pitch = widths[len(widths) // 2] or self.pitch
        if _NARROW & self.widths.keys() and _WIDE & self.widths.keys():
            even = sum(abs(width - self.pitch) < _SAME_WIDTH for width in widths)
            narrow = [self.widths[letter] for letter in _NARROW & self.widths.keys()]
            is_even = even >= 0.8 * len(widths) and min(narrow) > self.pitch - _SAME_WIDTH
            # Chinese and Japanese text fonts, such as SimSun, have Latin letters of one width.
            self.is_code = is_even and (self.is_code or not any(letter >= "\u3040" for letter in self.widths))
