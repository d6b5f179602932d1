"""Tells the pages that explain something from indexes, changelogs, source listings and legal notices."""

import re
from functools import lru_cache

from webtoskill.portable.search.words import HISTORY
from webtoskill.store.crawl import Row

SITE_MAP = re.compile(r"site ?map|menu|(table of )?contents|目录|目錄|目次|목차", re.IGNORECASE)
# The parts that any book has, which say nothing of its subject.
_ABOUT_THE_MANUAL = re.compile(
    rf"{SITE_MAP.pattern}|(.*\d )?documentation|.* (documentation|docs) contents"
    r"|((\w+ )*(module|general|howto|api|keyword|option|function|variable|concept) )?index|(class|method|file) list"
    r"|news|history|search|glossary|bibliography|preface|foreword|appendi(x|xes|ces)|acknowledge?ments"
    r"|download .* doc\w*|legal notice|copyright|(history and )?licen[cs]e"
    r"|序言?|前言|致谢|附录|(模块)?索引|站点导航|术语表|版权(声明)?",
    re.IGNORECASE,
)
_HISTORY = re.compile(HISTORY, re.IGNORECASE)
_LISTING_TITLE = re.compile(r"Source code for \S+|\S+ Source File")
_LISTING_URL = re.compile(r"_source\.html|/_modules/|/src-html/|/src/.*\.\w+\.html")


def is_guide(row: Row) -> bool:
    """Goes by the page's titles and URL alone."""
    if is_about_the_manual(row["title"]) or _LISTING_TITLE.fullmatch(row["title"]) or _LISTING_URL.search(row["url"]):
        return False
    return not any(map(_is_history, [*row.get("trail", []), row["title"]]))


@lru_cache(4096)
def is_about_the_manual(title: str) -> bool:
    return bool(_ABOUT_THE_MANUAL.fullmatch(title))


@lru_cache(4096)  # each section's title comes again with every page under it
def _is_history(title: str) -> bool:
    return bool(_HISTORY.search(title))
