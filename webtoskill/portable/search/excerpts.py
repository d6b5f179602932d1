"""Chooses what to quote: the blocks of the best pages that are likeliest to hold the answer."""

from __future__ import annotations

import math
import re
import sqlite3
from collections import namedtuple

from .matching import Matcher, literal_pattern
from .page import Block, Page
from .query import Term, Wording
from .quoting import term_above
from .ranking import Ranking
from .tokens import TOKENIZER, tokens

PASSAGES = 18  # looked at on each page
NEXT_PASSAGE = 0.6  # the score of the passage after one of the best, against that one's
WIDESPREAD = 0.7  # how much of its worth a word loses if it is in every block
# A block's worth is the score of its passage, where the best counts 1, plus these. They started as a regression's
# weights for "this block has the answer", on model-labelled questions about twenty manuals.
TERMS_WITH_HEADINGS = 0.85  # a paragraph seldom repeats the subject that its headings state
OWN_TERMS = 0.25
PAGE_SCORE = 0.45
STATEMENT = 0.35  # a sentence or a table's row, and not a mere label or signature
CODE = -0.5  # code repeats a query's words more often than it explains them
LOG_BLOCK_BYTES = -0.18
LONG_PAGE = 0.1  # off each block, times the log of the page's passages: more of them match by chance
BEST_BLOCK = 0.3  # what a page's best block counts beside the page's own score

_STATEMENT = re.compile(r"\w[.](?:\s|$)|。|^[ >]*\|")

Candidate = namedtuple("Candidate", "worth page block")


def candidates(matcher: Matcher, ranking: Ranking, terms: list[Term], pages: dict[int, Page]) -> list[Candidate]:
    """The blocks in and just after each page's best passages, best first."""
    passage_scores: dict[tuple[int, Block], float] = {}
    texts, headings = [], []
    for number, page in pages.items():
        for passage, score in sorted(_passages_to_read(matcher, ranking, number).items()):
            first, end = matcher.span(passage)
            path = " ".join(heading.text for heading in page.headings_above(first))
            for block in page.blocks(first, end):
                if (number, block) not in passage_scores:
                    texts.append(f"{term_above(page, block.first)[1]}\n{block.text}")
                    headings.append(path)
                passage_scores[number, block] = max(score, passage_scores.get((number, block), 0))
    own, with_headings = _term_scores(texts, headings, matcher, terms)
    best_own, best_passage = max([*own, 1e-9]), max([*passage_scores.values(), 1e-9])
    chosen = []
    for index, ((number, block), score) in enumerate(passage_scores.items()):
        worth = (
            score / best_passage
            + (OWN_TERMS * own[index] + TERMS_WITH_HEADINGS * with_headings[index]) / best_own
            + PAGE_SCORE * ranking.scores.get(number, 0)
            + STATEMENT * bool(_STATEMENT.search(block.text))
            + CODE * bool(pages[number].code_block(block.first))
            + LOG_BLOCK_BYTES * math.log(len(block.text.encode()) + 50)
        )
        chosen.append(Candidate(worth, number, block))
    handicap = {number: LONG_PAGE * math.log(matcher.pages[number].passages or 1) for number in pages}
    return sorted(chosen, key=lambda candidate: handicap[candidate.page] - candidate.worth)


def by_best_block(ranking: Ranking, offered: list[Candidate], pages: list[int]) -> list[int]:
    """The pages ranked again. One block with the query's words is better evidence than words all over a page."""
    best = {candidate.page: candidate.worth for candidate in reversed(offered)}
    lift = {page: BEST_BLOCK * best.get(page, -1) * ranking.kind_factor(page) for page in pages}
    return sorted(pages, key=lambda page: -ranking.scores[page] - lift[page])


def _passages_to_read(matcher: Matcher, ranking: Ranking, page: int) -> dict[int, float]:
    """The page's best passages and those that follow the very best, with their scores."""
    scores = ranking.passages(page)
    chosen = dict(list(scores.items())[:PASSAGES])
    for passage in list(scores)[:3]:
        if passage + 1 in matcher.passages_of(page):
            chosen[passage + 1] = max(scores.get(passage + 1, 0), NEXT_PASSAGE * scores[passage])
    return chosen


def _term_scores(
    texts: list[str], headings: list[str], matcher: Matcher, terms: list[Term]
) -> tuple[list[float], list[float]]:
    """For each block, the worth of the terms in its text, and of those in its text or its headings."""
    own, with_headings = [0.0] * len(texts), [0.0] * len(texts)
    blocks = _Blocks(texts, headings)
    for term in terms:
        in_text: dict[int, float] = {}
        in_either: dict[int, float] = {}
        wordings = [each for each in term if each in matcher.worth and not each.name and matcher.matches(each)]
        for wording in sorted(wordings, key=matcher.worth.__getitem__):  # the best comes last, and stays
            in_text |= dict.fromkeys(blocks.having(wording, "text"), matcher.worth[wording])
            in_either |= dict.fromkeys(blocks.having(wording, "blocks"), matcher.worth[wording])
        rarity = 1 - WIDESPREAD * len(in_text) / max(len(texts), 1)
        for scores, worths in ((own, in_text), (with_headings, in_either)):
            for index, worth in worths.items():
                scores[index] += worth * rarity
    blocks.close()
    return own, with_headings


class _Blocks:
    """A scratch index of the candidates, which gives the same stemming as the real one."""

    def __init__(self, texts: list[str], headings: list[str]) -> None:
        self._texts = texts
        self._index = sqlite3.connect(":memory:")
        self._index.execute(f"CREATE VIRTUAL TABLE blocks USING fts5(text, path, content='', tokenize='{TOKENIZER}')")
        rows = zip(range(len(texts)), map(tokens, texts), map(tokens, headings))
        self._index.executemany("INSERT INTO blocks(rowid, text, path) VALUES (?, ?, ?)", rows)

    def having(self, wording: Wording, column: str) -> list[int]:
        """The blocks that match in the column. The table's own name stands for all columns."""
        if wording.literal:
            pattern = literal_pattern(wording.literal)
            return [index for index, text in enumerate(self._texts) if pattern.search(text)]
        return [
            row[0] for row in self._index.execute(f"SELECT rowid FROM blocks WHERE {column} MATCH ?", [wording.phrase])
        ]

    def close(self) -> None:
        self._index.close()
