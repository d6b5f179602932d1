"""Reading a query. Any text is one: nothing in it reaches SQLite except as a quoted phrase."""

from __future__ import annotations

import re
import unicodedata
from collections import namedtuple
from collections.abc import Iterator

from .search_text import UNSPACED, spaced
from .search_words import STOP_RUNS, STOP_WORDS, SYNONYMS

LONGEST_QUERY = 1000
MOST_TERMS = 80

# How much each kind of evidence counts, where a whole word counts 1.
STOP_WORD = 0.0
PART = 0.6
COMPOUND = 0.6
PAIR = 0.3
WHOLE_PHRASE = 0.5
CHARACTER = 0.3
BIGRAM = 0.7
KANA = 0.2
STEM = 0.7
SYNONYM = 0.5
ALIAS = 0.9
LITERAL = 1.0

# `phrase` is FTS5 syntax; a `literal` must also stand in the text, symbols and all.
Wording = namedtuple("Wording", "phrase weight literal", defaults=[""])
# A passage scores once for a term, by the best of its wordings. `source` is the term of the query that it came from.
Term = namedtuple("Term", "source wordings")

_PIECE = re.compile(rf"[{UNSPACED}]+|[^\s{UNSPACED}、。「」『』《》【】“”]+")
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])*")
_HUMPS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


class Query:
    def __init__(self, text: str, aliases: list[list[str]]) -> None:
        text = unicodedata.normalize("NFKC", text[:LONGEST_QUERY].encode(errors="replace").decode())
        text = re.sub(r"[\x00-\x1f]", " ", text).replace("’", "'")
        parts = [part.strip() for part in re.split(r"(?<!\|)\|(?!\|)", text) if part.strip()] or text.split()
        terms = [term for part in parts for term in _terms(part)]
        if not any(wording.weight for term in terms for wording in term.wordings):
            terms = [Term(piece, [Wording(_phrase(piece), 1)]) for piece in _PIECE.findall(text) if _WORD.search(piece)]
        if len(parts) > 1:
            terms = [Term(next((p for p in parts if term.source in p), term.source), term.wordings) for term in terms]
        unique: dict[tuple[str, str], Term] = {}
        for term in [*_aliased(parts, aliases), *terms]:
            key = (term.wordings[0].phrase.lower(), term.wordings[0].literal)
            if term.wordings[0].weight > (unique[key].wordings[0].weight if key in unique else 0):
                unique[key] = term
        self.terms = sorted(unique.values(), key=lambda term: -term.wordings[0].weight)[:MOST_TERMS]
        self.sources = list(dict.fromkeys(parts if len(parts) > 1 else (term.source for term in unique.values())))


def _phrase(text: str) -> str:
    return '"' + " ".join(_WORD.findall(spaced(text))) + '"'


def _terms(part: str) -> Iterator[Term]:
    pieces = _PIECE.findall(re.sub(STOP_RUNS, " ", part)) or _PIECE.findall(part)
    for piece in pieces:
        if re.match(f"[{UNSPACED}]", piece):
            yield from (Term(piece, wordings) for wordings in _of_run(piece))
        else:
            bare = piece.strip("\"'`,;()") if _WORD.search(piece) else piece.strip("`")
            bare = bare.rstrip(".:?!") if _WORD.search(bare) else bare
            yield from (Term(bare, wordings) for wordings in _of_word(bare, len(pieces) == 1))
    for left, right in zip(pieces, pieces[1:]):
        # Capitals mark keywords, such as NOT IN, that are also common words.
        keywords = left.isupper() and right.isupper() and len(left) > 1
        if (keywords or not {left.lower(), right.lower()} & STOP_WORDS) and _WORD.search(left) and _WORD.search(right):
            yield Term(left.strip("\"'`,;():"), [Wording(_phrase(f"{left} {right}"), 1 if keywords else PAIR)])
    if len(pieces) > 2 and _WORD.search(part):
        first = next((piece for piece in pieces if piece.lower() not in STOP_WORDS), pieces[0])
        yield Term(first.strip("\"'`,;():"), [Wording(_phrase(part), WHOLE_PHRASE)])


def _of_word(piece: str, alone: bool) -> Iterator[list[Wording]]:
    """A word, an identifier, a flag or an operator."""
    words = _WORD.findall(re.sub("'s$", "", piece))
    if not words:
        if piece and (alone or (len(piece) > 1 and piece.isascii())):
            yield [Wording("", LITERAL, piece)]
        return
    if re.match(r"--?[A-Za-z]|[.\\$@%:]\w|__|\w+(\+\+|#)$", piece):
        yield [Wording(_phrase(piece), LITERAL, piece.partition("=")[0])]
    if piece.lower() in STOP_WORDS:
        yield [Wording(_phrase(piece), PART if piece.isupper() and len(piece) > 1 else STOP_WORD)]
        return
    if len(words) > 1:
        yield [Wording(_phrase(piece), COMPOUND), Wording(_phrase("".join(words)), COMPOUND)]
    for word in words:
        if word.lower() not in STOP_WORDS:
            weight = PART if len(words) > 1 else 1
            yield [Wording(_phrase(word), weight), *_alike(word, weight)]


def _alike(word: str, weight: float) -> Iterator[Wording]:
    if word.isascii() and len(humps := _HUMPS.findall(word)) > 1:
        yield Wording(_phrase(" ".join(humps)), weight * COMPOUND)
    elif not word.isascii() and len(word) > 4 and word.isalpha():
        # The stemmer knows English only; elsewhere a word's last letters are its likeliest ending.
        yield Wording(_phrase(word[: max(4, len(word) - 2)]) + "*", weight * STEM)
    stem = re.sub(r"(ing|ed|e?s|e)$", "", word.lower())
    for line in SYNONYMS.split("\n"):
        if stem in line and {word.lower(), stem, f"{stem}e"} & set(line.split()):
            yield from (Wording(_phrase(other), weight * SYNONYM) for other in line.split())


def _of_run(run: str) -> Iterator[list[Wording]]:
    """Unspaced text is matched by its characters and by each two that are neighbours."""
    for start, character in enumerate(run):
        if len(run) == 1 or character >= "\u3400":
            yield [Wording(_phrase(character), KANA if "ぁ" <= character <= "ゖ" else CHARACTER)]
        if len(pair := run[start : start + 2]) == 2:
            weight = KANA if re.search("[ぁ-ゖ]", pair) else BIGRAM
            yield [Wording(_phrase(pair), weight), *_alike(pair, weight)]
    if 2 < len(run) <= 12:
        yield [Wording(_phrase(run), PAIR)]


def _aliased(parts: list[str], aliases: list[list[str]]) -> Iterator[Term]:
    """For each name of a thing that the query uses, the thing's other names."""
    for names in aliases:
        for part in parts:
            used = [name for name in names if _mentions(part, name)]
            others = [Wording(_phrase(name), ALIAS) for name in names if name not in used and _WORD.search(name)]
            if used and others:
                yield Term(part if len(parts) > 1 else used[0], others)


def _mentions(text: str, name: str) -> bool:
    words = _phrase(name)[1:-1].lower()
    padded = f" {_phrase(text)[1:-1].lower()} "
    return f" {words} " in padded or f" {words}s " in padded if words else name in text
