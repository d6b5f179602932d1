"""`crawl.log`: flat JSON lines with `time`, `stage`, `event` and the event's own fields.

A run of stage `crawl` logs `run.start`, then one of `page.saved`, `page.failed` (`reason`, `detail`),
`page.duplicate` (`duplicate_of`) and `page.skipped` for each `url`, then `run.done`.
A refresh that is refused ends with an `error` instead, whose `last_crawl_kept` is true.
"""

import json
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from webtoskill.store.files import json_line, write

NAME = "crawl.log"
LARGEST = 64 << 20  # nightly runs would grow it for ever
Event = dict[str, Any]


def append(path: Path, stage: str, event: str, **fields: object) -> Event:
    record = {"time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), "stage": stage, "event": event, **fields}
    with path.open("a", encoding="utf-8", newline="\n") as log:
        log.write(json_line(record))
    return record


def trim(path: Path) -> None:
    """Before a run, drops a last line that was cut short, and the older half of a log that has grown too long."""
    content = path.read_bytes() if path.exists() else b""
    kept = content[: content.rfind(b"\n") + 1]
    if len(kept) > LARGEST:
        kept = kept[-LARGEST // 2 :].partition(b"\n")[2]
    if len(kept) < len(content):
        write(path, kept)


def events(path: Path) -> list[Event]:
    """Every event of every run, oldest first."""
    return list(_parsed(path.read_bytes().splitlines() if path.exists() else []))


def _parsed(lines: Iterable[bytes]) -> Iterator[Event]:
    for line in lines:
        try:
            event = json.loads(line)
        except ValueError:
            continue
        if isinstance(event, dict):
            yield event


def last_run(path: Path) -> list[Event]:
    """The events of the latest crawl that was not refused. It is finished only if the last of them is `run.done`."""
    return next((run for run in _runs(path) if not run[-1].get("last_crawl_kept")), [])


def refusal(path: Path) -> str:
    """Why the latest run left the crawl before it as it was, if it did."""
    ending = next(_runs(path), [{}])[-1]
    return str(ending.get("detail")) if ending.get("last_crawl_kept") else ""


def _runs(path: Path) -> Iterator[list[Event]]:
    """The events of each crawl, latest crawl first."""
    events: list[Event] = []
    for event in _parsed(reversed(path.read_bytes().splitlines() if path.exists() else [])):
        if event.get("stage") == "prepare":
            continue
        if events and (event.get("event") == "run.done" or events[-1].get("event") == "run.start"):
            yield events[::-1]
            events = []
        events.append(event)
    if events:
        yield events[::-1]
