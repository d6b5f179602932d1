"""Folder and file names that stand for a language or a version of a manual."""

import re

_SURE_LANGUAGES = "en|zh|cn|tw|ja|jp|ko|kr|fr|de|es|pt|ru|uk|ua|nl|tr|vi|th|sv|fi|da|nb|hu|ro|bg|fa|he|zhs|zht"
# These are also ordinary folder names: IT, IDs, C#, machine learning, Perl, AR.
_OTHER_LANGUAGES = "it|id|cs|ml|pl|ar|no|hi|el|ca|sk|sl|sr|hr|lt|lv|et|ms|bn|ta|te|ur|eo|eu|gl|is|ka|az|br|hk"
_REGION = (
    "[-_](?:han[st]|latn|419|us|gb|uk|au|ca|cn|tw|hk|sg|jp|kr|br|pt|es|mx|fr|de|it|ru|ua|nl|pl|tr|vn|th|se|no|dk|fi"
    "|cz|gr|ir|il|in|id|ma|sa|ro|hu)"
)
_SURE_LANGUAGE = re.compile(rf"{_SURE_LANGUAGES}|(?:{_SURE_LANGUAGES}|{_OTHER_LANGUAGES})(?:{_REGION})+")
_OTHER_LANGUAGE = re.compile(_OTHER_LANGUAGES)
_SURE_VERSION = re.compile(
    r"(?:v|ver|version|release)?[-_]?\d+(?:\.(?:\d+|x))+(?:[-.]?(?:alpha|beta|rc|dev)\.?\d*)?|v\d+"
)
_OTHER_VERSION = re.compile(r"latest|stable|current|next|dev|devel|nightly|canary|beta|master|main|legacy|\d{1,2}")
_SUFFIX = re.compile(r"\.([a-z]{2}(?:[-_][a-zA-Z]{2,4})?)\.x?html?$|\.html\.([a-z-]{2,5})$")
_NAMES = {
    **{"english": "en", "chinese": "zh", "japanese": "ja", "korean": "ko", "french": "fr", "german": "de"},
    **{"spanish": "es", "russian": "ru", "cn": "zh", "tw": "zh", "hk": "zh", "jp": "ja", "kr": "ko", "ua": "uk"},
}
# A language in an address, with its region and encoding, as in `/ja_JP.UTF-8` or `-cn`.
_WORD = re.compile(rf"[-_./]([a-z]{{2}}|{'|'.join(_NAMES)})(?:{_REGION})*(?:\.utf-?8)?(?![a-z0-9])", re.IGNORECASE)
ARCHIVE = re.compile(r"versions?|archived?|archives|releases?|old|previous|v", re.IGNORECASE)  # holds versions

LANGUAGE, VERSION = "language", "version"
PARAMETERS = {
    **dict.fromkeys(("lang", "language", "locale", "hl", "lng", "uselang"), LANGUAGE),
    **dict.fromkeys(("version", "ver"), VERSION),
}


def kind(name: str) -> str:
    """What a folder may stand for, or ""."""
    name = name.lower()
    if _SURE_LANGUAGE.fullmatch(name) or _OTHER_LANGUAGE.fullmatch(name):
        return LANGUAGE
    return VERSION if _SURE_VERSION.fullmatch(name) or _OTHER_VERSION.fullmatch(name) else ""


def is_sure(name: str) -> bool:
    return bool(_SURE_LANGUAGE.fullmatch(name.lower()) or _SURE_VERSION.fullmatch(name.lower()))


def file_language(path: str) -> str:
    """The language in a name such as `ch01.zh-cn.html`."""
    found = _SUFFIX.search(path)
    code = (found[1] or found[2]).lower() if found else ""
    return code if kind(code) == LANGUAGE else ""


def primary(code: str) -> str:
    first = re.split(r"[-_]", code.lower())[0]
    return _NAMES.get(first, first)


def originals(url: str, language: str, wanted: str) -> list[str]:
    """Where the page would be in the `wanted` language, if a word in its address names its `language`."""
    words = (word for word in _WORD.finditer(url, url.index("/", 8)) if primary(word[1]) == language)
    return [url[: word.start()] + part + url[word.end() :] for word in words for part in ("", word[0][0] + wanted)]
