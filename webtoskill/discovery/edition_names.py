"""Folder names, file names and query parameters that stand for a language or a version of a manual."""

import re
from enum import Enum
from urllib.parse import parse_qsl, urlsplit

from webtoskill import languages


class Kind(Enum):
    LANGUAGE = "language"
    VERSION = "version"


_UNAMBIGUOUS_VERSION = re.compile(
    r"(?:v|ver|version|release)?[-_]?\d+(?:\.(?:\d+|x))+(?:[-.]?(?:alpha|beta|rc|dev)\.?\d*)?|v\d+"
)
_AMBIGUOUS_VERSION = re.compile(r"latest|stable|current|next|dev|devel|nightly|canary|beta|master|main|legacy|\d{1,2}")
# A version under any parameter, also with a product's name: `2.1`, `v3`, `net-8.0`, `sql-server-ver16`, `vs2022`.
_VERSION_VALUE = re.compile(r"([a-z][a-z_-]*)?\d+(\.(\d+|x))+|[a-z][a-z_-]*\d{1,4}", re.IGNORECASE)
_VERSION_PARAMETER = re.compile(r"v|[\w-]*(ver|version|release|edition)", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?([-.][a-z]+)?")
_ARCHIVE = re.compile(r"versions?|archived?|archives|releases?|old|previous|v", re.IGNORECASE)
_LANGUAGE_SUFFIX = re.compile(r"\.([a-z]{2}(?:[-_][a-zA-Z]{2,4})?)\.x?html?$|\.html\.([a-z-]{2,5})$")
# A language anywhere in a URL, with its region and encoding, as in `/ja_JP.UTF-8`, `-cn` or `?l=de`.
_LANGUAGE_WORD = re.compile(
    rf"(?:[-_./]|[?&]\w+=)([a-z]{{2,3}}|{'|'.join(languages.NAMES)})(?:[-_](?:han[st]|latn|419|[a-z]{{2}}))*(?:\.utf-?8)?(?![a-z0-9])",
    re.IGNORECASE,
)
_PARAMETERS = {
    **dict.fromkeys(("lang", "language", "locale", "hl", "lng", "uselang"), Kind.LANGUAGE),
    **dict.fromkeys(("version", "ver"), Kind.VERSION),
}


def kind(name: str) -> Kind | None:
    """What a folder of this name may stand for."""
    if languages.may_be_code(name):
        return Kind.LANGUAGE
    name = name.lower()
    return Kind.VERSION if _UNAMBIGUOUS_VERSION.fullmatch(name) or _AMBIGUOUS_VERSION.fullmatch(name) else None


def is_unambiguous(name: str) -> bool:
    """True for `fr` and `v2.1`; false for `it` and `next`, which may also be topics."""
    return languages.is_surely_code(name) or bool(_UNAMBIGUOUS_VERSION.fullmatch(name.lower()))


def is_archive(path: tuple[str, ...]) -> bool:
    """Whether the path begins like `archive/1.0/`, which may hold an old manual or only its release notes."""
    return len(path) > 1 and bool(_ARCHIVE.fullmatch(path[0])) and kind(path[1]) is Kind.VERSION


def file_language(url: str) -> str:
    """The language in a file name such as `ch01.zh-cn.html`, or ""."""
    found = _LANGUAGE_SUFFIX.search(urlsplit(url).path)
    code = (found[1] or found[2]).lower() if found else ""
    return code if languages.may_be_code(code) else ""


def in_query(url: str) -> dict[Kind, str]:
    """The language and version that parameters such as `?lang=fr` select."""
    pairs = ((_PARAMETERS.get(name.lower()), value) for name, value in parse_qsl(urlsplit(url).query))
    return {named: value for named, value in pairs if named and kind(value) is named}


def versions_in_query(url: str) -> dict[str, str]:
    """The parameters whose value looks like a version. They may as well number chapters."""
    return {name: value for name, value in parse_qsl(urlsplit(url).query) if _may_be_version(name, value)}


def _may_be_version(name: str, value: str) -> bool:
    """A bare number or a date needs a name like `v`, since most number pages."""
    if value.isdecimal() or _DATE.fullmatch(value):
        return bool(_VERSION_PARAMETER.fullmatch(name))
    return bool(_VERSION_VALUE.fullmatch(value) or _AMBIGUOUS_VERSION.fullmatch(value))


def in_language(url: str, language: str, wanted: str) -> list[str]:
    """Where the page would be in the `wanted` language, if a word in its URL names its `language`."""
    words = _LANGUAGE_WORD.finditer(url, url.index("/", 8))
    return [
        url[: word.start()] + part + url[word.end() :]
        for word in words
        if languages.primary(word[1]) == language
        for part in ("", url[word.start() : word.start(1)] + wanted)
    ]
