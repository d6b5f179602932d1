"""Which URLs belong to a manual: those under its root, in its language and version, outside its blog."""

import re
from collections.abc import Container, Iterable
from typing import TYPE_CHECKING

from webtoskill import urls
from webtoskill.discovery import non_pages
from webtoskill.discovery.editions import Edition, Editions
from webtoskill.discovery.refusals import Refusal, Refused
from webtoskill.urls import Segments, path_segments

if TYPE_CHECKING:
    from webtoskill.plan import Options

_BLOG = re.compile(r"blogs?", re.IGNORECASE)


class ManualScope:
    def __init__(self, start: str, root: Segments, editions: Editions, options: "Options") -> None:
        self.start, self.root, self.editions = start, root, editions
        self.origin = urls.origin(start)
        self.root_url = _root_url(start, root)
        self.is_closed = False  # whether a table of contents has named all pages
        self._include, self._exclude = options.include, options.exclude
        self._contents: set[str] = set()  # page keys
        self._waited: set[str] = set()  # URLs that are requested even if their edition is still undecided

    def close_with(self, contents: Iterable[str]) -> None:
        """Takes these pages as the whole manual, wherever on the site they are."""
        self._contents = {urls.page_key(self.request_url(url)) for url in contents}
        self.is_closed = True

    def request_url(self, link: str) -> str:
        return urls.with_origin(link, self.origin)

    def refusal(self, url: str) -> Refused | None:
        if urls.matches(url, self._exclude):
            return Refused(url, Refusal.EXCLUDED)
        reason = self._why_outside(url)
        if reason is Refusal.UNDECIDED and url in self._waited:
            reason = None
        if reason in (None, Refusal.UNDECIDED) and non_pages.is_tool(url):
            reason = Refusal.TOOL
        return Refused(url, reason, self.root_url) if reason else None

    def wants(self, url: str) -> bool:
        """Whether a page at this URL is one to save. With `--include`, others are read only for their links."""
        if urls.site(url) != urls.site(self.start) or urls.matches(url, self._exclude):
            return False
        if self._include:
            return urls.matches(url, self._include)
        return self.is_closed or self._why_not_in_folder(url) in (None, Refusal.UNDECIDED)

    def is_undecided(self, url: str) -> bool:
        return self._why_not_in_folder(url) is Refusal.UNDECIDED

    def decide_editions(self, undecided: list[str], known: Container[str]) -> None:
        """Judges these URLs by the `known` page keys. Those that stay undecided are let in, for their text to tell."""
        self.editions.decide((url for url in undecided if not non_pages.is_file(url, self.start)), known)
        self._waited.update(undecided)

    def _why_outside(self, url: str) -> Refusal | None:
        if self.is_closed:
            return None if urls.page_key(url) in self._contents else Refusal.OUT_OF_SCOPE
        return None if urls.matches(url, self._include) else self._why_not_in_folder(url)

    def _why_not_in_folder(self, url: str) -> Refusal | None:
        path, depth = path_segments(url), len(self.root)
        if path[:depth] != self.root:
            return Refusal.OUT_OF_SCOPE
        if (edition := self.editions.of(url)) is Edition.OTHER:
            return Refusal.OTHER_EDITION
        if self._is_in_blog(path):
            return Refusal.BLOG
        return Refusal.UNDECIDED if edition is Edition.UNDECIDED else None

    def _is_in_blog(self, path: Segments) -> bool:
        """`/docs/blog` alone may be a page about blogs, and whoever starts in the blog wants it."""
        depth = len(self.root)
        if len(path) == depth or not _BLOG.fullmatch(path[depth]) or (self.root and len(path) == depth + 1):
            return False
        return path_segments(self.start)[: depth + 1] != path[: depth + 1]


def _root_url(start: str, root: Segments) -> str:
    if "#" not in start:
        return urls.folder_url(urls.origin(start), root)
    app = start.partition("#")[0] + "#/"
    return app + "".join(f"{name}/" for name in root[len(path_segments(app)) - 1 :])
