"""Builds in a task folder, run after run: the user's metadata and the skill's name stay, and the last zip is kept."""

import json
from concurrent.futures import Executor
from pathlib import Path

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import claude_ai, install
from webtoskill.outputs.skill import metadata as metadata_format
from webtoskill.outputs.skill.build import Built, Crawl, build
from webtoskill.outputs.skill.draft import draft
from webtoskill.outputs.skill.metadata import LONGEST_DESCRIPTION, Metadata
from webtoskill.plan import Options
from webtoskill.store import files
from webtoskill.store.task import TaskFolder


def check_metadata(task: TaskFolder, options: Options) -> None:
    """Refuses a wrong name or metadata file before the crawl, not after it."""
    if options.name is not None:
        metadata_format.check_name(options.name)
    if options.metadata or task.metadata.exists():
        metadata_format.load(options.metadata or task.metadata)


def build_in_task(task: TaskFolder, options: Options, workers: Executor | None = None) -> Built:
    crawl, last_name = Crawl.read(task.crawl.index), _last_name(task)
    if source := options.metadata or (task.metadata if _is_edited(task, task.record().get("drafts", [])) else None):
        metadata, warnings = _given_metadata(task, source, options.name, crawl)
    else:
        metadata, warnings = _drafted_metadata(task, options.name or last_name, options.target, crawl), []
    path, previous = (folder / f"{metadata['name']}.zip" for folder in (task.zips, task.previous_zips))
    warnings += build(crawl, metadata, path, options.target, workers, previous).warnings
    if last_name and last_name != metadata["name"] and (renamed := task.zips / f"{last_name}.zip").is_file():
        task.previous_zips.mkdir(exist_ok=True)
        moved = renamed.replace(task.previous_zips / renamed.name)
        warnings.append(f"The zip with the skill's old name is now {moved}.")
    task.update({"name": metadata["name"]})
    if options.install:
        places = install.install(str(path), install.agent_folders(Path.home()), earlier_build=previous)
        warnings.append(f"Installed in {' and '.join(map(str, places))}.")
    return Built(path, warnings)


def _last_name(task: TaskFolder) -> str | None:
    """The name of the skill that the folder last built. Before that was recorded, its metadata has it."""
    if (name := task.record().get("name")) and metadata_format.is_name(name):
        return name
    return metadata_format.load(task.metadata)["name"] if task.metadata.exists() else None


def _drafted_metadata(task: TaskFolder, name: str | None, target: str, crawl: Crawl) -> Metadata:
    room = claude_ai.LONGEST_DESCRIPTION if target == "claude-ai" else LONGEST_DESCRIPTION
    metadata = draft(crawl.rows, name, room, crawl.markdown)
    # The draft before stays on record too, in case the run dies between the two writes.
    task.update({"drafts": list(dict.fromkeys([*task.record().get("drafts", [])[-1:], _digest(metadata)]))})
    files.write(task.metadata, metadata_format.dump(metadata))
    return metadata


def _given_metadata(task: TaskFolder, source: Path, name: str | None, crawl: Crawl) -> tuple[Metadata, list[str]]:
    """The user's metadata, and warnings. It is copied into the task folder unless that would undo an edit."""
    metadata, record = metadata_format.load(source), task.record()
    before = _digest(metadata)
    metadata["name"] = name or metadata["name"]
    warnings = [
        f"Dropped {url} from the metadata ({field}): the crawl has no such page."
        for field, url in metadata_format.match_pages(metadata, crawl.rows)
    ]
    if source.resolve() == task.metadata.resolve():
        may_write = _digest(metadata) != before
    elif may_write := not _is_edited(task, [*record.get("drafts", []), record.get("copy", "")]):
        task.update({"copy": _digest(metadata)})
    if may_write:
        files.write(task.metadata, metadata_format.dump(metadata))
    return metadata, warnings


def _is_edited(task: TaskFolder, ours: list[str]) -> bool:
    """Whether the metadata file holds anything but what we wrote there, going by these digests."""
    try:
        return task.metadata.exists() and _digest(metadata_format.load(task.metadata)) not in ours
    except WebToSkillError:
        return True


def _digest(metadata: Metadata) -> str:
    return urls.digest(json.dumps(metadata, sort_keys=True))
