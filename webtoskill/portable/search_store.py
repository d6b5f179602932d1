"""Writing the search index: SQLite FTS5 over passages, which it knows by line numbers and does not copy."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any
from urllib.parse import unquote

from .search_text import TOKENIZER, passages, tokens
from .search_words import HISTORY

_SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE pages(id INTEGER PRIMARY KEY, first_passage, passages, link_share, is_history);
CREATE TABLE spans(id INTEGER PRIMARY KEY, first_line, end_line);
CREATE VIRTUAL TABLE passages USING fts5(title, headings, body, content='', tokenize='{TOKENIZER}');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(passages, row);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(passages, instance);
"""
_LINK_TEXT = 20  # characters in a typical link
_BATCH = 240  # rows in one statement; old SQLite versions take 999 values
_MOST_WAITING = 8  # statements, whose text is held in memory
INDEXED_FIELDS = ("url", "title", "trail", "keywords", "description")


class IndexWriter:
    """Pages are numbered in the order of `add`. SQLite tokenizes on its own thread while the caller goes on."""

    def __init__(self, file: str = ":memory:") -> None:
        self._database = sqlite3.connect(file, check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self._thread = ThreadPoolExecutor(1)
        self._inserts: list[Future[object]] = []
        self._batch: list[object] = []
        self._pages: list[tuple[int, int, int, float, bool]] = []
        self._spans: list[tuple[int, int, int]] = []

    def __enter__(self) -> IndexWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(cancel_futures=True)

    def add(self, row: Mapping[str, Any], markdown: bytes) -> None:
        first, size = len(self._spans), 1
        address = re.sub(r"^\w+://[^/]*|\.\w{2,5}$", "", unquote(row["url"]))
        title = tokens(f"{row['title'][:300]} {address[-100:]}")
        # What the row says of the whole page is indexed once, with the first passage.
        about = " ".join([*row.get("trail", [])[-2:], *row["keywords"], row["description"]])
        for first_line, end_line, path, text in passages(markdown.decode(errors="replace")):
            self._batch += (len(self._spans), title, tokens(f"{path} {about}"), tokens(text))
            self._spans.append((len(self._spans), first_line, end_line))
            size, about = size + len(text), ""
            if len(self._batch) == 4 * _BATCH:
                self._flush()
        link_share = round(min(1.0, _LINK_TEXT * markdown.count(b"](") / size), 2)
        is_history = bool(re.search(HISTORY, row["title"], re.IGNORECASE))
        self._pages.append((len(self._pages), first, len(self._spans) - first, link_share, is_history))

    def finish(self) -> sqlite3.Connection:
        self._flush()
        for insert in self._inserts:
            insert.result()
        self._database.executemany("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", self._pages)
        self._database.executemany("INSERT INTO spans VALUES (?, ?, ?)", self._spans)
        self._database.commit()
        return self._database

    def _flush(self) -> None:
        # One statement for many rows holds the GIL only while its values are bound.
        if values := ",".join(["(?,?,?,?)"] * (len(self._batch) // 4)):
            statement = f"INSERT INTO passages(rowid, title, headings, body) VALUES {values}"
            self._inserts.append(self._thread.submit(self._database.execute, statement, self._batch))
        self._batch = []
        if len(self._inserts) > _MOST_WAITING:
            self._inserts.pop(0).result()
