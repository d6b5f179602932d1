"""The item pipelines that write a crawl. They come after any of the user's, and publish what those leave.

Each stages its part; `publish` swaps all of it in once the run is accepted.
"""

from typing import Any, Self, cast

from scrapy.crawler import Crawler

from webtoskill.crawl.session import Session
from webtoskill.records.outcomes import Outcome, Saved


class Pipeline:
    """Hands each of our items to `take` as its outcome. Other spiders' items pass through."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def session(self) -> Session:
        return cast(Session, getattr(self.crawler.spider, "session", None))

    def process_item(self, item: Any) -> Any:
        if outcome := self.outcome_of(item):
            self.take(outcome)
        return item

    def outcome_of(self, item: Any) -> Outcome | None:
        return self.session.items.outcome_of(item) if self.session and self.session.plan.save else None

    def take(self, outcome: Outcome) -> None:
        if isinstance(outcome, Saved):
            self.take_page(outcome)

    def take_page(self, saved: Saved) -> None:
        raise NotImplementedError
