"""What both spiders do: turn their arguments into a plan, and run it."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import ExitStack, aclosing
from pathlib import Path
from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from twisted.python.failure import Failure

from webtoskill.crawl import job
from webtoskill.crawl.finish import finish
from webtoskill.crawl.result import OUTCOME_MARK, Result, Watcher
from webtoskill.crawl.run import Run
from webtoskill.crawl.workers import Workers
from webtoskill.errors import WebToSkillError, explain
from webtoskill.items import Outcome
from webtoskill.outputs.skill.task import build_in_task, check_metadata
from webtoskill.outputs.validate import validate
from webtoskill.pipelines.images import Images
from webtoskill.plan import Plan
from webtoskill.scheduling.arguments import unpacked


class PlanSpider(Spider):
    """Yields outcomes, not requests: the engine awaits its downloads one by one, which fixes their order."""

    plan: Plan
    run: Run

    def __init__(
        self, plan: Plan | None = None, workers: Workers | None = None, watcher: Watcher | None = None, **arguments: str
    ) -> None:
        super().__init__()
        # scrapyd adds arguments of its own, such as `_job`.
        self._arguments = {name: value for name, value in arguments.items() if not name.startswith("_")}
        if "url" in arguments:  # under an ASCII locale, Chinese arrives as escaped bytes
            self._arguments["url"] = arguments["url"].encode(errors="surrogateescape").decode(errors="replace")
        self._given_plan, self._workers, self._watcher = plan, workers, watcher or Watcher()
        self._pipeline_error: BaseException | None = None
        self.refused_hosts: set[str] = set()
        self.result = Result()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._note_pipeline_error, signals.item_error)
        crawler.signals.connect(spider._set_exit_status, signals.engine_stopped)
        return spider

    def make_plan(self, arguments: dict[str, str]) -> Plan:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Any]:
        cleanup = ExitStack()
        try:
            self.plan = self._given_plan or self.make_plan(cleanup.enter_context(unpacked(self._arguments)))
            if self.plan.task:
                check_metadata(self.plan.task, self.plan.options)
            self._workers = self._workers or Workers(self.plan)
            with job.opened(self.plan, self.crawler, self._workers, self._watcher) as self.run:
                async with aclosing(job.outcomes(self.run)) as outcomes:
                    async for outcome in outcomes:
                        yield outcome
                        self._raise_pipeline_error()
                await self._finish()
            self.result.error = ""
        except (WebToSkillError, OSError) as error:
            self.result.error = explain(error)
            raise CloseSpider("failed", error=True) from None
        except Exception as error:
            self.result.error, self.result.crash = f"An unexpected error ended the run: {error!r}", error
            raise
        finally:
            cleanup.close()
            self._images.cancel()
            if self._workers:
                self._workers.close()

    def closed(self, reason: str) -> None:
        """The log's last word is what `webtoskill schedule` reads."""
        outcome = json.dumps({"error": self.result.error, "zip": self.result.zip and str(self.result.zip)})
        if self.result.error:
            self.logger.error(self.result.error)
        self.logger.info("%s%s", OUTCOME_MARK, outcome)
        # scrapyd deletes all but the newest logs, even those of running jobs.
        if (log := self.settings["LOG_FILE"]) and not Path(log).exists():
            Path(log).write_text(f"{OUTCOME_MARK}{outcome}\n", encoding="utf-8")

    async def _finish(self) -> None:
        run, plan, result = self.run, self.plan, self.result
        result.outcomes, result.site, result.warnings = list(run.ledger.outcomes.values()), run.site, run.warnings
        if not plan.save:
            result.refused_hosts = sorted(self.refused_hosts)
            return
        while (pipelines := self.crawler.engine.scraper.slot) and not pipelines.is_idle():
            await asyncio.sleep(0)
        self._raise_pipeline_error()
        limit = self.settings.getint("WEBTOSKILL_MAX_CONSECUTIVE_TIMEOUTS")
        result.is_refresh = bool(run.previous)
        result.images = await self._images.paths()
        result.refused_hosts = sorted(self.refused_hosts)
        result.done = await finish(run, result.images, limit, result.refused_hosts)
        if (report := validate(plan.crawl.index))["status"] != "complete":
            raise WebToSkillError(report["errors"][0])
        if plan.task:
            built = build_in_task(plan.task, plan.options, run.workers.pool)
            result.zip = built.path.absolute()
            result.warnings += built.warnings

    @property
    def _images(self) -> Images:
        images = self.crawler.get_item_pipeline(Images)
        assert images
        return images

    def _set_exit_status(self) -> None:
        """Scrapy would call an interrupted crawl a success."""
        self.crawler.stats.set_value("finish_reason_error", bool(self.result.error))

    def _note_pipeline_error(self, item: Outcome, failure: Failure) -> None:
        self._pipeline_error = failure.value

    def _raise_pipeline_error(self) -> None:
        """Scrapy would go on after a full disk, and the page would be counted although it is lost."""
        if self._pipeline_error:
            raise self._pipeline_error
