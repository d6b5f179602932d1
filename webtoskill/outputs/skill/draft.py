"""Metadata drafted from the site's own titles and hierarchy, in the site's language."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from urllib.parse import unquote, urlsplit

from webtoskill import urls
from webtoskill.outputs.outline import by_site, spread
from webtoskill.outputs.skill import resources
from webtoskill.outputs.skill.metadata import LONGEST_NAME, MOST_GROUPS, Metadata, TopicGroup, printable
from webtoskill.portable.text import clip
from webtoskill.store.crawl import Row

RESERVED_IN_NAMES = re.compile("claude|anthropic")
_VERSION = re.compile(r"(?<![\w.])(?:v(?=\d)|(?=\d+\.[\dx]))\d+(?:\.[\dx]+)*(?:-?(?:a|b|rc|alpha|beta|dev)\d*)?\b")
_MANUAL = re.compile(
    r"\b(?:welcome to|the|official|documentation|docs?|(?:user'?s? |reference )?manual)\b|['’]s(?= doc)"
    r"|(?:官方|中文|开发者?|使用|帮助)*(?:文档|文檔)(?:中心)?|ドキュメント|문서",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"home|index|my( site)?|introduction|overview|welcome|getting started|首页|简介|介绍|概述|\W*", re.IGNORECASE
)
_NUMBERING = re.compile(
    r"^(?:(?:part|chapter|appendix|section)\s+\w{1,5}[.:]|第\s*\w{1,4}\s*(?:章|部分?|节)[.:：]?|附录\s*\w[.:：]?"
    r"|(?:\d+|[IVX]+(?=\.)|[A-Z](?=\.))(?:\.\d+)*[.、](?!\d)|\d+(?:\.\d+)+\s)\s*",
    re.IGNORECASE,
)
_HOST_NOISE = {"www", "docs", "doc", "developer", "developers", "help", "wiki", "github", "readthedocs", "com", "co"}
Sections = dict[str, list[Row]]


def draft(rows: Sequence[Row], name: str | None = None) -> Metadata:
    start = rows[0]
    phrases = _phrases(rows)
    site = clip(site_name(rows), 80)
    unnamed = site == urlsplit(start["url"]).hostname
    product = site if unnamed else clip(_MANUAL.sub(" ", _VERSION.sub(" ", site)).strip(" -–—|:!·"), 60) or site
    sections = _sections(rows)
    largest = sorted(sections, key=lambda title: -len(sections[title]))

    fields = {"site": site, "product": product, "host": clip(next(iter(by_site(rows))), 60)}
    room = 500 - len(phrases["description"].format(topics="", **fields))
    covered = _fitting((clip(title, 50) for title in largest), phrases["comma"], room)
    summary = phrases["summary"].format(site=site, url=clip(start["url"], 300), pages=len(rows))
    groups, keywords = _at_most_twelve(sections, largest, phrases["other"]), _keywords(rows)
    return {
        "name": name or _name("" if unnamed else product, start["url"]),
        "title": site,
        "description": printable(phrases["description"].format(topics=covered or product, **fields))[:500],
        "source_summary": clip(printable(f"{summary} {start['description']}"), 800),
        "topic_groups": [_group(title, pages, keywords, phrases) for title, pages in groups],
        "aliases": [],
        "coverage_notes": [],
    }


def site_name(rows: Sequence[Row]) -> str:
    names = Counter(printable(row.get("site", "")) for row in rows)
    for name in (names.most_common(1)[0][0], printable(rows[0]["title"])):
        if not _NO_NAME.fullmatch(_MANUAL.sub("", _VERSION.sub("", name)).strip()):
            return name
    return urlsplit(rows[0]["url"]).hostname or "Documentation"


def version(rows: Sequence[Row]) -> str:
    """The version that the site's name, its start page's title or its address states, or ""."""
    path = urlsplit(rows[0]["url"]).path
    found = _VERSION.search(f"{site_name(rows)} {_label(rows[0]['title'])} {path}")
    segment = re.search(r"/(\d{1,3}|latest|stable|current)/", path)
    return clip(found[0] if found else segment[1] if segment else "", 30)


def _phrases(rows: Sequence[Row]) -> dict[str, str]:
    """The script of the titles outranks the declared language, which is often a generator's default."""
    table: dict[str, dict[str, str]] = tomllib.loads(resources.template("phrases.toml"))
    declared = Counter(row.get("language", "").lower().replace("_", "-") for row in rows).most_common(1)[0][0]
    text = "".join(row["title"] + row["description"] for row in spread(rows, 200))
    for language, script, share in (("ja", "[぀-ヿ]", 0.05), ("ko", "[가-힣]", 0.1), ("zh", "[一-鿿]", 0.1)):
        if len(re.findall(script, text)) > share * len(text) and not declared.startswith(("ja", language)):
            declared = language
            break
    if re.match(r"zh-(tw|hk|hant)", declared):
        return table["zh-hant"]
    return table.get(declared.partition("-")[0], table["en"])


