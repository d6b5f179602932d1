"""A site's topics, drafted from its hierarchy: the groups of the topic map, and the names for the description."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse
from urllib.parse import unquote

from webtoskill import urls
from webtoskill.outputs.outline import by_site, spread
from webtoskill.outputs.skill.metadata import MOST_GROUPS, TopicGroup, one_line
from webtoskill.portable.search.words import HISTORY
from webtoskill.portable.text import clip
from webtoskill.store.crawl import Row

SMALLEST_SHARE = 0.01  # of the site, for a group of its own when there are too many
_NUMBERING = re.compile(
    r"^(?:(?:part|chapter|appendix|section)\s+\w{1,5}[.:]|第\s*\w{1,4}\s*(?:章|部分?|节)[.:：]?|附录\s*\w[.:：]?"
    r"|(?:\d+|[IVX]+(?=\.)|[A-Z](?=\.))(?:\.\d+)*[.、](?!\d)|\d+(?:\.\d+)+\s)\s*",
    re.IGNORECASE,
)
_SIGNPOST = re.compile(r"site ?map|menu|(table of )?contents|目录|目錄|目次|목차", re.IGNORECASE)
# Parts of any book, which say nothing of its subject.
_APPARATUS = re.compile(
    rf"{_SIGNPOST.pattern}|documentation|.* (documentation|docs) contents|(\w+ ){{0,2}}(index|news)|release history"
    r"|search|glossary|bibliography|preface|foreword|appendi(x|xes|ces)|acknowledge?ments|download .* doc\w*"
    r"|legal notice|copyright|(history and )?licen[cs]e|序言?|前言|致谢|附录|索引|术语表|版权(声明)?",
    re.IGNORECASE,
)
Sections = dict[str, list[Row]]


class Topics:
    """`phrases` are the sentences of the site's language."""

    def __init__(self, rows: Sequence[Row], phrases: dict[str, str]) -> None:
        self._rows, self._phrases = rows, phrases
        self._sections = _sections(rows)
        self._keywords = _keywords(rows)
        self._ending = _shared_ending(rows)

    def named(self, room: int) -> str:
        """The largest sections and pages of any level, in `room` characters."""
        titles = {title for row in self._rows for title in _path(row)}
        history = set(filter(re.compile(HISTORY, re.IGNORECASE).search, titles))
        sizes = _sizes([row for row in self._rows[1:] if history.isdisjoint(_path(row))] or self._rows)
        return self._listed((name for name, _ in sizes.most_common() if not _APPARATUS.fullmatch(name)), room)

    def groups(self) -> list[TopicGroup]:
        """The largest sections in the site's order, and one group for the rest."""
        sections = self._sections
        # A section of several pages has a subject, whatever it is called.
        kept = [title for title, pages in sections.items() if pages[1:] or not _APPARATUS.fullmatch(title)]
        if len(kept) + (len(kept) < len(sections)) > MOST_GROUPS:
            sizes = Counter({title: sum(map(_size, sections[title])) for title in kept})
            least = SMALLEST_SHARE * sizes.total()
            kept = [title for title, size in sizes.most_common(MOST_GROUPS - 1) if size >= least]
        groups = [self._group(title, pages) for title, pages in sections.items() if title in kept]
        rest = [row for title, pages in sections.items() if title not in kept for row in pages]
        return [*groups, self._group(self._phrases["other"], rest)] if rest else groups

    def _group(self, title: str, pages: list[Row]) -> TopicGroup:
        names = [name for name, _ in _sizes(pages).most_common() if name != title]
        summary = self._phrases["group"].format(pages=len(pages), titles=self._listed(names or [title], 240))
        if not names and (description := one_line(pages[0]["description"])):
            summary = clip(description, 200)
        # The best search terms stand in a title, and are frequent here and rare elsewhere.
        counts, titles = _keywords(pages), " ".join(row["title"] for row in spread(pages, 300)).lower()
        terms = sorted(counts, key=lambda term: (term not in titles, -(counts[term] ** 2) / self._keywords[term]))
        return {
            "name": clip(self._short(title), 80),
            "summary": summary,
            "query_terms": terms[:6],
            "page_urls": [pages[0]["url"]],
        }

    def _short(self, name: str) -> str:
        return name.removesuffix(self._ending)

    def _listed(self, names: Iterable[str], room: int) -> str:
        joined = ""
        for name in dict.fromkeys(clip(self._short(name), 50) for name in names):
            if len(longer := f"{joined}{self._phrases['comma']}{name}" if joined else name) > room:
                break
            joined = longer
        return joined


@lru_cache(4096)  # each section's title comes again with every page under it
def label(title: str) -> str:
    return _NUMBERING.sub("", one_line(title)) or one_line(title)


def _sections(rows: Sequence[Row]) -> Sections:
    """Pages by the first level of the hierarchy that divides them: sites, navigation, folders, or else each page."""
    if len(sites := by_site(rows)) > 1:
        return sites
    pages = rows[1:] or rows
    paths = _below_common([_path(row) for row in pages])
    folders = _below_common([[*unquote(row["url"]).split("/")[3:-1], row["title"]] for row in pages])
    if len(_branches(folders)) > 1.5 * len(_branches(paths)):
        # A folder is called after its own page, where it has one.
        titles = {urls.page_key(row["url"]).rpartition("/")[2]: row["title"] for row in pages}
        paths = [[titles.get(path[0], path[0]), *path[1:]] for path in folders]
    sections: Sections = {}
    for row, path in zip(pages, paths, strict=True):
        sections.setdefault(label(path[0]) or row["url"], []).append(row)
    return sections


def _below_common(paths: list[list[str]]) -> list[list[str]]:
    """The paths without the first steps that nearly all of them share."""
    while (top := _branches(paths).most_common(1)) and top[0][1] > 0.8 * len(paths):
        paths = [path[1:] if path[0] == top[0][0] and path[1:] else path for path in paths]
    return paths


def _branches(paths: list[list[str]]) -> Counter[str]:
    return Counter(path[0] for path in paths if len(path) > 1)


def _path(row: Row) -> list[str]:
    """The titles of the sections above a page, and its own. That a site map lists it says nothing."""
    return [*filterfalse(_SIGNPOST.fullmatch, row.get("trail", [])), row["title"]]


def _sizes(pages: Sequence[Row]) -> Counter[str]:
    """How much stands under each title of a section or a page. A section that holds all of them is left out."""
    paths = [_path(row) for row in pages]
    shared = set(paths[0][:-1]).intersection(*paths)
    sizes: Counter[str] = Counter()
    for size, path in zip(map(_size, pages), paths, strict=True):
        for title in path:
            if title not in shared and (name := label(title)):
                sizes[name] += size
    return sizes


def _size(row: Row) -> int:
    """Headings count as pages do, since one site's chapter is a page and another's a dozen."""
    return 1 + len(row.get("heading_ids", {}))


def _shared_ending(rows: Sequence[Row]) -> str:
    """The last words of most titles, such as " Manual Page", or ""."""
    titles = [one_line(row["title"]).split(" ") for row in rows]
    for length in (3, 2):
        endings = Counter(" " + " ".join(words[-length:]) for words in titles if len(words) > length)
        for ending, count in endings.most_common(1):
            if count > 0.7 * len(rows):
                return ending
    return ""


def _keywords(pages: Sequence[Row]) -> Counter[str]:
    return Counter(term for row in pages for keyword in row["keywords"] if (term := clip(one_line(keyword), 80)))
