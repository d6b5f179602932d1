"""Visits that run ahead of the crawl loop, within a bound on the bytes that they hold."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from webtoskill.crawl.in_flight import SPARE_TABS
from webtoskill.records.outcomes import Visit

MOST_BYTES = 24 << 20  # of responses; each takes a few times its size until the loop has taken it

# Makes a visit, and calls its argument with the size of each response.
Visitor = Callable[[Callable[[int], None]], Coroutine[Any, Any, Visit]]


@dataclass
class _Entry:
    visitor: Visitor
    task: asyncio.Task[Visit] | None = None
    size: int = 0
    is_downloading: bool = False


class ReadAhead:
    """A queue of visits that start in order, as room allows, and are taken in order, whenever they end."""

    def __init__(self, downloads_at_once: int, most_bytes: int = MOST_BYTES) -> None:
        # More than may be in flight, so that the next request is always ready.
        self._most_downloading, self._most_bytes = downloads_at_once + SPARE_TABS, most_bytes
        self._entries: deque[_Entry] = deque()
        self._unstarted: deque[_Entry] = deque()
        self._downloading = self._bytes = 0

    def __len__(self) -> int:
        return len(self._entries)

    def append(self, visitor: Visitor) -> None:
        self._entries.append(entry := _Entry(visitor))
        self._unstarted.append(entry)
        self._start_more()

    def prepend(self, visitors: list[Visitor]) -> None:
        entries = [_Entry(visitor) for visitor in reversed(visitors)]
        self._entries.extendleft(entries)
        self._unstarted.extendleft(entries)
        self._start_more()

    async def take(self) -> Visit:
        entry = self._entries[0]
        visit = await (entry.task or self._start(self._unstarted.popleft()))
        self._entries.popleft()
        self._bytes -= entry.size
        self._start_more()
        return visit

    async def cancel(self) -> None:
        self._unstarted.clear()
        tasks = [entry.task for entry in self._entries if entry.task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _start_more(self) -> None:
        while self._unstarted and self._downloading < self._most_downloading and self._bytes < self._most_bytes:
            self._start(self._unstarted.popleft())

    def _start(self, entry: _Entry) -> asyncio.Task[Visit]:
        def note_response(size: int) -> None:
            entry.size += size
            self._bytes += size
            self._downloading -= entry.is_downloading
            entry.is_downloading = False
            self._start_more()

        entry.is_downloading = True
        self._downloading += 1
        entry.task = asyncio.create_task(entry.visitor(note_response))
        return entry.task
