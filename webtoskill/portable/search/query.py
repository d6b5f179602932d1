"""Reads one phrasing of a question. Any text is allowed: it reaches SQLite only as quoted phrases."""

from __future__ import annotations

import re
import unicodedata
from collections import namedtuple
from collections.abc import Iterator

from ..cjk import HAN, HIRAGANA
from .name_syntax import looks_like_code
from .tokens import UNSPACED_RUN, spaced
from .words import HISTORY, LISTING, STOP_RUNS, STOP_WORDS, SYNONYMS

LONGEST_QUERY = 1000
MOST_TERMS = 80

# How much each kind of evidence counts, where a whole word counts 1.
PART = 0.6  # a word inside an identifier, or the identifier as a whole
DEFINED = 0.9  # the place that defines an identifier
PAIR = 0.15  # two words that stand together as in the query
SENTENCE = 0.5  # the whole query, as when it is an error message
BIGRAM = 0.7
CHARACTER = 0.3
KANA = 0.2  # hiragana is mostly grammar
LATIN_AMONG_CJK = 1.5  # it is mostly a name, and a CJK word beside it counts by its pairs and its characters
PRODUCT = 0.25  # "in Python" says nothing in Python's manual, but matches its introduction well
PREFIX = 0.8
SYNONYM = 0.5
ALIAS = 0.9
DECISIVE = 0.5  # lighter terms only rank pages that a heavier one has found

# One way to spell a term. `phrase` is FTS5 syntax. A `literal` must also stand in the text, symbols and all.
# A wording with a `name` matches the passages that define that name.
Wording = namedtuple("Wording", "phrase weight literal name", defaults=["", ""])
# The typed wording, then its stand-ins. A passage scores once for a term, by the best of them.
Term = tuple[Wording, ...]

_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])*")
_CAMEL_CASE_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SYMBOLIC = re.compile(r"--?[A-Za-z]|[.\\$@%:]\w|__|\w+(\+\+|#)$")
# The verb of "what does X mean?" is no subject, though "mean" may be one elsewhere.
_QUESTION_VERB = re.compile(r"^((?:[Ww]hat|[Hh]ow) do(?:es)? (?!I |you |we ).+) (?:mean|work|stand for)\b")
_ASKS_HISTORY = re.compile(
    rf"{HISTORY}|\d\.\d|\b(?:new in|added|introduced|removed|deprecated|changed|released)\b"
    r"|\b(?:which|what) (?:version|release)\b|哪个版本|新增"
)


class Query:
    """`words` are the query's own words, without those that carry no subject. Only `decisive` terms find pages."""

    def __init__(self, text: str, aliases: list[list[str]], product: str = "") -> None:
        text = unicodedata.normalize("NFKC", text[:LONGEST_QUERY].encode(errors="replace").decode())
        self.text = text = re.sub(r"[\x00-\x1f]", " ", text).replace("’", "'").strip()
        self.words: list[str] = []
        self.aliased: set[str] = set()  # in lower case, the words that the metadata gives other names
        has_cjk = any(map(is_unspaced, text))
        found: list[Term] = []
        ranking_only: list[Term] = []
        for part in [part.strip() for part in re.split(r"(?<!\|)\|(?!\|)", text) if part.strip()] or text.split():
            pieces = _pieces(_QUESTION_VERB.sub(r"\1", part))
            words = [piece for piece in pieces if _carries_subject(piece)] or pieces
            self.words += words
            for word in words:
                weight = LATIN_AMONG_CJK if has_cjk and word.isascii() else 1
                weight *= PRODUCT if len(words) > 1 and _names(word, product) else 1
                found += (_weighted(term, weight) for term in terms_of(word, alone=len(pieces) == 1))
            found += _compounds(pieces)
            for name, term in _aliased(part, aliases):
                self.aliased.update(name.lower().split())
                found.append(term)
            ranking_only += _phrases(part, pieces, words)
            ranking_only += ((Wording("", DEFINED, "", word),) for word in words if looks_like_code(word))
        terms: dict[tuple[str, ...], Term] = {}
        for term in sorted(found + ranking_only, key=lambda term: -term[0].weight):
            terms.setdefault((term[0].phrase.lower(), term[0].literal, term[0].name), term)
        self.terms = list(terms.values())[:MOST_TERMS]
        least = min(DECISIVE, max((term[0].weight for term in found), default=0))
        self.decisive = {term for term in found if term[0].weight >= least}
        self.asks_history = bool(_ASKS_HISTORY.search(text.lower()))
        self.asks_source = bool(re.search(LISTING, text.lower()))


def phrase(text: str) -> str:
    """`text` as an FTS5 phrase."""
    return '"' + " ".join(_WORD.findall(spaced(text))) + '"'


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(UNSPACED_RUN, word))


def terms_of(word: str, alone: bool) -> Iterator[Term]:
    """The terms for one of a query's words. `alone` says that it is all there is."""
    return _terms_of_run(word, alone) if is_unspaced(word) else _terms_of_word(word, alone)


def _names(word: str, product: str) -> bool:
    """Whether the word is the product's name, perhaps with a version or cut short, as "Postgres" is."""
    word = word.lower().rstrip("0123456789")
    return product.startswith(word) if len(word) > 5 else bool(word) and word == product


