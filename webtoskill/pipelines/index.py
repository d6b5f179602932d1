"""Writes `index.jsonl`: a row for each saved page, in the site's own order."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence

from scrapy.crawler import Crawler

from webtoskill import urls
from webtoskill.content.description import without_banners
from webtoskill.content.keywords import without_noise
from webtoskill.pipelines import Pipeline
from webtoskill.records.outcomes import Saved
from webtoskill.records.reading import SourceKind
from webtoskill.store import files
from webtoskill.store.crawl import Row, new_row
from webtoskill.text import split_title


class Index(Pipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._rows: dict[str, Row] = {}

    def take_page(self, saved: Saved) -> None:
        self._rows[saved.url] = new_row(saved)

    def write(self, pages: list[Saved], digests: Mapping[str, str], images: Mapping[str, str]) -> list[Row]:
        """Completes the rows with what needs the whole site, and stages the index. `digests` is by final URL."""
        session, rows = self.session, [self._rows[saved.url] for saved in pages]
        sites = site_names(pages, session.plan.urls if session.plan.discover else (), session.profiles.title_brands())
        described = without_banners(
            [row["description"] for row in rows], lambda at: session.staging.read(rows[at]["markdown_path"])
        )
        for row, description, site in zip(rows, described, sites, strict=True):
            row["description"], row["site"] = description, site
        today = time.strftime("%Y-%m-%d", time.gmtime())
        keywords = without_noise([(f"{row['title']} {row['description']}", row["keywords"]) for row in rows])
        for saved, row, kept in zip(pages, rows, keywords, strict=True):
            last, digest = session.last_crawl.published.get(urls.page_key(row["url"])), digests[row["url"]]
            key = urls.page_key(session.items.crawled_urls.get(saved.url, saved.final_url))
            trail = session.site.trails.get(session.site.aliases.get(urls.page_key(saved.url), key), [])
            # A page that failed, or that nothing leads to, has no place in today's menus.
            keeps_place = last and (saved.stale or key in session.site.unlinked_runs)
            row.update(
                {
                    "keywords": kept,
                    "trail": last.get("trail", []) if last and keeps_place else session.site.trails.get(key, trail),
                    "date": last["date"] if last and last.get("digest") == digest else today,
                    "digest": digest,
                    "heading_ids": saved.page.heading_ids,
                    "images": list(dict.fromkeys(images[url] for url in saved.page.images if url in images)),
                }
            )
            if runs := session.site.unlinked_runs.get(key):
                row["unlinked_runs"] = runs
        _nest_parts(pages, rows)
        session.staging.write(session.plan.crawl.index.name, "".join(map(files.json_line, rows)))
        return rows


def _nest_parts(pages: list[Saved], rows: list[Row]) -> None:
    """Puts a document's further pages below its first. The start page is the top, and is in no trail."""
    above = {row["url"]: [*row["trail"], row["title"]] for row in rows[1:]}
    for saved, row in zip(pages, rows, strict=True):
        if saved.part_of and not saved.stale:
            row["trail"] = [*above.get(saved.part_of, ()), *saved.trail]


def site_names(pages: list[Saved], manuals: Sequence[str], brands: set[str]) -> list[str]:
    """The name of each page's site. `manuals` are the start URLs that stand for whole manuals.

    One manual is one site. Otherwise each host is, or where manuals share a host, the folder of each.
    """
    hosts = Counter(map(urls.site, manuals))
    folders = sorted({url.rpartition("/")[0] + "/" for url in manuals if hosts[urls.site(url)] > 1}, reverse=True)
    places = [
        "" if len(manuals) == 1 else next(filter(page.final_url.startswith, folders), urls.site(page.final_url))
        for page in pages
    ]
    titles: dict[str, list[str]] = {}
    for place, page in zip(places, pages, strict=True):
        if page.kind is SourceKind.HTML and not page.part_of:
            titles.setdefault(place, []).append(page.site_title)
    names = {place: site_name(own, brands) for place, own in titles.items()}
    # A document on a host of its own belongs to the first site.
    first = next(iter(names.values()), None) or site_name([page.site_title for page in pages], brands)
    return [names.get(place, first) for place in places]


def site_name(titles: list[str], brands: set[str]) -> str:
    """The part that most <title>s share at one end, else the first page's title. `brands` are never part of it."""
    for parts_of in (split_title, _split_at_colon_or_bracket):
        split = [[part for part in parts_of(title) if part.lower() not in brands] for title in titles]
        for end in (-1, 0):
            for name, count in Counter(parts[end] for parts in split if parts[1:]).most_common(1):
                if 2 * count > len(titles):
                    return name
        if titles and split[0] != parts_of(titles[0]):
            return " - ".join(split[0])
    return titles[0] if titles else ""


def _split_at_colon_or_bracket(title: str) -> list[str]:
    """As in "Widget: Queues" and "Queues (Widget)". These marks also stand inside titles, so they come second."""
    return title[:-1].split(" (", 1) if title.endswith(")") and " (" in title else title.split(": ", 1)