def _name(product: str, url: str) -> str:
    """The product's name where Latin letters spell it, else the address."""
    parts = urlsplit(url)
    spelled = unicodedata.normalize("NFKD", re.sub(r"['’]", "", product).replace("++", "pp"))
    labels = (parts.hostname or "").split(".")
    host = [label for label in labels[:-1] or labels if label not in _HOST_NOISE and not label.isdigit()]
    folders = [part for part in parts.path.split("/")[:-1] if part.isalpha() and part not in _HOST_NOISE]
    latin = re.sub("[\u0300-\u036f]", "", spelled)
    for words in (latin, " ".join(host + folders[:1])):
        stem = urls.slug(RESERVED_IN_NAMES.sub("", words.lower()))[: LONGEST_NAME - 5].strip("-")
        if re.search("[a-z]", stem):
            return f"{stem}-docs"
    return f"docs-{urls.digest(urls.page_key(url), 6)}"


def _label(title: str) -> str:
    return _NUMBERING.sub("", printable(title)) or printable(title)


def _sections(rows: Sequence[Row]) -> Sections:
    """Pages by the first level of the hierarchy that divides them: sites, navigation, folders, or else each page."""
    if len(sites := by_site(rows)) > 1:
        return sites
    pages = rows[1:] or rows
    paths = _below_common([[*row.get("trail", []), row["title"]] for row in pages])
    folders = _below_common([[*unquote(row["url"]).split("/")[3:-1], row["title"]] for row in pages])
    if len(_branches(folders)) > 1.5 * len(_branches(paths)):
        # A folder is called after its own page, where it has one.
        titles = {urls.page_key(row["url"]).rpartition("/")[2]: row["title"] for row in pages}
        paths = [[titles.get(path[0], path[0]), *path[1:]] for path in folders]
    sections: Sections = {}
    for row, path in zip(pages, paths, strict=True):
        sections.setdefault(_label(path[0]) or row["url"], []).append(row)
    return sections


def _below_common(paths: list[list[str]]) -> list[list[str]]:
    """The paths without the first steps that nearly all of them share."""
    while (top := _branches(paths).most_common(1)) and top[0][1] > 0.8 * len(paths):
        paths = [path[1:] if path[0] == top[0][0] and path[1:] else path for path in paths]
    return paths


def _branches(paths: list[list[str]]) -> Counter[str]:
    return Counter(path[0] for path in paths if len(path) > 1)


def _at_most_twelve(sections: Sections, largest: list[str], other: str) -> list[tuple[str, list[Row]]]:
    if len(sections) <= MOST_GROUPS:
        return list(sections.items())
    kept = set(largest[: MOST_GROUPS - 1])
    rest = [row for title, pages in sections.items() if title not in kept for row in pages]
    return [*((title, pages) for title, pages in sections.items() if title in kept), (other, rest)]


def _group(title: str, pages: list[Row], everywhere: Counter[str], phrases: dict[str, str]) -> TopicGroup:
    # A section is best described by the subsections that hold most of its pages.
    weights = Counter(_label(name) for row in pages for name in (*row.get("trail", []), row["title"]))
    names = [name for name in weights if name and name != title and weights[name] < len(pages)] or [title]
    leading = sorted((name for name in names if weights[name] > 1), key=lambda name: -weights[name])
    shown = dict.fromkeys(clip(name, 50) for name in (*leading, *spread(names, 10)))
    # The best search terms are frequent here and rare elsewhere.
    counts = _keywords(pages)
    terms = sorted(counts, key=lambda keyword: -(counts[keyword] ** 2) / everywhere[keyword])
    return {
        "name": clip(title, 80),
        "summary": phrases["group"].format(pages=len(pages), titles=_fitting(shown, phrases["comma"], 240)),
        "query_terms": terms[:6],
        "page_urls": [pages[0]["url"]],
    }


def _keywords(pages: Sequence[Row]) -> Counter[str]:
    return Counter(term for row in pages for keyword in row["keywords"] if (term := clip(printable(keyword), 80)))


def _fitting(names: Iterable[str], comma: str, room: int) -> str:
    joined = ""
    for name in names:
        if len(longer := f"{joined}{comma}{name}" if joined else name) > room:
            break
        joined = longer
    return joined
