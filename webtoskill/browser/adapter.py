"""The one module that uses private names of Playwright and scrapy-playwright.

The latter's handler starts Playwright, launches the browser and opens pages. Its way of loading a page is not used:
that turns the browser's cache off and can wait for ever.
"""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar, cast

from playwright.async_api import Browser, CDPSession, Page
from playwright.async_api import Error as PlaywrightError
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy_playwright._loop import _ThreadedLoopAdapter
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.provider import PlaywrightBrowserProvider

from webtoskill.browser.errors import BrowserMissing, first_line
from webtoskill.portable.chromium import VARIABLE

T = TypeVar("T")

CLOSE_SECONDS = 5


class Provider(PlaywrightBrowserProvider):  # type: ignore[misc]
    """Launches the browser with the first set of launch options that works."""

    async def launch_browser(self) -> Browser:
        assert self.browser_type
        for options in self.config.launch_options["choices"]:
            try:
                return cast(Browser, await self.browser_type.launch(**options))
            except PlaywrightError as error:
                cause = first_line(error)
        raise BrowserMissing(
            f"The browser {options['executable_path']} did not start ({cause}); "
            f"run `playwright install-deps chromium`, or set {VARIABLE} to another Chromium."
        )


class PlaywrightAdapter(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """Playwright and one browser. Every coroutine that touches them must go through `run`."""

    def __init__(self, crawler: Crawler, on_disconnect: Callable[[], None]) -> None:
        super().__init__(crawler)
        self.browser_provider_cls = Provider
        self._spider, self._on_disconnect = crawler.spider, on_disconnect
        if self.config.use_threaded_loop:
            # The thread stops with its last user and cannot start again, which would hang the next browser.
            # So one user never leaves.
            _ThreadedLoopAdapter.start(id(PlaywrightAdapter))

    async def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Runs `coroutine` in Playwright's event loop, which on Windows has a thread of its own."""
        if not self.config.use_threaded_loop:
            return await coroutine
        # Unlike scrapy-playwright's own bridge, this one passes cancellation on in both directions.
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, _ThreadedLoopAdapter._loop))

    async def start_driver(self) -> None:
        await self._launch()

    async def new_page(self, launch_choices: list[dict[str, Any]], context_options: dict[str, Any]) -> Page:
        """Opens a page. The first call also launches the browser and makes its one context."""
        self.config.launch_options["choices"] = launch_choices
        request = Request("about:blank", meta={"playwright_context_kwargs": context_options})
        page: Page = await self._create_page(request, self._spider)
        # These make Playwright send every request across, at a cost, only to be counted.
        page.remove_listener("request", self._increment_request_stats)
        page.remove_listener("response", self._increment_response_stats)
        return page

    async def _browser_disconnected_callback(self) -> None:
        self._on_disconnect()

    async def _close(self) -> None:
        if hasattr(self, "browser"):
            await ends_in_time(self.browser.close())
        if hasattr(self, "browser_provider"):
            await ends_in_time(self.browser_provider.close())


def listen(devtools: CDPSession, event: str, handler: Callable[[dict[str, Any]], None]) -> None:
    """Like `devtools.on`, which inspects the handler and copies the event anew each time. A page has dozens."""
    devtools._impl_obj.on(event, handler)


async def ends_in_time(closing: Coroutine[Any, Any, object]) -> bool:
    """Whether `closing` ends soon and without an error. A dead browser may never answer."""
    with suppress(Exception):
        await asyncio.wait_for(closing, CLOSE_SECONDS)
        return True
    return False
