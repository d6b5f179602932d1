"""One browser from start to end: scrapy-playwright's handler, with tabs that are kept and time limits that hold."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, DownloadTimeoutError
from scrapy.http import Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.provider import PlaywrightBrowserProvider

from webtoskill.browser.errors import BrowserError, BrowserGone, BrowserMissing, NotHtml
from webtoskill.browser.tab import Tab
from webtoskill.middlewares.address_guard import AddressGuard, AddressRefused
from webtoskill.portable.chromium import VARIABLE, context_options, launch_choices
from webtoskill.portable.gateway import Gateway

START_SECONDS = 60
CLOSE_SECONDS = 5
# A kept tab has its scripts compiled already, but its process grows with every page.
PAGES_PER_TAB = 25
# A page is gone before the slowest of V8's compilers pays off.
QUICK_START = "--js-flags=--no-turbofan"


class Provider(PlaywrightBrowserProvider):  # type: ignore[misc]
    async def launch_browser(self) -> Browser:
        assert self.browser_type
        for options in self.config.launch_options["choices"]:
            try:
                return cast(
                    Browser, await self.browser_type.launch(**options | {"args": [*options["args"], QUICK_START]})
                )
            except PlaywrightError as error:
                cause = _first_line(error)
        raise BrowserMissing(
            f"The browser {options['executable_path']} did not start ({cause}); "
            f"run `playwright install-deps chromium`, or set {VARIABLE} to another Chromium."
        )


class Session(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """Replaces the parent's way of loading a page, which turns the browser's cache off and can wait for ever."""

    def __init__(self, crawler: Crawler, program: str) -> None:
        super().__init__(crawler)
        guard = crawler.get_downloader_middleware(AddressGuard)
        assert guard, "the Browser add-on needs the SafeNetwork add-on"
        self.broken = False
        self.browser_provider_cls = Provider
        self._program, self._guard = program, guard
        self._gateway = Gateway(guard.rule, guard.note_refusal)
        self._scratch = TemporaryDirectory(prefix="webtoskill-", ignore_cleanup_errors=True)
        self._launching: asyncio.Task[None] | None = None
        self._idle: list[tuple[Tab, asyncio.Task[bool]]] = []

    async def download_request(self, request: Request) -> Response:
        response: Response = await self._maybe_future_from_coro(self._render(request))
        return response

    async def _render(self, request: Request) -> Response:
        seconds = request.meta.get("download_timeout") or self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        max_bytes = int(request.meta.get("download_maxsize", self._crawler.settings.getint("DOWNLOAD_MAXSIZE")))
        tab = await self._kept_tab() or await self._open_tab(request)
        reusable = False
        try:
            async with asyncio.timeout(seconds):
                response = await tab.render(request, seconds, max_bytes)
            reusable = tab.pages < PAGES_PER_TAB
            return response
        except TimeoutError:
            raise DownloadTimeoutError(f"Rendering {request.url} took longer than {seconds} seconds.") from None
        except (AddressRefused, BrowserError, DownloadCancelledError, NotHtml):
            raise
        except Exception as error:  # Playwright reports a dead driver as a bare Exception.
            raise (BrowserError if tab.has_asked else BrowserGone)(_first_line(error)) from error
        finally:
            if reusable:
                self._idle.append((tab, asyncio.create_task(_ends_in_time(tab.clear()))))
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
        if not await _ends_in_time(tab.close()):
            self.broken = True

    async def _open_tab(self, request: Request) -> Tab:
        self._launching = self._launching or asyncio.create_task(self._start())
        options = context_options(self._crawler.settings["USER_AGENT"])
        try:
            async with asyncio.timeout(START_SECONDS):
                await self._launching
                page = await self._create_page(
                    Request(request.url, meta={"playwright_context_kwargs": options}), self._crawler.spider
                )
                # These make Playwright send every request across, at a cost, only to be counted.
                page.remove_listener("request", self._increment_request_stats)
                page.remove_listener("response", self._increment_response_stats)
                return await Tab.prepare(page, self._gateway, self._guard.logins)
        except Exception as error:
            self.broken = True
            if isinstance(error, BrowserMissing):
                raise
            raise BrowserGone(f"The browser opened no tab: {_first_line(error)}") from error

    async def _start(self) -> None:
        choices = asyncio.to_thread(launch_choices, self._program, self._gateway.url, Path(self._scratch.name))
        self.config.launch_options["choices"], _ = await asyncio.gather(choices, self._launch())

    async def _browser_disconnected_callback(self) -> None:
        self.broken = True

    async def _close(self) -> None:
        for _, clearing in self._idle:
            clearing.cancel()
        if hasattr(self, "browser"):
            await _ends_in_time(self.browser.close())
        if hasattr(self, "browser_provider"):
            await _ends_in_time(self.browser_provider.close())
        await asyncio.to_thread(self._gateway.server_close)
        self._scratch.cleanup()


async def _ends_in_time(closing: Awaitable[object]) -> bool:
    with suppress(Exception):
        await asyncio.wait_for(closing, CLOSE_SECONDS)
        return True
    return False


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0] or type(error).__name__
