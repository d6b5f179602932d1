"""What both spiders do: turn their arguments into a plan, and run it."""

import json
from collections.abc import AsyncGenerator
from contextlib import ExitStack, aclosing, suppress
from pathlib import Path
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from webtoskill import settings as project_settings
from webtoskill.access import Access
from webtoskill.crawl import session
from webtoskill.crawl.result import INTERRUPTED, OUTCOME_MARK, Result, Watcher
from webtoskill.crawl.session import Session
from webtoskill.crawl.workers import Workers
from webtoskill.errors import WebToSkillError, explain
from webtoskill.outputs.skill.task import build_in_task, check_metadata
from webtoskill.outputs.validate import validate
from webtoskill.pipelines.images import Images
from webtoskill.pipelines.publish import publish
from webtoskill.plan import Plan
from webtoskill.scheduling.arguments import unpacked


class PlanSpider(Spider):
    """Yields items and no requests. The crawl awaits its own downloads, which fixes the order of their results."""

    access: Access  # read by the address guard
    session: Session  # read by the pipelines

    def __init__(
        self, plan: Plan | None = None, workers: Workers | None = None, watcher: Watcher | None = None, **arguments: str
    ) -> None:
        super().__init__()
        # scrapyd adds arguments of its own, such as `_job`.
        self._arguments = {name: value for name, value in arguments.items() if not name.startswith("_")}
        if "url" in arguments:  # under an ASCII locale, Chinese arrives as escaped bytes
            self._arguments["url"] = arguments["url"].encode(errors="surrogateescape").decode(errors="replace")
        self._plan, self._workers, self._watcher = plan, workers, watcher or Watcher()
        self._running: AsyncGenerator[Any] | None = None
        self.result = Result()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._set_exit_status, signals.engine_stopped)
        # `-s ITEM_PIPELINES=…` replaces the whole table, so our own components are put back beside the user's.
        for table in ("ADDONS", "ITEM_PIPELINES", "DOWNLOADER_MIDDLEWARES"):
            for name, order in getattr(project_settings, table).items():
                crawler.settings[table].setdefault(name, order)
        parallel = spider._plan.options.parallel if spider._plan else spider._arguments.get("parallel", "").strip()
        if parallel and str(parallel).isdecimal():  # anything else is refused with the other options
            crawler.settings.set("CONCURRENT_REQUESTS", int(parallel), "spider")
        return spider

    def make_plan(self, arguments: dict[str, str]) -> Plan:
        raise NotImplementedError

    async def start(self) -> AsyncGenerator[Any]:
        self._running = self._run()
        async for item in self._running:
            yield item

    async def closed(self, reason: str) -> None:
        """The log's last word is what `webtoskill schedule` reads."""
        if self._running:  # Scrapy just abandons `start` when it closes a spider early
            with suppress(RuntimeError):  # it has been cancelled, and is ending by itself
                await self._running.aclose()
        if self.result.error == INTERRUPTED:
            if reason != "shutdown":
                self.result.error = f"The run was stopped ({reason}); run it again, with more room, to continue."
            if hasattr(self, "session"):
                self.session.log_stop(reason, self.result.error)
        outcome = json.dumps({"error": self.result.error, "zip": self.result.zip and str(self.result.zip)})
        if self.result.error:
            self.logger.error(self.result.error)
        self.logger.info("%s%s", OUTCOME_MARK, outcome)
        # scrapyd deletes all but the newest logs, even those of running jobs.
        if (log := self.settings["LOG_FILE"]) and not Path(log).exists():
            Path(log).write_text(f"{OUTCOME_MARK}{outcome}\n", encoding="utf-8")

    async def _run(self) -> AsyncGenerator[Any]:
        try:
            with ExitStack() as stack:
                self._open(stack)
                async with aclosing(self.session.run()) as items:
                    async for item in items:
                        yield item
                await self._finish()
            self.result.error = ""
        except (WebToSkillError, OSError) as error:
            self.result.error = explain(error)
            streak = self.session.report.stop_reason if hasattr(self, "session") else None
            raise CloseSpider(streak.value if streak else "failed", error=True) from None
        except CloseSpider:
            raise
        except Exception as error:
            self.result.error, self.result.crash = f"An unexpected error ended the run: {error!r}", error
            self.logger.exception("The run crashed")
            raise CloseSpider("crashed", error=True) from None
        finally:
            if self._workers:
                self._workers.close()
        if reason := self.session.report.stop_reason:
            raise CloseSpider(reason.value)

    def _open(self, stack: ExitStack) -> None:
        plan = self._plan or self.make_plan(stack.enter_context(unpacked(self._arguments)))
        if plan.task:
            check_metadata(plan.task, plan.options)
        self.access = plan.access
        self._workers = self._workers or Workers(plan)
        self.session = stack.enter_context(session.opened(plan, self.crawler, self._workers, self._watcher))
        if images := self.crawler.get_item_pipeline(Images):
            stack.callback(images.cancel)

    async def _finish(self) -> None:
        current, result = self.session, self.result
        plan = current.plan
        result.outcomes = current.listing.outcomes()
        result.site, result.warnings = current.site, current.report.warnings
        result.waited_on_network = current.downloads.has_mostly_waited
        if plan.save:
            await publish(current, self.crawler, result)
            if (report := validate(plan.crawl.index))["status"] != "complete":
                raise WebToSkillError(report["errors"][0])
        else:
            current.accept()
        result.refused_hosts = sorted(current.report.refused_hosts)
        if plan.task:
            built = build_in_task(plan.task, plan.options, current.workers.pool)
            result.zip = built.path.absolute()
            result.warnings += built.warnings

    def _set_exit_status(self) -> None:
        """Scrapy would call an interrupted crawl a success."""
        self.crawler.stats.set_value("finish_reason_error", bool(self.result.error))
