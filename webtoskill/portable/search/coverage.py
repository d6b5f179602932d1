"""Tells which of a query's words the manual lacks, and whether what is left is enough for an answer."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..cjk import HAN
from .matching import Matcher, idf
from .name_syntax import looks_like_code
from .query import Query, Wording, is_unspaced, phrase, stand_ins, terms_of
from .writing_systems import script_counts

# A word that the manual has weighs from 0, if it is everywhere, to 1, if it is rare. One that it lacks weighs:
MISSING_WORD = 0.6  # the manual may just have another word for it
MISSING_NAME = 1.6  # a product or an identifier has no other
SENTENCE_SPACES = 4  # a shorter query is keywords, whose capitals mean something
COMMON_CHARACTER = 0.02  # share of the passages; such a character is a word by itself
LONGEST_COMPOUND = 4  # characters


class Coverage:
    """`scripts` are those that the manual is written in."""

    def __init__(self, matcher: Matcher, query: Query, scripts: list[str]) -> None:
        self._matcher, self._text = matcher, query.text
        self.missing: list[str] = []
        self._found = self._lacking = 0.0
        self.is_foreign = _is_foreign(query, scripts)
        for word in dict.fromkeys(query.words):
            # Words in a script that the manual does not use say nothing about its subjects.
            if word.lower() in query.aliased or not script_counts(word).keys() <= {*scripts, "LATIN"}:
                self._found += word.lower() in query.aliased
            elif is_unspaced(word):
                self._weigh_run(word)
            elif any(map(str.isalpha, word)):
                self._weigh_word(word)

    @property
    def is_poor(self) -> bool:
        """Whether the words that the manual lacks outweigh those that it has."""
        return self._lacking > self._found

    def _rarity(self, count: int) -> float:
        return idf(self._matcher.total, count) / idf(self._matcher.total, 0)

    def _weigh_word(self, word: str) -> None:
        matcher, terms = self._matcher, list(terms_of(word, alone=False))
        # A flag or a snake_case name must stand whole; `a.b` and `a-b` are there if their parts are.
        # A manual may write `$HOME` as HOME.
        terms = terms[1:] if re.match(r"[$@%]\w", word) else terms
        whole = terms[:1] if "_" in word or word.startswith("-") else []
        needed = whole or [term for term in terms if " " not in term[0].phrase] or terms
        counts = [max(len(matcher.matches(each)) for each in term if each.weight == term[0].weight) for term in needed]
        if not counts:
            return
        if min(counts) or matcher.matches(Wording("", 0, "", word)):
            self._found += self._rarity(min(counts))
        elif len(terms) == 1 and (others := matcher.scores(terms[0]).passages):
            self._found += self._rarity(len(others))
        else:
            self.missing.append(word)
            self._lacking += MISSING_NAME if self._is_name(word) else MISSING_WORD

    def _is_name(self, word: str) -> bool:
        """Whether the word is code, or has a capital that is not just the start of a sentence."""
        starts_sentence = word.istitle() and self._text.startswith(word) and self._text.count(" ") >= SENTENCE_SPACES
        return looks_like_code(word) or not (word.islower() or starts_sentence)

    def _weigh_run(self, run: str) -> None:
        """With no dictionary to find words by, a character is known if the manual has it beside a neighbour."""
        counts = [self._count(run[at : at + 2]) for at in range(max(len(run) - 1, 1))]
        self._found += sum(self._rarity(count) for count in counts if count) * (len(run) / 2) / len(counts)
        is_known = "".join("+" if any(counts[max(at - 1, 0) : at + 1]) else "-" for at in range(len(run)))
        for word in self._unknown_words(run, is_known):
            self.missing.append(word)
            self._lacking += MISSING_WORD

    def _unknown_words(self, run: str, is_known: str) -> Iterator[str]:
        for gap in re.finditer("-+", is_known):
            start, end = gap.span()
            common = COMMON_CHARACTER * self._matcher.total + 1
            if all(letter < HAN[0] or self._count(letter) >= common for letter in run[start:end]) and end - start < 3:
                continue  # grammar, or short words that the manual has in other company
            if end - start > 1 or len(run) == 1:
                yield run[start:end]
            else:
                # One rare character belongs to a word with its neighbour: 开发票 is not 开发.
                yield run if len(run) <= LONGEST_COMPOUND else run[max(start - 1, 0) :][:2]

    def _count(self, text: str) -> int:
        """Passages that have the text, or else a synonym of it."""
        count = self._matcher.count
        return count(phrase(text)) or max((count(each.phrase) for each in stand_ins(text, 1)), default=0)


def _is_foreign(query: Query, scripts: list[str]) -> bool:
    """Whether the query is in a script that the manual is not. Names and code are Latin in every language."""
    # A single letter, such as π or µ, is a symbol.
    used = {script for script, count in script_counts(query.text).items() if count > 1 or script == "CJK"}
    if others := used - {"LATIN"}:
        return not others <= set(scripts)
    plain_words = [word for word in re.split(r"[\s|]+", query.text.rstrip("?.")) if word.isalpha()]
    return "LATIN" not in scripts and sum(not looks_like_code(word) for word in plain_words) > 1
