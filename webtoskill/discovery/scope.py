"""Which URLs belong to a manual: those under its root, in its language and version, outside its blog."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from webtoskill import urls
from webtoskill.discovery import edition_names
from webtoskill.discovery.editions import Edition, Editions
from webtoskill.discovery.refusals import Refusal, Refused
from webtoskill.discovery.root import common_folder
from webtoskill.urls import Segments, path_segments

if TYPE_CHECKING:
    from webtoskill.plan import Options

_BLOG = re.compile(r"blogs?", re.IGNORECASE)


class ManualScope:
    def __init__(self, start: str, root: Segments, editions: Editions, options: "Options") -> None:
        self.start, self.root, self.editions = start, root, editions
        self.origin = urls.origin(start)
        self.root_url = _root_url(start, root)
        self.is_closed = False  # whether a list has named all pages
        self._include, self._exclude = options.include, options.exclude
        self._contents: set[str] = set()  # page keys

    def close_with(self, contents: Iterable[str]) -> None:
        """Takes these pages as the whole manual, wherever on the site they are."""
        self._contents = {urls.page_key(self.request_url(url)) for url in contents}
        self.is_closed = True

    def request_url(self, link: str) -> str:
        return urls.with_origin(link, self.origin) if urls.site(link) == urls.site(self.start) else link

    def refusals(self, url: str) -> Iterator[Refused]:
        if urls.matches(url, self._exclude):
            yield Refused(url, Refusal.EXCLUDED)
        if self.is_closed:
            if urls.page_key(url) not in self._contents:
                yield Refused(url, Refusal.OUT_OF_SCOPE, "the list of the manual's pages")
        elif not urls.matches(url, self._include):
            yield from (Refused(url, reason, self.root_url) for reason in self._why_not_in_folder(url))

    def is_included(self, url: str) -> bool:
        """Whether the user's patterns allow it. With `--include`, other pages are read only for their links."""
        return not urls.matches(url, self._exclude) and (not self._include or urls.matches(url, self._include))

    def holds(self, url: str) -> bool:
        """Whether a page at this URL is one to save, judged by the URL alone."""
        if urls.site(url) != urls.site(self.start) or not self.is_included(url):
            return False
        return self.is_closed or bool(self._include) or set(self._why_not_in_folder(url)) <= {Refusal.UNDECIDED}

    def is_undecided(self, url: str) -> bool:
        return not self.is_closed and Refusal.UNDECIDED in self._why_not_in_folder(url)

    def is_own_menu(self, page: str, menu: list[str]) -> bool:
        """Whether a page's menu is the manual's. A blog's pages have one that mostly lists its posts."""
        return not self._is_in_blog(page) or 2 * sum(map(self.holds, menu)) >= len(menu)

    def _is_in_blog(self, url: str) -> bool:
        """`/docs/blog` alone may be a page about blogs, and whoever starts in the blog wants it."""
        path, depth = path_segments(url), len(self.root)
        if len(path) <= depth or not _BLOG.fullmatch(path[depth]) or (self.root and len(path) == depth + 1):
            return False
        return path_segments(self.start)[: depth + 1] != path[: depth + 1]

    def _why_not_in_folder(self, url: str) -> Iterator[Refusal]:
        path = path_segments(url)
        if path[: len(self.root)] != self.root or urls.site(url) != urls.site(self.start):
            if self._is_sibling_edition(path):
                yield Refusal.OTHER_EDITION
            yield Refusal.OUT_OF_SCOPE
            return
        if (edition := self.editions.of(url)) is Edition.OTHER:
            yield Refusal.OTHER_EDITION
        if self._is_in_blog(url):
            yield Refusal.BLOG
        if edition is Edition.UNDECIDED:
            yield Refusal.UNDECIDED

    def _is_sibling_edition(self, path: Segments) -> bool:
        """Whether the path leaves the root as `/docs/v1/` leaves `/docs/v2/`."""
        depth = len(common_folder([self.root, path]))
        if depth >= min(len(self.root), len(path) - 1):
            return False
        kind = edition_names.kind(self.root[depth])
        return kind is not None and kind is edition_names.kind(path[depth])


def _root_url(start: str, root: Segments) -> str:
    if "#" not in start:
        return urls.folder_url(urls.origin(start), root)
    page, _, route = start.partition("#")
    app = page + ("#!/" if route.startswith("!") else "#/")
    return app + "".join(f"{name}/" for name in root[len(path_segments(app)) - 1 :])
