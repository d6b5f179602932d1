"""Choosing what to quote: the blocks of the best pages that are likeliest to hold the answer."""

from __future__ import annotations

import math
import sqlite3
from collections import namedtuple

from .search_blocks import Block, Page
from .search_query import Term
from .search_rank import Ranking, literal_pattern
from .search_text import TOKENIZER, tokens

PASSAGES = 10  # of each page
MOST_BLOCKS = 400  # of each passage
OWN = 1.0
AROUND = 1.0
BEFORE = 0.2
AFTER = 0.0
NEXT = 0.6
PAGE = 1.5
RANK = 0.05
SIZE = 0.05
CODE = 0.0

Candidate = namedtuple("Candidate", "worth page block")


def candidates(ranking: Ranking, terms: list[Term], pages: dict[int, Page]) -> list[Candidate]:
    """The blocks in and just after each page's best passages, best first."""
    found: list[tuple[int, Block, float]] = []
    for number, page in pages.items():
        scores = {passage: ranking.passages[passage] for passage in ranking.by_page[number][:PASSAGES]}
        for passage in ranking.by_page[number][:3]:
            if passage + 1 in ranking.passages_of(number):
                scores[passage + 1] = max(ranking.passages.get(passage + 1, 0), NEXT * ranking.passages[passage])
        for passage in sorted(scores):
            found += [(number, block, scores[passage]) for block in page.blocks(*ranking.span(passage))]
    own = _scores([block.text for _, block, _ in found], ranking, terms)
    best_own, best_passage = max([*own, 1e-9]), max([*(score for *_, score in found), 1e-9])
    ranks = {number: rank for rank, number in enumerate(pages)}
    chosen = []
    for index, (number, block, passage) in enumerate(found):
        before = own[index - 1] if index and _touch(found[index - 1], found[index]) else 0
        after = own[index + 1] if index + 1 < len(found) and _touch(found[index], found[index + 1]) else 0
        worth = (
            (OWN * own[index] + BEFORE * before + AFTER * after) / best_own
            + AROUND * passage / best_passage
            + PAGE * ranking.scores[number] / ranking.scores[ranking.pages[0]]
            - RANK * ranks[number]
            - SIZE * math.log(len(block.text.encode()) + 50)
            - CODE * ("```" in block.text)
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
        for wording in term.wordings:
            if wording.literal:
                pattern = literal_pattern(wording.literal)
                having = [index for index, text in enumerate(texts) if pattern.search(text)]
            else:
                having = [row[0] for row in scratch.execute("SELECT rowid FROM blocks(?)", [wording.phrase])]
            # A word that is all over these pages says little about which block to quote.
            worth = ranking.rarity[wording] * (1 - LOCAL * len(having) / max(len(texts), 1))
            for index in having:
                best[index] = max(best.get(index, 0), worth)
        for index, worth in best.items():
            scores[index] += worth
    scratch.close()
    return scores


LOCAL = 0.5
