"""Finds the definition of a name that a query asks for."""

from __future__ import annotations

import re
from collections import namedtuple

from .library import Library
from .name_syntax import ENDPOINT, Kind, looks_like_code, name_in_id, name_key, name_parts
from .words import ABOUT_A_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .query import Query

MOST_WORDS = 4  # in a query that is a name, such as `git stash push --all`
# Among the definitions that fit a name's qualifiers equally well, these count beside their kind's own number.
HAS_ANCHOR = 1.0  # the site itself links to it
NAMED_BY_ID = 1.5  # and its id spells the name, which that of a heading that merely mentions it does not
SAME_CASE = 2.5
WHOLE_NAME = 0.5  # `open` is the function before it is anyone's method
QUALIFIER = -0.2  # for each one that was not asked for: `json.loads` comes before `json.compat.loads`
PAGE_SCORE = 1.5
CHANGELOG = -5.0

# `fit` says how well the name's qualifiers agree: see `_fit`.
Defined = namedtuple("Defined", "page line name kind anchor passage is_history fit")


def definitions_of(library: Library, name: str, context: tuple[str, ...] = ()) -> list[Defined]:
    """The definitions whose qualifiers fit `name` best. `context` is further qualifiers, such as a flag's command."""
    *qualifiers, own = name_parts(_without_arguments(name))
    sql = """SELECT page, line, name, kind, anchor, passage, is_history
             FROM definitions JOIN pages ON pages.id = page WHERE key = ?"""
    rows = library.database.execute(sql, [name_key(own)]).fetchall()
    found = [Defined._make((*row, _fit(library, [*context, *qualifiers], row[0], row[2]))) for row in rows]
    best = max((each.fit for each in found), default=0)
    return [each for each in found if each.fit == best and (best or _is_used(library, name, each.page))]


def asked_definition(library: Library, query: Query, page_scores: dict[int, float]) -> Defined | None:
    """The best definition of the name that the query consists of, if it does."""
    name, context = _name_in(query)
    found = definitions_of(library, name, context) if name else []
    if not _is_spelled_as_name(name):
        found = [each for each in found if each.kind > Kind.ITEM and not each.is_history]
    asked = name_parts(name)

    def worth(each: Defined) -> float:
        parts = name_parts(each.name)
        return float(
            min(each.kind, Kind.TERM + 0.5 * (each.kind - Kind.TERM))
            + HAS_ANCHOR * (bool(each.anchor) or each.kind == Kind.TITLE)
            + NAMED_BY_ID * (name_in_id(each.anchor) == asked[-1])
            + QUALIFIER * max(len(parts) - len(asked), 0)
            + SAME_CASE * (parts[-len(asked) :] == asked or parts[-1] == asked[-1])
            + WHOLE_NAME * (parts == asked)
            + PAGE_SCORE * page_scores.get(each.page, 0)
            + CHANGELOG * each.is_history
        )

    return max(found, key=worth, default=None)


def next_definition_line(library: Library, defined: Defined) -> int:
    """The line at which the page goes on to define another name, or its end."""
    sql = "SELECT min(line) FROM definitions WHERE page = ? AND line > ? AND name != ? AND kind >= ?"
    (line,) = library.database.execute(sql, [defined.page, defined.line, defined.name, defined.kind]).fetchone()
    return int(line or len(library.lines(defined.page)))


def _name_in(query: Query) -> tuple[str, tuple[str, ...]]:
    """The name that is all that the query asks about (or ""), and the words of the command before a flag."""
    text = _without_arguments(query.text.replace("`", "").rstrip("?"))
    subjects = [word for word in query.words if word.lower() not in ABOUT_A_NAME]
    if len(subjects) == 1 and _is_spelled_as_name(subjects[0]) and not ENDPOINT.match(text):
        return _without_arguments(subjects[0]), ()
    words = text.split()
    if not 0 < len(words) <= MOST_WORDS or "|" in text:
        return "", ()
    if words[-1].startswith("-"):
        return words[-1], tuple(words[:-1])
    if len(words) == 2 and words[0].isupper() and words[1].islower() and not ENDPOINT.match(text):  # PRAGMA optimize
        return words[1], (words[0],)
    return " ".join(words), ()


def _is_spelled_as_name(word: str) -> bool:
    """A constant such as ENOENT has no mark of code but its capitals."""
    return looks_like_code(word) or (word.isupper() and word.isalnum())


def _without_arguments(name: str) -> str:
    return re.sub(r"(?<=\w)(?:\([^()]*\)?;?|=\S*)$", "", name)


def _fit(library: Library, qualifiers: list[str], page: int, name: str) -> int:
    """3 if the name has just these qualifiers last, 2 in another case, 1 if it or its page's title has them, else 0."""
    own = name_parts(name)[:-1]
    if not qualifiers or own[-len(qualifiers) :] == qualifiers:
        return 3
    title = library.row(page)["title"]
    if not own and qualifiers == [word for word in re.findall(r"\w+", title) if word in qualifiers]:
        return 3  # a class's own page need not qualify its members
    lowered = [qualifier.lower() for qualifier in qualifiers]
    if [part.lower() for part in own[-len(qualifiers) :]] == lowered:
        return 2
    if ENDPOINT.match(name):  # another method is another operation
        return 0
    known = re.findall(r"\w+", f"{name} {title}".lower())
    return int(set(re.findall(r"\w+", " ".join(lowered))) <= set(known))


def _is_used(library: Library, name: str, page: int) -> bool:
    """Whether the page spells the name so, as `app.route` may stand for the method `Flask.route`."""
    return len(name_parts(name)) > 1 and not ENDPOINT.match(name) and name in "\n".join(library.lines(page))
