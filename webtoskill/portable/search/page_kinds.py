"""Recognises what names every feature and explains few: changelogs, indexes and source listings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from ..headings import code_blocks, plain
from .words import HISTORY, LISTING

LINK_BYTES = 20  # the text of a typical link
INDEX_SHARE = 0.6  # of a page's text in lists of links
FEWEST_RELEASES = 3  # headings that are versions, for a changelog with any title
LISTING_SHARE = 0.9  # of a page's bytes in one code block
SHORTEST_LISTING = 60  # lines; a shorter page of code is an example, unless it is called a listing

_HISTORY = re.compile(HISTORY, re.IGNORECASE)
_LISTING = re.compile(LISTING, re.IGNORECASE)
# "2.1.0", "Version 2.1", "[2.1.0] - 2024-05-01", "Widget v2.1 (May 2024)"; not the section number in "2.1 Setup".
_RELEASE = re.compile(r"(?:[^\W\d]+ )?\[?v?\d+\.\d+[\w.+-]*\]?(?: *[(（].*|[ :–—-]+\d{4}.*)?", re.IGNORECASE)
_LINK_ADDRESS = re.compile(r"\]\(<?(?:https?:|#|\.\./|[\w.-]{1,200}\.md)[^)\n]{0,2000}\)")
_LINE_OF_LINKS = re.compile(r"\n *(?:- |\d+\. |(?<= ))\[.*\]\(\)(?=\n)")
_VIEW_SOURCE = re.compile(
    r"\W*(?:(?:view|show|expand|toggle) (?:the )?source(?: code)?|source(?: code)?(?: in \S+)?"
    r"|(?:查看|显示)?源代?码(?:位于:? ?\S+)?)\W*",
    re.IGNORECASE,
)


def is_listing_index_or_history(row: Mapping[str, Any], markdown: str) -> bool:
    unlinked = without_link_addresses(markdown)
    lines = unlinked.split("\n")
    return (
        is_index(unlinked)
        or is_listing(row, code_blocks(lines), [0, *accumulate(map(len, lines))])
        or is_history(row["title"], [plain(line.lstrip("#")) for line in lines if line.startswith("##")])
    )


def without_link_addresses(markdown: str) -> str:
    return _LINK_ADDRESS.sub("]()", markdown)


def link_share(links: int, size: int) -> float:
    """About how much of a page of `size` bytes is the text of links."""
    return round(min(1.0, LINK_BYTES * links / max(size, 1)), 2)


def is_index(unlinked: str) -> bool:
    """Whether the page is mostly lines of lists that are links alone. The links in `unlinked` have no addresses."""
    return sum(map(len, _LINE_OF_LINKS.findall(unlinked))) > INDEX_SHARE * len(unlinked)


def is_history(title: str, headings: list[str]) -> bool:
    """Whether the page is called a changelog, or has a heading for each of several releases."""
    releases = sum("." in text[:40] and bool(_RELEASE.fullmatch(text)) for text in headings)
    return bool(_HISTORY.search(title)) or releases >= max(FEWEST_RELEASES, len(headings) / 5)


def is_listing(row: Mapping[str, Any], code: list[tuple[int, int]], offsets: list[int]) -> bool:
    """Whether the page is one file of source code. `offsets` has the bytes before each line."""
    if not code:
        return False
    first, end = max(code, key=lambda block: block[1] - block[0])
    if _LISTING.search(row["title"]) or _LISTING.search(row["url"]):
        return len(code) == 1 and len(offsets) - (end - first) < 20
    return end - first >= SHORTEST_LISTING and offsets[end] - offsets[first] >= LISTING_SHARE * offsets[-1]


def source_blocks(lines: list[str], code: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The code blocks that a reference folds away under a label such as "View source"."""
    for first, end in code:
        label = lines[first - 2] if first > 1 else ""
        if len(label) < 200 and _VIEW_SOURCE.fullmatch(label):
            yield first, end
