"""Which outcomes become items, under which URLs, and which of those make up the URL list."""

from dataclasses import replace

from webtoskill.crawl.item_tracker import ItemTracker
from webtoskill.crawl.outcomes import Outcomes
from webtoskill.crawl.report import Report
from webtoskill.items import PageItem, UrlItem
from webtoskill.plan import Plan
from webtoskill.records.outcomes import Duplicate, Outcome, Saved


class Listing:
    """A document or an API description is listed once. Each of its further pages is an item but has no line."""

    def __init__(self, plan: Plan, crawled: Outcomes, items: ItemTracker, report: Report) -> None:
        self._plan, self._crawled, self._items, self._report = plan, crawled, items, report
        self._parts: dict[str, list[str]] = {}  # listed URL -> the URLs of its further pages

    def pages_of(self, outcome: Outcome) -> list[Outcome]:
        """What to make items of. `prepare` leaves out a document that only repeats other pages."""
        if isinstance(outcome, Duplicate) and outcome.detail and not self._plan.save:
            self._report.log("link.left_out", url=outcome.url, detail=outcome.detail)
            return []
        if isinstance(outcome, Duplicate) and outcome.url in self._items.listed:
            return []  # it has been given out as a further page
        if not isinstance(outcome, Saved) or not outcome.parts or not self._plan.save:
            return [outcome]
        # A link to one operation may have stood for its whole viewer, and two items cannot share a URL.
        parts = [replace(part, url=f"{part.url}#") if part.url == outcome.url else part for part in outcome.parts]
        parts = [part for part in parts if part.url not in self._items.listed]
        self._parts[outcome.url] = [part.url for part in parts]
        return [replace(outcome, parts=()), *parts]

    def item_for(self, outcome: Outcome) -> PageItem | UrlItem:
        """A discovered page is listed where it ended, unless that URL has an outcome of its own."""
        plan, url = self._plan, outcome.url
        is_discovered = plan.discover or plan.route
        if is_discovered and isinstance(outcome, Saved) and outcome.final_url not in self._crawled.outcomes:
            url = outcome.final_url
        return self._items.page_item(outcome, url) if plan.save else self._items.url_item(outcome, url)

    def outcomes(self) -> list[Outcome]:
        """As they left the pipelines, in the order of the list. A document's further pages follow its first."""
        final = self._items.outcomes
        order = (url for listed in self._crawled.outcomes for url in (listed, *self._parts.get(listed, ())))
        return [final[url] for url in dict.fromkeys((*order, *final)) if url in final]

    def further_pages(self) -> set[str]:
        """One is listed after all, and so left out here, if a link led straight to it, as to an API's operation."""
        return {url for parts in self._parts.values() for url in parts if url not in self._crawled.outcomes}

    def lines(self) -> list[str]:
        lines, further = self._items.listed, self.further_pages()
        return [lines[page.url] for page in self.outcomes() if page.url in lines and page.url not in further]