def _weighted(term: Term, weight: float) -> Term:
    return tuple(wording._replace(weight=wording.weight * weight) for wording in term)


def _pieces(text: str) -> list[str]:
    """The words and the unspaced runs of a text. Question words end a run."""
    if text.isascii():
        return [_bare(piece) for piece in text.split()]
    text = re.sub("[、。「」『』《》【】“”]", " ", re.sub(UNSPACED_RUN, r" \g<0> ", text))
    return [_bare(piece) for piece in re.sub(STOP_RUNS, " ", text).split() or text.split()]


def _bare(piece: str) -> str:
    """A word without the punctuation of its sentence. Symbols on their own stay as they are."""
    return piece.lstrip("\"'`,;(").rstrip("\"'`,;().:?!") if _WORD.search(piece) else piece.strip("`")


def _carries_subject(piece: str) -> bool:
    """Capitals mark keywords, such as NOT IN, that are also common words."""
    return piece.lower() not in STOP_WORDS or (piece.isupper() and len(piece) > 1)


def _neighbours(pieces: list[str]) -> list[tuple[str, str]]:
    return [(left, right) for left, right in zip(pieces, pieces[1:]) if _WORD.search(left) and _WORD.search(right)]


def _compounds(pieces: list[str]) -> Iterator[Term]:
    """Two words as one: a page may spell "roll back" as "rollback"."""
    for left, right in _neighbours(pieces):
        if left.lower() not in STOP_WORDS and (left + right).isascii():
            yield (Wording(phrase(left + right), DECISIVE),)


def _phrases(part: str, pieces: list[str], words: list[str]) -> Iterator[Term]:
    """Words in the order that the query has them: each two neighbours, and the whole."""
    for left, right in _neighbours(pieces):
        if left in words and right in words:
            yield (Wording(phrase(f"{left} {right}"), 1 if (left + right).isupper() else PAIR),)
    if len(pieces) > max(1, min(2, len(words))) and len(_WORD.findall(part)) > 1:
        yield (Wording(phrase(part), SENTENCE),)


def _terms_of_word(piece: str, alone: bool) -> Iterator[Term]:
    """For a word, an identifier, a flag or an operator."""
    words = _WORD.findall(piece.removesuffix("'s") or piece)
    if not words:
        if piece and (alone or (len(piece) > 1 and piece.isascii())):
            yield (Wording("", 1, piece),)
        return
    if _SYMBOLIC.match(piece):
        name = piece.partition("=")[0]
        yield (Wording(phrase(name), 1, name),)
    if len(words) > 1:
        yield Wording(phrase(piece), PART), Wording(phrase("".join(words)), PART)
    for word in [word for word in words if word.lower() not in STOP_WORDS] or words:
        weight = PART if len(words) > 1 or word.lower() in STOP_WORDS else 1
        yield Wording(phrase(word), weight), *stand_ins(word, weight)


def stand_ins(word: str, weight: float) -> Iterator[Wording]:
    """What a page may say for a word: its camelCase parts, a longer word that starts with it, or a synonym."""
    if word.isascii() and len(parts := _CAMEL_CASE_PARTS.findall(word)) > 1:
        yield Wording(phrase(" ".join(parts)), weight * PART)
    elif len(word) > 4 and word.isalpha():
        # The stemmer knows English only; elsewhere a word's last letters are its likeliest ending.
        yield Wording(phrase(word if word.isascii() else word[: max(4, len(word) - 2)]) + "*", weight * PREFIX)
    stem = re.sub(r"(?<=...)(ing|ed|e?s|e)$", "", word.lower())
    for line in SYNONYMS.split("\n") if stem in SYNONYMS else ():
        if stem in line and {word.lower(), stem, f"{stem}e"} & set(line.split()):
            yield from (Wording(phrase(other), weight * SYNONYM) for other in line.split())


def _terms_of_run(run: str, alone: bool) -> Iterator[Term]:
    """Unspaced text is matched by its characters and by each two that are neighbours."""
    if len(run) == 1 and alone:
        yield (Wording(phrase(run), BIGRAM),)
    for start, character in enumerate(run):
        if character >= HAN[0]:  # Han, or Hangul after it, where one character has a meaning
            yield (Wording(phrase(character), CHARACTER),)
        if len(pair := run[start : start + 2]) == 2:
            weight = KANA if re.search(f"[{HIRAGANA}]", pair) else BIGRAM
            yield Wording(phrase(pair), weight), *stand_ins(pair, weight)
    if 2 < len(run) <= 12:
        yield (Wording(phrase(run), CHARACTER),)


def _aliased(part: str, aliases: list[list[str]]) -> Iterator[tuple[str, Term]]:
    """Each name from the metadata's aliases that the query uses, with a term of that thing's other names."""
    typed = f" {phrase(part)[1:-1].lower()} "
    for names in aliases:
        words = {name: phrase(name)[1:-1].lower() for name in names}
        used = [name for name in names if words[name] and (f" {words[name]} " in typed or f" {words[name]}s " in typed)]
        others = tuple(Wording(phrase(name), ALIAS) for name in names if words[name] and name not in used)
        if used and others:
            yield used[0], others
