"""A crawl folder: the index, the snapshots and the log."""

import json
from pathlib import Path
from typing import NotRequired, TypedDict

from webtoskill.errors import WebToSkillError
from webtoskill.store import files, log, url_list

FORMAT_VERSION = 1
DEBUG_PAGES = 5


class Row(TypedDict):
    """One saved page. A finished index is in the site's own order, start page first."""

    url: str
    title: str
    description: str
    keywords: list[str]
    html_path: str
    markdown_path: str
    site: NotRequired[str]  # the site's name, from what its <title>s share
    trail: NotRequired[list[str]]  # titles of the sections above this page, outermost first
    language: NotRequired[str]
    date: NotRequired[str]  # YYYY-MM-DD on which the content last changed
    fetched_by: NotRequired[str]  # "plain" or "browser"
    heading_ids: NotRequired[dict[str, str]]  # Markdown heading slug -> id on the live page
    images: NotRequired[list[str]]
    partial: NotRequired[bool]
    stale: NotRequired[bool]


class RunDone(TypedDict):
    """The fields of `run.done`."""

    requested: int
    attempted: int
    succeeded: int
    failed: int
    duplicate_final_urls: int
    max_consecutive_timeouts: int
    stopped_by_consecutive_timeouts: bool
    skipped_pages_after_timeout_stop: int
    partial: NotRequired[int]
    stale: NotRequired[int]
    lost_words: NotRequired[int]  # pages whose Markdown lacks words of their body
    images: NotRequired[int]
    images_failed: NotRequired[int]
    robots_excluded: NotRequired[int]
    other_files: NotRequired[int]  # links to files that are not pages
    limits: NotRequired[list[str]]  # one sentence for each limit that was reached
    refused_hosts: NotRequired[list[str]]
    debug: NotRequired[bool]
    # Against the run before, so they differ between builds of the same content.
    added: NotRequired[int]
    changed: NotRequired[int]
    removed: NotRequired[int]


class CrawlFolder:
    def __init__(self, path: Path, index_name: str = "index.jsonl") -> None:
        self.path = path
        self.index = path / index_name
        self.log = path / log.NAME
        self.url_list = path / "url-list.txt"

    @classmethod
    def of_index(cls, index: Path) -> "CrawlFolder":
        return cls(index.parent, index.name)

    def rows(self) -> list[Row]:
        rows = []
        for number, line in enumerate(files.read_text(self.index).split("\n"), 1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
            except ValueError:
                row = None
            if not isinstance(row, dict) or not Row.__required_keys__ <= row.keys():
                raise WebToSkillError(f"{self.index}, line {number}: not an index row; run the crawl again.")
            rows.append(row)
        return rows  # type: ignore[return-value]

    def last_run(self) -> list[log.Event]:
        return log.last_run(self.log)

    def urls_taken(self, run: list[log.Event]) -> list[str]:
        """The addresses that the run with these events set out to fetch."""
        start = run[0] if run else {}
        listed = url_list.read(self.path / start.get("url_list", self.url_list.name))
        return listed[:DEBUG_PAGES] if start.get("debug") else listed
