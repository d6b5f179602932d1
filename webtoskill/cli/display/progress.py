"""Progress on stderr: a bar on a terminal, an occasional line elsewhere."""

import re
import sys
import time

import click

from webtoskill import runner
from webtoskill.crawl.result import Result, Watcher
from webtoskill.plan import Plan
from webtoskill.store.log import Event

BAR_WIDTH = 30
SECONDS_BETWEEN_LINES = 10
SECONDS_BETWEEN_BARS = 0.1


def say(text: str) -> None:
    """Site text must not drive the terminal."""
    click.echo(printable(text), err=True)


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


class Progress(Watcher):
    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._shown = 0.0 if self._is_terminal else time.monotonic()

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
        if self._is_terminal:
            filled = "#" * (BAR_WIDTH * done // max(total, 1))
            click.echo(f"\r[{filled:-<{BAR_WIDTH}}] {done}/{total} pages\x1b[K", nl=False, err=True)
        else:
            say(f"{done}/{total} pages")

    def clear(self) -> None:
        if self._is_terminal:
            click.echo("\r\x1b[K", nl=False, err=True)


def watched_run(plan: Plan, progress: Progress | None = None) -> Result:
    progress = progress or Progress()
    try:
        return runner.run(plan, progress)
    finally:
        progress.clear()
