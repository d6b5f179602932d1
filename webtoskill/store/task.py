"""A task folder: one crawl, its metadata and its zip."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypedDict, cast

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.store import files, url_list
from webtoskill.store.crawl import CrawlFolder


class TaskRecord(TypedDict, total=False):
    """`task.json`: what a later run must know and could not download again."""

    start_urls: list[str]
    discover: bool  # whether they stand for whole manuals
    name: str  # of the last skill that was built
    drafts: list[str]  # digests of the last drafts that went into the metadata file
    copy: str  # digest of the last `--metadata` file that was copied there


def state_beside(list_file: Path) -> Path:
    return list_file.parent / ".state"


def note_crawl_of(list_file: Path, crawl: CrawlFolder) -> None:
    """Leaves a file beside a prepared list that names the other folder into which it was crawled."""
    files.write(_pointer_beside(list_file), os.fsencode(crawl.path.resolve()))


def crawl_of(list_file: Path) -> CrawlFolder | None:
    pointer = _pointer_beside(list_file)
    return CrawlFolder(Path(os.fsdecode(pointer.read_bytes()))) if pointer.is_file() else None


def _pointer_beside(list_file: Path) -> Path:
    return list_file.with_name(f".{list_file.name}.crawl")


class TaskFolder:
    def __init__(self, path: Path, debug: bool = False) -> None:
        self.path = path
        self.crawl = CrawlFolder(path / ("crawl-debug" if debug else "crawl"))
        # A trial keeps everything to itself, so that it never replaces a full build.
        products = self.crawl.path if debug else path
        self.metadata = products / "skill-metadata.json"
        self.zips = products / "generate_skill"
        self.previous_zips = products / "previous"
        self._record = products / "task.json"

    def record(self) -> TaskRecord:
        if not self._record.is_file():
            return self._record_in_state()
        with suppress(ValueError):
            if _is_record(fields := json.loads(files.read_text(self._record))):
                return cast("TaskRecord", fields)
        raise WebToSkillError(f"{self._record} is damaged; delete it and run the command again.")

    def update(self, changes: TaskRecord) -> None:
        record = self.record()
        if record | changes != record or not self._record.exists():
            files.write(self._record, json.dumps(record | changes, ensure_ascii=False, indent=2) + "\n")

    def discovers(self, starts: Sequence[str]) -> bool:
        """Whether these URLs continue a task that took whole manuals."""
        record = self.record()
        return record.get("discover", False) and not _keys(record.get("start_urls", [])).isdisjoint(_keys(starts))

    def claim(self, starts: Sequence[str], discover: bool, may_drop: bool = False) -> None:
        """Records the start URLs. More than before extend the skill; others, or fewer, would replace it."""
        if self.crawl.index.exists():
            self._check_owners(starts, may_drop)
        self.update({"start_urls": list(starts), "discover": discover})

    def _check_owners(self, starts: Sequence[str], may_drop: bool) -> None:
        saved, given = [row["url"] for row in self.crawl.finished_rows()], _keys(starts)
        owners = self.record().get("start_urls")
        if not owners:  # the stage commands made the folder, so only the site is known
            dropped = saved[:1] if _sites(saved).isdisjoint(_sites(starts)) else []
        else:
            dropped = [url for url in owners if urls.page_key(url) not in given]
            if len(dropped) < len(owners):  # a URL that gave no page, such as a mistyped one, may simply go
                sites = _sites(saved)
                dropped = [] if may_drop else [url for url in dropped if urls.site(url) in sites]
        if dropped:
            more = f" and {len(dropped) - 1} more" if dropped[1:] else ""
            drop = ", pass --fresh to drop it" if owners and len(dropped) < len(owners) else ""
            raise WebToSkillError(
                f"{self.path} belongs to {dropped[0]}{more}; give that too to extend its skill{drop}, "
                "or choose another folder with --task-dir."
            )

    def _record_in_state(self) -> TaskRecord:
        """Release 0.1 kept these facts in `.state/`."""
        state, record = state_beside(self.crawl.url_list), TaskRecord()
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            fields = json.loads((state / "drafted-metadata").read_bytes())
            record["drafts"], record["copy"] = list(fields.get("drafts", [])), str(fields.get("copy", ""))
        with suppress(WebToSkillError):
            starts = url_list.read(state / "start-urls.txt")
            record["start_urls"], record["discover"] = starts, len(starts) == 1
        return record


def _is_record(fields: object) -> bool:
    if not isinstance(fields, dict):
        return False
    lists = [fields.get("start_urls", []), fields.get("drafts", []), [fields.get("name", ""), fields.get("copy", "")]]
    return all(isinstance(texts, list) and all(isinstance(text, str) for text in texts) for texts in lists)


def _keys(addresses: Sequence[str]) -> set[str]:
    return set(map(urls.page_key, addresses))


def _sites(addresses: Sequence[str]) -> set[str]:
    return set(map(urls.site, addresses))
