"""The limit on pages in flight. Scrapy applies CONCURRENT_REQUESTS only to what passes its scheduler."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from types import TracebackType

ANSWERS_TO_RECOVER = 20  # good ones in a row, for each place that is given back
SPARE_TABS = 2  # for pages that have loaded; with one, the cores wait while both tabs wait for a drawn frame


class InFlightLimit:
    """A first-come, first-served semaphore that halves when a site is overloaded and then grows back."""

    def __init__(self, most: int) -> None:
        self.most = self.allowed = most
        self._active = self._good_answers = 0
        self._tabs = asyncio.Semaphore(most + SPARE_TABS)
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

    @asynccontextmanager
    async def until_loaded(self) -> AsyncIterator[Callable[[], None]]:
        """Holds a place until the function that it gives is called, or the block ends.

        A rendered page is still being read once the site has sent all of it, so the next one may load meanwhile.
        """
        is_held = True

        def leave() -> None:
            nonlocal is_held
            if is_held:
                is_held = False
                self._leave()

        async with self._tabs:
            await self.__aenter__()
            try:
                yield leave
            finally:
                leave()

    def _leave(self) -> None:
        self._active -= 1
        self._admit()

    def _admit(self) -> None:
        while self._waiting and self._active < self.allowed:
            if not (turn := self._waiting.popleft()).cancelled():
                self._active += 1
                turn.set_result(None)
