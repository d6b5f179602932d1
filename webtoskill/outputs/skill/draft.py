"""Metadata drafted from the site's own titles and hierarchy, in the site's language."""

import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Sequence
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.outputs.outline import by_site, spread
from webtoskill.outputs.skill import resources
from webtoskill.outputs.skill.metadata import LONGEST_NAME, RESERVED_IN_NAMES, Metadata, one_line
from webtoskill.outputs.skill.topics import Topics, label
from webtoskill.portable.text import clip
from webtoskill.store.crawl import Row

_VERSION = re.compile(r"(?<![\w.])(?:v(?=\d)|(?=\d+\.[\dx]))\d+(?:\.[\dx]+)*(?:-?(?:a|b|rc|alpha|beta|dev)\d*)?\b")
_MANUAL = re.compile(
    r"\b(?:welcome to|the|official|documentation|docs?|(?:user'?s? |reference )?manual(?: page)?)\b"
    r"|['’]s(?= doc)|\b(?:version|release)(?= {2})|\bhome ?page\b|(?<=\w)\(\d\)"
    r"|(?:官方|中文|开发者?|使用|帮助)*(?:文档|文檔)(?:中心)?|ドキュメント|문서",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"home|index|my( site)?|introduction|overview|welcome|getting started|首页|简介|介绍|概述|\W*", re.IGNORECASE
)
# Services that put their own name in the titles of the manuals that they host.
_PLATFORM = re.compile(
    r"(?:飞书|石墨|腾讯|金山|钉钉)云?文档|语雀|看云|(?:feishu|lark|google) docs|notion|confluence|hackmd|showdoc",
    re.IGNORECASE,
)
_HOST_NOISE = {"www", "docs", "doc", "developer", "developers", "help", "wiki", "github", "readthedocs", "com", "co"}


def draft(rows: Sequence[Row], name: str | None = None) -> Metadata:
    start = rows[0]
    phrases = _phrases(rows)
    site = clip(site_name(rows), 80)
    unnamed = site == urlsplit(start["url"]).hostname
    product = site if unnamed else clip(_product(site), 60) or site
    topics = Topics(rows, phrases)

    fields = {"site": site, "product": product, "host": clip(next(iter(by_site(rows))), 60)}
    room = 500 - len(phrases["description"].format(topics="", **fields))
    summary = phrases["summary"].format(site=site, url=clip(start["url"], 300), pages=len(rows))
    about = "" if re.match(r"(?i)copyright|©|版权", start["description"]) else start["description"]
    return {
        "name": name or _name("" if unnamed else product, start["url"]),
        "title": site,
        "description": one_line(phrases["description"].format(topics=topics.named(room) or product, **fields))[:500],
        "source_summary": clip(one_line(f"{summary} {about}"), 800),
        "topic_groups": topics.groups(),
        "aliases": [],
        "coverage_notes": [],
    }


def site_name(rows: Sequence[Row]) -> str:
    names = Counter(one_line(row.get("site", "")) for row in rows)
    for name in (names.most_common(1)[0][0], one_line(rows[0]["title"])):
        if not _PLATFORM.fullmatch(name) and not _NO_NAME.fullmatch(_product(name)):
            return name
    return urlsplit(rows[0]["url"]).hostname or "Documentation"


def version(rows: Sequence[Row]) -> str:
    """The version that the site's name, its start page's title or its address states, or ""."""
    path = urlsplit(rows[0]["url"]).path
    found = _VERSION.search(f"{site_name(rows)} {label(rows[0]['title'])} {path}")
    segment = re.search(r"/(\d{1,3}|latest|stable|current)/", path)
    return clip(found[0] if found else segment[1] if segment else "", 30)


def _product(site: str) -> str:
    """A site's name without its version and its words for "manual"."""
    return _MANUAL.sub(" ", _VERSION.sub(" ", site)).strip(" -–—|:!·")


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
    host = [part for part in labels[:-1] or labels if part not in _HOST_NOISE and not part.isdigit()]
    folders = [part for part in parts.path.split("/")[:-1] if part.isalpha() and part not in _HOST_NOISE]
    latin = re.sub("[\u0300-\u036f]", "", spelled)
    # Manuals that differ only in words without Latin letters must not replace each other when installed.
    ending = f"-docs-{urls.digest(product, 4)}" if re.search(r"[^\W\x00-\x7f]", latin) else "-docs"
    for words in (latin, " ".join(host + folders[:1])):
        stem = urls.slug(RESERVED_IN_NAMES.sub("", words.lower()))[: LONGEST_NAME - len(ending)].strip("-")
        if re.search("[a-z]", stem):
            return stem + ending
    return f"docs-{urls.digest(urls.page_key(url), 6)}"
