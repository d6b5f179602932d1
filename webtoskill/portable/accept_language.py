"""An Accept-Language header that leaves a site in the language of the URL.

Without the header, or with `*` in it, the locale recipe in Next.js's manual answers 500. With a fixed language, many
sites redirect to that one. So the header names what the URL names, or else a valid language that no site has.
"""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, urlsplit

NO_PREFERENCE = "mul"  # ISO 639's code for "multiple languages"
# A name such as `js` passes too, and does no harm: no site has that language.
_TAG = re.compile(r"([a-z]{2})(?:[-_](han[st]|latn|cyrl))?(?:[-_]([a-z]{2}|419))?", re.IGNORECASE)
_COUNTRIES = {"cn": "zh-CN", "tw": "zh-TW", "hk": "zh-HK", "jp": "ja", "kr": "ko", "ua": "uk"}
_PARAMETERS = ("lang", "language", "locale", "hl", "lng")


def accept_language(url: str) -> str:
    tags = _languages_in(url)
    weighted = [f"{tag};q=0.{9 - place}" for place, tag in enumerate(tags[1:5])]
    return ",".join([*tags[:1], *weighted]) or NO_PREFERENCE


def _languages_in(url: str) -> list[str]:
    """The language tags that the URL may name, the likeliest first, each followed by its primary language."""
    parts = urlsplit(url)
    *folders, file = f"{parts.path}/{parts.fragment.lstrip('!')}".rstrip("/").split("/")
    # A short file name, as in /api/id, is a language only where a whole manual's folder could stand.
    is_folder = parts.path.endswith("/") or len(folders) < 2 or len(file) > 2
    names = [
        *(value for name, value in parse_qsl(parts.query) if name.lower() in _PARAMETERS),
        *folders,
        *([file] if is_folder else []),
        *file.split(".")[1:-1],
        *(parts.hostname or "").split(".")[:-2],
    ]
    tags = filter(None, map(_tag, names))
    return list(dict.fromkeys(form for tag in tags for form in (tag, tag[:2])))


def _tag(name: str) -> str:
    if not (found := _TAG.fullmatch(_COUNTRIES.get(name.lower(), name))):
        return ""
    language, script, region = found.groups("")
    return "-".join(filter(None, (language.lower(), script.title(), region.upper())))
