"""`.state/`: what lets a run resume and the next one refresh. SQLite keeps it whole through any kill."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from webtoskill.errors import WebToSkillError
from webtoskill.items import MenuEntry, Page, Reading, Survey, Verdict
from webtoskill.store.crawl import FORMAT_VERSION

LONGEST_RUN = 24 * 3600
_DATABASE = "state.sqlite"
# Long values stand in tables of their own, so that marking a row as current does not rewrite them.
_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS current (key TEXT PRIMARY KEY, run REAL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS responses (key TEXT PRIMARY KEY, facts TEXT, body BLOB);
CREATE TABLE IF NOT EXISTS readings
    (key TEXT PRIMARY KEY, source TEXT, template TEXT, run REAL, survey TEXT, facts TEXT, markdown TEXT, html TEXT);
PRAGMA user_version = {FORMAT_VERSION};
"""


@dataclass(frozen=True)
class StoredResponse:
    url: str
    status: int
    headers: dict[str, str]
    flags: list[str]
    body: bytes
    is_current: bool = True  # downloaded or revalidated in this run


@dataclass(frozen=True)
class StoredReading:
    reading: Reading
    source: str  # a digest of the response and the options that it was read with
    template: str
    is_current: bool = True


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "lock", blocking=False).acquire()
    except Timeout:
        raise WebToSkillError(f"Another run is using {folder.parent}; wait for it, or use another folder.") from None
    with lock:
        yield


@contextmanager
def opened(folder: Path) -> Iterator["State"]:
    try:
        with closing(sqlite3.connect(folder / _DATABASE)) as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise WebToSkillError(f"{folder.parent} was written by a newer WebToSkill; upgrade to use it.")
            database.executescript(_SCHEMA)
            yield State(database)
    except sqlite3.OperationalError as error:
        raise WebToSkillError(f"Cannot write to {folder} ({error}); free some space and run this again.") from None
    except sqlite3.DatabaseError as error:
        raise WebToSkillError(f"{folder} is damaged ({error}); delete it and run this again.") from None


def pages(folder: Path, keys: list[str]) -> Iterator[Page]:
    """For a worker, while the run holds the state open."""
    with closing(sqlite3.connect(folder / _DATABASE)) as database:
        for key in keys:
            facts, markdown, html = database.execute(
                "SELECT facts, markdown, html FROM readings WHERE key = ?", (key,)
            ).fetchone()
            yield Page(**json.loads(facts)["page"], markdown=markdown, html=html)


class State:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = 0.0

    def note(self, name: str) -> Any:
        found = self._database.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return json.loads(found[0]) if found else None

    def set_note(self, name: str, value: object) -> None:
        self._database.execute("REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))
        self._database.commit()

    def begin_run(self) -> None:
        """Joins the unfinished run, if it is under a day old."""
        started = self.note("run") or 0
        self._run = started if 0 <= time.time() - started < LONGEST_RUN else time.time()
        self.set_note("run", self._run)

    def end_run(self) -> None:
        self.set_note("run", None)

    def response(self, key: str) -> StoredResponse | None:
        query = "SELECT facts, body, run FROM responses LEFT JOIN current USING (key) WHERE key = ?"
        found = self._database.execute(query, (key,)).fetchone()
        return (
            StoredResponse(**json.loads(found[0]), body=found[1], is_current=found[2] == self._run) if found else None
        )

    def last_good_response(self, key: str) -> StoredResponse | None:
        stored = self.response(key)
        return stored if stored and stored.status == 200 else None

    def keep_response(self, key: str, response: StoredResponse) -> None:
        facts = {name: getattr(response, name) for name in ("url", "status", "headers", "flags")}
        self._database.execute("REPLACE INTO responses VALUES (?, ?, ?)", (key, json.dumps(facts), response.body))
        self.confirm_response(key)

    def confirm_response(self, key: str) -> None:
        self._database.execute("REPLACE INTO current VALUES (?, ?)", (key, self._run))
        self._database.commit()

    def forget_response(self, key: str) -> None:
        self._database.execute("DELETE FROM responses WHERE key = ?", (key,))
        self._database.commit()

    def reading(self, key: str) -> StoredReading | None:
        """The last good reading of a page."""
        query = "SELECT source, template, run, survey, facts, markdown, html FROM readings WHERE key = ?"
        if not (found := self._database.execute(query, (key,)).fetchone()):
            return None
        source, template, run, survey_json, facts_json, markdown, html = found
        survey, facts = json.loads(survey_json), json.loads(facts_json)
        survey["menu"] = list(map(MenuEntry._make, survey["menu"]))
        page = Page(**facts["page"], markdown=markdown, html=html)
        reading = Reading(facts["url"], Verdict(facts["verdict"]), "", Survey(**survey), page, facts["rendered"])
        return StoredReading(reading, source, template, run == self._run)

    def keep_reading(self, key: str, stored: StoredReading) -> None:
        """Committed with the next response or note: a reading that a kill loses is made again from its response."""
        reading, page = stored.reading, dict(vars(stored.reading.page))
        texts = page.pop("markdown"), page.pop("html")
        facts = {"url": reading.url, "verdict": reading.verdict, "rendered": reading.rendered, "page": page}
        row = (key, stored.source, stored.template, self._run, json.dumps(vars(reading.survey)), json.dumps(facts))
        self._database.execute("REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row + texts)

    def reading_sources(self, keys: Collection[str]) -> list[tuple[str, str, str]]:
        """What each of these pages was made from."""
        found = self._database.execute("SELECT key, source, template FROM readings ORDER BY key")
        return [row for row in found if row[0] in keys]

    def prune(self, images: Collection[str], pages: Collection[str]) -> None:
        """Drops responses that this run did not ask for, and the readings of pages that are not saved."""
        for table, condition, kept in (
            ("responses", "key NOT IN (SELECT key FROM current WHERE run = :run) AND", images),
            ("current", "run != :run AND", images),
            ("readings", "run != :run AND", pages),
        ):
            query = f"DELETE FROM {table} WHERE {condition} key NOT IN (SELECT value FROM json_each(:kept))"
            self._database.execute(query, {"run": self._run, "kept": json.dumps(list(kept))})
