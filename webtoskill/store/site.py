"""What discovery knows of a site beyond its addresses, kept for the crawl that follows it."""

from dataclasses import dataclass, field


@dataclass
class SiteRecord:
    start: str = ""  # the first line of the list that this belongs to
    trails: dict[str, list[str]] = field(default_factory=dict)  # by page key
    labels: dict[str, str] = field(default_factory=dict)  # by page key: its name in the menu, and so in trails
    aliases: dict[str, str] = field(default_factory=dict)  # page key -> the key that the page is saved under
    rendered_hosts: list[str] = field(default_factory=list)
    crawl_delays: dict[str, float] = field(default_factory=dict)  # by origin
    limits: list[str] = field(default_factory=list)
    robots_excluded: int = 0
    other_files: int = 0
