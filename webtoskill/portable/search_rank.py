"""Ranking pages: BM25 of a page's best passage, plus BM25 of the page as a whole."""

from __future__ import annotations

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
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
        self._counts: dict[str, int] = {}
        self._found: dict[tuple[str, str], dict[int, float]] = {}
        self.rarity: dict[Wording, float] = {}
        self.passages: dict[int, float] = defaultdict(float)
        self.pages_with: dict[str, set[int]] = defaultdict(set)  # by the query's own terms
        self._whole: dict[int, float] = defaultdict(float)
        for term in query.terms:
            self._add(term)
        for first in self._firsts:
            if first in self.passages:
                self.passages[first] *= 1 + OPENING_BONUS
        self._passage_scores: dict[int, list[float]] = defaultdict(list)
        for passage, score in self.passages.items():
            self._passage_scores[self._page_of[passage]].append(score)
        self.scores = {page: self._score(page) for page in sorted(set().union(*self.pages_with.values()))}
        self.pages = sorted(self.scores, key=self.scores.__getitem__, reverse=True)

    def best_passages(self, page: int) -> list[int]:
        matching = filter(self.passages.__contains__, self.passages_of(page))
        return sorted(matching, key=self.passages.__getitem__, reverse=True)

    def span(self, passage: int) -> tuple[int, int]:
        first, end = self._database.execute("SELECT first_line, end_line FROM spans WHERE id=?", [passage]).fetchone()
        return first, end

    def passages_of(self, page: int) -> range:
        return range(self._firsts[page], self._firsts[page] + self._sizes[page])

    def _score(self, page: int) -> float:
        best, second, *_ = *sorted(self._passage_scores[page], reverse=True)[:2], 0.0
        return (best + SECOND_PASSAGE * second + WHOLE_PAGE * self._whole[page]) * self._priors[page]

    def _add(self, term: Term) -> None:
        best: dict[int, float] = {}
        whole: dict[int, float] = {}
        page_of, sizes, passages = self._page_of, self._sizes, self.passages
        saturation, per_passage = PAGE_K1 * (1 - PAGE_B), PAGE_K1 * PAGE_B * len(sizes) / max(self._total, 1)
        typed = self._matches(term.wordings[0])
        typed_pages = len(set(map(page_of.__getitem__, typed)))
        topical = _topicality(typed, typed_pages)
        for wording in self._worth_asking(term, len(typed)):
            weight = wording.weight * topical
            matches = self._matches(wording)
            counts: dict[int, float] = defaultdict(float)
            # A stand-in for the typed word never counts as rarer than that word.
            worth = self.rarity[wording] = weight * _idf(self._total, max(len(matches), len(typed)))
            for passage, strength in matches.items():
                counts[page_of[passage]] += strength
                if passage not in best or worth * strength > best[passage]:
                    best[passage] = worth * strength
            worth = weight * _idf(len(sizes), max(len(counts), typed_pages)) * (PAGE_K1 + 1)
            for page, count in counts.items():
                score = worth * count / (count + saturation + per_passage * sizes[page])
                if page not in whole or score > whole[page]:
                    whole[page] = score
        for passage, score in best.items():
            passages[passage] += score
        for page, score in whole.items():
            self._whole[page] += score
        for source in term.sources:
            self.pages_with[source].update(whole)

    def _worth_asking(self, term: Term, typed_count: int) -> Iterator[Wording]:
        """Stand-ins are for words that the pages seldom use, and a very common stand-in says little."""
        typed, *others = term.wordings
        common = max(COMMON * self._total, 200)
        yield typed
        for wording in others:
            if wording.weight == typed.weight:
                yield wording
            elif typed_count < common and self._count(wording.phrase) < common:
                # The word again as a synonym, or as a prefix that no longer word has, would find the same passages.
                is_same = wording.phrase.rstrip("*").lower() == typed.phrase.lower()
                if not (is_same and self._count(wording.phrase) == typed_count):
                    yield wording

    def _count(self, phrase: str) -> int:
        if phrase not in self._counts:
            self._counts[phrase] = self._database.execute("SELECT count(*) FROM passages(?)", [phrase]).fetchone()[0]
        return self._counts[phrase]

    def _matches(self, wording: Wording) -> dict[int, float]:
        """How strongly each passage has the wording: BM25's term-frequency factor."""
        key = (wording.phrase.lower(), wording.literal)
        if key not in self._found:
            self._found[key] = self._literal(wording) if wording.literal else self._phrase(wording.phrase)
        return self._found[key]

    def _phrase(self, phrase: str) -> dict[int, float]:
        if not (count := self._count(phrase)):
            return {}
        # SQLite's own IDF is taken out again: it is nil for a word in half of the passages, as on a small site.
        builtin = -max(math.log((self._total - count + 0.5) / (count + 0.5)), 1e-6)
        return dict(self._database.execute("SELECT rowid, bm25(passages) / ? FROM passages(?)", [builtin, phrase]))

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
