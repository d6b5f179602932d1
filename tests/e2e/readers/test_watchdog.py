import sys
from concurrent.futures.process import BrokenProcessPool

import pytest

from webtoskill.crawl.workers import run_in_new_process
from webtoskill.readers.unreadable import Unreadable

# The job is given as text, since a new process cannot import a test.
JOB = """
import ctypes, time
from webtoskill.readers import watchdog
watchdog.PATIENCE = 0.2
with watchdog.watched(True):
    {}
time.sleep(0.4)
"""


def test_a_parser_that_hangs_in_native_code_is_ended():
    with pytest.raises(BrokenProcessPool):
        run_in_new_process(exec, JOB.format("ctypes.PyDLL(None).sleep(60)"), {})


def test_a_long_file_gets_more_time_and_the_limit_ends_with_the_job():
    assert run_in_new_process(exec, JOB.format("watchdog.allow(30); time.sleep(0.4); watchdog.allow(0)"), {}) is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_parser_cannot_fill_the_memory():
    job = """
from webtoskill.readers import watchdog
watchdog.MOST_MEMORY = 600_000_000
with watchdog.watched(True):
    bytes({})
bytes(700_000_000)
"""
    assert run_in_new_process(exec, job.format(100_000_000), {}) is None
    with pytest.raises(Unreadable, match="GB of memory"):
        run_in_new_process(exec, job.format(700_000_000), {})
