"""Holds documents back until all HTML pages are known, and then leaves out those that only repeat them."""

from collections.abc import AsyncGenerator, Iterator
from dataclasses import replace

from webtoskill import urls
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.items import Duplicate, Outcome, Saved, SourceKind
from webtoskill.store.spool import Spool
from webtoskill.store.state import State

_NEVER_REPEATS = (SourceKind.HTML, SourceKind.OPENAPI)


class Repeats:
    def __init__(self, state: State, last_crawl: LastCrawl, spool: Spool, exempt: tuple[str, ...]) -> None:
        """The documents at the `exempt` URLs are kept whatever they say."""
        self._state, self._last_crawl, self._spool, self._exempt = state, last_crawl, spool, exempt
        self._held: list[int] = []
        self._html_pages: list[str] = []

    async def filter(self, outcomes: AsyncGenerator[Outcome]) -> AsyncGenerator[Outcome]:
        async for outcome in outcomes:
            if isinstance(outcome, Saved) and outcome.kind not in _NEVER_REPEATS and outcome.url not in self._exempt:
                self._held.append(self._spool.put(outcome))
                continue
            if isinstance(outcome, Saved) and outcome.kind is SourceKind.HTML:
                self._html_pages.append(outcome.final_url)
            yield outcome
        if self._held:
            for outcome in self._judged():
                yield outcome

    def _judged(self) -> Iterator[Outcome]:
        from webtoskill.readers.repeats import KnownText

        known = KnownText((url, self._markdown(url)) for url in self._html_pages)
        for document in self._spool.read(self._held):
            verdicts, original = known.compare([page.page.markdown for page in document.pages])
            kept = [page for page, is_new in zip(document.pages, verdicts, strict=True) if is_new]
            if not kept:
                yield Duplicate(document.url, original, "it only repeats the HTML pages")
            elif left_out := len(verdicts) - len(kept):
                note = f"{left_out} of its chapters only repeat the HTML pages, and were left out"
                yield replace(document, page=replace(document.page, notes=[note]), parts=tuple(kept[1:]))
            else:
                yield document

    def _markdown(self, url: str) -> str:
        if (stored := self._state.reading(urls.page_key(url))) and stored.reading.page:
            return stored.reading.page.markdown
        return self._last_crawl.whole_text(url)
