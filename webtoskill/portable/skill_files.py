"""Where a skill keeps its files, and reading them from a folder or a zip."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1
MANIFEST = "references/skill.json"
WEB_INDEX = "references/web-index.jsonl"
DATABASE = "references/search.db"

Reader = Callable[[str], bytes]  # the content of a file, by its path from the skill's top folder


class SkillError(Exception):
    """A skill that cannot be used. The message, a clause, names the cause and the next step."""


def folder_reader(folder: Path) -> Reader:
    top = folder.resolve()

    def read(path: str) -> bytes:
        if not (top / path).resolve().is_relative_to(top):
            raise SkillError(f"{path} is outside the skill's folder; build the skill again")
        try:
            return (top / path).read_bytes()
        except OSError as error:
            raise SkillError(f"{path} cannot be read ({error.strerror}); give a skill that WebToSkill built") from None

    return read


def manifest(read: Reader) -> dict[str, Any]:
    """The skill's `name`, and its `aliases`: lists of names for one thing."""
    try:
        fields = json.loads(read(MANIFEST))
        if fields["format_version"] <= FORMAT_VERSION:
            return {"name": str(fields["name"]), "aliases": [list(map(str, names)) for names in fields["aliases"]]}
    except (KeyError, RecursionError, TypeError, ValueError):
        raise SkillError(f"{MANIFEST} is damaged; give a skill that WebToSkill built") from None
    raise SkillError(
        f"this skill has format {fields['format_version']} and this version reads format {FORMAT_VERSION}; "
        "upgrade WebToSkill"
    )
