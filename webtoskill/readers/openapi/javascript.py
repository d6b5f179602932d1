"""Reads the constant values in a script without running it, such as the options that a viewer is started with."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from webtoskill.readers.openapi.values import as_mapping

_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_TOKEN = re.compile(rf"(?:\s++|//[^\n]*+|/\*.*?(?:\*/|\Z))*+({_STRING}|-?\d[\w.]*+|[\w$]++|\|\||.|\Z)", re.DOTALL)
# The start of a line that leaves no string or comment open.
_CODE = re.compile(rf"""(?!\s*\*)(?:{_STRING}|/\*.*?\*/|[^"'`/]++|/(?![/*]))*+""")
_ESCAPE = re.compile(r"\\(?:u\{([\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}", "")
_JSON_OBJECT = re.compile(r'\{\s*"')
_JSON = json.JSONDecoder(strict=False)
# Setting up a viewer takes a few calls and variables. A bundled library has thousands, each a search of its text.
MOST_LOOKUPS = 50


class Script:
    """A value that only running the script would tell is None."""

    def __init__(self, text: str, origin: str) -> None:
        self._text = text
        location = {"origin": origin, "protocol": origin.partition("//")[0], "host": origin.partition("//")[2]}
        self._variables: dict[str, Any] = {"location": location, "window": {"location": location}}
        self._place = 0

    def arguments_after(self, pattern: str) -> Iterator[list[Any]]:
        """For each match outside strings and comments, the values that follow it, as far as commas separate them."""
        for _, found in zip(range(MOST_LOOKUPS), re.finditer(pattern, self._text), strict=False):
            if _CODE.fullmatch(self._text, self._text.rfind("\n", 0, found.start()) + 1, found.start()):
                self._place = found.end()
                try:
                    yield self._list()
                except RecursionError:
                    yield []

    def variable(self, name: str) -> Any:
        """The value of a variable that is assigned exactly once."""
        if name not in self._variables and len(self._variables) < MOST_LOOKUPS:
            self._variables[name] = None
            assignment = re.compile(rf"{re.escape(name)}(?<![\w$]{re.escape(name)})\s*\+?=(?![=>])")
            places = [found.end() for found in assignment.finditer(self._text)]
            if len(places) == 1:
                resume, self._place = self._place, places[0]
                with suppress(RecursionError):
                    self._variables[name] = self._expression()
                self._place = resume
        return self._variables.get(name)

    def _peek(self) -> re.Match[str]:
        token = _TOKEN.match(self._text, self._place)
        assert token
        return token

    def _take(self, only: str | None = None) -> str:
        token = self._peek()
        if only not in (None, token[1]):
            return ""
        self._place = token.end()
        return token[1]

    def _expression(self) -> Any:
        value = self._operand()
        while self._take("+"):
            right = self._operand()
            value = value + right if isinstance(value, str) and isinstance(right, str) else None
        if self._take("||"):
            self._expression()  # an unknown left side may be the one that counts, so the right never stands in
        following = self._peek()
        is_over = following[1] in (",", ";", *_CLOSING) or ("\n" in following[0] and following[1][0].isalpha())
        if is_over:
            return value
        self._skip_rest()
        return None

    def _operand(self) -> Any:
        start = self._peek()
        if start[1] in (",", ";", *_CLOSING):
            return None
        if _JSON_OBJECT.match(self._text, start.start(1)):
            with suppress(ValueError):  # JSON, as in a whole description, is read a hundred times faster so
                value, self._place = _JSON.raw_decode(self._text, start.start(1))
                return value
        token = self._take()
        if token in _OPENING:
            inside = self._object() if token == "{" else self._list()
            self._take()
            return next(iter(inside), None) if token == "(" else inside
        if token[0] in "\"'`":
            return self._string(token)
        if token.lstrip("-")[:1].isdecimal():
            return _parsed(token)
        return _CONSTANTS[token] if token in _CONSTANTS else self._named(token)

    def _named(self, name: str) -> Any:
        """A variable with its properties, or `JSON.parse` of a known text."""
        path = [name]
        while self._take("."):
            path.append(self._take())
        if self._peek()[1] == "(":
            argument = self._operand() if path == ["JSON", "parse"] else None
            return _parsed(argument) if isinstance(argument, str) else None
        value = self.variable(name) if name.replace("$", "_").isidentifier() else None
        for key in path[1:]:
            value = as_mapping(value).get(key)
        return value

    def _string(self, token: str) -> str | None:
        text = token[1:-1]
        if token[0] == "`" and "${" in text:
            return None
        decoded = _ESCAPE.sub(_unescaped, text)
        return decoded.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _list(self) -> list[Any]:
        values = []
        while self._peek()[1] not in _CLOSING:
            values.append(self._expression())
            if not self._take(","):
                break
        return values

    def _object(self) -> dict[str, Any]:
        entries = {}
        while (key := self._peek()[1]) not in _CLOSING:
            if key not in _OPENING:
                self._take()
            if self._take(":"):
                entries[(self._string(key) or "") if key[0] in "\"'" else key] = self._expression()
            elif self._peek()[1] in (",", "}"):
                entries[key] = self.variable(key)
            self._skip_rest()
            if not self._take(","):
                break
        return entries

    def _skip_rest(self) -> None:
        """Moves to the end of the current expression."""
        depth = 0
        while (token := self._peek()[1]) and (depth or token not in (",", ";", *_CLOSING)):
            depth += (token in _OPENING) - (token in _CLOSING)
            self._take()


def _unescaped(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2] or escape[3]
    return chr(int(digits, 16)) if digits else _ESCAPED.get(escape[4], escape[4])


def _parsed(text: str) -> Any:
    try:
        return _JSON.decode(text)
    except ValueError:
        return None
