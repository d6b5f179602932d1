"""Reading a query. Any text is one: nothing in it reaches SQLite except as a quoted phrase."""

from __future__ import annotations

import re
import unicodedata
from collections import namedtuple
from collections.abc import Iterator

from .search_text import UNSPACED_RUN, spaced
from .search_words import HISTORY, STOP_RUNS, STOP_WORDS, SYNONYMS

LONGEST_QUERY = 1000
MOST_TERMS = 80

# How much each kind of evidence counts, where a whole word counts 1.
PART = 0.6  # a word inside an identifier, or the identifier as a whole
PAIR = 0.15  # two words that stand together as in the query
SENTENCE = 0.5  # the whole query, as when it is an error message
BIGRAM = 0.7
CHARACTER = 0.3
KANA = 0.2  # hiragana is mostly grammar
PREFIX = 0.8
SYNONYM = 0.5
ALIAS = 0.9
DECISIVE = 0.5  # lighter terms only rank pages that a heavier one has found

# `phrase` is FTS5 syntax; a `literal` must also stand in the text, symbols and all.
Wording = namedtuple("Wording", "phrase weight literal", defaults=[""])
# A passage scores once for a term, by the best of its wordings. A match counts as one of each of its `sources`.
Term = namedtuple("Term", "wordings sources")

_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])*")
_HUMPS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SYMBOLIC = re.compile(r"--?[A-Za-z]|[.\\$@%:]\w|__|\w+(\+\+|#)$")
_ASKS_HISTORY = re.compile(rf"{HISTORY}|\d\.\d|\b(new|added|version)\b|版本|新增", re.IGNORECASE)


class Query:
    """`sources` are the query's own terms: the parts of `a|b|c`, or else its words."""

    def __init__(self, text: str, aliases: list[list[str]]) -> None:
        text = unicodedata.normalize("NFKC", text[:LONGEST_QUERY].encode(errors="replace").decode())
        text = re.sub(r"[\x00-\x1f]", " ", text).replace("’", "'")
        parts = [part.strip() for part in re.split(r"(?<!\|)\|(?!\|)", text) if part.strip()] or text.split()
        found = [
            (part if len(parts) > 1 else source, wordings)
            for part in parts
            for source, wordings in (*_terms(part), *_aliased(part, aliases))
        ]
        decisive = min(DECISIVE, max((wordings[0].weight for _, wordings in found), default=0))
        terms: dict[tuple[str, str], Term] = {}
        for source, wordings in sorted(found, key=lambda each: -each[1][0].weight):
            term = terms.setdefault((wordings[0].phrase.lower(), wordings[0].literal), Term(wordings, set()))
            if source and wordings[0].weight >= decisive:
                term.sources.add(source)
        self.terms = list(terms.values())[:MOST_TERMS]
        self.sources = list(dict.fromkeys(parts if len(parts) > 1 else (source for source, _ in found if source)))
        self.asks_history = bool(_ASKS_HISTORY.search(text))


def _phrase(text: str) -> str:
    return '"' + " ".join(_WORD.findall(spaced(text))) + '"'


def _terms(part: str) -> Iterator[tuple[str, list[Wording]]]:
    """Each term's wordings, after the word of the query that it stands for, if any."""
    pieces = [
        _bare(piece) for piece in _pieces(part if part.isascii() else re.sub(STOP_RUNS, " ", part)) or _pieces(part)
    ]
    # Capitals mark keywords, such as NOT IN, that are also common words.
    meant = [piece for piece in pieces if piece.lower() not in STOP_WORDS or (piece.isupper() and len(piece) > 1)]
    for piece in meant or pieces:
        reader = _of_run if not piece.isascii() and re.match(UNSPACED_RUN, piece) else _of_word
        yield from ((piece, wordings) for wordings in reader(piece, len(pieces) == 1))
    for left, right in zip(pieces, pieces[1:]):
        if _WORD.search(left) and _WORD.search(right) and left.lower() not in STOP_WORDS and (left + right).isascii():
            yield left, [Wording(_phrase(left + right), DECISIVE)]  # "roll back" may be spelled "rollback"
        if _WORD.search(left) and _WORD.search(right) and left in meant and right in meant:
            yield "", [Wording(_phrase(f"{left} {right}"), 1 if (left + right).isupper() else PAIR)]
    if len(pieces) > max(1, min(2, len(meant))) and len(_WORD.findall(part)) > 1:
        yield "", [Wording(_phrase(part), SENTENCE)]


