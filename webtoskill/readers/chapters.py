"""Cuts a long document into pages at its chapters."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from urllib.parse import quote

from webtoskill.readers.pages import page_from_html
from webtoskill.records.reading import Part, SourceKind

# In bytes of text. A document up to this long stays one page: an agent can read it whole.
LONGEST_UNCUT = 30_000
# A longer chapter is cut again at its sections, or between blocks if it has none.
LONGEST_CHAPTER = 80_000
# Often set in bold like a heading, but it opens no section.
CAPTION = re.compile(r"(?:figure|fig\.|table|图|圖|表) ?\d", re.IGNORECASE)


@dataclass(slots=True)
class Block:
    """A heading, paragraph, list, table or figure."""

    html: str  # of a heading, only what is inside its tag
    size: int  # of its text, in bytes
    level: int = 0  # of a heading
    title: str = ""  # of a heading, as plain text
    place: str = ""  # the URL fragment that opens the document here, such as page=12
    ids: tuple[str, ...] = ()  # the fragments that lead to this block


@dataclass
class _Chapter:
    blocks: Sequence[Block]
    trail: tuple[str, ...]
    title: str
    has_heading: bool  # as its first block


def cut(blocks: Sequence[Block], url: str, title: str, kind: SourceKind) -> list[Part]:
    """The document's pages. The first has its URL and title, and lists the others."""
    blocks = _with_title_first(blocks, title)
    opens_with_title = bool(blocks) and _names_document(blocks, title)
    whole = _Chapter(blocks, (), blocks[0].title if opens_with_title else title, opens_with_title)
    front, *chapters = _divide(whole, LONGEST_UNCUT, ())
    addresses = _addresses(chapters, url)
    contents = "".join(
        f'<li><a href="{escape(address)}">{escape(chapter.title)}</a></li>'
        for chapter, address in zip(chapters, addresses, strict=True)
        if not chapter.trail
    )
    parts = [Part(url, page_from_html(f"{_html(front)}<ul>{contents}</ul>", url), kind)]
    for chapter, address in zip(chapters, addresses, strict=True):
        parts.append(Part(address, page_from_html(_html(chapter), url), kind, chapter.trail))
    return parts


def _with_title_first(blocks: Sequence[Block], title: str) -> Sequence[Block]:
    """A cover often has a logo above its title."""
    first = next((number for number, block in enumerate(blocks) if block.size), 0)
    moved = [*blocks[first : first + 1], *blocks[:first], *blocks[first + 1 :]]
    return moved if first and blocks[first].level and blocks[first].title == title else blocks


def _names_document(blocks: Sequence[Block], title: str) -> bool:
    """Whether the first block is the title, a heading that outranks all others, or one with nothing under it."""
    first = blocks[0]
    rivals = [number for number, block in enumerate(blocks) if number and 0 < block.level <= first.level]
    return bool(first.level) and (first.title == title or rivals[:1] in ([], [1]))


def _divide(chapter: _Chapter, longest: int, trail: tuple[str, ...]) -> Iterator[_Chapter]:
    """Yields what precedes the chapter's first section, then its sections, which get `trail`."""
    blocks = chapter.blocks
    if sum(block.size for block in blocks) <= longest:
        yield chapter
        return
    levels = {
        number: block.level for number, block in enumerate(blocks) if block.level and number >= chapter.has_heading
    }
    if not levels:
        yield from _by_size(chapter, trail)
        return
    top = min(levels.values())
    starts = [number for number, level in levels.items() if level == top]
    opening = _Chapter(blocks[: starts[0]], chapter.trail, chapter.title, chapter.has_heading)
    yield from _divide(opening, LONGEST_CHAPTER, trail)
    for start, end in pairwise([*starts, len(blocks)]):
        name = blocks[start].title
        yield from _divide(_Chapter(blocks[start:end], trail, name, True), LONGEST_CHAPTER, (*trail, name))


def _by_size(chapter: _Chapter, trail: tuple[str, ...]) -> Iterator[_Chapter]:
    starts, size = [0], 0
    for number, block in enumerate(chapter.blocks):
        if size and size + block.size > LONGEST_CHAPTER and number > chapter.has_heading:
            starts.append(number)
            size = 0
        size += block.size
    for count, (start, end) in enumerate(pairwise([*starts, len(chapter.blocks)]), 1):
        blocks = chapter.blocks[start:end]
        if count == 1:
            yield _Chapter(blocks, chapter.trail, chapter.title, chapter.has_heading)
        else:
            yield _Chapter(blocks, trail, f"{chapter.title} ({count})", False)


def _addresses(chapters: list[_Chapter], url: str) -> list[str]:
    """Chapters that start at the same place are told apart by a parameter that viewers ignore."""
    seen = Counter[str]()
    addresses = []
    for chapter in chapters:
        place = chapter.blocks[0].place or quote("-".join(chapter.title.lower().split()), safe="")
        seen[place] += 1
        addresses.append(f"{url}#{place}" + (f"&part={seen[place]}" if seen[place] > 1 else ""))
    return addresses


def _html(chapter: _Chapter) -> str:
    """Its title is the H1, and the other headings follow without skipping a level."""
    pieces = [] if chapter.has_heading else [f"<h1>{escape(chapter.title)}</h1>"]
    above: list[int] = []  # the levels of the open sections
    for number, block in enumerate(chapter.blocks):
        pieces += [f'<a id="{escape(name)}"></a>' for name in block.ids]
        if not block.level:
            pieces.append(block.html)
            continue
        if number or not chapter.has_heading:
            above = [*(level for level in above if level < block.level), block.level]
        tag = f"h{min(len(above) + 1, 6)}"
        name = f' id="{escape(block.place)}"' if block.place else ""  # by which a search result cites it
        pieces.append(f"<{tag}{name}>{block.html}</{tag}>")
    return "".join(pieces)
