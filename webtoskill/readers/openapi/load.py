"""Parses the JSON or YAML of a description, within limits."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from webtoskill.readers.openapi.values import as_mapping, as_text
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason

MOST_MEGABYTES = 100  # of a description with all its files; the largest public ones have about 70
# YAML aliases let a small file stand for billions of values. Real descriptions repeat some thousands.
MOST_REPEATED_VALUES = 5_000_000
# Real descriptions nest some 40 levels. The YAML scanner slows down with each level that is open.
DEEPEST_NESTING = 200

_VERSION = rb"""(?:openapi|swagger)["']?\s*:\s*["']?[23]\.\d"""
_NAMES_VERSION = re.compile(rb"""(?:\A(?:\xef\xbb\xbf)?["']?|\n["']?|[{,]\s*["']?)""" + _VERSION)
_OPENS_AS_DATA = re.compile(rb"""(?:\xef\xbb\xbf)?(?:\s++|[#%].*+|---)*+(?:\{|["']?[\w$-]++["']?\s*:)""")
# libyaml refuses a whole file for one of these, and text pasted from word processors has them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_CONSTANTS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_VERSION_KEYS = ("version", "openapi", "swagger")  # version 1.10 is not the number 1.1


def looks_like_description(body: bytes) -> bool:
    """A quick test that parses nothing. The version may come last, in a file with sorted keys."""
    if not _OPENS_AS_DATA.match(body) or b"\n```" in body:  # Markdown may quote a description
        return False
    return any(
        _NAMES_VERSION.search(body, max(0, found.start() - 40), found.end()) for found in re.finditer(_VERSION, body)
    )


def is_description(data: object) -> bool:
    root = as_mapping(data)
    version = as_text(root.get("openapi") or root.get("swagger"))
    return version.startswith(("2", "3")) and not root.keys().isdisjoint(("paths", "webhooks", "components"))


def load(text: str) -> Any:
    """Raises `Unreadable` for text that is neither JSON nor YAML, or is past a limit."""
    text = text.lstrip("\ufeff")
    if text.lstrip().startswith(("{", "[")):
        try:
            return json.loads(text, strict=False)
        except RecursionError:
            raise too_deep() from None
        except ValueError:
            pass  # YAML may open with a bracket too
    return _load_yaml(_UNPRINTABLE.sub("", text))


def too_deep() -> Unreadable:
    return Unreadable(Reason.TOO_LARGE, f"it nests more than {DEEPEST_NESTING} levels deep")


def _load_yaml(text: str) -> Any:
    import yaml

    builder = _Builder()
    try:
        for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.ScalarEvent):
                builder.scalar(event.value, is_plain=event.implicit[0], anchor=event.anchor)
            elif isinstance(event, yaml.CollectionStartEvent):
                builder.open({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor)
            elif isinstance(event, yaml.CollectionEndEvent):
                builder.close()
            elif isinstance(event, yaml.AliasEvent):
                builder.alias(event.anchor or "")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unreadable(Reason.DAMAGED, f"it is neither JSON nor YAML: {error.problem} on line {line}") from None
    except (yaml.YAMLError, UnicodeError):
        raise Unreadable(Reason.DAMAGED, "it is neither JSON nor YAML") from None
    return next(iter(builder.documents), None)


@dataclass
class _Collection:
    """A mapping or a sequence that is still being read."""

    value: Any
    anchor: str | None = None
    size: int = 1  # its values, with aliases written out
    key: str | None = None  # a mapping's key that waits for its value


@dataclass
class _Builder:
    """Builds JSON values from the parser's events.

    PyYAML's own loader follows YAML 1.1, where `NO`, `on`, `010` and `12:30` are not text, and OpenAPI asks for 1.2.
    It also recurses in C, so that deep nesting would end the process.
    """

    documents: list[Any] = field(default_factory=list)
    _open: list[_Collection] = field(default_factory=list)
    _anchors: dict[str, tuple[Any, int]] = field(default_factory=dict)
    _repeated: int = 0

    def __post_init__(self) -> None:
        self._open.append(_Collection(self.documents))

    def scalar(self, text: str, is_plain: bool, anchor: str | None) -> None:
        parent = self._open[-1]
        value: object = text
        is_key = parent.key is None and isinstance(parent.value, dict)
        if is_plain and not is_key and not (parent.key in _VERSION_KEYS and "." in text):
            value = json.loads(text) if _NUMBER.fullmatch(text) else _CONSTANTS.get(text, text)
        self._add(value, 1 + len(text) // 100, anchor)  # a long text weighs as much as many values

    def open(self, value: Any, anchor: str | None) -> None:
        if len(self._open) > DEEPEST_NESTING:
            raise too_deep()
        self._open.append(_Collection(value, anchor))

    def close(self) -> None:
        done = self._open.pop()
        self._add(done.value, done.size, done.anchor)

    def alias(self, anchor: str) -> None:
        if anchor not in self._anchors:
            raise Unreadable(Reason.DAMAGED, f"the YAML alias *{anchor} comes before the end of what it names")
        value, size = self._anchors[anchor]
        self._repeated += size
        if self._repeated > MOST_REPEATED_VALUES:
            raise Unreadable(Reason.TOO_LARGE, f"its YAML aliases repeat more than {MOST_REPEATED_VALUES:,} values")
        self._add(value, size, None)

    def _add(self, value: Any, size: int, anchor: str | None) -> None:
        if anchor:
            self._anchors[anchor] = (value, size)
        parent = self._open[-1]
        parent.size += size
        if isinstance(parent.value, list):
            parent.value.append(value)
        elif parent.key is None:
            parent.key = as_text(value) if not isinstance(value, str) else value
        else:
            if parent.key == "<<":
                for merged in value if isinstance(value, list) else [value]:
                    parent.value |= {key: part for key, part in as_mapping(merged).items() if key not in parent.value}
            else:
                parent.value[parent.key] = value
            parent.key = None
