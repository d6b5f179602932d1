"""Downloads the style sheets that plain pages link, each once, and keeps the rules that matter to their text."""

import asyncio
from collections import Counter

from scrapy.http import Response

from webtoskill import urls
from webtoskill.content.css import sheets
from webtoskill.content.dom.document import Sheets
from webtoskill.crawl.downloads import Downloads
from webtoskill.crawl.workers import Workers
from webtoskill.middlewares.cache import cache_key
from webtoskill.network.media_types import is_web_page
from webtoskill.records.outcomes import Failed, Reason
from webtoskill.store.state import State

MOST_SHEETS = 60  # for one site; beyond that, each page names its sheets anew to get past caches
DEEPEST_IMPORT = 3


class StyleSheets:
    def __init__(self, downloads: Downloads, workers: Workers, state: State) -> None:
        self._downloads, self._workers, self._state = downloads, workers, state
        self._reads: dict[str, asyncio.Future[tuple[list[str], str] | None]] = {}  # by the sheet's URL
        self._counts: Counter[str] = Counter()  # by the site that links them
        self._silent_hosts: set[str] = set()
        self._known: dict[tuple[str, ...], Sheets] = {}  # most pages of a site link the same ones

    async def of(self, html: str, url: str) -> Sheets:
        """The sheets of a page, in its order."""
        linked = tuple(sheets.linked(html, url))
        if linked not in self._known:
            self._known[linked] = await self._with_imports(linked, url, DEEPEST_IMPORT)
        return self._known[linked]

    def cancel(self) -> None:
        for read in self._reads.values():
            read.cancel()

    async def _with_imports(self, addresses: tuple[str, ...], page: str, depth: int) -> Sheets:
        reads = [self._read_once(address, page) for address in addresses]
        found: list[str | None] = []
        for read in reads:
            # Other pages wait for the same download, so cancelling this one must not end it.
            if read is None or (sheet := await asyncio.shield(read)) is None:
                found.append(None)
                continue
            imported, rules = sheet
            found += await self._with_imports(tuple(imported), page, depth - 1) if depth else ()
            found.append(rules)
        return tuple(dict.fromkeys(found))

    def _read_once(self, address: str, page: str) -> asyncio.Future[tuple[list[str], str] | None] | None:
        if address not in self._reads and self._counts[urls.site(page)] < MOST_SHEETS:
            self._counts[urls.site(page)] += 1
            self._reads[address] = asyncio.ensure_future(self._read(address, page))
        return self._reads.get(address)

    async def _read(self, address: str, page: str) -> tuple[list[str], str] | None:
        """The URLs that the sheet imports, and its condensed rules."""
        is_silent = urls.site(address) in self._silent_hosts
        response = None if is_silent else await self._downloads.style_sheet(address, page)
        if isinstance(response, Response) and not is_web_page(response):
            return await self._workers.run(sheets.read, response.body, response.url)
        if isinstance(response, Failed) and response.is_gone and not response.detour:
            return None
        if isinstance(response, Failed) and response.reason is Reason.TIMEOUT:
            self._silent_hosts.add(urls.site(address))
        # Without its last good copy, one bad night would change every page.
        if stored := self._state.last_good_response(cache_key(address)):
            self._state.confirm_response(cache_key(address))
            return await self._workers.run(sheets.read, stored.body, stored.url)
        return None
