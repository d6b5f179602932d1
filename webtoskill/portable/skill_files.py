"""Where a skill keeps its files, and reading them from a folder or a zip."""

# A search is over in a few dozen milliseconds, of which importing pathlib and typing would take a tenth.
# ruff: noqa: PTH110, PTH118, PTH119, PTH120, PTH123

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT_VERSION = 1
MANIFEST = "references/skill.json"
WEB_INDEX = "references/web-index.jsonl"
DATABASE = "references/search.db"

Reader = Callable[[str], bytes]  # the content of a file, by its path from the skill's top folder


class SkillError(Exception):
    """A skill that cannot be used. The message, a clause, names the cause and the next step."""


def folder_reader(folder: str | os.PathLike[str]) -> Reader:
    top = os.path.join(os.path.realpath(folder), "")

    def read(path: str) -> bytes:
        if not (real := os.path.realpath(os.path.join(top, path))).startswith(top):
            raise SkillError(f"{path} is outside the skill's folder; build the skill again")
        try:
            with open(real, "rb") as file:
                return file.read()
        except OSError as error:
            raise SkillError(f"{path} cannot be read ({error.strerror}); give a skill that WebToSkill built") from None

    return read


def locate(index: str | os.PathLike[str]) -> tuple[str, str, str | None]:
    """The top folder of the skill or the crawl that has this JSONL file, the file's path there, and its database."""
    folder, name = os.path.split(os.path.realpath(index))
    if os.path.basename(folder) == "references":
        folder, name = os.path.dirname(folder), f"references/{name}"
    database = os.path.join(folder, DATABASE)
    return folder, name, database if name == WEB_INDEX and os.path.exists(database) else None


def own_index() -> str:
    """The index of the skill whose script is running."""
    return os.path.join(os.path.dirname(os.path.dirname(os.path.realpath(sys.argv[0]))), WEB_INDEX)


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