def _pieces(text: str) -> list[str]:
    if text.isascii():
        return text.split()
    return re.sub("[、。「」『』《》【】“”]", " ", re.sub(UNSPACED_RUN, r" \g<0> ", text)).split()


def _bare(piece: str) -> str:
    """A word without the punctuation of its sentence. Symbols on their own stay as they are."""
    return piece.lstrip("\"'`,;(").rstrip("\"'`,;().:?!") if _WORD.search(piece) else piece.strip("`")


def _of_word(piece: str, alone: bool) -> Iterator[list[Wording]]:
    """A word, an identifier, a flag or an operator."""
    words = _WORD.findall(re.sub("'s$", "", piece) or piece)
    if not words:
        if piece and (alone or (len(piece) > 1 and piece.isascii())):
            yield [Wording("", 1, piece)]
        return
    if _SYMBOLIC.match(piece):
        name = piece.partition("=")[0]
        yield [Wording(_phrase(name), 1, name)]
    if len(words) > 1:
        yield [Wording(_phrase(piece), PART), Wording(_phrase("".join(words)), PART)]
    for word in [word for word in words if word.lower() not in STOP_WORDS] or words:
        weight = PART if len(words) > 1 or word.lower() in STOP_WORDS else 1
        yield [Wording(_phrase(word), weight), *_alike(word, weight)]


def _alike(word: str, weight: float) -> Iterator[Wording]:
    if word.isascii() and len(humps := _HUMPS.findall(word)) > 1:
        yield Wording(_phrase(" ".join(humps)), weight * PART)
    elif len(word) > 4 and word.isalpha():
        # The stemmer knows English only; elsewhere a word's last letters are its likeliest ending.
        yield Wording(_phrase(word if word.isascii() else word[: max(4, len(word) - 2)]) + "*", weight * PREFIX)
    stem = re.sub(r"(?<=...)(ing|ed|e?s|e)$", "", word.lower())
    for line in SYNONYMS.split("\n"):
        if stem in line and {word.lower(), stem, f"{stem}e"} & set(line.split()):
            yield from (Wording(_phrase(other), weight * SYNONYM) for other in line.split())


def _of_run(run: str, alone: bool) -> Iterator[list[Wording]]:
    """Unspaced text is matched by its characters and by each two that are neighbours."""
    if len(run) == 1 and alone:
        yield [Wording(_phrase(run), BIGRAM)]
    for start, character in enumerate(run):
        if character >= "\u3400":  # Han or Hangul, where one character has a meaning
            yield [Wording(_phrase(character), CHARACTER)]
        if len(pair := run[start : start + 2]) == 2:
            weight = KANA if re.search("[ぁ-ゖ]", pair) else BIGRAM
            yield [Wording(_phrase(pair), weight), *_alike(pair, weight)]
    if 2 < len(run) <= 12:
        yield [Wording(_phrase(run), CHARACTER)]


def _aliased(part: str, aliases: list[list[str]]) -> Iterator[tuple[str, list[Wording]]]:
    """For each name of a thing that the query uses, the thing's other names."""
    typed = f" {_phrase(part)[1:-1].lower()} "
    for names in aliases:
        words = {name: _phrase(name)[1:-1].lower() for name in names}
        used = [name for name in names if words[name] and (f" {words[name]} " in typed or f" {words[name]}s " in typed)]
        if used and (others := [Wording(_phrase(name), ALIAS) for name in names if words[name] and name not in used]):
            yield used[0], others
