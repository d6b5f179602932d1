"""The `outline` report: an even sample of a crawl's pages, from which an agent writes the metadata."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from webtoskill.errors import WebToSkillError
from webtoskill.portable.text import clip_bytes
from webtoskill.store.crawl import CrawlFolder, Row

SLOTS = 60
Item = TypeVar("Item")


def outline(index: Path) -> dict[str, Any]:
    rows = CrawlFolder.of_index(index).rows()
    if not rows:
        raise WebToSkillError(f"{index} has no rows; run the crawl again.")
    sites = by_site(rows)
    slots = _share({site: len(pages) for site, pages in sites.items()})
    records = [_record(row) for site, count in slots.items() for row in spread(sites[site], count)]
    return {
        "status": "complete",
        "pages": len(rows),
        "source_groups": len(sites),
        "represented_source_groups": len(slots),
        "outline_items": len(records),
        "outline_truncated": len(records) < len(rows),
        "sources": [{"source": site, "pages": len(sites[site]), "outline_items": slots[site]} for site in slots],
        "outline": records,
    }


def by_site(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """The rows of each host, in the order of the index."""
    sites: dict[str, list[Row]] = {}
    for row in rows:
        sites.setdefault(row["url"].partition("//")[2].partition("/")[0], []).append(row)
    return sites


def spread(items: Sequence[Item], count: int) -> list[Item]:
    """Up to `count` evenly spaced items, the first and the last among them."""
    count = min(count, len(items))
    return [items[step * (len(items) - 1) // max(count - 1, 1)] for step in range(count)]


def _share(sizes: dict[str, int]) -> dict[str, int]:
    """One slot for each of the largest sites; each further slot goes to the site furthest below its share."""
    largest = set(sorted(sizes, key=lambda site: -sizes[site])[:SLOTS])
    slots = {site: 1 for site in sizes if site in largest}
    pages = sum(sizes.values())
    total = min(SLOTS, pages)
    for _ in range(total - len(slots)):
        slots[max(slots, key=lambda site: sizes[site] * total / pages - slots[site])] += 1
    return slots


def _record(row: Row) -> dict[str, Any]:
    record = {
        "url": row["url"],
        "title": clip_bytes(row["title"], 100),
        "section": clip_bytes(" > ".join(row.get("trail", [])[:2]), 100),
        "description": clip_bytes(row["description"], 120),
        "keywords": [clip_bytes(keyword, 30) for keyword in row["keywords"][:4]],
    }
    return {name: value for name, value in record.items() if value}
