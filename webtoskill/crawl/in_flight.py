"""The limit on pages in flight. Scrapy applies CONCURRENT_REQUESTS only to what passes its scheduler."""

import asyncio
from collections import deque
from types import TracebackType

ANSWERS_TO_RECOVER = 20  # good ones in a row, for each place that is given back


class InFlightLimit:
    """A first-come, first-served semaphore that halves when a site is overloaded and then grows back."""

    def __init__(self, most: int) -> None:
        self.most = self.allowed = most
        self._active = self._good_answers = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    def note_status(self, status: int) -> None:
        if status in (429, 503):
            self.allowed, self._good_answers = max(self.allowed // 2, 1), 0
            return
        self._good_answers += 1
        if self._good_answers == ANSWERS_TO_RECOVER:
            self.allowed, self._good_answers = min(self.allowed + 1, self.most), 0
            self._admit()

    async def __aenter__(self) -> None:
        self._waiting.append(turn := asyncio.get_running_loop().create_future())
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # it had been admitted already
                self._leave()
            raise

    async def __aexit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._leave()

    def _leave(self) -> None:
        self._active -= 1
        self._admit()

    def _admit(self) -> None:
        while self._waiting and self._active < self.allowed:
            if not (turn := self._waiting.popleft()).cancelled():
                self._active += 1
                turn.set_result(None)
