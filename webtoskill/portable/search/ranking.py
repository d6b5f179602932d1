"""Ranks pages: BM25 of a page's best passages plus BM25 of the page as a whole, fused over the phrasings."""

from __future__ import annotations

from collections import defaultdict

from .matching import Matcher, PageFacts
from .query import Query

WHOLE_PAGE = 0.85  # beside the best passage, which counts 1
SECOND_PASSAGE = 0.15
OPENING_BONUS = 0.1  # a page's first passage says what the page is about
# What a page's score is multiplied by, unless the query asks for such a page.
LINKS = 0.5  # for a page made of links alone; in proportion for others
INDEX = 0.5
HISTORY = 0.55
LISTING = 0.4
# Phrasings are fused by the sum of this power of their scores, so that one sure match beats several vague ones.
FUSION_POWER = 3


class Ranking:
    """The pages that match any phrasing, best first. Each phrasing comes with its weight."""

    def __init__(self, matcher: Matcher, phrasings: list[tuple[Query, float]]) -> None:
        self._matcher, self._queries = matcher, [query for query, _ in phrasings]
        self._passages: list[tuple[list[float], float]] = []  # each phrasing's scores, and their scale
        fused: dict[int, float] = defaultdict(float)
        for query, weight in phrasings:
            pages, passages = _score(matcher, query)
            if pages:
                self._passages.append((passages, weight / max(passages)))
                scale = weight / max(pages.values())
                for page, score in pages.items():
                    fused[page] += (score * scale) ** FUSION_POWER
        self.pages = sorted(fused, key=fused.__getitem__, reverse=True)
        self.scores = {page: (fused[page] / fused[self.pages[0]]) ** (1 / FUSION_POWER) for page in fused}

    def kind_factor(self, page: int) -> float:
        """Less than 1 for an index, and for a changelog or a source listing that no phrasing asks for."""
        return max(_kind_factor(self._matcher.pages[page], query) for query in self._queries)

    def passages(self, page: int) -> dict[int, float]:
        """The scores of the page's matching passages, best first."""
        fused: dict[int, float] = defaultdict(float)
        for scores, scale in self._passages:
            for passage in filter(scores.__getitem__, self._matcher.passages_of(page)):
                fused[passage] += (scores[passage] * scale) ** FUSION_POWER
        best_first = sorted(fused, key=fused.__getitem__, reverse=True)
        return {passage: fused[passage] ** (1 / FUSION_POWER) for passage in best_first}


def _score(matcher: Matcher, query: Query) -> tuple[dict[int, float], list[float]]:
    """One phrasing's scores of pages and of passages."""
    passages = [0.0] * matcher.total
    whole: dict[int, float] = defaultdict(float)
    found: set[int] = set()
    for term in query.terms:
        in_passages, in_pages = matcher.scores(term)
        for passage, score in in_passages.items():
            passages[passage] += score
        for page, score in in_pages.items():
            whole[page] += score
        if term in query.decisive:
            found.update(in_pages)
    pages = {}
    for page in sorted(found):
        facts = matcher.pages[page]
        first = facts.first_passage
        passages[first] *= 1 + OPENING_BONUS
        *_, second, best = 0.0, *sorted(passages[first : first + facts.passages])[-2:]
        factor = (1 - (1 - LINKS) * facts.link_share) * _kind_factor(facts, query)
        pages[page] = (best + SECOND_PASSAGE * second + WHOLE_PAGE * whole[page]) * factor
    return pages, passages


def _kind_factor(page: PageFacts, query: Query) -> float:
    history = HISTORY if page.is_history and not query.asks_history else 1
    listing = LISTING if page.is_listing and not query.asks_source else 1
    return (INDEX if page.is_index else 1) * history * listing
