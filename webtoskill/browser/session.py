"""One browser from start to end: its proxy, the tabs that are kept between pages, and each page's time limit."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, DownloadTimeoutError
from scrapy.http import Response

from webtoskill.browser.adapter import PlaywrightAdapter, ends_in_time
from webtoskill.browser.errors import BrowserGone, BrowserMissing, NotHtml, first_line
from webtoskill.browser.tab import Tab
from webtoskill.middlewares import Rejected
from webtoskill.middlewares.address_guard import AddressGuard
from webtoskill.network.errors import BrowserError
from webtoskill.portable.authorities import TlsError
from webtoskill.portable.chromium import context_options, launch_choices
from webtoskill.portable.connections import ProxyLoginNeeded
from webtoskill.portable.gateway import Gateway

START_SECONDS = 60
# A kept tab has its scripts compiled already, but its process grows with every page.
PAGES_PER_TAB = 40
# A page is gone before V8's optimising compilers pay off, and mostly before it needs to collect garbage.
QUICK_START = "--js-flags=--max-opt=1 --min-semi-space-size=32 --no-flush-bytecode --no-memory-reducer"
# Chromium would otherwise set up a new frame, compositor and DevTools agents for every document.
KEEP_FRAMES = "--enable-features=RenderDocument:level/crashed-frame"


class Session:
    """Once `broken` is set, the session is of no more use and must be closed."""

    def __init__(self, crawler: Crawler, program: str) -> None:
        guard = crawler.get_downloader_middleware(AddressGuard)
        assert guard, "the Browser add-on needs the SafeNetwork add-on"
        self.broken = False
        self._settings, self._program, self._guard = crawler.settings, program, guard
        self._playwright = PlaywrightAdapter(crawler, on_disconnect=self._mark_broken)
        self._gateway = Gateway(guard.rule, guard.note_refusal)
        self._scratch = TemporaryDirectory(prefix="webtoskill-", ignore_cleanup_errors=True)
        self._starting: asyncio.Task[list[dict[str, Any]]] | None = None
        self._idle: list[tuple[Tab, asyncio.Task[bool]]] = []  # each with the task that clears it

    async def render(self, request: Request) -> Response:
        # Playwright may run in another thread than Scrapy.
        on_loaded = partial(
            asyncio.get_running_loop().call_soon_threadsafe, request.meta.get("on_loaded", lambda: None)
        )
        return await self._playwright.run(self._render(request, on_loaded))

    async def close(self) -> None:
        await self._playwright.run(self._stop_clearing())
        await self._playwright.close()
        await asyncio.to_thread(self._gateway.server_close)
        self._scratch.cleanup()

    async def _render(self, request: Request, on_loaded: Callable[[], object]) -> Response:
        seconds = request.meta.get("download_timeout") or self._settings.getfloat("DOWNLOAD_TIMEOUT")
        max_bytes = int(request.meta.get("download_maxsize", self._settings.getint("DOWNLOAD_MAXSIZE")))
        tab = await self._kept_tab() or await self._open_tab()
        reusable = False
        try:
            async with asyncio.timeout(seconds):
                response = await tab.render(request, seconds, max_bytes, on_loaded)
            reusable = tab.pages < PAGES_PER_TAB
            return response
        except TimeoutError:
            raise DownloadTimeoutError(f"Rendering {request.url} took longer than {seconds} seconds.") from None
        except (Rejected, BrowserError, DownloadCancelledError, NotHtml, ProxyLoginNeeded, TlsError):
            raise
        except Exception as error:  # Playwright reports a dead driver as a bare Exception.
            raise (BrowserError if tab.has_opened_page else BrowserGone)(first_line(error)) from error
        finally:
            if reusable:
                self._idle.append((tab, asyncio.create_task(ends_in_time(tab.clear()))))
            else:
                await self._discard(tab)

    async def _kept_tab(self) -> Tab | None:
        while self._idle:
            tab, clearing = self._idle.pop()
            if await clearing:
                return tab
            await self._discard(tab)
        return None

    async def _discard(self, tab: Tab) -> None:
        if not await ends_in_time(tab.close()):
            self._mark_broken()

    async def _open_tab(self) -> Tab:
        self._starting = self._starting or asyncio.create_task(self._start())
        options = context_options(self._settings["USER_AGENT"])
        try:
            async with asyncio.timeout(START_SECONDS):
                page = await self._playwright.new_page(await asyncio.shield(self._starting), options)
                return await Tab.prepare(page, self._gateway, self._guard.access)
        except Exception as error:
            self._mark_broken()
            if isinstance(error, BrowserMissing):
                raise
            raise BrowserGone(f"The browser opened no tab: {first_line(error)}") from error

    async def _start(self) -> list[dict[str, Any]]:
        """Starts Playwright's driver, and returns the sets of launch options to try."""
        preparing = asyncio.to_thread(launch_choices, self._program, self._gateway.url, Path(self._scratch.name))
        choices, _ = await asyncio.gather(preparing, self._playwright.start_driver())
        return [options | {"args": [*options["args"], QUICK_START, KEEP_FRAMES]} for options in choices]

    async def _stop_clearing(self) -> None:
        for _, clearing in self._idle:
            clearing.cancel()

    def _mark_broken(self) -> None:
        self.broken = True
