"""Choosing what to quote: the blocks of the best pages that are likeliest to hold the answer."""

from __future__ import annotations

import math
import sqlite3
from collections import namedtuple

from .search_blocks import Block, Page
from .search_query import Term
from .search_rank import Ranking, literal_pattern
from .search_text import TOKENIZER, tokens

PASSAGES = 14  # looked at on each page
# A block's worth, where the best passage around a block counts 1.
OWN_TERMS = 0.6
TERMS_BEFORE = 0.2  # an answer often follows the name that the query used
NEXT_PASSAGE = 0.6
PAGE_SCORE = 1.5
RANK_PENALTY = 0.05
SIZE_PENALTY = 0.12
CODE_PENALTY = 0.2  # code repeats a query's words more often than it explains them

Candidate = namedtuple("Candidate", "worth page block")


def candidates(ranking: Ranking, terms: list[Term], pages: dict[int, Page]) -> list[Candidate]:
    """The blocks in and just after each page's best passages, best first."""
    found: list[tuple[int, Block, float]] = []
    for number, page in pages.items():
        best = ranking.best_passages(number)
        scores = {passage: ranking.passages[passage] for passage in best[:PASSAGES]}
        for passage in best[:3]:
            if passage + 1 in ranking.passages_of(number):
                scores[passage + 1] = max(
                    ranking.passages.get(passage + 1, 0), NEXT_PASSAGE * ranking.passages[passage]
                )
        for passage in sorted(scores):
            found += [(number, block, scores[passage]) for block in page.blocks(*ranking.span(passage))]
    texts = [f"{pages[number].subject(block.first)[1]}\n{block.text}" for number, block, _ in found]
    own = _scores(texts, ranking, terms)
    best_own, best_passage = max([*own, 1e-9]), max([*(score for *_, score in found), 1e-9])
    ranks = {number: rank for rank, number in enumerate(pages)}
    chosen = []
    for index, (number, block, around) in enumerate(found):
        before = own[index - 1] if index and _touch(found[index - 1], found[index]) else 0.0
        worth = (
            (OWN_TERMS * own[index] + TERMS_BEFORE * before) / best_own
            + around / best_passage
            + PAGE_SCORE * ranking.scores[number] / ranking.scores[ranking.pages[0]]
            - RANK_PENALTY * ranks[number]
            - SIZE_PENALTY * math.log(len(block.text.encode()) + 50)
            - CODE_PENALTY * ("```" in block.text)
        )
        chosen.append(Candidate(worth, number, block))
    return sorted(chosen, key=lambda candidate: -candidate.worth)


def _touch(left: tuple[int, Block, float], right: tuple[int, Block, float]) -> bool:
    return left[0] == right[0] and right[1].first - left[1].end < 2 and not right[1].text.startswith("#")


def _scores(texts: list[str], ranking: Ranking, terms: list[Term]) -> list[float]:
    """For each text, the worth of the terms in it. A scratch index gives the same stemming as the real one."""
    scratch = sqlite3.connect(":memory:")
    scratch.execute(f"CREATE VIRTUAL TABLE blocks USING fts5(text, content='', tokenize='{TOKENIZER}')")
    scratch.executemany("INSERT INTO blocks(rowid, text) VALUES (?, ?)", enumerate(map(tokens, texts)))
    scores = [0.0] * len(texts)
    for term in terms:
        best: dict[int, float] = {}
        for wording in filter(ranking.rarity.get, term.wordings):
            if wording.literal:
                pattern = literal_pattern(wording.literal)
                having = [index for index, text in enumerate(texts) if pattern.search(text)]
            else:
                having = [row[0] for row in scratch.execute("SELECT rowid FROM blocks(?)", [wording.phrase])]
            # A word that is all over these pages says little about which block to quote.
            worth = ranking.rarity[wording] * (1 - 0.7 * len(having) / max(len(texts), 1))
            for index in having:
                best[index] = max(best.get(index, 0), worth)
        for index, worth in best.items():
            scores[index] += worth
    scratch.close()
    return scores
