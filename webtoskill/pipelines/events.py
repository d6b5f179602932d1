"""Logs each URL's outcome in `crawl.log`."""

from dataclasses import asdict
from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler

from webtoskill.crawl.item_tracker import dropped
from webtoskill.pipelines import Pipeline
from webtoskill.records.outcomes import Failed, Outcome, Saved
from webtoskill.records.reading import SourceKind


class Events(Pipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._count = 0
        crawler.signals.connect(self._dropped, signals.item_dropped)

    def take(self, outcome: Outcome) -> None:
        self._count += 1
        self.session.report.log(f"page.{type(outcome).__name__.lower()}", "", done=self._count, **_fields(outcome))

    def _dropped(self, item: Any, exception: Exception) -> None:
        if not self.session:
            return
        url = ItemAdapter(item)["requested_url"]
        if not self.session.plan.save:
            self.session.report.log("link.left_out", url=url, detail=f"a pipeline dropped it: {exception}")
        elif outcome := self.outcome_of(item):
            self.take(dropped(outcome, exception))


def _fields(outcome: Outcome) -> dict[str, object]:
    if isinstance(outcome, Failed):
        return {"url": outcome.url, "reason": outcome.label, "detail": outcome.detail}
    if not isinstance(outcome, Saved):
        return {name: value for name, value in asdict(outcome).items() if value}
    unusual = {
        "final_url": outcome.final_url != outcome.url and outcome.final_url,
        "source_type": outcome.kind is not SourceKind.HTML and outcome.kind.value,
        "partial": outcome.partial,
        "stale": outcome.stale,
        "lost_words": outcome.page.lost_words,
        "notes": "; ".join(outcome.page.notes),
    }
    facts = {name: value for name, value in unusual.items() if value}
    return {"url": outcome.url, "fetched_by": outcome.fetched_by, **facts}
