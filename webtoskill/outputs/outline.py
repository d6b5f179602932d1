"""The `outline` report: an even sample of a crawl's guide pages, from which an agent writes the metadata."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

from webtoskill.errors import WebToSkillError
from webtoskill.outputs.guide_pages import is_guide
from webtoskill.portable.headings import headings
from webtoskill.portable.search.name_syntax import looks_like_code
from webtoskill.portable.search.page_kinds import is_listing_index_or_history
from webtoskill.portable.skill_files import Reader, SkillError, folder_reader
from webtoskill.portable.text import clip_bytes
from webtoskill.store.crawl import CrawlFolder, Row

SLOTS = 60
HEADING_BYTES = 130  # for the headings of one page
Item = TypeVar("Item")


def outline(index: Path) -> dict[str, Any]:
    crawl = CrawlFolder.of_index(index)
    if not (rows := crawl.rows()):
        raise WebToSkillError(f"{index} has no rows; run the crawl again.")
    sites = _by_host(rows)
    slots = _share({site: len(pages) for site, pages in sites.items()})
    read = cache(partial(_markdown, folder_reader(crawl.path)))
    sample = [row for site, count in slots.items() for row in _sample(sites[site], count, read)]
    records = [_record(row, read(row["markdown_path"])) for row in sample]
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


def _by_host(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """The rows of each host, in the order of the index."""
    sites: dict[str, list[Row]] = {}
    for row in rows:
        sites.setdefault(row["url"].partition("//")[2].partition("/")[0], []).append(row)
    return sites


def _spread(items: Sequence[Item], count: int) -> list[Item]:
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


def _sample(rows: list[Row], count: int, read: Callable[[str], str]) -> list[Row]:
    """The start page and evenly spaced guide pages. Others only fill the slots that are left."""
    # A page's text tells a listing best, and twice as many pages as are needed is enough to read.
    start, *likely = _spread([rows[0], *filter(_may_be_guide, rows[1:])], 2 * count - 1)
    guides = [row for row in likely if not is_listing_index_or_history(row, read(row["markdown_path"]))]
    taken = {row["url"] for row in _spread([start, *guides], count)}
    for rest in (filter(is_guide, rows), rows):
        if len(taken) < count:
            taken |= {
                row["url"] for row in _spread([row for row in rest if row["url"] not in taken], count - len(taken))
            }
    return [row for row in rows if row["url"] in taken]


def _may_be_guide(row: Row) -> bool:
    """A page whose title is only a name, such as a module's, is reference."""
    return is_guide(row) and (" " in row["title"] or not looks_like_code(row["title"]))


def _markdown(read: Reader, path: str) -> str:
    try:
        return read(path).decode(errors="replace")
    except SkillError:  # a missing file is for `validate` to report
        return ""


def _main_headings(markdown: str) -> list[str]:
    """The headings of the highest level below the title, as many as fit."""
    found = [(level, text) for _, level, text, _ in headings(markdown.split("\n")) if level > 1]
    top = min((level for level, _ in found), default=0)
    texts = list(dict.fromkeys(clip_bytes(text, 50) for level, text in found if level == top))
    sizes = accumulate(len(text.encode()) + 4 for text in texts)
    return [text for text, size in zip(texts, sizes, strict=True) if size <= HEADING_BYTES]


def _record(row: Row, markdown: str) -> dict[str, Any]:
    subjects = _main_headings(markdown)
    record = {
        "url": row["url"],
        "title": clip_bytes(row["title"], 100),
        "section": clip_bytes(" > ".join(row.get("trail", [])[:2]), 100),
        "description": clip_bytes(row["description"], 120),
        "headings": subjects,
        "keywords": [clip_bytes(keyword, 30) for keyword in row["keywords"][:4] if not subjects],
    }
    return {name: value for name, value in record.items() if value}
