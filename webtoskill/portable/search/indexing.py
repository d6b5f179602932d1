"""Works out everything that the index holds about one page. Needs no other page, so it can run in any process."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..headings import code_blocks, code_flags, headings
from . import page_kinds
from .definitions import names_in_headings, names_in_prototypes, names_in_text
from .name_syntax import name_key, name_parts
from .tokens import encoded_tokens, tokens

PASSAGE_BYTES = 600  # a passage ends at the first blank line after this, and anywhere after twice this
LONGEST_NAME = 200


class IndexedPage(NamedTuple):
    title: str
    spans: list[tuple[int, int]]  # each passage's first line and end line
    heading_paths: list[str]  # of each passage
    bodies: list[bytes]  # of each passage, in UTF-8
    source_passages: list[int]  # positions of the passages inside a "view source" block
    definitions: list[tuple[int, str, str, int, str, int]]  # line, key, name, kind, anchor and position of the passage
    link_share: float
    is_index: bool
    is_history: bool
    is_listing: bool


def index_page(row: Mapping[str, Any], markdown: str, snapshot: str) -> IndexedPage:
    """`snapshot` is the page's HTML, which has the ids of its terms; it may be empty."""
    unlinked = page_kinds.without_link_addresses(markdown)
    lines = unlinked.split("\n")
    code = code_blocks(lines)
    is_code = code_flags(len(lines), code)
    outline = list(headings(lines, is_code=is_code))
    sources = list(page_kinds.source_blocks(lines, code))
    encoded = unlinked.encode(errors="replace")
    offsets = [0, *accumulate(map(len, encoded.split(b"\n")))]  # without the line breaks

    spans: list[tuple[int, int]] = []
    paths: list[str] = []
    for first, end, path in _sections(outline, _body_start(lines), len(lines)):
        # A folded source block shares no passage with the text around it.
        edges = [first, *(line for block in sources if first <= block[0] < end for line in block), end]
        cut = [span for part in zip(edges, edges[1:]) for span in _passages(lines, offsets, *part)]
        spans += cut
        paths += [tokens(path)] * len(cut)
    if paths:  # what the row says of the whole page is indexed once, with the first passage
        paths[0] += " " + tokens(" ".join([*row.get("trail", [])[-2:], *row["keywords"], row["description"]]))

    url_path = re.sub(r"^\w+://[^/]*|\.\w{2,5}$", "", unquote(row["url"]))
    starts = [first for first, _ in spans]
    is_index, is_listing = page_kinds.is_index(unlinked), page_kinds.is_listing(row, code, offsets)
    # A listing's heading names the file that it shows.
    defined = [] if is_listing else names_in_headings(row.get("heading_ids", {}), outline, markdown)
    if not is_index:  # whose entries only point at definitions
        defined += names_in_text(unlinked, is_code, snapshot) + names_in_prototypes(lines, code)
    return IndexedPage(
        title=tokens(f"{row['title'][:300]} {url_path[-100:]}"),
        spans=spans,
        heading_paths=paths,
        bodies=[encoded_tokens(encoded[offsets[first] + first : offsets[end] + end]) for first, end in spans],
        source_passages=[
            position
            for first, end in sources
            for position in range(bisect_right(starts, first - 1), bisect_right(starts, end - 1))
        ],
        definitions=[
            (line, name_key(name_parts(name)[-1]), name, int(kind), anchor, bisect_right(starts, line) - 1)
            for name, line, kind, anchor in defined
            if len(name) <= LONGEST_NAME and starts and line >= starts[0]
        ],
        link_share=page_kinds.link_share(markdown.count("]("), offsets[-1]),
        is_index=is_index,
        is_history=page_kinds.is_history(row["title"], [text for _, _, text, _ in outline]),
        is_listing=is_listing,
    )


def _body_start(lines: list[str]) -> int:
    """The first line after the front matter."""
    return lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:50] else 0


def _sections(outline: list[tuple[int, int, str, str]], start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """The first line, end line and heading path of the text from each heading to the next."""
    path: dict[int, str] = {}
    for line, level, text, _ in [*outline, (end, 1, "", "")]:
        yield start, line, " ".join(path.values())
        path = {above: title for above, title in path.items() if above < level}
        path[level] = text[:300] if level > 1 else ""
        start = line


def _passages(lines: list[str], offsets: list[int], start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cuts a section's lines into ranges. `offsets` has the bytes before each line."""
    while start < end and offsets[start] < offsets[end]:
        earliest = bisect_right(offsets, offsets[start] + PASSAGE_BYTES, start, end)
        latest = bisect_right(offsets, offsets[start] + 2 * PASSAGE_BYTES, start, end)
        window = lines[earliest:latest]
        cut = earliest + window.index("") + 1 if "" in window else latest
        yield start, cut
        start = cut
