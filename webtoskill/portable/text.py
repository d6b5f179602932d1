"""Makes text fit to be shown: free of invisible controls, and cut to size."""

from __future__ import annotations

import re

# Terminal controls (C0 but for tab and line feed, DEL, C1), two that XML forbids, and the unseen tag characters.
_UNPRINTABLE = re.compile(r"\r\n|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff\U000e0000-\U000e007f]")
_SPACING = {"\r\n": "\n", "\r": "\n", "\v": " ", "\f": " ", "\x85": " "}


def printable(text: str) -> str:
    """`text` without terminal controls and Unicode tag characters. Controls that part words become white space."""
    return _UNPRINTABLE.sub(_replacement, text)


def _replacement(found: re.Match[str]) -> str:
    # UTF-8 that was once read as Latin-1 has a letter and C1 controls for one sign, which may part two words.
    before = found.string[found.start() - 1 : found.start()]
    is_garbled_sign = "\x80" <= found[0] <= "\x9f" and "\xc2" <= before <= "\xf4"
    return "\ufffd" if is_garbled_sign else _SPACING.get(found[0], "")


def clip(text: str, limit: int) -> str:
    """`text` on one line and in at most `limit` characters; a cut is marked."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def clip_bytes(text: str, limit: int) -> str:
    """Like `clip`, counting UTF-8 bytes."""
    line = " ".join(text.split())
    data = line.encode(errors="replace")
    return line if len(data) <= limit else data[: limit - 3].decode(errors="ignore").rstrip() + "…"


def percent_encoded(text: str, unsafe: str) -> str:
    """`urllib.parse.quote` for the ASCII characters in `unsafe`, without the cost of importing it."""
    return text.translate({code: f"%{code:02X}" for code in unsafe.encode()})
