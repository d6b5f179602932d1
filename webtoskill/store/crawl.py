"""A crawl folder: the index, the snapshots and the log."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, TypedDict

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.store import files, log, url_list

if TYPE_CHECKING:
    from webtoskill.records.outcomes import Saved

FORMAT_VERSION = 1
DEBUG_PAGES = 5
PAGE_FOLDERS = ("images", "html", "markdown")
# Only files named as ours are ever deleted: the folder may hold the user's too.
_OWN_FILE = re.compile(r"[a-z0-9-]+-[0-9a-f]{8}\.(md|html)|[0-9a-f]{16}\.[a-z]+|\..+\.\d+\.part")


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
    digest: NotRequired[str]  # of the Markdown, to tell a change
    fetched_by: NotRequired[str]  # "plain" or "browser"
    source_type: NotRequired[str]  # a SourceKind, such as "html" or "pdf"
    part_of: NotRequired[str]  # for a further page of a document, the URL of its first
    heading_ids: NotRequired[dict[str, str]]  # Markdown heading slug -> id on the live page
    images: NotRequired[list[str]]
    partial: NotRequired[bool]
    stale: NotRequired[bool]
    unlinked_runs: NotRequired[int]  # accepted runs in a row in which nothing led to the page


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
    stopped_by_consecutive_refusals: NotRequired[bool]
    further_pages: NotRequired[int]  # of documents; the totals above count them, and the URL list does not
    unread_documents: NotRequired[list[str]]  # "URL: reason" for each PDF or Office file that failed
    repeated_documents: NotRequired[int]  # of the duplicates, those that only repeat the HTML pages
    partial: NotRequired[int]
    stale: NotRequired[int]
    lost_words: NotRequired[int]  # pages with words that are neither in the Markdown nor in a named removal
    unusual_removals: NotRequired[int]  # pages that lost far more to cleaning than their site's others
    images: NotRequired[int]
    images_failed: NotRequired[int]
    robots_excluded: NotRequired[int]
    other_files: NotRequired[int]  # links to files that are not pages
    dead_links: NotRequired[int]  # those of the failed that the site links and does not have
    gaps: NotRequired[list[str]]  # one sentence for each kind of thing that is known to be missing
    limits: NotRequired[list[str]]  # one sentence for each limit that was reached
    refused_hosts: NotRequired[list[str]]
    debug: NotRequired[bool]
    # Against the run before, so they differ between builds of the same content.
    added: NotRequired[int]
    changed: NotRequired[int]
    removed: NotRequired[int]


def page_paths(url: str) -> tuple[str, str]:
    """Where a page's Markdown and its HTML snapshot are, within the crawl folder."""
    stem = urls.file_stem(url)
    return f"markdown/{stem}.md", f"html/{stem}.html"


def new_row(saved: "Saved") -> Row:
    """What is known of a page before the rest of the site is."""
    page, (markdown_path, html_path) = saved.page, page_paths(saved.final_url)
    row: Row = {
        "url": saved.final_url,
        "title": page.title,
        "description": page.description,
        "keywords": page.keywords,
        "html_path": html_path,
        "markdown_path": markdown_path,
        "language": page.language,
        "fetched_by": saved.fetched_by,
        "source_type": saved.kind.value,
        "partial": saved.partial,
        "stale": bool(saved.stale),
    }
    return row | {"part_of": saved.part_of} if saved.part_of else row


_TEXT_FIELDS = Row.__required_keys__ - {"keywords"}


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
            if not _is_row(row):
                raise WebToSkillError(f"{self.index}, line {number}: not an index row; run the crawl again.")
            rows.append(row)
        return rows

    def finished_rows(self) -> list[Row]:
        """The rows of the last crawl that got to its end. Format 1 wrote rows without a date until then."""
        try:
            return [row for row in self.rows() if "date" in row]
        except WebToSkillError:
            return []

    def remove_unlisted_files(self) -> None:
        """Removes the pages and images that no row of the index names."""
        named = set(paths_of(self.rows()))
        for folder in PAGE_FOLDERS:
            for file in (self.path / folder).glob("*"):
                if f"{folder}/{file.name}" not in named and _OWN_FILE.fullmatch(file.name):
                    file.unlink()

    def has_files(self, rows: Iterable[Row]) -> bool:
        return all((self.path / path).is_file() for path in paths_of(rows))

    def last_run(self) -> list[log.Event]:
        return log.last_run(self.log)

    def urls_taken(self, run: list[log.Event]) -> list[str]:
        """The addresses that the run with these events set out to fetch."""
        start = run[0] if run else {}
        listed = url_list.read(self.path / start.get("url_list", self.url_list.name))
        return listed[:DEBUG_PAGES] if start.get("debug") else listed


def paths_of(rows: Iterable[Row]) -> list[str]:
    return [path for row in rows for path in (row["html_path"], row["markdown_path"], *row.get("images", ()))]


def _is_row(row: object) -> bool:
    if not isinstance(row, dict) or not Row.__required_keys__ <= row.keys():
        return False
    try:  # adding refuses what is no list, and joining what is no text, far quicker than a look at each
        "".join([row[name] for name in _TEXT_FIELDS] + row["keywords"] + row.get("trail", []) + row.get("images", []))
    except TypeError:
        return False
    return True
