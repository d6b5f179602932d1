"""Logs each outcome as it happens."""

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler

from webtoskill.crawl.component import RunComponent
from webtoskill.items import Failed, Outcome, Saved


class Events(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._logged: dict[str, str] = {}

    def process_item(self, item: Outcome) -> Outcome:
        event = f"page.{type(item).__name__.lower()}"
        if self._logged.get(item.url) != event:  # a page that was read again is news only if it ended otherwise
            self._logged[item.url] = event
            fields = _facts(item) if isinstance(item, Saved) else ItemAdapter(item).asdict()
            if isinstance(item, Failed):
                fields = {"url": item.url, "reason": item.label, "detail": item.detail}
            self.run.log(event, done=len(self._logged), **fields)
        return item


def _facts(item: Saved) -> dict[str, object]:
    unusual = {
        "final_url": item.final_url != item.url and item.final_url,
        "partial": item.partial,
        "stale": item.stale,
        "lost_words": item.page.lost_words,
        "notes": "; ".join(item.page.notes),
    }
    return {"url": item.url, "fetched_by": item.fetched_by, **{name: value for name, value in unusual.items() if value}}
