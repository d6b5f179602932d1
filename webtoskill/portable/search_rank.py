"""Ranking pages: BM25 of a page's best passage, plus BM25 of the page as a whole."""

from __future__ import annotations

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from itertools import chain, repeat

from .search_query import Query, Term, Wording

WHOLE_PAGE = 0.85  # beside the best passage, which counts 1
SECOND_PASSAGE = 0.15
OPENING_BONUS = 0.2  # a page's first passage says what the page is about
LINK_PENALTY = 0.5  # for a page made of links alone, such as a table of contents
HISTORY_PENALTY = 0.15
COMMON = 0.05  # of all passages
PAGE_K1, PAGE_B = 4.0, 0.9  # BM25's saturation and length correction, for whole pages


class Ranking:
    """The pages that match, best first. `lines_of` gives a page's Markdown by its number."""

    def __init__(self, database: sqlite3.Connection, query: Query, lines_of: Callable[[int], list[str]]) -> None:
        self._database, self._lines_of = database, lines_of
        pages = database.execute("SELECT first_passage, passages, link_share, is_history FROM pages").fetchall()
        self._firsts = [page[0] for page in pages]
        self._sizes = [page[1] for page in pages]
        history = 0 if query.asks_history else HISTORY_PENALTY
        self._priors: list[float] = [
            (1 - LINK_PENALTY * links) * (1 - history * is_history) for *_, links, is_history in pages
        ]
        self._total = sum(self._sizes)
        self._page_of = list(chain.from_iterable(map(repeat, range(len(pages)), self._sizes)))
        self._found: dict[tuple[str, str], dict[int, float]] = {}
        self.rarity: dict[Wording, float] = {}
        self.passages: dict[int, float] = defaultdict(float)
        self.matched: dict[int, set[str]] = defaultdict(set)
        self._whole: dict[int, float] = defaultdict(float)
        for term in query.terms:
            self._add(term)
        self.by_page: dict[int, list[int]] = defaultdict(list)
        for first in self._firsts:
            if first in self.passages:
                self.passages[first] *= 1 + OPENING_BONUS
        for passage in sorted(self.passages, key=self.passages.__getitem__, reverse=True):
            self.by_page[self._page_of[passage]].append(passage)
        self.scores = {page: self._score(page) for page in self.by_page if self.matched[page]}
        self.pages = sorted(self.scores, key=lambda page: (-self.scores[page], page))

    def span(self, passage: int) -> tuple[int, int]:
        first, end = self._database.execute("SELECT first_line, end_line FROM spans WHERE id=?", [passage]).fetchone()
        return first, end

    def passages_of(self, page: int) -> range:
        return range(self._firsts[page], self._firsts[page] + self._sizes[page])

    def _score(self, page: int) -> float:
        best, second, *_ = [self.passages[passage] for passage in self.by_page[page][:2]] + [0.0]
        return (best + SECOND_PASSAGE * second + WHOLE_PAGE * self._whole[page]) * self._priors[page]

    def _add(self, term: Term) -> None:
        best: dict[int, float] = {}
        whole: dict[int, float] = {}
        typed = self._matches(term.wordings[0])
        typed_pages = len({self._page_of[passage] for passage in typed})
        topical = _topicality(typed, typed_pages)
        for wording in self._worth_asking(term, len(typed)):
            weight = wording.weight * topical
            matches = self._matches(wording)
            counts: dict[int, float] = defaultdict(float)
            # A stand-in for the typed word never counts as rarer than that word.
            worth = self.rarity[wording] = weight * _idf(self._total, max(len(matches), len(typed)))
            for passage, strength in matches.items():
                counts[self._page_of[passage]] += strength
                if worth * strength > best.get(passage, 0):
                    best[passage] = worth * strength
            worth = weight * _idf(len(self._sizes), max(len(counts), typed_pages))
            for page, count in counts.items():
                length = 1 - PAGE_B + PAGE_B * self._sizes[page] * len(self._sizes) / self._total
                whole[page] = max(whole.get(page, 0), worth * count * (PAGE_K1 + 1) / (count + PAGE_K1 * length))
        for passage, score in best.items():
            self.passages[passage] += score
        for page, score in whole.items():
            self._whole[page] += score
            self.matched[page] |= term.sources

    def _worth_asking(self, term: Term, typed_count: int) -> list[Wording]:
        """Stand-ins are for words that the pages seldom use, and a very common stand-in says little."""
        typed, *others = term.wordings
        common = max(COMMON * self._total, 200)
        sql = "SELECT count(*) FROM passages(?)"
        return [typed] + [
            wording
            for wording in others
            if wording.weight == typed.weight
            or (typed_count < common and self._database.execute(sql, [wording.phrase]).fetchone()[0] < common)
        ]

    def _matches(self, wording: Wording) -> dict[int, float]:
        """How strongly each passage has the wording: BM25's term-frequency factor."""
        key = (wording.phrase.lower(), wording.literal)
        if key not in self._found:
            self._found[key] = self._literal(wording) if wording.literal else self._phrase(wording.phrase)
        return self._found[key]

    def _phrase(self, phrase: str) -> dict[int, float]:
        sql = "SELECT rowid, bm25(passages) FROM passages WHERE passages MATCH ?"
        rows = self._database.execute(sql, [phrase]).fetchall()
        # SQLite's own IDF is taken out again: it is nil for a word in half of the passages, as on a small site.
        builtin = -max(math.log((self._total - len(rows) + 0.5) / (len(rows) + 0.5)), 1e-6)
        return {passage: score / builtin for passage, score in rows}

    def _literal(self, wording: Wording) -> dict[int, float]:
        """The index has no symbols, so the text itself is read."""
        pattern = literal_pattern(wording.literal)
        found = {}
        if wording.phrase:
            pages = {self._page_of[passage] for passage in self._matches(Wording(wording.phrase, 0))}
        else:
            pages = set(range(len(self._sizes)))
        for page in sorted(pages):
            lines = self._lines_of(page)
            if pattern.search("\n".join(lines)):
                for passage in self.passages_of(page):
                    if count := len(pattern.findall("\n".join(lines[slice(*self.span(passage))]))):
                        found[passage] = count * 2.2 / (count + 1.2)
        return found


def literal_pattern(literal: str) -> re.Pattern[str]:
    """Finds `literal` where it is not part of a longer name or operator. Markdown may have escaped its symbols."""
    edge = r"[\w-]" if re.search(r"\w", literal) else r"[-+*/<>=~!@#%^&|?:]"
    first, *rest = map(re.escape, literal)
    return re.compile(rf"{first}(?<!{edge}{first})" + "".join(rf"\\?{symbol}" for symbol in rest) + f"(?!{edge})")


def _topicality(matches: dict[int, float], pages: int) -> float:
    """A subject's word recurs where it occurs. A word of everyday speech may be as rare in a manual, but scattered."""
    if not matches:
        return 1.0
    return math.pow(len(matches) / pages, 0.15) * math.pow(sum(matches.values()) / len(matches), 0.7)


def _idf(total: int, matching: int) -> float:
    return math.log(1 + (total - matching + 0.5) / (matching + 0.5))
