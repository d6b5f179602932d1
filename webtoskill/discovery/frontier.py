"""The frontier: every link that a crawl has seen, each either admitted once or refused for a named reason."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Protocol

from webtoskill import urls
from webtoskill.discovery import non_pages
from webtoskill.discovery.context import Context, RobotsRules
from webtoskill.discovery.refusals import Refusal, Refused


class Scope(Protocol):
    """The part of a site that a start page stands for."""

    start: str

    def request_url(self, link: str) -> str:
        """The URL to request for a link, which may spell the scheme or the host in another way."""

    def refusal(self, url: str) -> Refused | None:
        """Why the URL is not in this part of the site, or None if it is."""


class Frontier:
    """`page_key in frontier` tells whether a page was admitted. The route keeps the queue, and so the order."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._robots: dict[str, RobotsRules] = {}
        self._judged = defaultdict[Scope, set[str]](set)  # links as written; most links of a page are repeats
        self._admitted: dict[str, list[str]] = {}  # page key -> its other spellings that were not tried
        self.refused: dict[str, Refused] = {}  # by page key

    def __contains__(self, key: object) -> bool:
        return key in self._admitted

    async def load_robots(self, origin: str) -> RobotsRules:
        """Must be awaited before links to the origin are judged."""
        if origin not in self._robots:
            self._robots[origin] = await self._context.robots(origin)
        return self._robots[origin]

    def admit(self, links: Iterable[str], scope: Scope) -> list[str]:
        """Returns the URLs to request for those links that lead to new pages, and records why others do not."""
        judged, admitted = self._judged[scope], []
        for link in links:
            if not link or link in judged:
                continue
            judged.add(link)
            url = scope.request_url(link)
            if (key := urls.page_key(url)) in self._admitted:
                self._admitted[key].append(url)
            elif refused := self.check(url, scope):
                self.refuse(refused)
            else:
                self.mark(url)
                admitted.append(url)
        return admitted

    def check(self, url: str, scope: Scope) -> Refused | None:
        """Why the URL may not be requested, if so. Records nothing."""
        if refused := scope.refusal(url):
            return refused
        if non_pages.is_file(url, scope.start):
            return Refused(url, Refusal.FILE)
        robots = self._robots.get(urls.origin(url))
        return Refused(url, Refusal.ROBOTS) if robots and not robots.allows(url) else None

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

    def judge_again(self, refused_urls: list[str], scope: Scope) -> list[str]:
        """Like `admit`, for URLs that the scope has changed its mind about."""
        self._judged[scope].difference_update(refused_urls)
        return self.admit(refused_urls, scope)

    def other_spelling(self, url: str) -> str | None:
        """An untried spelling of a URL that failed: a server may have `a/index.html` but no `a/`."""
        others = self._admitted.get(urls.page_key(url), [])
        while others:
            if (other := others.pop(0)) != url:
                return other
        return None
