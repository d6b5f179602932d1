"""The addresses that discovery has met, and why some of them are not followed."""

from collections import deque
from collections.abc import Callable, Iterable

from webtoskill import urls
from webtoskill.discovery import non_pages
from webtoskill.discovery.scope import Place, Scope, matches


class Frontier:
    def __init__(
        self,
        queue: deque[str],
        scope: Scope,
        robots_allow: Callable[[str], bool],
        include: tuple[str, ...],
        exclude: tuple[str, ...],
    ) -> None:
        self._queue, self._scope, self._robots_allow = queue, scope, robots_allow
        self._include, self._exclude = include, exclude
        self._met: set[str] = set()
        self._spellings: dict[str, list[str]] = {}  # by page key: those not tried yet
        self._doubtful: list[str] = []
        self._not_included: list[str] = []
        self.files: set[str] = set()
        self.robots_excluded: set[str] = set()
        self.admitted = 0
        self.is_closed = False
        self._directory: set[str] = set()

    def __contains__(self, key: object) -> bool:
        return key in self._spellings

    def mark(self, url: str) -> None:
        self._met.add(url)
        self._spellings.setdefault(urls.page_key(url), [])

    def add(self, addresses: Iterable[str]) -> list[str]:
        """Queues those that are new pages of the manual, and returns them."""
        added = []
        for url in () if self.is_closed else addresses:
            if url and url not in self._met:
                self._met.add(url)
                if self._admit(url := self._scope.adopted(url)):
                    added.append(url)
        return added

    def close_with(self, addresses: Iterable[str]) -> None:
        """Takes these as the whole manual, wherever on the site they are."""
        listed = [url for url in addresses if url]
        self._directory = {urls.page_key(self._scope.adopted(url)) for url in listed}
        self.add(listed)
        self.is_closed = True

    def add_listed(self, addresses: Iterable[str]) -> list[str]:
        """Lists often spell with `.html` what links spell without, or the other way round."""

        def is_known(key: str) -> bool:
            return key in self or key.removesuffix(".html") in self or f"{key}.html" in self

        return self.add(url for url in addresses if not is_known(urls.page_key(self._scope.adopted(url))))

    def wants(self, url: str) -> bool:
        """Whether the page that an address ended at is one to save."""
        if urls.site(url) != urls.site(self._scope.start) or matches(url, self._exclude):
            return False
        if self._include:
            return matches(url, self._include)
        return self.is_closed or self._scope.place(url) is not Place.OUTSIDE

    def respell(self, url: str) -> bool:
        """Queues another spelling of an address that failed: a server may have `a/index.html` but no `a/`."""
        others = self._spellings.get(urls.page_key(url), [])
        while others:
            if (other := others.pop(0)) != url:
                self._queue.append(other)
                return True
        return False

    def release_doubtful(self) -> bool:
        """Once the manual's own pages are known, a doubtful folder can be told from another edition."""
        doubtful, self._doubtful = self._doubtful, []
        self._scope.settle(doubtful, self)
        return any([self._admit(url, doubt=False) for url in doubtful])  # noqa: C419  # each must be admitted

    def bridge(self) -> bool:
        """Goes through pages that `--include` leaves out, as long as none that it names has been found."""
        if self.admitted or not self._not_included:
            return False
        self._queue += self._not_included
        self._not_included = []
        return True

    def _admit(self, url: str, doubt: bool = True) -> bool:
        key = urls.page_key(url)
        if key in self._spellings:
            self._spellings[key].append(url)
            return False
        is_included = matches(url, self._include)
        place = Place.INSIDE if is_included or key in self._directory else self._scope.place(url)
        if place is Place.OUTSIDE or matches(url, self._exclude) or non_pages.is_tool(url):
            return False
        if non_pages.is_file(url, self._scope.start):
            self.files.add(key)
        elif place is Place.DOUBTFUL and doubt:
            self._doubtful.append(url)
        elif not self._robots_allow(url):
            self.robots_excluded.add(key)
        else:
            self._spellings[key] = []
            is_wanted = is_included or not self._include
            (self._queue if is_wanted else self._not_included).append(url)
            self.admitted += is_wanted
            return is_wanted
        return False
