"""The frontier: every link that a crawl has seen, each either admitted once or refused for a named reason."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol

from webtoskill import urls
from webtoskill.discovery import endings, non_pages
from webtoskill.discovery.context import RobotsRules
from webtoskill.discovery.refusals import NO_HINTS, Hints, Refusal, Refused


class Scope(Protocol):
    """The part of a site that a start page stands for."""

    start: str

    def request_url(self, link: str) -> str:
        """The URL to request for a link, which may spell the scheme or the host in another way."""

    def refusals(self, url: str) -> Iterator[Refused]:
        """Every reason why the URL is not in this part of the site."""


class Frontier:
    """`page_key in frontier` tells whether a page was admitted. The route keeps the queue, and so the order."""

    def __init__(self) -> None:
        self.robots: dict[str, RobotsRules] = {}  # by origin; a route adds each before it hands in links there
        self._judged = defaultdict[tuple[Scope, Hints], set[str]](set)  # most links of a page are repeats
        self._admitted: dict[str, list[str]] = {}  # page key -> its other spellings that were not tried
        self.refused: dict[str, Refused] = {}  # by page key; also admitted URLs whose answer was no page to keep

    def __contains__(self, key: object) -> bool:
        return key in self._admitted

    def __iter__(self) -> Iterator[str]:
        return iter(self._admitted)

    def admit(self, links: Iterable[str], scope: Scope, despite: Hints = NO_HINTS) -> list[str]:
        """Returns the URLs to request for those links that lead to new pages, and records why others do not."""
        judged, admitted = self._judged[scope, despite], []
        for link in links:
            if not link or link in judged:
                continue
            judged.add(link)
            url = scope.request_url(link)
            if (key := urls.page_key(url)) in self._admitted:
                self._admitted[key].append(url)
            elif refused := self.check(url, scope, despite):
                self.refuse(refused)
            else:
                self.mark(url)
                admitted.append(url)
        return admitted

    def check(self, url: str, scope: Scope, despite: Hints = NO_HINTS) -> Refused | None:
        """The first reason not to request the URL, if there is one. Records nothing."""
        return next((refused for refused in self._refusals(url, scope) if refused.reason not in despite), None)

    def mark(self, url: str) -> None:
        """Admits a page without any check: a start page, or the end of a redirect."""
        key = urls.page_key(url)
        self._admitted.setdefault(key, [])
        self.refused.pop(key, None)

    def refuse(self, refused: Refused) -> None:
        """Records a refusal. That a page is outside one scope does not replace what another scope found."""
        key = urls.page_key(refused.url)
        if refused.reason is not Refusal.OUT_OF_SCOPE or key not in self.refused:
            self.refused[key] = refused

    def refused_for(self, reason: Refusal) -> list[str]:
        return [refused.url for refused in self.refused.values() if refused.reason is reason]

    def never_admitted(self, *reasons: Refusal) -> list[str]:
        """The URLs that were refused for one of these reasons without a request."""
        return [refused.url for key, refused in self.refused.items() if refused.reason in reasons and key not in self]

    def other_spelling(self, url: str) -> str | None:
        """An untried spelling of a URL that failed: a server may have `a/index.html` but no `a/`."""
        others = self._admitted.get(urls.page_key(url), [])
        others[:] = (other for other in others if other != url)
        return others[0] if others else None

    def _refusals(self, url: str, scope: Scope) -> Iterator[Refused]:
        yield from scope.refusals(url)
        if non_pages.is_tool(url):
            yield Refused(url, Refusal.TOOL)
        if non_pages.is_error_page(url):
            yield Refused(url, Refusal.ERROR_PAGE)
        if endings.of(url) != endings.of(scope.start):  # a site whose start page is `intro.md` has more such pages
            if endings.is_document(url):
                yield Refused(url, Refusal.DOCUMENT)
            elif endings.is_other_file(url):
                yield Refused(url, Refusal.FILE)
        if (robots := self.robots.get(urls.origin(url))) and not robots.allows(url):
            yield Refused(url, Refusal.ROBOTS)
