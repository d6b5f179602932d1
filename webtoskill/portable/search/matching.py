"""Looks terms up in the index and scores them with BM25. The phrasings of one question share the work."""

from __future__ import annotations

import json
import math
import re
from collections import defaultdict, namedtuple
from collections.abc import Iterator
from itertools import chain, repeat

from .library import Library
from .name_syntax import Kind
from .names import definitions_of
from .query import Term, Wording

PAGE_K1, PAGE_B = 4.0, 0.9  # BM25's saturation and length correction, for whole pages
COMMON_SHARE, COMMON_COUNT = 0.05, 200  # a word in more passages than both needs no stand-in and makes none
# BM25 costs ten times as much as a look-up. A common word in more passages than this may get typical strengths.
SLOW_COUNT = 500
IN_TEXT, IN_HEADING = 1.1, 1.6
RARITY_DAMPING = 0.45  # a question's rarest word is often just the asker's own, so IDF is raised to 1 minus this
SOURCE_BLOCK = 0.3  # what a match counts inside a folded "view source" block

PageFacts = namedtuple("PageFacts", "first_passage passages link_share is_history is_listing is_index")
TermScores = namedtuple("TermScores", "passages pages")  # each a dict of scores by number


class Matcher:
    """With `estimate_common`, common words are scored roughly. Several phrasings make up for that."""

    def __init__(self, library: Library, estimate_common: bool) -> None:
        self.library, self._database, self._estimate_common = library, library.database, estimate_common
        facts = self._database.execute(f"SELECT {', '.join(PageFacts._fields)} FROM pages")
        self.pages = list(map(PageFacts._make, facts))
        self._sizes = [page.passages for page in self.pages]
        self.page_of = list(chain.from_iterable(map(repeat, range(len(self.pages)), self._sizes)))  # by passage
        self.total = len(self.page_of)
        self.worth: dict[Wording, float] = {}  # of one match, for each wording that has been scored
        self._in_source = {passage for (passage,) in self._database.execute("SELECT id FROM source_passages")}
        self._counts: dict[str, int] = {}
        self._found: dict[tuple[str, str, str], dict[int, float]] = {}
        self._scored: dict[Term, TermScores] = {}

    def passages_of(self, page: int) -> range:
        return range(self.pages[page].first_passage, self.pages[page].first_passage + self._sizes[page])

    def span(self, passage: int) -> tuple[int, int]:
        """A passage's first line and end line."""
        first, end = self._database.execute("SELECT first_line, end_line FROM spans WHERE id=?", [passage]).fetchone()
        return first, end

    def count(self, phrase: str) -> int:
        """How many passages have the FTS5 phrase."""
        if phrase not in self._counts:
            self._counts[phrase] = self._database.execute("SELECT count(*) FROM passages(?)", [phrase]).fetchone()[0]
        return self._counts[phrase]

    def matches(self, wording: Wording) -> dict[int, float]:
        """How strongly each passage has the wording: BM25's term-frequency factor."""
        key = (wording.phrase.lower(), wording.literal, wording.name)
        if key not in self._found:
            if wording.name:
                found = {each.passage: each.kind / Kind.TERM for each in definitions_of(self.library, wording.name)}
            else:
                found = self._literal(wording) if wording.literal else self._phrase(wording.phrase)
            for passage in self._in_source.intersection(found) if self._in_source else ():
                found[passage] *= SOURCE_BLOCK
            self._found[key] = found
        return self._found[key]

    def scores(self, term: Term) -> TermScores:
        """The term's BM25 in each passage and in each whole page, by its best wording there."""
        if term not in self._scored:
            typed = self.matches(term[0])
            typed_pages = len(set(map(self.page_of.__getitem__, typed)))
            topicality = _topicality(typed, typed_pages)
            passages: dict[int, float] = {}
            pages: dict[int, float] = {}
            for wording in self._worth_asking(term, len(typed)):
                matches = self.matches(wording)
                rarity = idf(self.total, max(len(matches), len(typed)))  # a stand-in is never rarer than the typed word
                weight = wording.weight * topicality / rarity**RARITY_DAMPING
                worth = self.worth[wording] = weight * rarity
                passages = _higher(passages, {passage: worth * strength for passage, strength in matches.items()})
                pages = _higher(pages, self._page_scores(matches, weight, typed_pages))
            self._scored[term] = TermScores(passages, pages)
        return self._scored[term]

    def _page_scores(self, matches: dict[int, float], weight: float, fewest_pages: int) -> dict[int, float]:
        counts: dict[int, float] = defaultdict(float)
        page_of, sizes = self.page_of, self._sizes
        for passage, strength in matches.items():
            counts[page_of[passage]] += strength
        worth = weight * idf(len(sizes), max(len(counts), fewest_pages)) * (PAGE_K1 + 1)
        fixed, per_passage = PAGE_K1 * (1 - PAGE_B), PAGE_K1 * PAGE_B * len(sizes) / max(self.total, 1)
        return {page: worth * count / (count + fixed + per_passage * sizes[page]) for page, count in counts.items()}

    def _worth_asking(self, term: Term, typed_count: int) -> Iterator[Wording]:
        """Stand-ins are for words that the pages seldom use, and a very common stand-in says little."""
        typed, *others = term
        common = max(COMMON_SHARE * self.total, COMMON_COUNT)
        yield typed
        for wording in others:
            if wording.weight == typed.weight:
                yield wording
            elif typed_count < common and self.count(wording.phrase) < common:
                # The word again as a synonym, or as a prefix that no longer word has, would find the same passages.
                is_same = wording.phrase.rstrip("*").lower() == typed.phrase.lower()
                if not (is_same and self.count(wording.phrase) == typed_count):
                    yield wording

    def _phrase(self, phrase: str) -> dict[int, float]:
        if not (count := self.count(phrase)):
            return {}
        if self._estimate_common and count > max(COMMON_SHARE * self.total, SLOW_COUNT):
            in_headings = self._passages_with(f"{{title headings}}: {phrase}")
            return dict.fromkeys(self._passages_with(phrase), IN_TEXT) | dict.fromkeys(in_headings, IN_HEADING)
        # SQLite's own IDF is taken out again: it is nil for a word in half of the passages, as on a small site.
        builtin = -max(math.log((self.total - count + 0.5) / (count + 0.5)), 1e-6)
        return dict(self._database.execute("SELECT rowid, bm25(passages) / ? FROM passages(?)", [builtin, phrase]))

    def _passages_with(self, phrase: str) -> list[int]:
        (listed,) = self._database.execute("SELECT group_concat(rowid) FROM passages(?)", [phrase]).fetchone()
        return list(json.loads(f"[{listed or ''}]"))

    def _literal(self, wording: Wording) -> dict[int, float]:
        """The index has no symbols, so the text itself is read."""
        pattern = literal_pattern(wording.literal)
        by_page: dict[int, list[int]] = defaultdict(list)
        for passage in self._passages_with(wording.phrase) if wording.phrase else range(self.total):
            by_page[self.page_of[passage]].append(passage)
        found = {}
        for page, passages in by_page.items():
            lines = self.library.lines(page)
            for passage in passages if wording.phrase or pattern.search("\n".join(lines)) else ():
                if count := len(pattern.findall("\n".join(lines[slice(*self.span(passage))]))):
                    found[passage] = count * 2.2 / (count + 1.2)  # BM25 with SQLite's k1
        return found


def literal_pattern(literal: str) -> re.Pattern[str]:
    """Finds `literal` where it is not part of a longer name or operator. Markdown may have escaped its symbols."""
    edge = r"[\w-]" if re.search(r"\w", literal) else r"[-+*/<>=~!@#%^&|?:]"
    first, *rest = map(re.escape, literal)
    return re.compile(rf"{first}(?<!{edge}{first})" + "".join(rf"\\?{symbol}" for symbol in rest) + f"(?!{edge})")


def idf(total: int, matching: int) -> float:
    return math.log(1 + (total - matching + 0.5) / (matching + 0.5))


def _higher(scores: dict[int, float], others: dict[int, float]) -> dict[int, float]:
    """The higher score for each key of either."""
    if not scores:
        return others
    return scores | {key: score for key, score in others.items() if score > scores.get(key, 0)}


def _topicality(matches: dict[int, float], pages: int) -> float:
    """A subject's word recurs where it occurs. A word of everyday speech may be as rare in a manual, but scattered."""
    if not matches:
        return 1.0
    return math.pow(len(matches) / pages, 0.15) * math.pow(sum(matches.values()) / len(matches), 0.7)
