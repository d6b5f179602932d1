"""Tells whether a document only repeats a site's other pages, as a manual's PDF edition or a Markdown twin does."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from webtoskill.text import words

PHRASE = 3  # words in a row that are compared
KNOWN_SHARE = 0.4  # of a line's phrases; editions differ in cross-references, and at the ends of lines
# What a chapter may have of its own and still be a repeat: captions, and the debris of formulas and figures.
MOST_NEW_SHARE, MOST_NEW_PHRASES, FEWEST_NEW_PHRASES = 0.05, 100, 12
MOST_NEW_ON_COVER = 400  # phrases: a title, authors and a licence
_MARKUP = re.compile(r"!\[[^\[\]\n]*(?=\])|\]\([^)\n]*\)|</?[a-z]+>")
_POINTER = re.compile(r"(#page=\d+\)|…\W*[\divx, ]+)\W*$")  # an entry of the contents or the index


def new_parts(documents: Sequence[Sequence[str]], others: Iterable[str]) -> list[list[bool]]:
    """For each part of each document, given as Markdown, whether to keep it beside the `others`.

    A document's first part is kept whenever another is.
    """
    lines = [[list(_lines(part)) for part in parts] for parts in documents]
    unseen = {phrase for parts in lines for part in parts for line in part for phrase in line}
    for markdown in others:
        unseen.difference_update(_phrases(markdown))
    return [_verdicts([_count(part, unseen) for part in parts]) for parts in lines]


def _phrases(markdown: str) -> list[int]:
    text = unicodedata.normalize("NFKC", _MARKUP.sub(" ", markdown)).casefold()
    found = words(text)
    return list(map(hash, zip(*(found[start:] for start in range(PHRASE)), strict=False)))


def _lines(markdown: str) -> Iterator[list[int]]:
    return (_phrases(line) for line in markdown.split("\n") if line and not _POINTER.search(line[-80:]))


def _count(lines: list[list[int]], unseen: set[int]) -> tuple[int, int]:
    """The phrases of the lines that are new, and of all lines."""
    new = sum(len(line) for line in lines if sum(map(unseen.__contains__, line)) > (1 - KNOWN_SHARE) * len(line))
    return new, sum(map(len, lines))


def _verdicts(counts: list[tuple[int, int]]) -> list[bool]:
    if 2 * sum(new for new, _ in counts) >= sum(total for _, total in counts):
        return [True] * len(counts)
    cover, *chapters = (
        new > max(min(MOST_NEW_SHARE * total, MOST_NEW_PHRASES), FEWEST_NEW_PHRASES) for new, total in counts
    )
    return [any(chapters) or (counts[0][0] > MOST_NEW_ON_COVER if chapters else cover), *chapters]
