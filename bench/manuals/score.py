"""Compares a crawl's output with what the manual's pages say."""

import json
import posixpath
from collections import Counter
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from bench.manuals import facts
from bench.manuals.facts import Facts
from bench.measure import Failed

# The share of its words that an intact page may lose, and may gain; a short page is allowed a few.
WORD_TOLERANCE = 0.005
LOST_WORDS_ALLOWED, ADDED_WORDS_ALLOWED = 3, 6
_INDEX = "references/web-index.jsonl"


def saved_pages(out: Path) -> dict[str, Facts]:
    """The pages in a skill's zip or a peer's pages.jsonl. An image counts only if its file was saved too."""
    if (listing := out / "pages.jsonl").exists():
        rows = map(json.loads, listing.read_bytes().splitlines())
        found = [(row["url"], replace(facts.of_markdown(row["markdown"]), images=[])) for row in rows]
    elif archive := next(out.rglob("*.zip"), None):
        with ZipFile(archive) as skill:
            found = _in_skill(skill)
    else:
        raise Failed("the crawler left neither a zip nor pages.jsonl")
    return {facts.page_key(url): page for url, page in reversed(found)}


def _in_skill(skill: ZipFile) -> list[tuple[str, Facts]]:
    names = set(skill.namelist())
    top = next(name for name in names if name.endswith(_INDEX)).removesuffix(_INDEX)
    found = []
    for row in map(json.loads, skill.read(top + _INDEX).splitlines()):
        name = top + row["markdown_path"]
        page = facts.of_markdown(skill.read(name).decode())
        files = (posixpath.normpath(f"{name}/../{unquote(source)}") for source in page.images)
        found.append((row["url"], replace(page, images=[file for file in files if file in names])))
    return found


def score(truth: dict[str, Facts], saved: dict[str, Facts]) -> dict[str, float]:
    """The shares of the pages that were found and that are intact, and of their code blocks and images."""
    pairs = [(expected, saved[key]) for key, expected in truth.items() if key in saved]
    code = sum((Counter(expected.code) & Counter(found.code)).total() for expected, found in pairs)
    images = sum(min(len(expected.images), len(found.images)) for expected, found in pairs)
    counts = {
        "found": (len(pairs), len(truth)),
        "intact": (sum(is_intact(*pair) for pair in pairs), len(truth)),
        "code": (code, sum(len(expected.code) for expected, _ in pairs)),
        "images": (images, sum(len(expected.images) for expected, _ in pairs)),
    }
    return {"pages": len(truth)} | {name: round(kept / total, 3) for name, (kept, total) in counts.items() if total}


def is_intact(expected: Facts, found: Facts) -> bool:
    """Every heading in order, every code block exactly, every table row, and nearly the same words."""
    remaining = iter(found.headings)
    allowed = expected.words.total() * WORD_TOLERANCE
    lost, added = expected.words - found.words, found.words - expected.words - expected.spare_words
    return (
        all(heading in remaining for heading in expected.headings)
        and Counter(expected.code) <= Counter(found.code)
        and _has_rows(expected.rows, found.rows)
        and lost.total() <= max(allowed, LOST_WORDS_ALLOWED)
        and added.total() <= max(allowed, ADDED_WORDS_ALLOWED)
    )


def _has_rows(expected: list[list[str]], found: list[list[str]]) -> bool:
    rows_with: dict[str, list[set[str]]] = {}
    for cells in map(set, found):
        for cell in cells:
            rows_with.setdefault(cell, []).append(cells)
    return all(any(cells.issuperset(row) for cells in rows_with.get(row[0], ())) for row in expected)
