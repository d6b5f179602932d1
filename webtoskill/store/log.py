"""`crawl.log`: flat JSON lines with `time`, `stage`, `event` and the event's own fields.

A run of stage `crawl` logs `run.start`, then one of `page.saved`, `page.failed` (`reason`, `detail`),
`page.duplicate` (`duplicate_of`) and `page.skipped` for each `url`, then `run.done`.
A refresh that is refused ends with an `error` instead, whose `last_crawl_kept` is true.
"""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from webtoskill.store.files import json_line

NAME = "crawl.log"
Event = dict[str, Any]


def append(path: Path, stage: str, event: str, **fields: object) -> Event:
    record = {"time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), "stage": stage, "event": event, **fields}
    with path.open("a", encoding="utf-8", newline="\n") as log:
        log.write(json_line(record))
    return record


def mend(path: Path) -> None:
    """Drops a last line that a kill or a full disk cut short, which the next event would be joined to."""
    if path.exists() and not (content := path.read_bytes()).endswith(b"\n"):
        os.truncate(path, content.rfind(b"\n") + 1)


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
    for line in reversed(path.read_bytes().splitlines() if path.exists() else []):
        try:
            event = json.loads(line)
        except ValueError:
            continue
        if not isinstance(event, dict) or event.get("stage") == "prepare":
            continue
        if events and (event.get("event") == "run.done" or events[-1].get("event") == "run.start"):
            yield events[::-1]
            events = []
        events.append(event)
    if events:
        yield events[::-1]
