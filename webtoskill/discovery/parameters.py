"""Query parameters that select nothing, such as a session id under a name of the site's own."""

from collections import defaultdict

from webtoskill import urls

FEWEST_COPIES = 3  # on different pages and with different values, before a parameter is ignored


class IdleParameters:
    """Learns which parameters give only copies. A menu with one in each link would cost pages × pages requests."""

    def __init__(self) -> None:
        self._copies = defaultdict[str, set[tuple[str, str]]](set)  # name -> (address without it, its value)
        self._idle: set[str] = set()
        self._selecting: set[str] = set()
        self._pages: dict[str, str] = {}  # a page's key, also without any one parameter -> the page's URL
        self._asked: dict[str, str] = {}  # address without idle parameters -> its first spelling

    def note_page(self, url: str) -> None:
        self._pages.setdefault(urls.page_key(url), url)
        for name in _parameters(url):
            if self._pages.setdefault(_without(url, {name}), url) != url:
                self._selecting.add(name)
                self._idle.discard(name)

    def note_copy(self, url: str, original: str) -> None:
        for name, value in _parameters(url).items():
            rest = _without(url, {name})
            if rest != _without(original, {name}) or name in self._selecting or name in self._idle:
                continue
            self._copies[name].add((rest, value))
            if all(len(set(column)) >= FEWEST_COPIES for column in zip(*self._copies[name], strict=True)):
                self._idle.add(name)
                self._asked = {_without(first, self._idle): first for first in reversed(self._asked.values())}

    def first_spelling(self, url: str) -> str:
        """The address that was asked for first among those that differ only in idle parameters."""
        return self._asked.setdefault(_without(url, self._idle), url)


def _parameters(url: str) -> dict[str, str]:
    query = url.partition("#")[0].partition("?")[2]
    return dict(pair.partition("=")[::2] for pair in query.split("&") if pair)


def _without(url: str, names: set[str]) -> str:
    return urls.page_key(
        (urls.clean(url, tuple(sorted(names)), keep_fragment=True) or url) if names and "?" in url else url
    )
