"""Reads all lists of a manual's pages while its links are being followed."""

import asyncio
from collections.abc import Awaitable, Container, Coroutine, Sequence
from typing import Any

from webtoskill import urls
from webtoskill.discovery.context import Download
from webtoskill.discovery.lists import inventories, llms_txt
from webtoskill.discovery.lists.downloads import ListDownloads
from webtoskill.discovery.lists.sitemaps import SitemapReader
from webtoskill.discovery.root import common_folder
from webtoskill.discovery.scope import ManualScope
from webtoskill.records.outcomes import Visit
from webtoskill.urls import path_segments

FEWEST_MATCHES = 2  # pages that a list must share with the manual to be moved into its folder


class SiteLists:
    """The downloads start at once. Their results are taken in a fixed order, so timing changes nothing."""

    def __init__(self, downloads: ListDownloads, scope: ManualScope, start: Visit, sitemaps: Sequence[str]) -> None:
        self._downloads, self._scope = downloads, scope
        linked = start.survey.addresses
        self._suffix = ".html" if 2 * sum(url.endswith(".html") for url in linked) > len(linked) else ""
        self._readers: list[asyncio.Task[list[str]]] = []
        self._script_sets: set[str] = set()
        self._inventories: set[tuple[inventories.Generator, str]] = set()

        folders = dict.fromkeys((urls.folder_url(scope.origin, scope.root), f"{scope.origin}/"))
        # These go before the pages, which are judged with the help of their answers.
        self._llms_txt = {url: downloads.get(url) for url in (folder + llms_txt.NAME for folder in folders)}
        self._start(SitemapReader(scope.origin, downloads).of_manual(scope.root, sitemaps))
        self._start(self._read_llms_txt())

    def look_for_inventory(self, visit: Visit) -> None:
        """Starts on the inventory of the generator that built the page. A manual may have parts from several."""
        if visit.survey.scripts in self._script_sets or not visit.final_url:
            return
        self._script_sets.add(visit.survey.scripts)
        root_url = urls.folder_url(self._scope.origin, self._scope.root)
        for found in inventories.find(visit.final_url, visit.html, root_url):
            if found not in self._inventories:
                self._inventories.add(found)
                self._start(self._read_inventory(*found, inventories.ends_of(visit.html)))

    async def page_for_missing_file(self) -> Download | None:
        """The HTML that came in place of `llms.txt`, on a site that answers every URL."""
        for url, task in self._llms_txt.items():
            if (answer := await task) and answer.is_html and answer.url == url:
                return answer
        return None

    async def were_read_whole(self) -> bool:
        """HTML in place of a sitemap may be an error page, unless the site answers so for every missing file."""
        is_suspect = self._downloads.html_in_place and not await self.page_for_missing_file()
        return not (self._downloads.any_failed or is_suspect)

    async def take(self, known: Container[str]) -> list[str]:
        """The URLs in the lists that were not taken before. `known` holds the page keys that links have led to."""
        lists = await asyncio.gather(*self._readers)
        self._readers = []
        return [url for listed in lists for url in moved_to_root(listed, self._scope.root_url, known)]

    def cancel(self) -> None:
        for task in self._readers:
            task.cancel()

    def _start(self, reader: Coroutine[Any, Any, list[str]]) -> None:
        self._readers.append(asyncio.create_task(reader))

    async def _read_llms_txt(self) -> list[str]:
        files = await llms_txt.read(list(self._llms_txt), self._downloads)
        return llms_txt.with_html_pages(llms_txt.on_origin(files, self._scope.origin), self._suffix)

    async def _read_inventory(self, generator: inventories.Generator, folder: str, html: str) -> list[str]:
        def get(name: str) -> Awaitable[bytes]:
            return self._downloads.body(folder + name)

        hrefs = await generator.read(inventories.Site(get, html, self._suffix))
        pages = filter(None, map(urls.clean, map(urls.resolver(folder), hrefs)))
        return [url for url in pages if urls.site(url) == urls.site(folder)]


def moved_to_root(listed: list[str], root_url: str, known: Container[str]) -> list[str]:
    """A list that was built for another folder is moved to the root, if it then names pages that are `known`."""

    def matches(pages: list[str]) -> int:
        return sum(urls.page_key(url) in known for url in pages)

    if any(urls.page_key(url) in known for url in listed) or not listed:
        return listed
    folder = common_folder(path_segments(url)[:-1] for url in listed)
    moves = ([root_url + url.split("/", 3 + depth)[-1] for url in listed] for depth in range(len(folder) + 1))
    best = max(moves, key=matches)
    return best if matches(best) >= FEWEST_MATCHES else listed
