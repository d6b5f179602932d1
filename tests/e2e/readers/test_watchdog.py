from concurrent.futures.process import BrokenProcessPool

import pytest

from webtoskill.crawl.workers import run_in_new_process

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
