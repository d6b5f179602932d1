"""Puts a manual's links in the queue, if the frontier admits them and `--include` names them."""

from collections import deque
from collections.abc import Iterable

from webtoskill import urls
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.refusals import NO_HINTS, Hints, Refusal, Refused
from webtoskill.discovery.scope import ManualScope


class LinkQueue:
    def __init__(self, queue: deque[str], frontier: Frontier, scope: ManualScope, has_include: bool) -> None:
        self._queue, self._frontier, self._scope, self._has_include = queue, frontier, scope, has_include
        self._not_included: list[str] = []  # pages that may lead to those that `--include` names
        self.has_links = False  # to a page to save

    def follow(self, links: Iterable[str], despite: Hints = NO_HINTS) -> list[str]:
        """Queues the links that lead to new pages to save, and returns their URLs."""
        admitted = self._frontier.admit(links, self._scope, despite)
        if self._has_include:
            for url in (url for url in admitted if not self._scope.is_included(url)):
                self._not_included.append(url)
                self._frontier.refuse(Refused(url, Refusal.NOT_INCLUDED))
            admitted = list(filter(self._scope.is_included, admitted))
        self._queue += admitted
        self.has_links |= bool(admitted)
        return admitted

    def follow_not_included(self) -> None:
        """Goes through pages that `--include` leaves out, as long as none that it names has been found."""
        if not self.has_links:
            self._queue += self._not_included
            self._not_included = []

    def is_new(self, url: str) -> bool:
        """Lists often spell with `.html` what links spell without, or the other way round."""
        key = urls.page_key(self._scope.request_url(url))
        return not any(spelling in self._frontier for spelling in (key, key.removesuffix(".html"), f"{key}.html"))
