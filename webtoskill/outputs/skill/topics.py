"""Drafts a site's topics from its hierarchy: the groups of the topic map, and the subjects for the description."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse
from urllib.parse import unquote

from webtoskill import urls
from webtoskill.content.description import is_notice
from webtoskill.outputs.guide_pages import SITE_MAP, is_about_the_manual, is_guide
from webtoskill.outputs.skill.metadata import MOST_GROUPS, TopicGroup, one_line
from webtoskill.outputs.skill.sites import Site
from webtoskill.portable.text import clip
from webtoskill.store.crawl import Row
from webtoskill.text import split_title

SMALLEST_SHARE = 0.01  # of the site, for a group of its own when there are too many
LONGEST_SUBJECT = 40  # bytes; a longer title is a sentence, which has no place in a description
LONGEST_ENDING = 8  # words
NEARLY_ALL = 0.8  # of the pages; a section or a title's ending that has so many tells none of them apart

_NUMBERING = re.compile(
    r"^(?:(?:part|chapter|appendix|section)\s+\w{1,5}(?:[.:]| [-–—])"
    r"|第\s*\w{1,4}\s*(?:章|部分?|节)[.:：]?|附录\s*\w[.:：]?"
    r"|(?:\d+|[IVX]+(?=\.)|[A-Z](?=\.))(?:\.\d+)*[.、](?!\d)|\d+(?:\.\d+)+\s|\d\d?\s)\s*",
    re.IGNORECASE,
)
# Also type parameters, a manual page's section, and a bracket that splitting the title left open.
_SUBTITLE = re.compile(r"(?:(?<!:):(?!:)|[：<]).*|\(\d\)$|\([^()]*$")
_KIND_OF_NAME = re.compile(
    r"^(?:class|interface|module|namespace|exception|struct|enum):? (?=\S+$|\w+<)", re.IGNORECASE
)
# The kinds of section that any manual has.
_GENERIC = re.compile(
    r"(?:(?:the|user'?s?|developer|api|internals?|modules?|reference|manual|guides?|tutorials?|how-?tos?|getting"
    r"|started|quick ?start|introduction|overview|basics?|advanced|concepts|topics|first|next|steps|faq|frequently"
    r"|asked|questions|examples|help|contributing|classes|interfaces|types|functions|variables)\b ?)+"
    r"|简介|介绍|概述|指南|教程|入门|快速(?:开始|上手)|常见问题|参考",
    re.IGNORECASE,
)
Sections = dict[str, list[Row]]


def subjects(site: Site) -> list[str]:
    """Short titles of the site's sections and pages that name a subject, the largest first."""
    guides = [row for row in site.rows[1:] if is_guide(row)]
    product = re.compile(rf"\b{re.escape(site.product)}\b ?", re.IGNORECASE)
    names = (name for name in _short_titles(guides, site.rows) if name.casefold() != site.product.casefold())
    return [name for name in names if not _GENERIC.fullmatch(product.sub("", name))]


def groups(sites: list[Site], phrases: dict[str, str]) -> list[TopicGroup]:
    """The largest sections in the site's order, or the sites if there are several, and one group for the rest."""
    rows = [row for site in sites for row in site.rows]
    sections = _sections(rows) if len(sites) == 1 else _by_name(sites)
    sizes = Counter({title: sum(map(_size, filter(is_guide, pages))) for title, pages in sections.items()})
    kept = [title for title in sections if sizes[title] or len(sites) > 1]
    if len(kept) + (len(kept) < len(sections)) > MOST_GROUPS:
        least = SMALLEST_SHARE * sizes.total()
        kept = [title for title, size in sizes.most_common(MOST_GROUPS - 1) if size >= least]
    named = [(title, pages) for title, pages in sections.items() if title in kept]
    if rest := [row for title, pages in sections.items() if title not in kept for row in pages]:
        named.append((phrases["other"], rest))
    return [_group(title, pages, rows, phrases) for title, pages in named]


def quoted(text: str, phrases: dict[str, str]) -> str:
    """Site text in quotation marks that it cannot close."""
    return phrases["quote"].format(re.sub('["“”„«»「」]', "'", text))


def listed(titles: Iterable[str], room: int, phrases: dict[str, str]) -> str:
    """As many of the titles as fit into `room` characters, each in quotation marks."""
    joined = ""
    for title in titles:
        if len(longer := f"{joined}{phrases['comma'] * bool(joined)}{quoted(title, phrases)}") > room:
            break
        joined = longer
    return joined


