"""Tells which languages a manual is written in, from its rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from .writing_systems import script_counts

SMALLEST_SHARE = 0.15  # of the pages, for a language to be named
SCRIPT_SHARE = 0.1  # of a page's letters; the rest of a Chinese page may well be code
SAMPLE = 150  # pages

_NAMES = dict(
    pair.split(":")
    for pair in """
    ar:Arabic bg:Bulgarian ca:Catalan cs:Czech da:Danish de:German el:Greek en:English es:Spanish fa:Persian
    fi:Finnish fr:French he:Hebrew hi:Hindi hu:Hungarian id:Indonesian it:Italian ja:Japanese ko:Korean nb:Norwegian
    nl:Dutch pl:Polish pt:Portuguese ro:Romanian ru:Russian sv:Swedish th:Thai tr:Turkish uk:Ukrainian vi:Vietnamese
    zh:Chinese
    """.split()  # noqa: SIM905
) | {"zh-hant": "Traditional Chinese"}
# The languages of each script, the commonest first. Japanese comes before Chinese, whose characters it uses too.
_BY_SCRIPT = {
    "KANA": ["ja"],
    "HANGUL": ["ko"],
    "CJK": ["zh", "zh-hant", "ja"],
    "CYRILLIC": ["ru", "uk", "bg"],
    "ARABIC": ["ar", "fa"],
    "GREEK": ["el"],
    "HEBREW": ["he"],
    "THAI": ["th"],
    "DEVANAGARI": ["hi"],
}
_FUNCTION_WORDS = {
    "en": {"the", "and", "of", "is", "with", "this", "that", "you"},
    "de": {"der", "die", "und", "ist", "mit", "für", "eine", "werden"},
    "fr": {"le", "les", "et", "est", "des", "pour", "une", "vous"},
    "es": {"el", "los", "las", "y", "del", "con", "una", "puede"},
    "pt": {"os", "não", "uma", "um", "você", "são", "dos", "em"},
}


def languages(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The codes of the manual's languages, the commonest first."""
    counts = Counter(map(_language, rows[:: len(rows) // SAMPLE + 1]))
    # A page with too few Latin words to tell, such as an API signature, only speaks against other scripts.
    untold = counts.pop("", 0)
    told = sum(counts.values())
    pages = {code: told if scripts_of([code]) == ["LATIN"] else told + untold for code in counts}
    return [code for code, count in counts.most_common() if count >= SMALLEST_SHARE * pages[code]] or ["en"]


def language_names(codes: list[str]) -> list[str]:
    return [_NAMES.get(code, f"the language with the code {code}") for code in codes]


def scripts_of(codes: list[str]) -> list[str]:
    """The scripts that these languages are written in, named as `script_counts` names them."""
    found = [[script for script, users in _BY_SCRIPT.items() if code in users] or ["LATIN"] for code in codes]
    return sorted({script for scripts in found for script in scripts})


def _language(row: Mapping[str, Any]) -> str:
    """The text outranks the declared language, which is often a generator's default."""
    declared = row.get("language", "").lower().replace("_", "-")
    declared = "zh-hant" if re.match(r"zh-(tw|hk|hant)", declared) else re.sub("[^a-z].*", "", declared)[:3]
    text = " ".join([row["title"], row["description"], *row["keywords"]])[:600]
    letters = {} if text.isascii() else script_counts(text)
    for script, codes in _BY_SCRIPT.items():
        if letters.get(script, 0) > SCRIPT_SHARE * sum(letters.values()):
            return declared if declared in codes else codes[0]
    is_latin = not any(declared in codes for codes in _BY_SCRIPT.values())
    if declared and is_latin and declared not in _FUNCTION_WORDS:
        return declared
    words = set(text.lower().split())
    hits = {code: len(words & common) for code, common in _FUNCTION_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > 1 else declared if is_latin else ""
