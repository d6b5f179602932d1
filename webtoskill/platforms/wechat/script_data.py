"""Reads a post's data out of the page's inline scripts, without running them."""

import re
from collections.abc import Iterator

_STRING = r"""(?:"(?P<double>(?:[^"\\]++|\\.)*+)"|'(?P<single>(?:[^'\\]++|\\.)*+)')"""
# A literal, perhaps behind other assignments, empty alternatives or a decoder: `window.a = '' || JsDecode('text')`.
_VALUE = rf"""\s*(?:[\w.]+\s*=\s*)?(?:(?:''|"")\s*\|\|\s*)*(?:\w+\(\s*)?(?:{_STRING}|(?P<number>\d+))"""
_FIELD_OR_BRACKET = re.compile(
    rf"""["']?\b(?P<name>\w+)["']?\s*:{_VALUE}|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|(?P<bracket>[\[\]{{}}])""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|(.))", re.DOTALL)
_POST = re.compile(r"cgiDataNew\s*=\s*(?=\{)")
_PICTURES = re.compile(r"""picture_page_info_list["']?\s*[:=]\s*(?=\[)""")


class ScriptData:
    """The scripts hold megabytes of library code that uses the same names, so the post's own object is read first."""

    def __init__(self, scripts: str) -> None:
        self._scripts = scripts
        fields = (field for start in _POST.finditer(scripts) for field in _fields(scripts, start.end()))
        self._fields: dict[str, tuple[int, str]] = {}
        for depth, name, value in fields:
            if name not in self._fields or depth < self._fields[name][0]:
                self._fields[name] = depth, value

    def field(self, name: str) -> str:
        """A field of the post's object, or of one inside it."""
        return self._fields.get(name, (0, ""))[1]

    def variable(self, name: str) -> str:
        """The first literal that is assigned to a variable of this name, as older pages do."""
        return self._first(name, "=")

    def anywhere(self, name: str) -> str:
        """The post's field, else any variable or field of this name. Only for names that library code does not use."""
        return self.field(name) or self._first(name, "[:=]")

    def pictures(self) -> list[str]:
        """Each picture's own URL; those nested deeper are watermarked copies and covers."""
        for start in _PICTURES.finditer(self._scripts):
            fields = _fields(self._scripts, start.end())
            if found := [value for depth, name, value in fields if (depth, name) == (2, "cdn_url") and value]:
                return found
        return []

    def _first(self, name: str, sign: str) -> str:
        for found in re.finditer(rf"""{name}["']?\s*{sign}{_VALUE}""", self._scripts, re.DOTALL):
            is_whole_name = not re.match(r"[\w-]", self._scripts[found.start() - 1 : found.start()])
            if is_whole_name and (value := _literal(found)):
                return value
        return ""


def unescaped(literal: str) -> str:
    """The text that the inside of a JavaScript string stands for."""

    def character(found: re.Match[str]) -> str:
        if found[3]:
            return {"n": "\n", "t": "\t", "r": ""}.get(found[3], found[3])
        return chr(int(found[1] or found[2], 16))

    return _ESCAPE.sub(character, literal).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _literal(found: re.Match[str]) -> str:
    return unescaped(found["double"] or found["single"] or found["number"] or "")


def _fields(scripts: str, start: int) -> Iterator[tuple[int, str, str]]:
    """The depth, name and value of each field with a literal value, in the object or array that opens at `start`."""
    depth = 0
    for token in _FIELD_OR_BRACKET.finditer(scripts, start):
        if token["bracket"]:
            depth += 1 if token["bracket"] in "[{" else -1
            if not depth:
                return
        elif token["name"]:
            yield depth, token["name"], _literal(token)
