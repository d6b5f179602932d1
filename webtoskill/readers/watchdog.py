"""Ends a worker process whose parser hangs. Native code cannot be interrupted in any gentler way."""

import faulthandler
import multiprocessing
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

PATIENCE = 60.0  # seconds for any file; a reader asks for more once it knows the file to be long


@contextmanager
def watched(is_wanted: bool) -> Iterator[None]:
    if not is_wanted:
        yield
        return
    allow(0)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def allow(extra_seconds: float) -> None:
    """Starts the time limit anew. Does nothing in the main process."""
    if multiprocessing.parent_process():
        faulthandler.dump_traceback_later(PATIENCE + extra_seconds, exit=True, file=_nowhere())


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)
