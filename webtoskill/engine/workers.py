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
from typing import TYPE_CHECKING, TypeVar

import webtoskill.engine.reading  # noqa: F401  # loaded before the first job, and only once where workers fork

if TYPE_CHECKING:
    from webtoskill.plan import Plan

MOST_WORKERS = 4
Result = TypeVar("Result")


class Workers:
    """A page or two are not worth a process. Forking is safe only before any thread or reactor has started."""

    def __init__(self, plan: "Plan", may_fork: bool = False) -> None:
        wanted = plan.max_pages > 1 if plan.discover or plan.route else plan.save and len(plan.urls) > 2
        self.count = min(os.cpu_count() or 1, MOST_WORKERS) if wanted else 1
        self._pool = _started(self.count, may_fork and sys.platform == "linux") if wanted else None
        self._alone = asyncio.Lock()

    async def run(self, job: Callable[..., Result], *arguments: object) -> Result:
        """Raises BrokenProcessPool only if this very job kills its process."""
        if not (pool := self._pool):
            return job(*arguments)
        try:
            return await asyncio.wrap_future(pool.submit(job, *arguments))
        except BrokenProcessPool:
            if pool is self._pool:
                self._pool = _started(self.count)
        async with self._alone:
            with _started(1) as pool:
                return await asyncio.wrap_future(pool.submit(job, *arguments))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None


def _started(count: int, fork: bool = False) -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork" if fork else "spawn"), _prepare)
    for _ in range(count):
        pool.submit(int)  # the pool starts a process only for a job
    return pool


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)  # downloads are the serial part, so they go first
    gc.freeze()
    gc.enable()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
