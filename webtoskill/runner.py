"""Runs a plan in this process. Scrapy's reactor starts once, so a command has one run."""

import gc
import logging

from webtoskill.crawl.result import Result, Watcher
from webtoskill.crawl.workers import Workers
from webtoskill.errors import WebToSkillError
from webtoskill.plan import Plan


def run(plan: Plan, watcher: Watcher) -> Result:
    gc.disable()  # importing makes many objects and no garbage
    workers = Workers(plan, may_fork=True)
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.settings import Settings

    from webtoskill.spiders.discover import DiscoverSpider
    from webtoskill.spiders.pages import PagesSpider

    settings = Settings()
    settings.setmodule("webtoskill.settings", "project")
    settings.set("LOG_INSTALL_ROOT_HANDLER", False)
    # A command has no feed, no log and no stats to show, and these take time to import and on every page.
    settings.setdict({"EXTENSIONS_BASE": {}, "DOWNLOADER_STATS": False})
    logging.disable()
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(PagesSpider if plan.save else DiscoverSpider)
    crawl = process.crawl(crawler, plan=plan, workers=workers, watcher=watcher)
    gc.freeze()
    gc.enable()
    process.start()
    if crawl.done() and not crawl.cancelled():
        crawl.result()  # raises what kept the spider from starting
    result: Result = crawler.spider.result if crawler.spider else Result()  # type: ignore[attr-defined]
    if result.crash:
        raise result.crash
    if result.error:
        raise RunFailed(result)
    return result


class RunFailed(WebToSkillError):
    def __init__(self, result: Result) -> None:
        super().__init__(result.error)
        self.result = result
