"""Language codes as they appear in URLs and in `lang` attributes."""

import re
from functools import lru_cache

# Manuals are often translated into these, and a folder of such a name seldom means anything else.
_UNAMBIGUOUS = re.compile("en|zh|ja|ko|fr|de|es|pt|ru|uk|nl|tr|vi|th|sv|fi|da|nb|hu|ro|bg|fa|he")
# These are also ordinary folder names: IT, IDs, C#, machine learning, Perl, AR.
_AMBIGUOUS = re.compile("it|id|cs|ml|pl|ar|no|hi|el|ca|sk|sl|sr|hr|lt|lv|et|ms|bn|ta|te|ur|eo|eu|gl|is|ka|az|br|hk")
# What sites write where a language code belongs: countries, and abbreviations of their own.
_UNOFFICIAL = {"cn": "zh", "tw": "zh", "jp": "ja", "kr": "ko", "ua": "uk", "zhs": "zh", "zht": "zh"}
NAMES = {
    **{"english": "en", "chinese": "zh", "japanese": "ja", "korean": "ko"},
    **{"french": "fr", "german": "de", "spanish": "es", "russian": "ru"},
}
_ALIASES = {**_UNOFFICIAL, **NAMES, "hk": "zh"}
_WITH_SUBTAGS = re.compile(r"[a-z]{2}(?:[-_](?:[a-z]{4}|[a-z]{2}|\d{3})){1,2}")


def primary(code: str) -> str:
    """The language without its region or script: `zh` for `zh-Hant-TW`, and for `cn` or `chinese`."""
    first = re.split(r"[-_]", code.lower())[0]
    return _ALIASES.get(first, first)


@lru_cache(maxsize=1 << 12)
def may_be_code(name: str) -> bool:
    """Whether a folder of this name may hold a translation."""
    name = name.lower()
    if _WITH_SUBTAGS.fullmatch(name):
        return may_be_code(name[:2]) and _has_valid_subtags(name)
    return name in _UNOFFICIAL or bool(_UNAMBIGUOUS.fullmatch(name) or _AMBIGUOUS.fullmatch(name))


@lru_cache(maxsize=1 << 12)
def is_surely_code(name: str) -> bool:
    """True for `de`, `de-ch` and `it-it`; false for `it` and `hi-fi`, which may be topics."""
    name = name.lower()
    if not may_be_code(name) or _AMBIGUOUS.fullmatch(name):
        return False
    return not _AMBIGUOUS.fullmatch(name[:2]) or _is_usual_locale(name)


def _has_valid_subtags(code: str) -> bool:
    import langcodes  # slow to import, and most sites have no such name

    return langcodes.tag_is_valid(primary(code) + code[2:].replace("_", "-"))


def _is_usual_locale(code: str) -> bool:
    """Whether the code names a script, or a country where its language is the usual one."""
    from langcodes import Language

    locale = Language.get(primary(code) + code[2:])
    usual_there = Language.make(territory=locale.territory).maximize().language
    return bool(locale.script) or usual_there == locale.language
