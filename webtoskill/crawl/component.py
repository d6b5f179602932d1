"""What the middlewares and pipelines share."""

from typing import TYPE_CHECKING, Self, cast

from scrapy.crawler import Crawler

if TYPE_CHECKING:
    from webtoskill.crawl.run import Run


class RunComponent:
    """A Scrapy component with access to the spider's run."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def run(self) -> "Run":
        return cast("Run", self.crawler.spider.run)  # type: ignore[union-attr]
