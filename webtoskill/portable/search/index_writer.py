"""Writes the search index: SQLite FTS5 over passages, which it knows by line numbers and does not copy."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Mapping, Sequence
from itertools import count, repeat
from typing import Any

from .indexing import IndexedPage
from .languages import language_names, languages, scripts_of
from .library import INDEX_VERSION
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
        self._passages = 0
        # The small tables are written in one go at the end, which is quicker.
        self._pages: list[tuple[object, ...]] = []
        self._spans: list[tuple[int, int]] = []
        self._source_passages: list[tuple[int]] = []
        self._definitions: list[tuple[object, ...]] = []
        database.executescript(_SCHEMA)
        codes = languages(rows)
        facts = json.dumps(language_names(codes)), json.dumps(scripts_of(codes))
        database.execute("INSERT INTO manual VALUES (?, ?)", facts)
        database.execute("INSERT INTO passages(passages, rank) VALUES ('hashsize', ?)", [_TERM_BUFFER])

    def add(self, page: IndexedPage) -> None:
        number, first = len(self._pages), self._passages
        self._passages += len(page.spans)
        self._pages.append(
            (number, first, len(page.spans), page.link_share, page.is_history, page.is_listing, page.is_index)
        )
        insert = self._database.executemany
        insert(
            "INSERT INTO passages(rowid, title, headings, body) VALUES (?, ?, ?, CAST(? AS TEXT))",
            zip(count(first), repeat(page.title), page.heading_paths, page.bodies),
        )
        self._spans += page.spans
        self._source_passages += [(first + position,) for position in page.source_passages]
        self._definitions += [(number, *definition, first) for definition in page.definitions]

    def finish(self) -> None:
        insert = self._database.executemany
        insert("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?)", self._pages)
        insert("INSERT INTO spans VALUES (?, ?, ?)", ((number, *span) for number, span in enumerate(self._spans)))
        insert("INSERT INTO source_passages VALUES (?)", self._source_passages)
        insert("INSERT OR IGNORE INTO definitions VALUES (?, ?, ?, ?, ?, ?, ? + ?)", self._definitions)
        self._database.execute("CREATE INDEX definitions_by_key ON definitions(key)")
        self._database.commit()
