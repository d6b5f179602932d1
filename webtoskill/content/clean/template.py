"""What a site's pages have in common. `content.learning` finds it, and the cleaning rules use it as evidence."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Template:
    blocks: tuple[str, ...] = ()  # digests of the blocks that repeat, sorted
    site_name: str = ""  # the heading that all pages have in place of a title
    margins: tuple[tuple[str, int], ...] = ()  # their content's wrappers, each with the length of the prose around it
