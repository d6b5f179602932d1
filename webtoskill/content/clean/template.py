"""What a site's pages have in common. `content.learning` finds it, and the cleaning rules use it as evidence."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self


class Repeat(StrEnum):
    """How a block repeats. The value is the evidence that is shown."""

    WORDS = "most pages have the same words in this place"
    MENU = "most pages have a menu in this place"
    PAGER = "most pages have links to their neighbours in this place"
    STATISTICS = "most pages have such a line about themselves in this place"
    TRAIL = "most pages repeat a label of the menu in this place"
    CONTROL = "many pages have this control"


@dataclass(frozen=True)
class Template:
    blocks: tuple[str, ...] = ()  # the keys of the blocks that repeat, sorted; see `repetition`
    site_name: str = ""  # the heading that all pages have in place of a title
    shared_title: str = ""  # the `title` that all pages have, which then names none of them
    margins: tuple[tuple[str, int], ...] = ()  # their content's wrappers, each with the length of the prose around it

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        margins = tuple(map(tuple, stored["margins"]))
        return cls(tuple(stored["blocks"]), stored["site_name"], stored.get("shared_title", ""), margins)
