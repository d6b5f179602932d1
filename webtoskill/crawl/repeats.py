"""Holds documents back until all pages are known, and then leaves out those that only repeat them."""

from collections.abc import AsyncGenerator, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from webtoskill import urls
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.readers.detect import is_whole_manual_name
from webtoskill.records.outcomes import Duplicate, Outcome, Saved
from webtoskill.records.reading import SourceKind
from webtoskill.store.spool import Spool
from webtoskill.store.state import State

if TYPE_CHECKING:
    from webtoskill.readers.repeats import KnownText

_NEVER_REPEATS = (SourceKind.HTML, SourceKind.OPENAPI)


class Repeats:
    def __init__(self, state: State, last_crawl: LastCrawl, spool: Spool, exempt: tuple[str, ...]) -> None:
        """The documents at the `exempt` URLs are kept whatever they say."""
        self._state, self._last_crawl, self._spool, self._exempt = state, last_crawl, spool, exempt
        self._held_pages: list[int] = []  # in Markdown
        self._held_documents: list[int] = []
        self._html_pages: list[str] = []

    async def filter(self, outcomes: AsyncGenerator[Outcome]) -> AsyncGenerator[Outcome]:
        async for outcome in outcomes:
            if isinstance(outcome, Saved) and outcome.kind not in _NEVER_REPEATS and outcome.url not in self._exempt:
                is_page = outcome.kind is SourceKind.MARKDOWN and not is_whole_manual_name(outcome.url)
                (self._held_pages if is_page else self._held_documents).append(self._spool.put(outcome))
                continue
            if isinstance(outcome, Saved) and outcome.kind is SourceKind.HTML:
                self._html_pages.append(outcome.final_url)
            yield outcome
        if self._held_pages or self._held_documents:
            for outcome in self._released():
                yield outcome

    def _released(self) -> Iterator[Outcome]:
        from webtoskill.readers.repeats import KnownText

        known = KnownText((url, self._markdown(url)) for url in self._html_pages)
        markdown_pages = []
        for page in self._spool.read(self._held_pages):
            yield (judged := self._judged(page, known))
            if self._held_documents and isinstance(judged, Saved):
                markdown_pages.append((page.final_url, page.page.markdown))
        # Only now, since two Markdown pages that are alike are both pages of the manual.
        for url, markdown in markdown_pages:
            known.add(url, markdown)
        for document in self._spool.read(self._held_documents):
            yield self._judged(document, known)

    def _judged(self, document: Saved, known: "KnownText") -> Outcome:
        verdicts, original = known.compare([page.page.markdown for page in document.pages])
        kept = [page for page, is_new in zip(document.pages, verdicts, strict=True) if is_new]
        kind_of_pages = "HTML" if original in self._html_pages else "Markdown"
        if not kept:
            return Duplicate(document.url, original, f"it only repeats the {kind_of_pages} pages")
        if not (left_out := len(verdicts) - len(kept)):
            return document
        missing = document.page.missing + [f"chapter that only repeats the {kind_of_pages} pages"] * left_out
        return replace(document, page=replace(document.page, missing=missing), parts=tuple(kept[1:]))

    def _markdown(self, url: str) -> str:
        if (stored := self._state.reading(urls.page_key(url))) and stored.reading.page:
            return stored.reading.page.markdown
        return self._last_crawl.whole_text(url)
