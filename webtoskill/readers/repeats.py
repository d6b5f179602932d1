"""Tells whether a document only repeats a site's other pages, as a manual's PDF edition or a Markdown twin does."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from webtoskill.text import words

PHRASE = 3  # words in a row that are compared
# Editions differ in cross-references, captions and at the ends of lines. These limits allow for that and no more.
MOST_UNKNOWN_IN_LINE = 0.6  # of its phrases; with more, a line is new
MOST_UNKNOWN_IN_CHAPTER = 0.15  # pages from one template differ by more, although no line of theirs is new
MOST_NEW_SHARE, MOST_NEW_PHRASES, FEWEST_NEW_PHRASES = 0.05, 100, 12  # in a chapter's new lines
MOST_NEW_ON_COVER = 400  # phrases: a title, authors and a licence
_MARKUP = re.compile(r"!\[[^\[\]\n]*(?=\])|\]\([^)\n]*\)|</?[a-z]+>")
_POINTER = re.compile(r"(#page=\d+\)|…\W*[\divx, ]+)\W*$")  # an entry of the contents or the index


class _Count(NamedTuple):
    phrases: int
    unknown: int
    in_new_lines: int

    @property
    def is_new(self) -> bool:
        has_new_lines = self.in_new_lines > min(MOST_NEW_SHARE * self.phrases, MOST_NEW_PHRASES)
        return has_new_lines or self.unknown > MOST_UNKNOWN_IN_CHAPTER * self.phrases


class KnownText:
    def __init__(self, pages: Iterable[tuple[str, str]]) -> None:
        """`pages` are URLs with their Markdown."""
        self._page_of: dict[int, str] = {}
        for url, markdown in pages:
            self.add(url, markdown)

    def add(self, url: str, markdown: str) -> None:
        self._page_of |= dict.fromkeys(_phrases(markdown), url)

    def compare(self, parts: Sequence[str]) -> tuple[list[bool], str]:
        """Whether to keep each part of a document, given as Markdown; and the page that has most of its text.

        The first part is kept whenever another is.
        """
        sources = Counter[str]()
        cover, *chapters = counts = [self._count(part, sources) for part in parts]
        if 2 * sum(count.unknown for count in counts) >= sum(count.phrases for count in counts):
            return [True] * len(parts), ""
        verdicts = [chapter.is_new and chapter.unknown > FEWEST_NEW_PHRASES for chapter in chapters]
        has_own_text = cover.unknown > MOST_NEW_ON_COVER if chapters else cover.is_new
        return [has_own_text or any(verdicts), *verdicts], sources.most_common(1)[0][0]

    def _count(self, markdown: str, sources: Counter[str]) -> _Count:
        total = unknown = in_new_lines = 0
        for phrases in (_phrases(line) for line in markdown.split("\n") if line and not _POINTER.search(line[-80:])):
            found = list(filter(None, map(self._page_of.get, phrases)))
            sources.update(found)
            total, unknown = total + len(phrases), unknown + len(phrases) - len(found)
            in_new_lines += len(phrases) * (len(found) < (1 - MOST_UNKNOWN_IN_LINE) * len(phrases))
        return _Count(total, unknown, in_new_lines)


def _phrases(markdown: str) -> list[int]:
    found = words(unicodedata.normalize("NFKC", _MARKUP.sub(" ", markdown)).casefold())
    return list(map(hash, zip(*(found[start:] for start in range(PHRASE)), strict=False)))
