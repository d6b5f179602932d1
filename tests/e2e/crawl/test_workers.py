"""Jobs that travel in one batch keep their own fates."""

import asyncio
import os
from concurrent.futures.process import BrokenProcessPool
from types import SimpleNamespace

from webtoskill.crawl.workers import Workers


def test_a_job_that_fails_or_kills_its_process_costs_only_itself():
    async def run_all():
        workers = Workers(SimpleNamespace(max_pages=10, discover=True))
        try:
            numbers = [workers.run(int, text) for text in ["0", "1", "2", "3", "4", "five", "6"]]
            return await asyncio.gather(*numbers, workers.run(os._exit, 1), return_exceptions=True)
        finally:
            workers.close()

    *numbers, killer = asyncio.run(run_all())
    assert isinstance(numbers.pop(5), ValueError)
    assert numbers == [0, 1, 2, 3, 4, 6]
    assert isinstance(killer, BrokenProcessPool)
