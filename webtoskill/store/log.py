"""`crawl.log`: flat JSON lines with `time`, `stage`, `event` and the event's own fields.

A run of stage `crawl` logs `run.start`, then one of `page.saved`, `page.failed` (`reason`, `detail`),
`page.duplicate` (`duplicate_of`) and `page.skipped` for each `url`, then `run.done`.
"""

import json
import time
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


def last_run(path: Path) -> list[Event]:
    """The events of the latest crawl, which is finished only if the last of them is `run.done`."""
    events: list[Event] = []
    for line in reversed(path.read_bytes().splitlines() if path.exists() else []):
        try:
            event = json.loads(line)
        except ValueError:
            continue  # cut short by a kill or a full disk
        if not isinstance(event, dict) or event.get("stage") == "prepare":
            continue
        if events and event.get("event") == "run.done":
            break
        events.append(event)
        if event.get("event") == "run.start":
            break
    return events[::-1]
