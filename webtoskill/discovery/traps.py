"""Crawler traps, such as calendars: endless URLs of one shape, whose pages lead to more and say nothing new."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from urllib.parse import unquote

from webtoskill import urls

MOST_REPEATS = 20  # pages that say nothing new, under addresses with dates, tokens or repeated folders
MOST_QUERY_REPEATS = 100  # the same under any other query
LONGEST_CHAIN = 150  # pages of one shape, each known only from the one before
MOST_EQUAL_FOLDERS = 4  # in one path, as a relative link to `more/` on every page gives
LONGEST_URL = 2000  # many servers refuse longer ones
LONGEST_TRAP_PAGE = 20_000  # characters; longer pages are not compared, which saves time
_DATE = re.compile(
    r"(?<!\d)(1[89]|2\d)\d\d[-/_]?[01]?\d(?!\d)|calendar|[?&](year|month|week|day|date)=|(?<!\d)\d{8}(?!\d)"
)
_TOKEN = re.compile(
    r"(?<![A-Za-z0-9])(?![A-Za-z]{3,}\d{1,5}(?![A-Za-z0-9]))(?=[A-Za-z]*\d)[A-Za-z0-9]{8,}"  # not `chapter12`
    r"|[0-9a-f]{4,}(-[0-9a-f]{4,}){2,}"
)
_LAST_NUMBER = re.compile(r"(?<![%\d])\d+(?=\D*$)")
_FAR = 1_000_003  # added to a page number, to get one that no real series reaches
_CALENDAR_WORD = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
    r"|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
)


class Traps:
    def __init__(self) -> None:
        self._texts: set[int] = set()
        self._repeats = Counter[str]()
        self._chain: dict[str, int] = {}
        self._from_repeat: set[str] = set()
        self._listed: set[str] = set()
        self._has_end: dict[str, bool] = {}  # by shape

    def visited(self, url: str, markdown: str, links: list[str]) -> None:
        """Takes note of a page and of the addresses that were first found on it."""
        shape = shape_of(url)
        if shape == url:
            return
        is_repeat = False
        if len(markdown) < LONGEST_TRAP_PAGE:
            echoed = set(_words(unquote(url)))
            text = hash(tuple(word for word in _words(markdown) if word not in echoed))
            is_repeat = text in self._texts
            self._texts.add(text)
        if is_repeat and ("?" in url or _is_suspicious(url)):
            self._repeats[shape] += 1
            self._from_repeat.update(links)
        if is_repeat or _DATE.search(_path(url)):
            self._chain |= {link: self._chain.get(url, 0) + 1 for link in links if shape_of(link) == shape}

    def trust(self, listed: Iterable[str]) -> None:
        """Exempts URLs that the site lists itself, since a list has an end."""
        self._listed.update(map(urls.page_key, listed))

    async def look_for_end(self, url: str, is_gone: Callable[[str], Awaitable[bool]]) -> None:
        """Asks for a far higher page number, once for each shape. If the site has no such page, the series is real."""
        far = _LAST_NUMBER.sub(lambda number: str(int(number[0][:9]) + _FAR), _path(url))
        if shape_of(url) not in self._has_end and far != _path(url) and not _is_suspicious(url):
            self._has_end[shape_of(url)] = await is_gone(urls.origin(url) + far)

    def is_endless(self, url: str) -> bool:
        if urls.page_key(url) in self._listed or (self._has_end and self._has_end.get(shape_of(url))):
            return False
        if len(url) > LONGEST_URL or _most_equal_folders(url) > MOST_EQUAL_FOLDERS:
            return True
        most_repeats = MOST_REPEATS if _is_suspicious(url) else MOST_QUERY_REPEATS
        if url in self._from_repeat and self._repeats[shape_of(url)] >= most_repeats:
            return True
        return self._chain.get(url, 0) >= LONGEST_CHAIN


def shape_of(url: str) -> str:
    """The address with `*` for all that varies between the pages of a trap."""
    page, _, query = _path(url).partition("?")
    folders = page.split("/")
    if _most_equal_folders(url) > 1:
        first = next((number for number, name in enumerate(folders) if name and folders.count(name) > 1), len(folders))
        page = "/".join([*folders[:first], "*"])
    names = sorted({pair.partition("=")[0] for pair in query.split("&") if pair})
    shape = re.sub(r"-?\d+", "*", _TOKEN.sub("*", page)) + (
        "?" + "&".join(f"{name}=*" for name in names) if names else ""
    )
    return url.removesuffix(_path(url)) + shape


def _path(url: str) -> str:
    return url[url.index("/", 8) :]


def _is_suspicious(url: str) -> bool:
    path = _path(url)
    return bool(_DATE.search(path) or _TOKEN.search(path)) or _most_equal_folders(url) > 1


def _most_equal_folders(url: str) -> int:
    folders = [name for name in _path(url).partition("?")[0].split("/") if name and not name.isdecimal()]
    return max(Counter(folders).values()) if len(set(folders)) < len(folders) else 1


def _words(text: str) -> list[str]:
    """The words of a text, without what a trap varies: URLs, tokens, numbers, and names of months and days."""
    words = re.findall(r"[^\W\d_]+", _TOKEN.sub(" ", re.sub(r"\]\([^)\n]*\)", " ", text)).lower())
    return [word for word in words if not _CALENDAR_WORD.fullmatch(word)]
