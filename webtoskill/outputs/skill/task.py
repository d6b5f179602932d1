"""Building in a task folder, again and again: the user's metadata survives, and unchanged input is not packed twice."""

import json
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import metadata as metadata_format
from webtoskill.outputs.skill.build import Built, Crawl, build
from webtoskill.outputs.skill.draft import draft
from webtoskill.outputs.skill.metadata import Metadata
from webtoskill.plan import Options
from webtoskill.store import files
from webtoskill.store.task import TaskFolder


def check_metadata(task: TaskFolder, options: Options) -> None:
    """A wrong name or metadata file is refused before the crawl, not after it."""
    if options.name is not None:
        metadata_format.check_name(options.name)
    if options.metadata or task.metadata.exists():
        metadata_format.load(options.metadata or task.metadata)


def build_in_task(task: TaskFolder, options: Options, helper: Executor | None = None) -> Built:
    """`helper` offers another core."""
    crawl, record = Crawl.read(task.crawl.index), _read_record(task.draft_record)
    metadata, warnings = _settle_metadata(task, options, crawl, record)
    path = task.zips / f"{metadata['name']}.zip"
    built = build(crawl, metadata, path, options.target, helper)
    return Built(path, warnings + built.warnings)


def _settle_metadata(
    task: TaskFolder, options: Options, crawl: Crawl, record: dict[str, Any]
) -> tuple[Metadata, list[str]]:
    """The metadata to build with, and warnings. It goes into the task folder unless that would undo an edit."""
    drafts, warnings = record.get("drafts", []), []
    if source := options.metadata or (task.metadata if _is_edited(task.metadata, drafts) else None):
        metadata = metadata_format.load(source)
        before = _digest(metadata)
        metadata["name"] = options.name or metadata["name"]
        for field, url in metadata_format.match_pages(metadata, crawl.rows):
            warnings.append(f"Dropped {url} from the metadata ({field}): the crawl has no such page.")
        if source.resolve() == task.metadata.resolve():
            may_write = _digest(metadata) != before
        elif may_write := not _is_edited(task.metadata, [*drafts, record.get("copy", "")]):
            record["copy"] = _digest(metadata)
    else:
        metadata, may_write = draft(crawl.rows, options.name), True
        # The draft before stays on record too, in case the run dies between the two writes.
        record["drafts"] = [*drafts[-1:], _digest(metadata)]
    if may_write:
        files.write(task.draft_record, json.dumps(record))
        files.write(task.metadata, metadata_format.dump(metadata))
    return metadata, warnings


def _read_record(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def _is_edited(metadata_file: Path, ours: list[str]) -> bool:
    """Whether the file holds anything but what we wrote there, going by these digests."""
    try:
        return metadata_file.exists() and _digest(metadata_format.load(metadata_file)) not in ours
    except WebToSkillError:
        return True


def _digest(metadata: Metadata) -> str:
    return urls.digest(json.dumps(metadata, sort_keys=True))
