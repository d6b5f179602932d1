"""Crawls of real loopback servers by the real spiders, in this process. One takes a tenth of a new process's time."""

import asyncio
import os
import threading
from contextlib import chdir
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from click.testing import CliRunner
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.reactor import install_reactor

from webtoskill import runner
from webtoskill.cli import main
from webtoskill.crawl.workers import Workers
from webtoskill.plan import Options, Plan
from webtoskill.settings import WEBTOSKILL_LONGEST_PAUSE
from webtoskill.spiders.discover import DiscoverSpider
from webtoskill.spiders.pages import PagesSpider

from .commands import environment
from .crawls import Crawl

A_DAY = 24 * 3600  # as the time limit of a download, it tells that deadline from every other timer
NO_CLOCKS = {"WEBTOSKILL_RETRY_PAUSE": 0, "WEBTOSKILL_LONGEST_PAUSE": 0, "DOWNLOAD_TIMEOUT": A_DAY}


@cache
def reactor_loop():
    """A reactor starts only once, so all tests share one, in a thread of its own."""
    started, found = threading.Event(), []

    def run():
        asyncio.set_event_loop(loop := asyncio.new_event_loop())
        install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
        from twisted.internet import reactor

        found.append(loop)
        reactor.callWhenRunning(started.set)
        reactor.run(installSignalHandlers=False)

    threading.Thread(target=run, daemon=True).start()
    started.wait()
    return found[0]


def run_spider(spider, settings=None, **arguments):
    """Runs any spider under the project's settings, and returns its crawler."""

    async def crawl():
        project = Settings()
        project.setmodule("webtoskill.settings", "project")
        project.setdict(NO_CLOCKS | (settings or {}), "cmdline")
        crawler = Crawler(spider, project)
        await crawler.crawl_async(**arguments)
        return crawler

    return asyncio.run_coroutine_threadsafe(crawl(), reactor_loop()).result(120)


def time_out(handler):
    """A route that never answers. It brings the download's deadline forward, so that no test waits or races a clock."""
    from twisted.internet import reactor

    def expire():
        for call in reactor.getDelayedCalls():
            if call.getTime() - reactor.seconds() > A_DAY / 2:
                call.reset(0)

    reactor.callFromThread(expire)
    handler.rfile.read()  # until the client hangs up
    handler.close_connection = True


def _crawl(plan, settings, watcher=None):
    no_processes = Workers(replace(plan, discover=False, save=False, route=None))
    spider = PagesSpider if plan.save else DiscoverSpider
    return run_spider(spider, settings, plan=plan, workers=no_processes, watcher=watcher)


def run_plan(plan, server, settings=None):
    """Gives the crawl folder, with the spider's `result` and Scrapy's `stats`."""
    crawler = _crawl(plan, settings)
    result = crawler.spider.result
    crawl = Crawl(plan.crawl.path, SimpleNamespace(stdout=str(result.zip), stderr=result.error), server.origin)
    crawl.result, crawl.stats = result, crawler.stats.get_stats()
    return crawl


def build(server, task, settings=None, start="/docs/", **options):
    """What `webtoskill skill` does."""
    plan = Plan.skill([server.url(start)], Options(task_dir=task, **{"render": "never"} | options))
    return run_plan(plan, server, settings)


def prepare(server, folder, settings=None, start="/docs/"):
    plan = Plan.prepare([server.url(start)], folder / "url-list.txt", Options(render="never"))
    return run_plan(plan, server, settings)


def crawl_list(server, folder, paths=None, settings=None):
    """Without `paths`, takes the list that is in the folder."""
    if paths is not None:
        (folder / "url-list.txt").write_text("".join(f"{server.url(path)}\n" for path in paths))
    return run_plan(Plan.fetch_list(folder / "url-list.txt", folder, Options(render="never")), server, settings)


def webtoskill(*args, cwd=".", env=None, status=0):
    """Like `commands.webtoskill`, but with no process of its own and no pause before a retry."""

    def run(plan, watcher):
        result = _crawl(plan, {"WEBTOSKILL_LONGEST_PAUSE": WEBTOSKILL_LONGEST_PAUSE}, watcher).spider.result
        if result.error:
            raise result.crash or runner.RunFailed(result)
        return result

    with chdir(cwd), patch.dict(os.environ, environment(**env or {}), clear=True), patch.object(runner, "run", run):
        done = CliRunner().invoke(main, list(map(str, args)), prog_name="webtoskill", catch_exceptions=False)
    assert status is None or done.exit_code == status, done.output
    assert "Traceback" not in done.stderr, done.stderr
    return SimpleNamespace(stdout=done.stdout, stderr=done.stderr, returncode=done.exit_code)


def skill(server, task, *options, start="/docs/", **more):
    """The `skill` command, for a test of its options or of what it prints."""
    done = webtoskill("skill", server.url(start), "--task-dir", task, *options, **more)
    return Crawl(Path(task, "crawl"), done, server.origin)
