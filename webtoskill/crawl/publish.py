"""The last pass of a crawl, which does what needs the whole site: links between pages, keyword noise, the index."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Mapping

from webtoskill import __version__, urls
from webtoskill.content.keywords import without_noise
from webtoskill.crawl.relink import LinkTable, write_pages
from webtoskill.crawl.run import Run
from webtoskill.items import Saved
from webtoskill.store.crawl import Row, new_row

_TITLE_PARTS = re.compile(r"\s+[-|–—·•»:]+\s+|\s*[|｜]\s*")


async def publish(run: Run, images: Mapping[str, str]) -> dict[str, int]:
    """Writes the final files and the index. Returns how they differ from the crawl before."""
    saved, crawl = run.ledger.all(Saved), run.plan.crawl
    pages = {urls.page_key(page.final_url): page for page in saved}
    digests = await _write_pages(run, pages, images)

    site, today = site_name([page.site_title for page in saved]), time.strftime("%Y-%m-%d", time.gmtime())
    keywords = without_noise([(f"{item.page.title} {item.page.description}", item.page.keywords) for item in saved])
    rows: list[Row] = []
    changes = Counter({"added": 0, "changed": 0, "removed": len(run.previous.keys() - pages.keys())})
    for (key, page), kept in zip(pages.items(), keywords, strict=True):
        earlier = run.previous.get(key)
        is_same = earlier is not None and earlier.get("digest") == digests[key]
        changes["changed" if earlier else "added"] += not is_same
        row = new_row(page, kept)
        row.update(
            {
                "site": site,
                "trail": run.site.trails.get(key, []),
                "date": earlier["date"] if earlier and is_same else today,
                "digest": digests[key],
                "heading_ids": page.page.heading_ids,
                "images": list(dict.fromkeys(images[url] for url in page.page.images if url in images)),
            }
        )
        rows.append(row)
    crawl.replace_index(rows)
    return dict(changes)


async def _write_pages(run: Run, pages: dict[str, Saved], images: Mapping[str, str]) -> dict[str, str]:
    """The digest of each page's Markdown. Nothing is written if the files on disk came from the same inputs."""
    aliases = run.site.aliases | run.ledger.aliases
    inputs = [__version__, run.state.reading_sources(pages), sorted(aliases.items()), sorted(images.items())]
    edition, digests = urls.digest(repr(inputs)), {key: row.get("digest", "") for key, row in run.previous.items()}
    if run.state.note("edition") == [edition, digests] and run.plan.crawl.has_files(run.previous.values()):
        return digests

    run.state.set_note("edition", None)
    targets = {key: (page.final_url, page.page.anchors) for key, page in pages.items()}
    table, keys, count = LinkTable(targets, aliases, dict(images)), list(pages), run.workers.count
    shares = [
        run.workers.run(write_pages, run.plan.state, run.plan.crawl, keys[start::count], table)
        for start in range(count)
    ]
    digests = {key: digest for share in await asyncio.gather(*shares) for key, digest in share.items()}
    run.state.set_note("edition", [edition, digests])
    return digests


def site_name(titles: list[str]) -> str:
    """The part that most <title>s share at one end, else the first page's whole title."""
    split = [parts for title in titles if len(parts := _TITLE_PARTS.split(title)) > 1]
    for end in (-1, 0):
        for name, count in Counter(parts[end] for parts in split).most_common(1):
            if 2 * count > len(titles):
                return name
    return titles[0]
