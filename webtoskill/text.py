"""Words, scripts and page titles, defined once. The CJK ranges are in `portable.cjk`, since skills need them too."""

import re
from collections.abc import Iterator

from webtoskill.portable.cjk import CJK, HAN, HANGUL, KANA

_WORD = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")
_TITLE_SEPARATOR = re.compile(r"\s+[-|–—·•»:]+\s+|\s*[|｜]\s*")
# Japanese comes before Chinese, whose characters it uses too.
_SCRIPTS = {"ja": f"[{KANA}]", "ko": f"[{HANGUL}]", "zh": f"[{HAN}]", "ru": "[а-я]"}


def words(text: str) -> list[str]:
    """The runs of letters and digits in `text`. Each CJK character counts as a word, since no spaces divide them."""
    return _WORD.findall(text)


def split_title(title: str) -> list[str]:
    """The parts of a `<title>`: "Install | Acme Docs" has two. Either end may be the site's name."""
    return _TITLE_SEPARATOR.split(title)


def script_shares(text: str) -> Iterator[tuple[str, float]]:
    """For each language that its script gives away, the language's code and the script's share of `text`."""
    for language, letter in () if text.isascii() else _SCRIPTS.items():
        yield language, len(re.findall(letter, text)) / len(text)
