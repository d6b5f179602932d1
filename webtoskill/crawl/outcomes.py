"""The outcome of every address, and which pages are the same page."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from webtoskill import urls
from webtoskill.records.outcomes import Duplicate, Outcome, Saved, Visit

Kind = TypeVar("Kind", bound=Outcome)


class Outcomes:
    def __init__(self) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self._owners: dict[str, str] = {}  # final address or fingerprint -> the address that is saved for it
        self._aliases: dict[str, str] = {}

    def judged(self, visit: Visit) -> Visit:
        """The visit, turned into a duplicate if another address has its page."""
        page = visit.outcome
        if isinstance(earlier := self.outcomes.pop(page.url, None), Saved):
            for name in _names(earlier):
                del self._owners[name]
        if isinstance(page, Saved):
            for name in _names(page):
                if owner := self._owners.get(name):
                    return replace(visit, outcome=Duplicate(page.url, self.saved(owner).final_url))
        return visit

    def record(self, outcome: Outcome) -> None:
        if isinstance(outcome, Saved):
            self._owners |= dict.fromkeys(_names(outcome), outcome.url)
            self.alias(outcome.url, outcome.final_url)
            outcome = outcome.without_text()
        elif isinstance(outcome, Duplicate):
            self.alias(outcome.url, outcome.duplicate_of)
        self.outcomes[outcome.url] = outcome

    def alias(self, url: str, final_url: str) -> None:
        if urls.page_key(url) != urls.page_key(final_url):
            self._aliases[urls.page_key(url)] = urls.page_key(final_url)

    @property
    def aliases(self) -> dict[str, str]:
        """The page key of each other address of a page -> the key that the page is saved under."""
        return self._aliases

    def has_page(self, url: str) -> bool:
        return urls.page_key(url) in self._owners

    def saved(self, url: str) -> Saved:
        outcome = self.outcomes[url]
        assert isinstance(outcome, Saved)
        return outcome

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [outcome for outcome in self.outcomes.values() if isinstance(outcome, kind)]

    def arrange(self, order: Iterable[str]) -> None:
        self.outcomes = {url: self.outcomes[url] for url in (*order, *self.outcomes) if url in self.outcomes}


def _names(page: Saved) -> tuple[str, str]:
    return urls.page_key(page.final_url), page.page.fingerprint
