"""Ends a worker process whose parser hangs or fills the memory. Native code cannot be stopped in any gentler way."""

import faulthandler
import multiprocessing
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason

PATIENCE = 60.0  # seconds for any file; a reader asks for more once it knows the file to be long
MOST_MEMORY = 4_000_000_000  # bytes; a PDF of 2,000 pages takes an eighth of this


@contextmanager
def watched(is_wanted: bool) -> Iterator[None]:
    if not is_wanted:
        yield
        return
    allow(0)
    try:
        with _limited_memory():
            yield
    finally:
        faulthandler.cancel_dump_traceback_later()


@contextmanager
def _limited_memory() -> Iterator[None]:
    """Only in a worker, and on Linux: the other systems do not enforce such a limit."""
    if sys.platform != "linux" or not multiprocessing.parent_process():
        yield
        return
    import resource

    before, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    is_lower = before != resource.RLIM_INFINITY and before < MOST_MEMORY
    resource.setrlimit(resource.RLIMIT_DATA, (before if is_lower else MOST_MEMORY, ceiling))
    try:
        yield
    except MemoryError:
        raise Unreadable(Reason.TOO_LARGE, f"it takes more than {MOST_MEMORY / 1e9:g} GB of memory") from None
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (before, ceiling))


def allow(extra_seconds: float) -> None:
    """Starts the time limit anew. Does nothing in the main process."""
    if multiprocessing.parent_process():
        faulthandler.dump_traceback_later(PATIENCE + extra_seconds, exit=True, file=_nowhere())


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)
