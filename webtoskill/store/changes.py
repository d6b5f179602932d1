"""`changes.json`: how the last accepted run differs from the one before it."""

import json
from contextlib import suppress
from difflib import unified_diff
from itertools import islice
from pathlib import Path
from typing import NotRequired, TypedDict

from webtoskill.errors import WebToSkillError
from webtoskill.portable.text import clip

NAME = "changes.json"
MOST_DIFF_LINES = 12
LONGEST_DIFF_LINE = 300
MOST_COMPARED_LINES = 2000  # difflib's time can grow with the square


class Change(TypedDict):
    url: str
    title: str
    diff: NotRequired[str]  # of a changed page: the first lines that went (-) and came (+)
    reason: NotRequired[str]  # why a page is stale or was removed


class Changes(TypedDict):
    time: str
    is_refresh: bool  # false after a first crawl, whose lists are empty
    added: list[Change]
    changed: list[Change]
    removed: list[Change]
    stale: list[Change]


def read(folder: Path) -> Changes:
    """From a task folder or a crawl folder."""
    for file in (folder / "crawl" / NAME, folder / NAME):
        if file.is_file():
            with suppress(ValueError, AttributeError):
                changes: Changes = json.loads(file.read_bytes())
                if Changes.__required_keys__ <= changes.keys():
                    return changes
            raise WebToSkillError(f"{file} is damaged; refresh the skill to write it again.")
    raise WebToSkillError(f"{folder} has no record of changes; give the folder of a task, after running it once more.")


def by_kind(changes: Changes) -> list[tuple[str, list[Change]]]:
    return [
        ("added", changes["added"]),
        ("changed", changes["changed"]),
        ("removed", changes["removed"]),
        ("stale", changes["stale"]),
    ]


def short_diff(before: str, after: str) -> str:
    """The first lines that differ, each cut down to the part around its first change."""
    old, new = ([line for line in text.split("\n") if line.strip()] for text in (before, after))
    same = _common_start(old, new)
    compared = slice(same, same + MOST_COMPARED_LINES)
    differences = islice(unified_diff(old[compared], new[compared], n=0, lineterm=""), 2, None)
    lines = [line for line in differences if not line.startswith("@@")]
    gone, come = ([line for line in lines if line[0] == sign] for sign in "-+")
    # A rewritten page must show some of its new text, not only the old.
    if (left_out := len(lines) - MOST_DIFF_LINES) > 0:
        gone = gone[: max(MOST_DIFF_LINES // 2, MOST_DIFF_LINES - len(come))]
        lines = [*gone, *come[: MOST_DIFF_LINES - len(gone)]]
    shown = [_around_change(line, come if line[0] == "-" else gone) for line in lines]
    return "\n".join(shown + [f"… and {left_out} more lines"] * (left_out > 0))


def _common_start(first: list[str] | str, second: list[str] | str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(first), len(second)))


def _around_change(line: str, counterparts: list[str]) -> str:
    """A paragraph is one line, and its change may lie far from its start."""
    text, start = line[1:], 0
    if len(text) > LONGEST_DIFF_LINE:
        same = max((_common_start(text, other[1:]) for other in counterparts[:MOST_DIFF_LINES]), default=0)
        start = max(same - LONGEST_DIFF_LINE // 4, 0)
    indent = "…" if start else text[: len(text) - len(text.lstrip())][:LONGEST_DIFF_LINE]  # it matters in code
    return f"{line[0]} {indent}{clip(text[start:], LONGEST_DIFF_LINE)}"
