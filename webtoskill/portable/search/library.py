"""What a search reads: a skill's rows, Markdown and index, wherever they are kept."""

from __future__ import annotations

import json
import os
import re
import sqlite3

from ..skill_files import WEB_INDEX, Reader, SkillError, folder_reader, locate, manifest
from ..text import percent_encoded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INDEX_VERSION = 1  # SQLite's `user_version`; the first release left it at 0
_REQUIRED = ("url", "title", "description", "keywords", "html_path", "markdown_path")


class Library:
    """Pages are numbered by their lines in the JSONL index. Without a current `database`, one is made in memory."""

    def __init__(self, read: Reader, index: str, database: sqlite3.Connection | None, aliases: list[list[str]]) -> None:
        self._read = read
        self._rows = [line for line in read(index).split(b"\n") if line and not line.isspace()]
        self._parsed: dict[int, dict[str, Any]] = {}
        self._file: tuple[str, list[str]] = ("", [])
        self.aliases = aliases
        self.database = database if database and self._is_current(database) else self._indexed()

    @classmethod
    def of_skill(cls, read: Reader, database: sqlite3.Connection | None) -> Library:
        return cls(read, WEB_INDEX, database, manifest(read)["aliases"])

    @classmethod
    def of_index(cls, index: str | os.PathLike[str]) -> Library:
        """The skill or the crawl that has this JSONL file."""
        folder, name, database = locate(index)
        read = folder_reader(folder)
        if not database:
            return cls(read, name, None, [])
        return cls.of_skill(read, sqlite3.connect(_read_only(database), uri=True))

    def __len__(self) -> int:
        return len(self._rows)

    def row(self, page: int) -> dict[str, Any]:
        if page not in self._parsed:
            try:
                row = json.loads(self._rows[page])
                self._parsed[page] = row | {name: row[name] for name in _REQUIRED}
            except (IndexError, KeyError, TypeError, ValueError):
                raise SkillError(f"row {page + 1} of the index is damaged; build the skill again") from None
        return self._parsed[page]

    def lines(self, page: int) -> list[str]:
        """The page's Markdown, which may be one of several in a file."""
        row = self.row(page)
        if self._file[0] != row["markdown_path"]:
            self._file = row["markdown_path"], self._read(row["markdown_path"]).decode(errors="replace").split("\n")
        return self._file[1][row.get("first_line", 1) - 1 : row.get("last_line")]

    def product(self) -> str:
        """The first word of the site's name, in lower case, or "" if the pages are from several sites."""
        first, last = (self.row(page).get("site", "") for page in (0, len(self) - 1)) if self._rows else ("", "")
        word = re.match(r"(?:the )?([a-z][a-z.]*)", first.lower())
        return word[1] if word and first == last else ""

    def _is_current(self, database: sqlite3.Connection) -> bool:
        check_database(database, len(self))
        return bool(database.execute("PRAGMA user_version").fetchone()[0] >= INDEX_VERSION)

    def _indexed(self) -> sqlite3.Connection:
        from .index_writer import IndexWriter
        from .indexing import index_page

        rows = [self.row(page) for page in range(len(self))]
        database = sqlite3.connect(":memory:")
        writer = IndexWriter(database, rows)
        for page, row in enumerate(rows):
            writer.add(index_page(row, "\n".join(self.lines(page)), self._snapshot(row)))
        writer.finish()
        return database

    def _snapshot(self, row: dict[str, Any]) -> str:
        """A snapshot only adds anchors, and a skill may have been packed without any."""
        try:
            return self._read(row["html_path"]).decode(errors="replace")
        except SkillError:
            return ""


def check_database(database: sqlite3.Connection, rows: int) -> None:
    """Raises an error unless this is the search index of so many pages."""
    (pages,) = database.execute("SELECT count(*) FROM pages").fetchone()
    if pages != rows:
        raise SkillError(f"{WEB_INDEX} has {rows} pages and its search index {pages}; build the skill again")


def explain(error: sqlite3.Error) -> str:
    """What an error of SQLite means to the user, as a clause."""
    if "no such module" in str(error):
        return "this Python's SQLite has no FTS5; use another Python"
    return "references/search.db is damaged; build or install the skill again"


def _read_only(database: str) -> str:
    """The file as a URI. `immutable` needs no lock file, so its folder may be read-only."""
    path = percent_encoded(database.replace(os.sep, "/").removeprefix("/"), "%?#")
    return f"file:///{path}?immutable=1"
