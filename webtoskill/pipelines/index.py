"""Writes `index.jsonl`: a row for each saved page, in the site's own order."""

import time
from collections import Counter
from collections.abc import Mapping

from scrapy.crawler import Crawler

from webtoskill import urls
from webtoskill.content.keywords import without_noise
from webtoskill.items import Saved, SourceKind
from webtoskill.pipelines import Pipeline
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
        titles = [saved.site_title for saved in pages if saved.kind is SourceKind.HTML and not saved.part_of]
        site = site_name(titles or [saved.site_title for saved in pages])
        today = time.strftime("%Y-%m-%d", time.gmtime())
        keywords = without_noise([(f"{row['title']} {row['description']}", row["keywords"]) for row in rows])
        for saved, row, kept in zip(pages, rows, keywords, strict=True):
            key, digest = urls.page_key(row["url"]), digests[row["url"]]
            last = session.last_crawl.rows.get(key)
            trail = session.site.trails.get(session.site.aliases.get(urls.page_key(saved.url), key), [])
            row.update(
                {
                    "keywords": kept,
                    "site": site,
                    "trail": last.get("trail", []) if last and saved.stale else session.site.trails.get(key, trail),
                    "date": last["date"] if last and last.get("digest") == digest else today,
                    "digest": digest,
                    "heading_ids": saved.page.heading_ids,
                    "images": list(dict.fromkeys(images[url] for url in saved.page.images if url in images)),
                }
            )
        _nest_parts(pages, rows)
        session.staging.write(session.plan.crawl.index.name, "".join(map(files.json_line, rows)))
        return rows


def _nest_parts(pages: list[Saved], rows: list[Row]) -> None:
    """Puts a document's further pages below its first. The start page is the top, and is in no trail."""
    above = {row["url"]: [*row["trail"], row["title"]] for row in rows[1:]}
    for saved, row in zip(pages, rows, strict=True):
        if saved.part_of and not saved.stale:
            row["trail"] = [*above.get(saved.part_of, ()), *saved.trail]


def site_name(titles: list[str]) -> str:
    """The part that most <title>s share at one end, else the first page's whole title."""
    split = [parts for title in titles if len(parts := split_title(title)) > 1]
    for end in (-1, 0):
        for name, count in Counter(parts[end] for parts in split).most_common(1):
            if 2 * count > len(titles):
                return name
    return titles[0] if titles else ""
