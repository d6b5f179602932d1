"""The `validate` report: is a crawl whole, and what failed? Its size does not depend on the site's."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from webtoskill.errors import WebToSkillError
from webtoskill.portable.text import clip
from webtoskill.store import log
from webtoskill.store.crawl import CrawlFolder, Row, RunDone, paths_of
from webtoskill.store.log import Event

EXAMPLES = 5
LONGEST_TEXT = 300
_OUTCOMES = ("page.saved", "page.failed", "page.duplicate", "page.skipped")
_TOTALS = ("requested", "attempted", "succeeded", "failed", "duplicate_final_urls", "skipped_pages_after_timeout_stop")


def validate(index: Path) -> dict[str, Any]:
    crawl = CrawlFolder.of_index(index)
    run = crawl.last_run()
    done = run[-1] if run and run[-1].get("event") == "run.done" else None
    failures = _summary(run, "page.failed", "reason", "detail")
    duplicates = _summary(run, "page.duplicate", "duplicate_of")
    rows: list[Row] = []
    listed: list[str] = []
    try:
        rows = crawl.rows()
        listed = crawl.urls_taken(run)
    except WebToSkillError as error:
        errors = [str(error)]
    else:
        found = list(faults(crawl, rows, done))
        counted = [
            ("requested", len(listed) + (done or {}).get("further_pages", 0), "The list stands for {} pages"),
            ("failed", failures["count"], "The log has {} failed pages"),
            ("duplicate_final_urls", duplicates["count"], "The log has {} duplicates"),
        ]
        for name, count, fact in counted:
            if done and done.get(name) != count:
                found.append(f"{fact.format(count)}, but run.done has {name} = {done.get(name)}")
        errors = [f"{fault}; run the crawl again." for fault in found]
    report = {
        "status": "error" if errors else "complete",
        "url_count": len(listed),
        "index_rows": len(rows),
        "html_paths_checked": len(rows),
        "run_done": done and _bounded(done),
        "failure_summary": failures,
        "duplicate_summary": duplicates,
    }
    if refusal := log.refusal(crawl.log):
        report["refused_refresh"] = _bounded(refusal)
    return report | {"errors": _bounded(errors)} if errors else report


def faults(crawl: CrawlFolder, rows: list[Row], done: Event | None) -> Iterator[str]:
    """Each way in which the index, its files and the last `run.done` disagree."""
    if not rows:
        yield "The index has no rows"
    if repeated := len(rows) - len({row["url"] for row in rows}):
        yield f"{repeated} rows of the index repeat another row's URL"
    if missing := _not_inside(crawl.path, paths_of(rows)):
        yield f"{len(missing)} files of the index are missing from the crawl folder, such as {missing[0]}"
    if done is None:
        yield f"{crawl.log} does not end with run.done, so the last crawl did not finish"
    elif RunDone.__required_keys__ - done.keys() or not all(isinstance(done[name], int) for name in _TOTALS):
        yield "run.done lacks some of its counts"
    else:
        yield from _wrong_totals(done, len(rows))


def _not_inside(folder: Path, paths: list[str]) -> list[str]:
    """The paths that are not ordinary files below `folder`. A symbolic link could lead anywhere, so none counts."""

    @cache
    def files_in(subfolder: str) -> set[str]:
        place = folder.resolve() / subfolder
        try:
            if "\\" in subfolder or not place.is_relative_to(folder.resolve()) or place.resolve() != place:
                return set()
            return {entry.name for entry in os.scandir(place) if entry.is_file(follow_symlinks=False)}
        except (OSError, ValueError):
            return set()

    def inside(path: str) -> bool:
        subfolder, _, name = path.rpartition("/")
        return not path.startswith("/") and name in files_in(subfolder)

    return [path for path in paths if not inside(path)]


def _wrong_totals(done: Event, rows: int) -> Iterator[str]:
    requested, attempted, succeeded, failed, duplicates, skipped = (done[name] for name in _TOTALS)
    if succeeded != rows:
        yield f"The index has {rows} rows, but run.done counts {succeeded} as succeeded"
    if attempted != succeeded + failed + duplicates:
        yield f"run.done counts {attempted} as attempted, but {succeeded + failed + duplicates} outcomes"
    if requested != attempted + skipped:
        yield f"run.done counts {requested} as requested, but {attempted + skipped} as attempted or skipped"
    if skipped and not (done["stopped_by_consecutive_timeouts"] or done.get("stopped_by_consecutive_refusals")):
        yield f"run.done counts {skipped} as skipped without a timeout stop"


def _summary(run: list[Event], kind: str, *fields: str) -> dict[str, Any]:
    # A page that was read again, in the browser say, counts as it ended.
    latest = {str(event.get("url")): event for event in run if event.get("event") in _OUTCOMES}
    events = [event for event in latest.values() if event["event"] == kind]
    # One example of every reason comes before a second of any.
    firsts = {str(event.get("reason")): number for number, event in reversed(list(enumerate(events)))}
    chosen = list(dict.fromkeys([*sorted(firsts.values()), *range(len(events))]))[:EXAMPLES]
    examples = [{name: events[number].get(name) for name in ("url", *fields)} for number in sorted(chosen)]
    return {"count": len(events), "examples": _bounded(examples), "examples_truncated": len(events) > EXAMPLES}


def _bounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _bounded(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_bounded(item) for item in value[: 2 * EXAMPLES]]
    return clip(value, LONGEST_TEXT) if isinstance(value, str) else value
