"""Writes the search index: SQLite FTS5 over passages, which it knows by line numbers and does not copy."""

from __future__ import annotations

import json
import sqlite3
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import count, repeat
from typing import Any

from .indexing import IndexedPage
from .languages import language_names, languages, scripts_of
from .library import INDEX_VERSION
from .name_syntax import name_key, name_parts
from .tokens import TOKENIZER

# Tables and columns are only ever added, so that earlier releases can search a newer skill of the same format.
_SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA user_version = {INDEX_VERSION};
CREATE TABLE manual(languages, scripts);
CREATE TABLE pages(id INTEGER PRIMARY KEY, first_passage, passages, link_share, is_history, is_listing, is_index);
CREATE TABLE spans(id INTEGER PRIMARY KEY, first_line, end_line);
CREATE TABLE source_passages(id INTEGER PRIMARY KEY);
CREATE TABLE definitions(page, line, key, name, kind, anchor, passage, PRIMARY KEY(page, line, key)) WITHOUT ROWID;
CREATE VIRTUAL TABLE passages USING fts5(title, headings, body, content='', tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(passages, row);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(passages, instance);
"""
# FTS5 gathers this many bytes of terms before it writes a segment. Fewer segments are quicker to write and to read.
_TERM_BUFFER = 16 << 20


class IndexWriter:
    """Pages are numbered in the order of `add`."""

    def __init__(self, database: sqlite3.Connection, rows: Sequence[Mapping[str, Any]]) -> None:
        self._database = database
        self._pages = self._passages = 0
        database.executescript(_SCHEMA)
        codes = languages(rows)
        facts = json.dumps(language_names(codes)), json.dumps(scripts_of(codes))
        database.execute("INSERT INTO manual VALUES (?, ?)", facts)
        database.execute("INSERT INTO passages(passages, rank) VALUES ('hashsize', ?)", [_TERM_BUFFER])

    def add(self, page: IndexedPage) -> None:
        number, first, insert = self._pages, self._passages, self._database.executemany
        self._pages, self._passages = number + 1, first + len(page.spans)
        starts = [start for start, _ in page.spans]
        traits = (page.link_share, page.is_history, page.is_listing, page.is_index)
        insert("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?)", [(number, first, len(starts), *traits)])
        insert("INSERT INTO spans VALUES (?, ?, ?)", [(first + at, *span) for at, span in enumerate(page.spans)])
        insert("INSERT INTO source_passages VALUES (?)", [(first + at,) for at in page.source_passages])
        insert(
            "INSERT INTO passages(rowid, title, headings, body) VALUES (?, ?, ?, ?)",
            zip(count(first), repeat(page.title), page.heading_paths, page.bodies),
        )
        insert(
            "INSERT OR IGNORE INTO definitions VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (number, line, name_key(name_parts(name)[-1]), name, int(kind), anchor, first + position)
                for name, line, kind, anchor in page.definitions
                if (position := bisect_right(starts, line) - 1) >= 0
            ],
        )

    def finish(self) -> None:
        self._database.execute("CREATE INDEX definitions_by_key ON definitions(key)")
        self._database.commit()
