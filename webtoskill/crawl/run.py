"""What the parts of one run share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from webtoskill import urls
from webtoskill.crawl.outcomes import Ledger
from webtoskill.crawl.result import Watcher
from webtoskill.crawl.workers import Workers
from webtoskill.plan import Plan
from webtoskill.profiles import Profiles
from webtoskill.store import log
from webtoskill.store.crawl import Row
from webtoskill.store.site import SiteRecord
from webtoskill.store.state import State

if TYPE_CHECKING:
    from webtoskill.crawl.downloads import Fetcher


@dataclass
class Run:
    plan: Plan
    profiles: Profiles
    state: State
    fetcher: "Fetcher"
    workers: Workers
    watcher: Watcher
    previous: dict[str, Row]  # the finished crawl that this one refreshes, by page key
    earlier_site: SiteRecord  # what the last discovery found
    site: SiteRecord = field(default_factory=SiteRecord)
    ledger: Ledger = field(default_factory=Ledger)
    warnings: list[str] = field(default_factory=list)
    stopped_by_timeouts: bool = False
    follows_discovery: bool = False
    is_done: bool = False  # `run.done` is logged, and stays the last event
    needs_browser: set[str] = field(default_factory=set)  # addresses known to, beside those of such hosts
    may_follow: Callable[[str, str], bool] | None = None  # a route's veto on a page's redirect, from and to

    @property
    def crawl_delays(self) -> dict[str, float]:
        return self.site.crawl_delays

    def log(self, event: str, stage: str = "", **fields: object) -> log.Event:
        stage = stage or ("crawl" if self.plan.save else "prepare")
        record = log.append(self.plan.crawl.log, stage, event, **fields)
        self.watcher.event(record)
        return record

    def warn(self, sentence: str) -> None:
        if sentence not in self.warnings:
            self.warnings.append(sentence)
            self.log("warning", detail=sentence)

    def reached_limit(self, sentence: str) -> None:
        if sentence not in self.site.limits:
            self.site.limits.append(sentence)
            self.log("discovery.limit", "prepare", detail=sentence)

    def explored(self, url: str, passes: int, converged: bool, truncated: bool) -> None:
        self.log("navigation.explored", "prepare", url=url, passes=passes, converged=converged, truncated=truncated)
        if truncated:
            self.reached_limit("A menu was too large to open completely, so pages may be missing.")

    def show_progress(self, waiting: int) -> None:
        self.watcher.progress(len(self.ledger.outcomes), len(self.ledger.outcomes) + waiting)

    def previous_key(self, url: str) -> str:
        """The key under which the last crawl saved this address's page, if it did and may be relied on."""
        key = urls.page_key(url)
        key = key if key in self.previous else self.earlier_site.aliases.get(key, "")
        return key if key in self.previous and not self.plan.options.fresh else ""
