"""Makes an item of each outcome, and follows it through the pipelines, which may edit or drop it."""

import asyncio
from dataclasses import replace
from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from webtoskill.content.comparison import word_counts
from webtoskill.items import PageItem, UrlItem
from webtoskill.records.outcomes import Duplicate, Failed, Outcome, Reason, Saved
from webtoskill.records.reading import Page
from webtoskill.text import words

_EDITABLE = ("title", "description", "language", "keywords", "markdown", "html", "images")


class ItemTracker:
    def __init__(self, crawler: Crawler) -> None:
        self._most_pending = crawler.settings.getint("CONCURRENT_ITEMS")
        self._pending: dict[str, Outcome] = {}  # with their text, while the pipelines have them
        self._has_moved = asyncio.Event()
        self._error: BaseException | None = None
        # All by the URL that was asked for.
        self.listed: dict[str, str] = {}  # the line for the URL list
        self.outcomes: dict[str, Outcome] = {}  # as they left the pipelines, without their text
        self.crawled_urls: dict[str, str] = {}  # the final URL of each page to which a pipeline gave another
        crawler.signals.connect(self._scraped, signals.item_scraped)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._failed, signals.item_error)

    def page_item(self, outcome: Outcome, listed_url: str) -> PageItem:
        self._pending[outcome.url], self.listed[outcome.url] = outcome, listed_url
        item = PageItem(listed_url, outcome.url, type(outcome).__name__.lower())
        if isinstance(outcome, Saved):
            content = {name: getattr(outcome.page, name) for name in _EDITABLE}
            content |= {"keywords": list(outcome.page.keywords), "images": list(outcome.page.images)}
            content |= {"fetched_by": outcome.fetched_by, "partial": outcome.partial, "stale": bool(outcome.stale)}
            content |= {"source_type": outcome.kind.value, "part_of": outcome.part_of}
            return replace(item, final_url=outcome.final_url, reason=outcome.stale, **content)
        if isinstance(outcome, Failed):
            return replace(item, reason=str(outcome))
        if isinstance(outcome, Duplicate):
            return replace(item, final_url=outcome.duplicate_of, reason=outcome.detail)
        return item

    def url_item(self, outcome: Outcome, listed_url: str) -> UrlItem:
        self._pending[outcome.url], self.listed[outcome.url] = outcome, listed_url
        return UrlItem(listed_url, outcome.url, outcome.page.title if isinstance(outcome, Saved) else "")

    def outcome_of(self, item: Any) -> Outcome | None:
        """The item's outcome with the edits made so far, or None for an item that is not one of ours."""
        fields = vars(item) if type(item) is PageItem else ItemAdapter(item)  # the adapter is slow, and used often
        requested = fields.get("requested_url") or fields.get("url", "")
        if isinstance(outcome := self._pending.get(requested), Saved):
            edits = {name: fields[name] for name in _EDITABLE if name in fields}
            if edits := {name: value for name, value in edits.items() if value != getattr(outcome.page, name)}:
                outcome = replace(outcome, page=_edited(outcome.page, edits, outcome.final_url))
                fields.update({name: getattr(outcome.page, name) for name in _EDITABLE if name in fields})
            if fields["url"] != self.listed[requested]:
                self.crawled_urls.setdefault(requested, outcome.final_url)
                outcome, self.listed[requested] = replace(outcome, final_url=fields["url"]), fields["url"]
            self._pending[requested] = outcome
        return outcome

    async def wait(self, for_all: bool = False) -> None:
        """Waits until the pipelines have room, or have finished. Raises what one of them has raised.

        Scrapy would go on after a full disk, and the page would be counted although it is lost.
        """
        while not self._error and len(self._pending) > (0 if for_all else self._most_pending):
            self._has_moved.clear()
            await self._has_moved.wait()
        if self._error:
            raise self._error

    def _scraped(self, item: Any) -> None:
        if not ItemAdapter.is_item(item):
            self._stop(TypeError(f"An item pipeline returned {item!r}; it must return the item or raise DropItem."))
        elif outcome := self.outcome_of(item):
            self._end(outcome.without_text() if isinstance(outcome, Saved) else outcome)
        else:
            self._stop(ValueError("An item pipeline returned an item without its `requested_url`."))

    def _dropped(self, item: Any, exception: Exception) -> None:
        if outcome := self.outcome_of(item):
            self._end(dropped(outcome, exception))
            if isinstance(item, UrlItem):
                del self.listed[outcome.url]

    def _failed(self, failure: Failure) -> None:
        self._stop(failure.value)

    def _end(self, outcome: Outcome) -> None:
        self.outcomes[outcome.url] = outcome
        del self._pending[outcome.url]
        self._has_moved.set()

    def _stop(self, error: BaseException | None) -> None:
        self._error = self._error or error
        self._has_moved.set()


def dropped(outcome: Outcome, why: Exception) -> Outcome:
    """What a dropped item counts as. One that had no page keeps its own reason."""
    return Failed(outcome.url, Reason.DROPPED, str(why)) if isinstance(outcome, Saved) else outcome


def _edited(page: Page, edits: dict[str, Any], url: str) -> Page:
    """The page with a pipeline's edits. What was taken out of the Markdown stays in none of the other fields."""
    if "markdown" not in edits:
        return replace(page, **edits)
    from webtoskill.content.markdown_to_html import to_html
    from webtoskill.readers.pages import page_from_html

    markdown = edits["markdown"]
    rebuilt = page_from_html(to_html(markdown, breaks=False), url, page.title)
    removed = {word.lower() for word in word_counts(page.markdown).keys() - word_counts(markdown).keys()}
    follows: dict[str, Any] = {
        "html": rebuilt.html,
        "images": [image for image in page.images if image in markdown],
        "keywords": [keyword for keyword in page.keywords if removed.isdisjoint(words(keyword.lower()))],
    }
    derived = {
        name: getattr(rebuilt, name)
        for name in ("title", "description")
        if not removed.isdisjoint(words(getattr(page, name).lower()))
    }
    return replace(page, **(follows | derived | edits))
