"""Stage 3: a finished crawl and its metadata become a skill zip."""

import filecmp
import shutil
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import archive, claude_ai, documents, pages, tree
from webtoskill.outputs.skill.metadata import Metadata
from webtoskill.outputs.validate import faults
from webtoskill.portable.search.index_writer import IndexWriter
from webtoskill.portable.skill_files import DATABASE
from webtoskill.store import files
from webtoskill.store.crawl import CrawlFolder, Row


@dataclass(frozen=True)
class Built:
    path: Path
    warnings: list[str]  # and other sentences for the summary


@dataclass(frozen=True)
class Crawl:
    """A crawl whose index, files and last `run.done` agree."""

    folder: Path
    rows: list[documents.SkillRow]
    coverage: list[str]

    @classmethod
    def read(cls, index: Path) -> "Crawl":
        folder = CrawlFolder.of_index(index)
        rows = folder.rows()
        done = next((event for event in folder.last_run() if event.get("event") == "run.done"), None)
        if (fault := next(faults(folder, rows, done), None)) or not done:
            raise WebToSkillError(f"{fault}; run the crawl again.")
        return cls(folder.path, cast("list[documents.SkillRow]", rows), documents.coverage_note(done))

    def files(self) -> tree.Files:
        """What the rows name, by path in the crawl: Markdown in the rows' order, then snapshots and images."""
        paths = [row["markdown_path"] for row in self.rows] + [row["html_path"] for row in self.rows]
        return {path: self.folder / path for path in paths + self.images()}

    def markdown(self, row: Row) -> str:
        return (self.folder / row["markdown_path"]).read_text("utf-8", "replace")

    def images(self) -> list[str]:
        return sorted({image for row in self.rows for image in row.get("images", [])})


def build(
    crawl: Crawl,
    metadata: Metadata,
    zip_out: Path,
    target: str = "default",
    workers: Executor | None = None,
    previous: Path | None = None,
) -> Built:
    """Writes the zip, unless it is already as it would be. A zip that it replaces is copied to `previous`."""
    name, notes = metadata["name"], []
    if target == "claude-ai":
        with files.replacing(zip_out) as draft:
            notes = _write_for_claude_ai(draft, crawl, metadata, workers)
            _keep(zip_out, previous, unless_like=draft)
    else:
        frame = tree.frame(metadata, crawl.rows, crawl.coverage)
        if not (zip_out.is_file() and archive.holds(zip_out, name, frame | tree.in_references(crawl.files()))):
            with files.replacing(zip_out) as draft:
                _write(draft, crawl, name, frame, workers)
                _keep(zip_out, previous, unless_like=draft)
    return Built(zip_out, notes + claude_ai.warnings(name, archive.sizes(zip_out), target))


def _write(path: Path, crawl: Crawl, name: str, frame: tree.Files, workers: Executor | None) -> None:
    with zipfile.ZipFile(path, "w") as file, _scratch_database(path) as database:
        packed = archive.Archive(file, name)
        for entry in frame.items():
            packed.add(*entry)
        _index(database, crawl, pages.prepared(crawl.folder, crawl.rows, workers), packed)
        for image in crawl.images():
            packed.add(f"references/{image}", crawl.folder / image)
        packed.add(DATABASE, database)


def _write_for_claude_ai(path: Path, crawl: Crawl, metadata: Metadata, workers: Executor | None) -> list[str]:
    """Returns sentences that say what was left out. The index comes first, since its size decides what else fits."""
    metadata, shortened = claude_ai.with_short_description(metadata)
    with zipfile.ZipFile(path, "w") as file, _scratch_database(path) as database:
        packed = archive.Archive(file, metadata["name"])
        _index(database, crawl, pages.prepared(crawl.folder, crawl.rows, workers, with_files=False), packed)
        entries, left_out = claude_ai.fitted(
            crawl.rows,
            crawl.files(),
            lambda rows, notes: tree.frame(metadata, rows, crawl.coverage + shortened + notes) | {DATABASE: database},
        )
        for entry in entries.items():
            packed.add(*entry)
    return shortened + left_out


@contextmanager
def _scratch_database(beside: Path) -> Iterator[Path]:
    """A file for the search index, so that a large one need not fit in memory."""
    path = beside.with_name(f".search{beside.name}")
    path.unlink(missing_ok=True)  # a killed build may have had the same process number
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def _index(path: Path, crawl: Crawl, prepared: Iterable[pages.PreparedPage], packed: archive.Archive) -> None:
    """Writes the search index, and packs each page's files on the way."""
    try:
        with closing(sqlite3.connect(path)) as database:
            writer = IndexWriter(database, crawl.rows)
            for page in prepared:
                writer.add(page.indexed)
                for file in page.files:
                    packed.add_compressed(file)
            writer.finish()
    except sqlite3.OperationalError as error:
        raise WebToSkillError(f"Cannot write to {path.parent} ({error}); free some space and try again.") from None


def _keep(old: Path, copy: Path | None, unless_like: Path) -> None:
    if copy and zipfile.is_zipfile(old) and not filecmp.cmp(old, unless_like, shallow=False):
        with files.replacing(copy) as draft:
            shutil.copyfile(old, draft)
