"""Processes that convert pages while the next one downloads."""

import asyncio
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from webtoskill import readers
from webtoskill.content.clean.template import Template
from webtoskill.profiles import Profile

if TYPE_CHECKING:
    from webtoskill.plan import Plan

MOST_WORKERS = 4
LARGEST_BATCH = 8
_WARM_UP_PAGE = (
    "<title>Warm</title><nav><ul><li><a href=a>One</a></ul></nav><main><h1>Warm</h1><p>A <a href=b>link</a>."
    "<pre><code class=language-sh>true</code></pre><table><tr><th>Key<tr><td>Value</table></main>"
)
Result = TypeVar("Result")
Job = tuple[Callable[[], object], asyncio.Future[Any]]


class Workers:
    """A page or two are not worth a process. Forking is safe only before any thread or reactor has started."""

    def __init__(self, plan: "Plan", may_fork: bool = False) -> None:
        wanted = plan.max_pages > 1 if plan.discover or plan.route else plan.save and len(plan.urls) > 2
        self.count = min(os.cpu_count() or 1, MOST_WORKERS) if wanted else 1
        self.pool = _started(self.count, may_fork and sys.platform == "linux") if wanted else None
        self._alone = asyncio.Lock()
        self._waiting: list[Job] = []
        self._busy: set[asyncio.Task[None] | None] = set()

    async def run(self, job: Callable[..., Result], *arguments: object) -> Result:
        """Raises BrokenProcessPool only if this very job kills its process."""
        if not self.pool:
            return job(*arguments)
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((partial(job, *arguments), answer))
        self._hand_over()
        with suppress(BrokenProcessPool):
            return await answer
        return await self._run_alone(job, *arguments)

    def rehearse(self, job: Callable[..., object], *arguments: object) -> None:
        """Has the workers that would be idle meanwhile do a job too, so that they load what such jobs need."""
        if self.pool:
            with suppress(BrokenProcessPool):
                for _ in range(self.count - 1):
                    self.pool.submit(job, *arguments)

    async def run_apart(self, job: Callable[..., Result], *arguments: object) -> Result:
        """Like `run`, but never in this process, which the job might end."""
        return await (self.run if self.pool else self._run_alone)(job, *arguments)

    async def _run_alone(self, job: Callable[..., Result], *arguments: object) -> Result:
        async with self._alone:
            with _started(1) as pool:
                return await asyncio.wrap_future(pool.submit(job, *arguments))

    def close(self) -> None:
        if self.pool:
            self.pool.shutdown(cancel_futures=True)
            self.pool = None

    def _hand_over(self) -> None:
        """Each trip to a worker wakes two threads and a process, so jobs that have to wait travel together."""
        while self.pool and self._waiting and len(self._busy) < self.count + (len(self._waiting) >= LARGEST_BATCH):
            batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
            self._busy.add(asyncio.create_task(self._work(self.pool, batch)))

    async def _work(self, pool: ProcessPoolExecutor, batch: list[Job]) -> None:
        try:
            results = await asyncio.wrap_future(pool.submit(_each, [call for call, _ in batch]))
        except Exception as error:
            results = [error] * len(batch)
            if isinstance(error, BrokenProcessPool) and pool is self.pool:
                self.pool = _started(self.count)
        self._busy.discard(asyncio.current_task())
        self._hand_over()
        for (_, answer), result in zip(batch, results, strict=True):
            if answer.cancelled():
                continue
            if isinstance(result, Exception):
                answer.set_exception(result)
            else:
                answer.set_result(result)


def run_in_new_process(job: Callable[..., Result], *arguments: object) -> Result:
    """For a job outside a crawl. Raises BrokenProcessPool if it ends that process."""
    with _started(1) as pool:
        return pool.submit(job, *arguments).result()


def _each(calls: list[Callable[[], object]]) -> list[object]:
    results: list[object] = []
    for call in calls:
        try:
            results.append(call())
        except Exception as error:  # the others of the batch are still wanted
            results.append(error)
    return results


def _started(count: int, fork: bool = False) -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork" if fork else "spawn"), _prepare)
    for _ in range(count):
        pool.submit(_warm_up if count > 1 else int)  # the pool starts a process only for a job
    return pool


def _warm_up() -> None:
    """Loads what the first jobs will need, while the main process is still importing Scrapy."""
    readers.read(readers.Resource("http://localhost/", readers.HTML, _WARM_UP_PAGE), Profile(), Template())
    import_module("webtoskill.crawl.page_files")


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)  # downloads are the serial part, so they go first
    gc.freeze()
    gc.set_threshold(20_000)  # a page makes thousands of objects and next to no cycles
    gc.enable()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
