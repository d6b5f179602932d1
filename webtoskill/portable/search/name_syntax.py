"""How names are spelled and compared. Pages and queries share these rules."""

from __future__ import annotations

import re
from enum import IntEnum


class Kind(IntEnum):
    """Where a page defines a name. A higher kind is better evidence of a definition."""

    ITEM = 1  # a list item that starts with the name, such as a parameter
    ROW = 2  # a table's first cell, or a signature on a line of its own
    TERM = 3  # of a definition list
    HEADING = 4
    TITLE = 5


ENDPOINT = re.compile(r"(?i:(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE)) *(?:https?://[^/\s]+)?(/[^\s?]*)")
_PATH_PARAMETER = re.compile(r"(?<=/)(?:\{[^{}/]*\}|:\w+|<[^<>/]*>|\d+)(?=/|$)")
# What sets a name apart from a word: a symbol, an inner capital, a call or a flag.
_CODE_LIKE = re.compile(r"\w(?:\.|::|#|->)[A-Za-z_<]|_|[a-z][A-Z]|\w\(|^--?\w|^[/$@.]\w")


def looks_like_code(text: str) -> bool:
    return bool(_CODE_LIKE.search(text))


def name_parts(name: str) -> list[str]:
    """A name's qualifiers and then its own part: `os.path.join` has three, and `GET /users/{id}` has two."""
    if name.replace(".", "_").isidentifier():  # the usual case, and far quicker
        return [*filter(None, name.split("."))] or [name]
    if endpoint := ENDPOINT.fullmatch(name):
        return [endpoint[1].upper(), *name_parts(endpoint[2])]
    if name.startswith("/"):
        return [_PATH_PARAMETER.sub("{}", name).rstrip("/") or "/"]
    if name.startswith("-"):
        return [name]
    return [part for part in re.split(r"\.|::|#|->", name) if part] or [name]


def name_in_id(anchor: str) -> str:
    """An id without its qualifiers. Generators make an id from the name that it marks, as in `c.PyList_New`."""
    return anchor.replace(":", ".").rpartition(".")[2]


def name_key(own_part: str) -> str:
    """The spelling under which a name is stored, so that `git commit` finds `git-commit`."""
    return own_part.lower().replace(" ", "-").lstrip("$@") or own_part
