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
    file_kinds: dict[str, int] = field(default_factory=dict)  # of the other files, by ending or media type
    foreign_documents: int = 0  # PDF and Office files that are linked on other domains
    dead_links: list[str] = field(default_factory=list)  # listed URLs that the site links and does not have
    listed_but_missing: list[str] = field(default_factory=list)  # named by a sitemap or the like, and not saved
    few_rendered_pages: int = 0  # the size of a manual that scripts draw, if it is suspiciously small
    unlinked_runs: dict[str, int] = field(default_factory=dict)  # by page key, as in the index
