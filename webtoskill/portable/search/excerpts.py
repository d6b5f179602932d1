"""Chooses what to quote: the blocks of the best pages that are likeliest to hold the answer."""

from __future__ import annotations

import math
import sqlite3
from collections import namedtuple

from .matching import Matcher, literal_pattern
from .page import Block, Page
from .query import Term
from .quoting import term_above
from .ranking import Ranking
from .tokens import TOKENIZER, tokens

PASSAGES = 14  # looked at on each page
# A block's worth, where the best passage around a block counts 1.
OWN_TERMS = 0.6
TERMS_BEFORE = 0.2  # an answer often follows the name that the query used
NEXT_PASSAGE = 0.6
PAGE_SCORE = 2.5
RANK_PENALTY = 0.05
SIZE_PENALTY = 0.12
CODE_PENALTY = 0.2  # code repeats a query's words more often than it explains them
WIDESPREAD = 0.7  # how much of its worth a word loses if it is in every block

Candidate = namedtuple("Candidate", "worth page block")


def candidates(matcher: Matcher, ranking: Ranking, terms: list[Term], pages: dict[int, Page]) -> list[Candidate]:
    """The blocks in and just after each page's best passages, best first."""
    around: dict[tuple[int, Block], float] = {}
    for number, page in pages.items():
        for passage, score in sorted(_passages_to_read(matcher, ranking, number).items()):
            for block in page.blocks(*matcher.span(passage)):
                around[number, block] = max(score, around.get((number, block), 0))
    found = list(around)
    texts = [f"{term_above(pages[number], block.first)[1]}\n{block.text}" for number, block in found]
    own = _term_scores(texts, matcher, terms)
    best_own, best_passage = max([*own, 1e-9]), max([*around.values(), 1e-9])
    ranks = {number: rank for rank, number in enumerate(pages)}
    chosen = []
    for index, (number, block) in enumerate(found):
        before = own[index - 1] if index and _continues(found[index - 1], found[index]) else 0.0
        worth = (
            (OWN_TERMS * own[index] + TERMS_BEFORE * before) / best_own
            + around[number, block] / best_passage
            + PAGE_SCORE * ranking.scores.get(number, 0)
            - RANK_PENALTY * ranks[number]
            - SIZE_PENALTY * math.log(len(block.text.encode()) + 50)
            - CODE_PENALTY * bool(pages[number].code_block(block.first))
        )
        chosen.append(Candidate(worth, number, block))
    return sorted(chosen, key=lambda candidate: -candidate.worth)


def _passages_to_read(matcher: Matcher, ranking: Ranking, page: int) -> dict[int, float]:
    """The page's best passages and those that follow the very best, with their scores."""
    scores = ranking.passages(page)
    chosen = dict(list(scores.items())[:PASSAGES])
    for passage in list(scores)[:3]:
        if passage + 1 in matcher.passages_of(page):
            chosen[passage + 1] = max(scores.get(passage + 1, 0), NEXT_PASSAGE * scores[passage])
    return chosen


def _continues(left: tuple[int, Block], right: tuple[int, Block]) -> bool:
    return left[0] == right[0] and right[1].first - left[1].end < 2 and not right[1].text.startswith("#")


def _term_scores(texts: list[str], matcher: Matcher, terms: list[Term]) -> list[float]:
    """For each text, the worth of the terms in it. A scratch index gives the same stemming as the real one."""
    scratch = sqlite3.connect(":memory:")
    scratch.execute(f"CREATE VIRTUAL TABLE blocks USING fts5(text, content='', tokenize='{TOKENIZER}')")
    scratch.executemany("INSERT INTO blocks(rowid, text) VALUES (?, ?)", enumerate(map(tokens, texts)))
    scores = [0.0] * len(texts)
    for term in terms:
        best: dict[int, float] = {}
        for wording in [each for each in term if each in matcher.worth and not each.name and matcher.matches(each)]:
            if wording.literal:
                pattern = literal_pattern(wording.literal)
                having = [index for index, text in enumerate(texts) if pattern.search(text)]
            else:
                having = [row[0] for row in scratch.execute("SELECT rowid FROM blocks(?)", [wording.phrase])]
            worth = matcher.worth[wording] * (1 - WIDESPREAD * len(having) / max(len(texts), 1))
            for index in having:
                best[index] = max(best.get(index, 0), worth)
        for index, worth in best.items():
            scores[index] += worth
    scratch.close()
    return scores
