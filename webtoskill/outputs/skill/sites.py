"""The sites of a crawl, and what each says about itself: its name, its product, its version and what that is."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.content.description import is_notice, opening_paragraphs
from webtoskill.outputs.skill.metadata import one_line
from webtoskill.portable.text import clip
from webtoskill.store.crawl import Row

FIRST_PAGES = 4  # whose paragraphs are read for a sentence that says what the product is
SHORTEST_ABOUT = 25  # bytes

_VERSION = re.compile(
    r"(?<![\w.])(?:v(?=\d)|(?=\d+\.[\dx]))\d+(?:\.[\dx]+)*"
    r"(?:-?(?:a|b|rc|alpha|beta|dev)\d*)?(?:\+[\w.-]+)?\b"
)
_WORDS_FOR_MANUAL = re.compile(
    r"\b(?:welcome to|the|official|documentation(?: by \w+)?|docs?|(?:user'?s? |reference )?manuals?(?: page)?)\b"
    r"|\bAPI(?: reference)?(?=\W*$| doc)"
    r"|['’]s(?= doc)|\b(?:version|release)(?= {2})|\bhome ?page\b|(?<=\w)\(\d\)|[(（] *[)）]"
    r"|(?:官方|中文|开发者?|使用|帮助)*(?:文档|文檔)(?:中心)?|ドキュメント|문서",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"home|index|my( site)?|introduction|overview|welcome|getting started|reference|(user )?guide"
    r"|首页|(用户|使用)?(手册|指南)|简介|介绍|概述|\W*",
    re.IGNORECASE,
)
_IS_A = r"(?: \([^)]*\))?,? ?(?:(?:is|are) (?:an?|the)\b|ist eine?|est une?|es una?|é uma?|—|是|は|[은는] )"
# Not about the product: a sentence about the manual, a generator's default, a lead-in, or an author's address.
_ABOUT_THE_MANUAL = re.compile(
    r"\b(?:welcome|(?:documentation|docs) (?:for|of)|this (?:page|guide|manual|section|tutorial)|table of contents)\b"
    r"|(?:documentation|docs|文档)\W*$|^an? \w+ site$|description will go|欢迎|本文|[:：]$|\w@\w",
    re.IGNORECASE,
)

ReadMarkdown = Callable[[Row], str]


class Site:
    """The pages of one manual, its start page first."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.host = urlsplit(rows[0]["url"]).hostname or "Documentation"

    @cached_property
    def name(self) -> str:
        """What the pages' titles share, else the start page's title, else the host."""
        for name in map(one_line, (self.rows[0].get("site", ""), self.rows[0]["title"])):
            if _is_telling(name):
                return clip(name, 80)
        return clip(self.host, 80)

    @property
    def is_named(self) -> bool:
        return self.name != clip(self.host, 80)

    @cached_property
    def product(self) -> str:
        """The name without its version and its words for "manual"."""
        return clip(_without_trimmings(self.name) if self.is_named else self.host, 50)

    @property
    def version(self) -> str:
        """The version that the name, the start page's title or its URL states, or ""."""
        path, title = urlsplit(self.rows[0]["url"]).path, re.sub(r"^[\d.]+ ", "", self.rows[0]["title"])
        found = _VERSION.search(f"{self.name if self.is_named else ''} {title} {path}")
        segment = re.search(r"/(\d{1,3}|latest|stable|current)/", path)
        return clip(found[0] if found else segment[1] if segment else "", 30)

    def about(self, read: ReadMarkdown | None) -> str:
        """The site's own sentence on what the product is: "Widget is a …", else its start page's description."""
        names = "|".join(map(re.escape, {self.product, self.product.partition(" ")[0]}))
        definition = re.compile(rf"(?:the )?(?:{names})[®™]?{_IS_A}", re.IGNORECASE)
        opening = next(_sentences(self.rows[0]["description"]), "")
        first_pages = (opening_paragraphs(read(row)) for row in self.rows[:FIRST_PAGES] if read)
        texts = [self.rows[0]["description"], *(text for paragraphs in first_pages for text in paragraphs)]
        for text in [*texts, *(row["description"] for row in self.rows if definition.match(row["description"]))]:
            if found := next(filter(definition.match, _sentences(text)), ""):
                return found
        defines_another = self.is_named and re.match(rf"(?!This|It)\S+{_IS_A}", opening)
        is_title = self.rows[0]["title"] in opening and len(opening) < len(self.rows[0]["title"]) + SHORTEST_ABOUT / 2
        return "" if defines_another or is_title or _ABOUT_THE_MANUAL.search(opening) else opening


def sites_of(rows: Sequence[Row]) -> list[Site]:
    """One site for each name that the pages give theirs; without a telling name, one for each host."""
    sites: dict[str, list[Row]] = {}
    for row in rows:
        name = row.get("site", "")
        sites.setdefault(name if _is_telling(name) else urls.site(row["url"]), []).append(row)
    return list(map(Site, sites.values()))


@lru_cache(256)
def _is_telling(name: str) -> bool:
    return not _NO_NAME.fullmatch(_without_trimmings(one_line(name)))


def _without_trimmings(name: str) -> str:
    """Without the version, the words for "manual", and a slogan after a colon."""
    return _WORDS_FOR_MANUAL.sub(" ", _VERSION.sub(" ", name.partition(": ")[0])).strip(" -–—|:!·")


def _sentences(text: str) -> Iterator[str]:
    sentences = re.split(r"(?<=[.!?]) (?=[^a-z])|(?<=[。！？])", one_line(text))
    long_enough = (text.strip() for text in sentences if len(text.encode()) >= SHORTEST_ABOUT)
    return (text for text in long_enough if not is_notice(text) and "copyright" not in text.lower())
