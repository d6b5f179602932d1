"""Reads parsed JSON whose shape is not to be trusted: a value of the wrong type counts as absent."""

from typing import Any

Json = dict[str, Any]


def as_mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    return str(value).strip() if isinstance(value, str | int | float) else ""
