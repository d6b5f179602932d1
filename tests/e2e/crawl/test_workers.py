"""Jobs that travel in one batch keep their own fates."""

import asyncio
import os
from concurrent.futures.process import BrokenProcessPool
from types import SimpleNamespace

from webtoskill.crawl.workers import Workers

from support.commands import run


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


def test_the_main_process_does_not_wait_for_the_cleaning_rules_to_load():
    modules = "webtoskill.runner, webtoskill.spiders.pages, webtoskill.middlewares.retry, webtoskill.pipelines.publish"
    loaded = run("python", "-c", f"import sys, {modules}; print(*sys.modules)").stdout.split()
    assert "webtoskill.crawl.conversion" in loaded
    assert "webtoskill.content.passes" not in loaded
