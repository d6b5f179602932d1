"""The download handler for rendered pages. It starts a browser on first use, and another if that one breaks."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urldefrag

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from webtoskill.browser.errors import BrowserGone, BrowserMissing, NotHtml
from webtoskill.network.handler import HttpHandler
from webtoskill.portable.chromium import VARIABLE, find_browser, how_to_get_one

if TYPE_CHECKING:
    from webtoskill.browser.session import Session

# A page gets a new try for a tab that turns out to be dead, and another if the whole browser is.
RESTARTS = 2


class RenderHandler(HttpHandler):
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.crawler = crawler
        self._session: Session | None = None
        self._starting = asyncio.Lock()

    async def fetch(self, request: Request) -> Response:
        try:
            for _ in range(RESTARTS):
                with suppress(BrowserGone):
                    return await self._render(request)
            return await self._render(request)
        except NotHtml as file:
            if urldefrag(file.url).url != urldefrag(request.url).url:
                return Response(request.url, status=302, headers={"Location": file.url})
            return await super().fetch(request)

    async def close(self) -> None:
        await super().close()
        if self._session:
            await self._session.close()

    async def _render(self, request: Request) -> Response:
        session = await self._working_session()
        return await session.render(request)

    async def _working_session(self) -> "Session":
        async with self._starting:
            if self._session and self._session.broken:
                await self._session.close()
                self._session = None
            if not self._session:
                named = self.crawler.settings.get(VARIABLE)
                if not (program := find_browser(named)):
                    raise BrowserMissing(how_to_get_one(named))
                from webtoskill.browser.session import Session

                self._session = Session(self.crawler, program)
            return self._session
