"""Answers a question, given in one or more phrasings, with one line of JSON of a bounded size."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ..text import clip_bytes
from . import context
from .coverage import Coverage
from .excerpts import Candidate, by_best_block, candidates
from .library import Library
from .matching import Matcher
from .name_syntax import looks_like_code
from .names import Defined, asked_definition, next_definition_line
from .page import SHORT_LEAD, Block, Page
from .query import Query
from .ranking import Ranking
from .results import Result

DEFAULT_LIMIT = 3
MOST_RESULTS = 5
MOST_PHRASINGS = 8
RUNNERS_UP = 3  # further pages that are read, since one may have a better block than those ranked above it
MOST_MISSING = 6  # words named as not in the manual
BYTES_PER_RESULT = 1500  # and once more for the reply: 6,000 for three results
SHORT_REPLY = 1400  # when only common words match
POOR_PHRASING = 0.7  # the weight of a phrasing that matches only by common words, or is in another script
# Shares of the reply that one block may take together with what belongs to it.
DEFINITION_SHARE, BEST_SHARE, OTHER_SHARE = 0.6, 0.45, 0.08
LONG_PAGE = 30  # passages; such a page may have a result for each of several sections
FURTHER_SECTION = 0.4  # the score of such a result, against that of its page
LABEL_BYTES = 100  # for the heading and the gap mark that an excerpt may bring
MOST_MISSES = 10  # blocks that turn out too large, before the reply counts as full


def search(library: Library, phrasings: Sequence[str], limit: int = DEFAULT_LIMIT) -> str:
    limit = min(max(limit, 1), MOST_RESULTS)
    queries = [
        Query(text, library.aliases, library.product()) for text in list(dict.fromkeys(phrasings))[:MOST_PHRASINGS]
    ]
    matcher = Matcher(library, estimate_common=len(queries) > 1)
    languages, scripts = map(json.loads, library.database.execute("SELECT languages, scripts FROM manual").fetchone())
    coverages = [Coverage(matcher, query, scripts) for query in queries]
    weights = [POOR_PHRASING if coverage.is_poor or coverage.is_foreign else 1 for coverage in coverages]
    ranking = Ranking(matcher, list(zip(queries, weights)))
    defined = _definition(library, queries, ranking, limit)

    judged = [coverage for coverage in coverages if not coverage.is_foreign] or coverages
    is_poor = not defined and 2 * sum(coverage.is_poor for coverage in judged) > len(judged)
    notes = _notes(library, judged, " or ".join(languages), is_poor, is_empty=not ranking.pages and not defined)
    budget = SHORT_REPLY if is_poor else BYTES_PER_RESULT * (limit + 1)

    # Several phrasings check each other, and reading more pages would only cost time.
    count = limit + RUNNERS_UP if len(queries) == 1 and not defined else limit
    numbers = list(dict.fromkeys([defined.page, *ranking.pages] if defined else ranking.pages))[:count]
    pages = {number: Page(library.lines(number)) for number in numbers}
    offered = candidates(matcher, ranking, [term for query in queries for term in query.terms], pages)
    if len(queries) == 1 and not defined:
        pages = {number: pages[number] for number in by_best_block(ranking, offered, numbers)[:limit]}
    results = _results(matcher, ranking, defined, pages, limit)
    reply = _Reply(notes, results, budget - 2)  # the line break takes two bytes
    if defined:
        reply.quote_definition(defined, next_definition_line(library, defined))
    reply.fill(offered)
    return reply.text()


def _definition(library: Library, queries: list[Query], ranking: Ranking, limit: int) -> Defined | None:
    """The definition of the first phrasing that is a name. Plain words are one only if the others agree."""
    for query in queries:
        found = asked_definition(library, query, ranking.scores)
        if found and (len(queries) == 1 or looks_like_code(query.text) or found.page in ranking.pages[:limit]):
            return found
    return None


def _notes(
    library: Library, coverages: list[Coverage], language: str, is_poor: bool, is_empty: bool
) -> dict[str, object]:
    """The fields that say what the manual lacks, and what to try."""
    notes: dict[str, object] = {}
    missing = {word.lower(): clip_bytes(word, 40) for coverage in coverages for word in coverage.missing}
    if words := list(missing.values())[:MOST_MISSING]:
        notes["not_in_manual"] = words
    if coverages and coverages[0].is_foreign:
        notes["message"] = f"This manual is in {language}: ask again in {language}."
    elif is_empty or is_poor:
        finding = "No page matches" if is_empty else "Only common words match"
        notes["message"] = f"{finding}. The manual, in {language}, does not cover this or uses other words."
    if is_empty or is_poor:
        from .suggestions import common_keywords, near_spellings

        if suggestions := near_spellings(library, words) or (common_keywords(library) if is_empty else []):
            notes["suggestions"] = suggestions
    return notes


def _results(
    matcher: Matcher, ranking: Ranking, defined: Defined | None, pages: dict[int, Page], limit: int
) -> list[Result]:
    """The empty results, best first: the pages, and further sections of long ones where those beat a page."""
    library = matcher.library
    scored = [(ranking.scores.get(number, 0), Result(library, number, page)) for number, page in pages.items()]
    for score, result in scored[:1]:
        passages = ranking.passages(result.number) if matcher.pages[result.number].passages >= LONG_PAGE else {}
        taken = [result.page.section(defined.line)] if defined else []
        for passage, own in list(passages.items())[: 2 * limit]:
            first, end = result.page.section(matcher.span(passage)[0])
            if taken and all(end <= start or stop <= first for start, stop in taken):
                worth = score * FURTHER_SECTION * own / max(passages.values())
                scored.append((worth, Result(library, result.number, result.page, range(first, end))))
            taken.append((first, end))
    scored[1:] = sorted(scored[1:], key=lambda each: -each[0])
    return [result for _, result in scored[:limit]]


class _Reply:
    """A reply that grows while it stays within `budget` bytes."""

    def __init__(self, notes: dict[str, object], results: list[Result], budget: int) -> None:
        self.results, self._notes, self._budget = results, notes, budget
        self._fields: dict[Result, dict[str, str]] = {}
        self._room = budget

    def text(self) -> str:
        results = [self._fields[result] for result in self.results if result in self._fields]
        reply = {**self._notes, "result_count": len(results), "results": results}
        return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))

    def quote_definition(self, defined: Defined, next_line: int) -> None:
        """Its first line, the signature, is whole if the reply can hold it at all."""
        result = self.results[0]
        result.definition_lines = context.definition(result.page, defined.line, defined.kind, next_line)
        signature = len(result.page.lines[defined.line].encode())
        room = max(int(DEFINITION_SHARE * self._budget), signature + 1)
        result.definition = context.within(result.page.blocks(*result.definition_lines), room)
        while result.definition and not self._fits(result):
            result.definition.pop()

    def fill(self, offered: list[Candidate]) -> None:
        """Adds the best blocks that fit. Every result gets one before any gets a second."""
        owned = [(owner, each.block) for each in offered if (owner := self._owner(each))]
        leads = dict(reversed(owned))
        for result in self.results:
            if not result.definition and (block := leads.get(result) or self._opening(result)):
                self._add(result, [block])
        for result in self.results:
            if result.blocks:
                share = BEST_SHARE if result is self.results[0] else OTHER_SHARE
                self._add(result, self._with_context(result, result.blocks[0], share))
        misses = 0
        for result, block in owned:
            if misses < MOST_MISSES and len(block.text.encode()) < self._room and result.lacks(block):
                misses += not self._add_unless_dangling(result, block)

    def _owner(self, candidate: Candidate) -> Result | None:
        """The result for the block's section, else the one for its page."""
        own = [result for result in self.results if result.number == candidate.page]
        if own[1:] and not own[0].lacks(candidate.block):  # its definition has the block already
            return None
        return next(
            (result for result in own if candidate.block.first in (result.lines or ())), own[0] if own else None
        )

    @staticmethod
    def _opening(result: Result) -> Block | None:
        """What stands for a page that matches only in its table of contents."""
        first = result.page.headings[0].line if result.page.headings else 0
        return None if result.lines else next(result.page.blocks(first, len(result.page.lines)), None)

    def _with_context(self, result: Result, block: Block, share: float) -> list[Block]:
        left = self._room + len(block.text.encode()) * (not result.lacks(block)) - LABEL_BYTES
        return context.with_context(result.page, block, min(int(share * self._budget), left))

    def _add_unless_dangling(self, result: Result, block: Block) -> bool:
        """A short lead-in, such as "For example:", comes with what it introduces or not at all."""
        if not context.leads_on(result.page, block):
            return self._add(result, [block])
        blocks = self._with_context(result, block, OTHER_SHARE)
        if len(block.text.encode()) <= SHORT_LEAD:
            return not blocks[1:] or self._add(result, blocks)
        return self._add(result, blocks) or self._add(result, [block])

    def _add(self, result: Result, blocks: list[Block]) -> bool:
        before = result.blocks
        result.add(blocks)
        if result.blocks != before and not self._fits(result):
            result.blocks = before
            return False
        return True

    def _fits(self, result: Result) -> bool:
        """Takes the result as it is now, if there is room."""
        before = self._fields
        self._fields = before | {result: result.fields()}
        if (room := self._budget - len(self.text().encode(errors="replace"))) < 0:
            self._fields = before
            return False
        self._room = room
        return True
