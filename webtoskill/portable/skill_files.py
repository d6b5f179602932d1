"""Where a skill keeps its files, and reading them from a folder or a zip."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

FORMAT_VERSION = 1
MANIFEST = "references/skill.json"
WEB_INDEX = "references/web-index.jsonl"
DATABASE = "references/search.db"

Reader = Callable[[str], bytes]  # the content of a file, by its path from the skill's top folder


class SkillError(Exception):
    """A skill that cannot be used. The message, a clause, names the cause and the next step."""


def manifest(read: Reader) -> dict[str, Any]:
    try:
        fields = json.loads(read(MANIFEST))
        newer = fields["format_version"] > FORMAT_VERSION
    except (OSError, KeyError, TypeError, ValueError):
        raise SkillError(f"{MANIFEST} is missing or damaged; give a skill that WebToSkill built") from None
    if newer:
        raise SkillError(
            f"this skill has format {fields['format_version']} and this version reads format {FORMAT_VERSION}; "
            "upgrade WebToSkill"
        )
    return dict(fields)
