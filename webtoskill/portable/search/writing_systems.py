"""Tells the writing systems of a text apart."""

from __future__ import annotations

import unicodedata


def script_counts(text: str) -> dict[str, int]:
    """How many letters each script has in `text`. Scripts have Unicode's names, such as LATIN and CJK, and KANA."""
    if text.isascii():
        return {"LATIN": letters} if (letters := sum(map(str.isalpha, text))) else {}
    counts: dict[str, int] = {}
    for letter in filter(str.isalpha, text):
        script = "LATIN" if letter.isascii() else unicodedata.name(letter, "CJK").partition(" ")[0]
        script = "KANA" if script.startswith(("HIRAGANA", "KATAKANA")) else script
        counts[script] = counts.get(script, 0) + 1
    return counts
