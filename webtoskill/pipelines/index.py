"""Appends a row for each page whose files are written."""

from scrapy.crawler import Crawler

from webtoskill.content.keywords import MOST_KEYWORDS
from webtoskill.crawl.component import RunComponent
from webtoskill.items import Outcome, Saved
from webtoskill.store.crawl import new_row


class Index(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._written: set[str] = set()

    def process_item(self, item: Outcome) -> Outcome:
        if isinstance(item, Saved) and not self.run.previous and item.url not in self._written:
            self.run.plan.crawl.append_row(new_row(item, item.page.keywords[:MOST_KEYWORDS]), first=not self._written)
            self._written.add(item.url)
        return item
