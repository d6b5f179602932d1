"""`.state/`: what lets a run resume and the next one refresh. SQLite keeps it whole through any kill.

It is only a cache. What a run replaces goes into an undo table until the run is accepted or rolled back.
"""

import json
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.records.reading import BrowserNeed, MenuEntry, Page, Part, Reading, SourceKind, Survey, Verdict
from webtoskill.store.crawl import FORMAT_VERSION

LONGEST_RUN = 24 * 3600
_DATABASE = "state.sqlite"
_UNDONE_TABLES = ("responses", "readings")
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
CREATE TABLE IF NOT EXISTS undo_responses (key TEXT PRIMARY KEY, facts TEXT, body BLOB);
CREATE TABLE IF NOT EXISTS undo_readings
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
    cookie_names: list[str] = field(default_factory=list)  # of those that it set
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
    """The converted pages with these keys, their links still absolute."""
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
        self._has_undo = True

    def note(self, name: str) -> Any:
        found = self._database.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return json.loads(found[0]) if found else None

    def set_note(self, name: str, value: object) -> None:
        self._database.execute("REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))
        self._database.commit()

    def begin_run(self, resume: bool, has_last_crawl: bool) -> None:
        """Joins the unfinished run, if it is under a day old. An older one was never accepted, and is rolled back."""
        started = self.note("run") or 0
        self._has_undo = has_last_crawl or bool(self.note("has_accepted"))  # a first run has nothing to protect
        if resume and 0 <= time.time() - started < LONGEST_RUN:
            self._run = started
            return
        self.roll_back()
        self._run = time.time()
        self.set_note("run", self._run)

    def accept(self) -> None:
        for table in _UNDONE_TABLES:
            self._database.execute(f"DELETE FROM undo_{table}")
        self.set_note("has_accepted", True)

    def roll_back(self) -> None:
        """Puts back every response and reading that was replaced since the last accepted run."""
        for table in _UNDONE_TABLES:
            self._restore(table)
        self._database.commit()

    def end_run(self) -> None:
        self.set_note("run", None)

    def response(self, key: str) -> StoredResponse | None:
        query = "SELECT facts, body, run FROM responses LEFT JOIN current USING (key) WHERE key = ?"
        found = self._database.execute(query, (key,)).fetchone()
        return (
            StoredResponse(**json.loads(found[0]), body=found[1], is_current=found[2] == self._run) if found else None
        )

    def response_keys(self, media_type: str) -> list[str]:
        query = """SELECT key FROM responses WHERE json_extract(facts, '$.headers."Content-Type"') LIKE ? || '%'"""
        return [key for (key,) in self._database.execute(query, (media_type,))]

    def last_good_response(self, key: str) -> StoredResponse | None:
        stored = self.response(key)
        return stored if stored and stored.status == 200 else None

    def keep_response(self, key: str, response: StoredResponse) -> None:
        facts = {name: getattr(response, name) for name in ("url", "status", "headers", "flags", "cookie_names")}
        self._keep_for_undo("responses", key)
        self._database.execute("REPLACE INTO responses VALUES (?, ?, ?)", (key, json.dumps(facts), response.body))
        self.confirm_response(key)

    def confirm_response(self, key: str) -> None:
        self._database.execute("REPLACE INTO current VALUES (?, ?)", (key, self._run))
        self._database.commit()

    def check_again(self, but: list[str]) -> None:
        """Has the responses of this run, except those under these keys, revalidated at their next use."""
        self._database.execute(
            "DELETE FROM current WHERE key NOT IN (SELECT value FROM json_each(?))", (json.dumps(but),)
        )

    def forget_response(self, key: str) -> None:
        """Takes back what this run stored under the key, so that it is neither served nor revalidated."""
        if not self._restore("responses", key):
            self._keep_for_undo("responses", key)
            self._database.execute("DELETE FROM responses WHERE key = ?", (key,))
        self._database.execute("DELETE FROM current WHERE key = ?", (key,))
        self._database.commit()

    def reading(self, key: str) -> StoredReading | None:
        query = "SELECT source, template, run, survey, facts, markdown, html FROM readings WHERE key = ?"
        if not (found := self._database.execute(query, (key,)).fetchone()):
            return None
        source, template, run, survey_json, facts_json, markdown, html = found
        survey, facts = json.loads(survey_json), json.loads(facts_json)
        survey["menu"] = list(map(MenuEntry._make, survey["menu"]))
        survey["browser_need"] = survey.get("browser_need") and BrowserNeed(survey["browser_need"])
        try:
            page = Page(**facts["page"], markdown=markdown, html=html)
            reading = Reading(facts["url"], Verdict(facts["verdict"]), "", Survey(**survey), page, facts["rendered"])
        except TypeError:  # an earlier release stored other fields
            return None
        parts = []
        for url, trail in facts.get("parts", ()):
            part = self.reading(urls.page_key(url))
            if not part or part.source != source or not part.reading.page:
                return None
            parts.append(Part(url, part.reading.page, part.reading.kind, tuple(trail)))
        reading = replace(reading, kind=SourceKind(facts.get("kind", SourceKind.HTML)), parts=tuple(parts))
        return StoredReading(reading, source, template, run == self._run)

    def keep_reading(self, key: str, stored: StoredReading) -> None:
        """Committed with the next response or note: a reading that a kill loses is made again from its response."""
        reading, page = stored.reading, dict(vars(stored.reading.page))
        texts = page.pop("markdown"), page.pop("html")
        facts = {"url": reading.url, "verdict": reading.verdict, "rendered": reading.rendered, "page": page}
        facts |= {"kind": reading.kind, "parts": [(part.url, part.trail) for part in reading.parts]}
        for part in reading.parts:  # each has a row of its own, like any page
            self.keep_reading(urls.page_key(part.url), replace(stored, reading=Reading.of_parts(part.url, [part])))
        row = (key, stored.source, stored.template, self._run, json.dumps(vars(reading.survey)), json.dumps(facts))
        self._keep_for_undo("readings", key)
        self._database.execute("REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row + texts)

    def restore_reading(self, key: str) -> None:
        self._restore("readings", key)

    def prune(self, images: Collection[str], pages: Collection[str]) -> None:
        """Drops responses that this run did not ask for, and the readings of pages that are not saved."""
        for table, condition, kept in (
            ("responses", "key NOT IN (SELECT key FROM current WHERE run = :run) AND", images),
            ("current", "run != :run AND", images),
            ("readings", "run != :run AND", pages),
        ):
            query = f"DELETE FROM {table} WHERE {condition} key NOT IN (SELECT value FROM json_each(:kept))"
            self._database.execute(query, {"run": self._run, "kept": json.dumps(list(kept))})

    def _keep_for_undo(self, table: str, key: str) -> None:
        """Copies the row that is about to be replaced. For a new key the copy has no `facts`."""
        if not self._has_undo:
            return
        self._database.execute(f"INSERT OR IGNORE INTO undo_{table} SELECT * FROM {table} WHERE key = ?", (key,))
        self._database.execute(f"INSERT OR IGNORE INTO undo_{table} (key) VALUES (?)", (key,))

    def _restore(self, table: str, key: str | None = None) -> bool:
        """Undoes the changes to one row, or to all. Returns whether there were any."""
        chosen, values = ("true", ()) if key is None else ("key = ?", (key,))
        for statement in (
            f"DELETE FROM {table} WHERE key IN (SELECT key FROM undo_{table} WHERE {chosen})",
            f"INSERT INTO {table} SELECT * FROM undo_{table} WHERE {chosen} AND facts IS NOT NULL",
        ):
            self._database.execute(statement, values)
        return self._database.execute(f"DELETE FROM undo_{table} WHERE {chosen}", values).rowcount > 0
