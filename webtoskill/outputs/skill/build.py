"""Stage 3: a finished crawl and its metadata become a skill zip."""

import hashlib
import json
import shutil
import sqlite3
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

from webtoskill import __version__
from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import claude_ai, documents, resources, tree
from webtoskill.outputs.skill.metadata import Metadata
from webtoskill.outputs.validate import faults
from webtoskill.portable.search_store import INDEXED_FIELDS, IndexWriter
from webtoskill.portable.skill_files import DATABASE
from webtoskill.store import files
from webtoskill.store.crawl import CrawlFolder

_NOT_COMPRESSED = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".db")


@dataclass(frozen=True)
class Built:
    path: Path
    warnings: list[str]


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
        paths += sorted({image for row in self.rows for image in row.get("images", [])})
        return {path: self.folder / path for path in paths}


def build(
    crawl: Crawl, metadata: Metadata, zip_out: Path, target: str = "default", helper: Executor | None = None
) -> Built:
    """`helper` offers another core."""
    with files.replacing(zip_out) as draft, zipfile.ZipFile(draft, "w") as archive:
        database = draft.with_name(f".search{draft.name}")
        try:
            for path, source in _entries(crawl, metadata, target, _start_indexing(crawl, database, helper)):
                _pack(archive, metadata["name"], path, source)
        finally:
            database.unlink(missing_ok=True)
        sizes = [entry.file_size for entry in archive.infolist()]
    return Built(zip_out, claude_ai.warnings(metadata["name"], sizes, target))


def fingerprint(crawl: Crawl, metadata: Metadata, target: str) -> str:
    """A digest of everything that decides the zip's bytes."""
    digest = hashlib.sha256(json.dumps([__version__, target]).encode())
    for path, source in (tree.frame(metadata, crawl.rows, crawl.coverage) | crawl.files()).items():
        content = tree.read(source)
        digest.update(f"{path}\n{len(content)}\n".encode())
        digest.update(content)
    return digest.hexdigest()


def _entries(
    crawl: Crawl, metadata: Metadata, target: str, database: Callable[[], Path]
) -> Iterator[tuple[str, bytes | Path]]:
    """Each file of the skill. The search index comes last, so that it is made while the rest is compressed."""
    if target == "claude-ai":
        searchable: tree.Files = {DATABASE: database()}
        yield from claude_ai.fitted(
            crawl.rows,
            crawl.files(),
            lambda rows, notes: tree.frame(metadata, rows, crawl.coverage + notes) | searchable,
        ).items()
    else:
        yield from tree.frame(metadata, crawl.rows, crawl.coverage).items()
        yield from tree.in_references(crawl.files()).items()
        yield DATABASE, database()


def _pack(archive: zipfile.ZipFile, top: str, path: str, source: bytes | Path) -> None:
    entry = zipfile.ZipInfo(f"{top}/{path}")  # its default date is fixed
    entry.create_system = 3  # Unix, wherever it is built
    entry.external_attr = (0o100755 if resources.is_launcher(path) else 0o100644) << 16
    if isinstance(source, Path) and path.endswith(_NOT_COMPRESSED):
        entry.file_size = tree.size(source)
        with source.open("rb") as original, archive.open(entry, "w") as packed:
            shutil.copyfileobj(original, packed)
    else:
        archive.writestr(entry, tree.read(source), zipfile.ZIP_DEFLATED, compresslevel=1)


def _start_indexing(crawl: Crawl, database: Path, helper: Executor | None) -> Callable[[], Path]:
    """Gives a function that returns once the search index is written."""
    pages = [
        ({name: value for name, value in row.items() if name in INDEXED_FIELDS}, row["markdown_path"])
        for row in crawl.rows
    ]
    job = partial(_write_search_index, crawl.folder, pages, database)
    return helper.submit(job).result if helper else job


def _write_search_index(folder: Path, pages: list[tuple[dict[str, object], str]], database: Path) -> Path:
    database.unlink(missing_ok=True)  # a killed build may have had the same process number
    try:
        with IndexWriter(str(database)) as index:
            for row, path in pages:
                index.add(row, (folder / path).read_bytes())
            index.finish().close()
    except sqlite3.OperationalError as error:
        raise WebToSkillError(f"Cannot write to {database.parent} ({error}); free some space and try again.") from None
    return database
