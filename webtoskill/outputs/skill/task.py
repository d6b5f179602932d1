"""Building in a task folder, again and again: the user's metadata survives, and unchanged input is not packed twice."""

import hashlib
import json
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from webtoskill import urls
from webtoskill.outputs.skill import metadata as metadata_format
from webtoskill.outputs.skill.build import Built, Crawl, build, fingerprint
from webtoskill.outputs.skill.draft import draft
from webtoskill.outputs.skill.metadata import Metadata
from webtoskill.store import files


def build_in_task(
    index: Path,
    metadata_file: Path,
    draft_record: Path,
    zip_folder: Path,
    *,
    name: str | None,
    given_metadata: Path | None,
    target: str,
    helper: Executor | None = None,
) -> Built:
    """Writes `<zip_folder>/<name>.zip`, and the metadata that it used to `metadata_file`."""
    if name:
        metadata_format.check_name(name)
    crawl = Crawl.read(index)
    record = _read_record(draft_record)
    warnings = []
    if users := given_metadata or _edited(metadata_file, record):
        metadata = metadata_format.load(users)
        before = _digest(metadata) if users.resolve() == metadata_file.resolve() else None
        metadata["name"] = name or metadata["name"]
        for field, url in metadata_format.match_pages(metadata, crawl.rows):
            warnings.append(f"Dropped {url} from the metadata ({field}): the crawl has no such page.")
        record["drafts"] = []
    else:
        metadata, before = draft(crawl.rows, name), None
        # The draft before stays on record too, in case the run dies between these two writes.
        record["drafts"] = [*record.get("drafts", [])[-1:], _digest(metadata)]
        files.write(draft_record, json.dumps(record))
    if _digest(metadata) != before:
        files.write(metadata_file, metadata_format.dump(metadata))

    path = zip_folder / f"{metadata['name']}.zip"
    inputs = fingerprint(crawl, metadata, target)
    if record.get("inputs") != inputs or not path.is_file() or record.get("zip") != _file_digest(path):
        record |= {"warnings": build(crawl, metadata, path, target, helper).warnings, "inputs": inputs}
        record["zip"] = _file_digest(path)
    files.write(draft_record, json.dumps(record))
    return Built(path, warnings + record["warnings"])


def _read_record(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


def _edited(metadata_file: Path, record: dict[str, Any]) -> Path | None:
    """The file, if it holds anything but a draft of ours."""
    if metadata_file.exists() and _digest(metadata_format.load(metadata_file)) not in record.get("drafts", []):
        return metadata_file
    return None


def _digest(metadata: Metadata) -> str:
    return urls.digest(json.dumps(metadata, sort_keys=True))


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
