"""Drafts a skill's metadata from the site's own words and hierarchy, in the site's language."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from itertools import chain, zip_longest
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.outputs.skill import resources, topics
from webtoskill.outputs.skill.metadata import (
    LONGEST_DESCRIPTION,
    LONGEST_NAME,
    RESERVED_IN_NAMES,
    Metadata,
    one_line,
    shortened,
)
from webtoskill.outputs.skill.sites import ReadMarkdown, Site, sites_of
from webtoskill.portable.search.languages import languages
from webtoskill.portable.text import clip
from webtoskill.store.crawl import Row

MOST_SUBJECTS = 14
MOST_NAMED_SITES = 4
# Shares of the description, so that there is room for the subjects.
NAME_SHARE, ABOUT_SHARE = 0.3, 0.42
_HOST_NOISE = {"www", "docs", "doc", "developer", "developers", "help", "wiki", "github", "readthedocs", "com", "co"}


def draft(
    rows: Sequence[Row], name: str | None = None, room: int = LONGEST_DESCRIPTION, read: ReadMarkdown | None = None
) -> Metadata:
    """`room` is the length of the longest description, and `read` gives a page's Markdown."""
    table: dict[str, dict[str, str]] = tomllib.loads(resources.template("phrases.toml"))
    phrases, sites = table.get(languages(rows)[0], table["en"]), sites_of(rows)
    title = sites[0].name if len(sites) == 1 else _listed([site.product for site in sites], 80, phrases)
    abouts = [site.about(read) for site in sites[:MOST_NAMED_SITES]]
    summaries = [
        phrases["summary"].format(site=site.name, url=clip(site.rows[0]["url"], 200), pages=len(site.rows))
        + f" {topics.quoted(shortened(about, 300), phrases)}" * bool(about)
        for site, about in zip(sites, abouts, strict=False)
    ]
    return {
        "name": name or _name(sites),
        "title": title,
        "description": _description(sites, abouts, phrases, room),
        "source_summary": clip(one_line(" ".join(summaries)), 1200),
        "topic_groups": topics.groups(sites, phrases),
        "aliases": [],
        "coverage_notes": [],
    }


def _description(sites: list[Site], abouts: list[str], phrases: dict[str, str], room: int) -> str:
    """What the skill is, what the product is, its main subjects, and if there is room, when to use it."""
    products = _listed([site.product for site in sites], int(NAME_SHARE * room), phrases)
    parts = [phrases["opening"].format(product=products)]
    abouts = [about for about in abouts if about][: 2 if room >= LONGEST_DESCRIPTION else 1]
    parts += [topics.quoted(shortened(about, int(ABOUT_SHARE * room) // len(abouts)), phrases) for about in abouts]
    closing = phrases["use"].format(product=products) if room >= LONGEST_DESCRIPTION else ""
    left = room - len(" ".join([*parts, phrases["covers"].format(topics=""), closing]))
    # Each site's first subject comes before any site's second.
    subjects = chain.from_iterable(zip_longest(*(topics.subjects(site) for site in sites[:MOST_SUBJECTS])))
    if listed := topics.listed(list(dict.fromkeys(filter(None, subjects)))[:MOST_SUBJECTS], left, phrases):
        parts.append(phrases["covers"].format(topics=listed))
    return shortened(one_line(re.sub("(。[”」]?) ", r"\1", " ".join([*parts, closing]))), room)


def _listed(names: list[str], room: int, phrases: dict[str, str]) -> str:
    """As many names as fit, and the number of the others."""
    names = list(dict.fromkeys(names))
    for count in range(min(len(names), 12), 0, -1):
        text = phrases["comma"].join(names[:count])
        text = phrases["more"].format(names=text, count=len(names) - count) if names[count:] else text
        if len(text) <= room:
            return text
    return clip(text, room)


def _name(sites: list[Site]) -> str:
    """The products' names where Latin letters spell them, else the URLs'."""
    stems = list(dict.fromkeys(filter(None, map(_stem, sites))))
    if not stems:
        return f"docs-{urls.digest(urls.page_key(sites[0].rows[0]['url']), 6)}"
    # Manuals that differ only in words without Latin letters must not get one name.
    products = " ".join(site.product for site in sites if site.is_named)
    ending = (
        f"-docs-{urls.digest(products, 4)}" if re.search(r"[^\W\x00-\x7f]", _without_accents(products)) else "-docs"
    )
    for count in range(min(len(stems), MOST_NAMED_SITES), 0, -1):
        more = f"-and-{len(stems) - count}-more" if stems[count:] else ""
        if len(stem := "-".join(stems[:count])) + len(more + ending) <= LONGEST_NAME:
            break
    return stem[: LONGEST_NAME - len(more + ending)].strip("-") + more + ending


def _stem(site: Site) -> str:
    parts = urlsplit(site.rows[0]["url"])
    labels = (parts.hostname or "").split(".")
    host = [part for part in labels[:-1] or labels if part not in _HOST_NOISE and not part.isdigit()]
    folders = [part for part in parts.path.split("/")[:-1] if part.isalpha() and part not in _HOST_NOISE]
    product = re.sub(r"['’]", "", site.product).replace("++", "pp") if site.is_named else ""
    spellings = (_without_accents(product), " ".join(host + folders[:1]))
    stems = (urls.slug(RESERVED_IN_NAMES.sub("", words.lower())) for words in spellings)
    return next((stem for stem in stems if re.search("[a-z]", stem[: LONGEST_NAME - 10])), "")


def _without_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
