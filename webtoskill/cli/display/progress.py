"""Progress on stderr: a bar on a terminal, an occasional line elsewhere."""

import sys
import time

import click

from webtoskill import runner
from webtoskill.crawl.result import Result, Watcher
from webtoskill.plan import Plan
from webtoskill.portable.text import printable
from webtoskill.store.log import Event

BAR_WIDTH = 30
SECONDS_BETWEEN_LINES = 10
SECONDS_BETWEEN_BARS = 0.1
SECONDS_BEFORE_ESTIMATE = 5  # until then the start's fixed costs would distort it


def say(text: str) -> None:
    """Site text must not drive the terminal."""
    click.echo(printable(text), err=True)


class Progress(Watcher):
    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._started = time.monotonic()
        self._shown = 0.0 if self._is_terminal else self._started

    def event(self, event: Event) -> None:
        if event["event"] == "scope":
            self.clear()
            say(f"Scope: {event['scope']}")
        elif event["event"] == "internal_error":
            self.clear()
            say(f"An error in the code failed {event['url']}:\n{event['traceback']}")

    def progress(self, done: int, total: int) -> None:
        if time.monotonic() - self._shown < (SECONDS_BETWEEN_BARS if self._is_terminal else SECONDS_BETWEEN_LINES):
            return
        self._shown = time.monotonic()
        text = f"{done}/{total} pages{time_left(done, total, self._shown - self._started)}"
        if self._is_terminal:
            filled = "#" * (BAR_WIDTH * done // max(total, 1))
            click.echo(f"\r[{filled:-<{BAR_WIDTH}}] {text}\x1b[K", nl=False, err=True)
        else:
            say(text)

    def clear(self) -> None:
        if self._is_terminal:
            click.echo("\r\x1b[K", nl=False, err=True)


def time_left(done: int, total: int, seconds: float) -> str:
    """An estimate for the pages known so far, to append to the count."""
    if seconds < SECONDS_BEFORE_ESTIMATE or not 0 < done < total:
        return ""
    left = (total - done) * seconds / done
    return f", about {round(left / 60)} min left" if left >= 90 else f", about {max(round(left), 1)} s left"


def watched_run(plan: Plan, progress: Progress | None = None) -> Result:
    progress = progress or Progress()
    try:
        return runner.run(plan, progress)
    finally:
        progress.clear()
