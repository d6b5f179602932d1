"""Tells the writing systems of a text apart."""

from __future__ import annotations

import re
import unicodedata

_SAME_SCRIPT = {"HIRAGANA": "KANA", "KATAKANA": "KANA", "KATAKANA-HIRAGANA": "KANA", "IDEOGRAPHIC": "CJK"}


def script_counts(text: str) -> dict[str, int]:
    """How many letters each script has in `text`. Scripts have Unicode's names, such as LATIN and CJK, and KANA."""
    counts = {"LATIN": len(re.sub("[^A-Za-z]+", "", text))}
    for letter in filter(str.isalpha, re.sub(r"[\x00-\x7f]+", "", text)):
        script = unicodedata.name(letter, "CJK").partition(" ")[0]
        script = _SAME_SCRIPT.get(script, script)
        counts[script] = counts.get(script, 0) + 1
    return {script: count for script, count in counts.items() if count}