def _group(title: str, pages: list[Row], rows: list[Row], phrases: dict[str, str]) -> TopicGroup:
    guides = list(filter(is_guide, pages))
    titles = listed((name for name in _short_titles(guides, rows) if name != title), 240, phrases)
    summary = phrases["group" if titles else "count"].format(pages=len(pages), titles=titles)
    if len(pages) == 1 and not is_notice(description := one_line(pages[0]["description"])):
        summary = quoted(clip(description, 200), phrases)
    name = clip(title.removesuffix(_shared_ending(rows)), 80)
    return {"name": name, "summary": summary, "query_terms": [], "page_urls": [row["url"] for row in guides[:1]]}


def _short_titles(pages: Sequence[Row], rows: Sequence[Row]) -> list[str]:
    """The titles of these pages and of their sections without subtitles, by how much stands under each."""
    ending = _shared_ending(rows)
    whole = (title.removesuffix(ending) for title, _ in _sizes(pages).most_common())
    titles = (_SUBTITLE.sub("", _KIND_OF_NAME.sub("", split_title(title)[0])).strip() for title in whole)
    short = (title for title in titles if 0 < len(title.encode()) <= LONGEST_SUBJECT)
    return list(dict.fromkeys(title for title in short if not is_about_the_manual(title) and not is_notice(title)))


@lru_cache(4096)  # each section's title comes again with every page under it
def _without_number(title: str) -> str:
    return _NUMBERING.sub("", one_line(title)) or one_line(title)


def _by_name(sites: list[Site]) -> Sections:
    sections: Sections = {}
    for site in sites:
        sections.setdefault(site.name, []).extend(site.rows)
    return sections


def _sections(rows: Sequence[Row]) -> Sections:
    """Pages by the first level of the hierarchy that divides them: navigation, folders, or else each page."""
    pages = rows[1:] or rows
    paths = _below_common([_path(row) for row in pages])
    folders = _below_common([_folders(row) for row in pages])
    if len(_branches(folders)) > 1.5 * len(_branches(paths)):
        # A folder is called after its own page, where it has one.
        titles = {urls.page_key(row["url"]).rpartition("/")[2]: row["title"] for row in pages}
        paths = [[titles.get(path[0], path[0]), *path[1:]] for path in folders]
    sections: Sections = {}
    for row, path in zip(pages, paths, strict=True):
        sections.setdefault(_without_number(path[0]) or row["url"], []).append(row)
    return sections


def _below_common(paths: list[list[str]]) -> list[list[str]]:
    """The paths without the first steps that nearly all of them share."""
    while (top := _branches(paths).most_common(1)) and top[0][1] > NEARLY_ALL * len(paths):
        paths = [path[1:] if path[0] == top[0][0] and path[1:] else path for path in paths]
    return paths


def _branches(paths: list[list[str]]) -> Counter[str]:
    """How many pages stand under each first step."""
    return Counter(path[0] for path in paths if len(path) > 1)


def _path(row: Row) -> list[str]:
    """The titles of the sections above a page, and its own. That a site map lists it says nothing."""
    return [*filterfalse(SITE_MAP.fullmatch, row.get("trail", [])), row["title"]]


def _folders(row: Row) -> list[str]:
    """The folders above a page, and its title. A document's further pages are in no folder, whatever their URL."""
    return _path(row) if "part_of" in row else [*unquote(row["url"]).split("/")[3:-1], row["title"]]


def _sizes(pages: Sequence[Row]) -> Counter[str]:
    """How much stands under each title of a section or a page. A section that holds all of them is left out."""
    paths = [_path(row) for row in pages]
    shared = set(paths[0][:-1]).intersection(*paths) if paths else set()
    sizes: Counter[str] = Counter()
    for size, path in zip(map(_size, pages), paths, strict=True):
        for title in path:
            if title not in shared and (name := _without_number(title)):
                sizes[name] += size
    return sizes


def _size(row: Row) -> int:
    """Headings count as pages do, since one site's chapter is a page and another's a dozen."""
    return 1 + len(row.get("heading_ids", {}))


def _shared_ending(rows: Sequence[Row]) -> str:
    """The last words of nearly all titles, such as " Manual Page", or ""."""
    titles = [row["title"].split(" ") for row in rows[:: len(rows) // 100 + 1]]
    for length in range(LONGEST_ENDING, 1, -1):
        endings = Counter(" " + " ".join(words[-length:]) for words in titles if len(words) > length)
        for ending, count in endings.most_common(1):
            if count > NEARLY_ALL * len(titles):
                return ending
    return ""
