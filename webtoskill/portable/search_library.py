"""What a search reads: a skill's rows, Markdown and index, wherever they are kept."""

from __future__ import annotations

import json
import os
import re
import sqlite3
from collections import Counter

from .search_text import percent_encoded
from .skill_files import WEB_INDEX, Reader, SkillError, folder_reader, locate, manifest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_REQUIRED = ("url", "title", "description", "keywords", "html_path", "markdown_path")


class Library:
    """Page numbers are line numbers of the JSONL index. Without a `database`, one is made in memory."""

    def __init__(self, read: Reader, index: str, database: sqlite3.Connection | None, aliases: list[list[str]]) -> None:
        self._read = read
        self._rows = [line for line in read(index).split(b"\n") if line.strip()]
        self._parsed: dict[int, dict[str, Any]] = {}
        self._file: tuple[str, list[str]] = ("", [])
        self.aliases = aliases
        self.database = database or self._indexed()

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

    def near_terms(self, missing: list[str]) -> list[str]:
        """Words of the pages that are spelled nearly like these."""
        from difflib import get_close_matches

        near = []
        for word in re.findall(r"[^\W_]{3,40}", " ".join(missing).lower())[:4]:
            sql = "SELECT term FROM vocabulary WHERE term >= ? AND term < ?"
            stems = [stem for (stem,) in self.database.execute(sql, [word[0], chr(ord(word[0]) + 1)])]
            near += [self._spelled(stem) for stem in get_close_matches(word, stems, 2, 0.7)]
        return list(dict.fromkeys(near))

    def common_keywords(self) -> list[str]:
        pages = range(0, len(self._rows), len(self._rows) // 200 + 1)
        counts = Counter(keyword[:40] for page in pages for keyword in self.row(page)["keywords"])
        return [keyword for keyword, _ in counts.most_common(8)]

    def _spelled(self, stem: str) -> str:
        """A word that has this stem, as a page spells it."""
        sql = """SELECT max(pages.id) FROM pages, (SELECT doc FROM occurrences WHERE term = ? LIMIT 1)
                 WHERE first_passage <= doc"""
        text = "\n".join(self.lines(self.database.execute(sql, [stem]).fetchone()[0])).lower()
        found = re.search(rf"{re.escape(stem)}[^\W_]{{0,8}}|{re.escape(stem[:-1])}y\b", text)
        return found[0] if found else stem

    def _indexed(self) -> sqlite3.Connection:
        from .search_store import IndexWriter

        with IndexWriter() as writer:
            for page in range(len(self._rows)):
                writer.add(self.row(page), "\n".join(self.lines(page)).encode())
            return writer.finish()


def _read_only(database: str) -> str:
    """The file as a URI. `immutable` needs no lock file, so its folder may be read-only."""
    path = percent_encoded(database.replace(os.sep, "/").removeprefix("/"), "%?#")
    return f"file:///{path}?immutable=1"
