"""What a skill says about where it came from, and the skills that are installed."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from webtoskill import urls
from webtoskill.portable.skill_files import WEB_INDEX, Reader, SkillError, folder_reader, manifest


class Origin(NamedTuple):
    urls: list[str]  # of the pages, the start page first
    date: str  # of the latest saved change, or ""
    files: list[str]  # the pages' Markdown

    @classmethod
    def of(cls, read: Reader) -> "Origin":
        try:
            rows = [json.loads(line) for line in read(WEB_INDEX).split(b"\n") if line.strip()]
            addresses, paths = ([str(row[name]) for row in rows] for name in ("url", "markdown_path"))
            return cls(addresses, max(str(row.get("date", "")) for row in rows), paths)
        except (KeyError, RecursionError, TypeError, ValueError):
            raise SkillError(f"{WEB_INDEX} is damaged or lists no page; build the skill again") from None

    @property
    def source(self) -> str:
        others = len(set(map(urls.site, self.urls))) - 1
        return self.urls[0] + (f" and {others} more site{'s' * (others > 1)}" if others else "")

    def shares_a_page(self, other: "Origin") -> bool:
        return not set(map(urls.page_key, self.urls)).isdisjoint(map(urls.page_key, other.urls))


def installed_skills(folders: list[Path]) -> Iterator[tuple[Path, Origin | None]]:
    """Each skill that WebToSkill built from a site, once, with None for the origin of a damaged one."""
    places = [place for folder in folders if folder.is_dir() for place in sorted(folder.iterdir())]
    for place in {place.resolve(): place for place in places}.values():
        if not (place / WEB_INDEX).is_file():
            continue
        try:
            manifest(folder_reader(place))
            yield place, Origin.of(folder_reader(place))
        except SkillError:
            yield place, None
