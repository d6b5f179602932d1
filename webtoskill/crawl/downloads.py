"""Every download goes through here, which is what keeps one page in flight."""

import asyncio
import re
import sqlite3
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, HtmlResponse, Response

from webtoskill.crawl.failures import describe, of_status
from webtoskill.items import Failed, Reason, Skipped
from webtoskill.middlewares.timeout_streak import TimeoutStop
from webtoskill.profiles import Profile

# Types that careless servers also give to HTML.
MAYBE_HTML = re.compile(rb"html|xml|text/plain|^$", re.IGNORECASE)
STARTS_AS_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
LARGEST_DIRECTORY = 50 << 20  # the sitemap protocol's own limit
# Where the network sets the pace, the next request goes out before any work on this page. Both are seconds.
DISTANT = 0.02
HEAD_START = 0.003


class Fetcher:
    def __init__(self, crawler: Crawler, parallel: int) -> None:
        self._crawler = crawler
        self._turn = asyncio.Semaphore(parallel)
        crawler.signals.connect(self._stop_other_files, signals.headers_received)

    async def page(self, url: str, profile: Profile, **meta: Any) -> HtmlResponse | Failed | Skipped:
        """`meta` may ask for `render`, `explore` and a `download_timeout`; kind "probe" stays out of the streak."""
        async with self._turn:
            response = await self._download(url, {"kind": "page", "profile": profile, "explore": False, **meta})
        if not isinstance(response, Response):
            return response
        if response.request and response.request.meta.get("download_latency", 0) > DISTANT:
            await asyncio.sleep(HEAD_START)
        if not response.body.strip() and "download_stopped" not in response.flags:
            return Failed(url, Reason.EMPTY, "the page has no content")
        if isinstance(response, HtmlResponse):
            return response
        if STARTS_AS_HTML.match(response.body):
            return response.replace(cls=HtmlResponse, encoding=None)
        return Failed(url, Reason.NOT_HTML, (response.headers.get("Content-Type") or b"").decode("latin-1"))

    async def directory(self, url: str) -> Response | Failed | Skipped:
        """A file that lists pages or holds their source: robots.txt, a sitemap, a platform's endpoint."""
        async with self._turn:
            return await self._download(url, {"kind": "directory", "download_maxsize": LARGEST_DIRECTORY})

    async def image(self, url: str, referer: str) -> Response | Failed | Skipped:
        largest = self._crawler.settings.getint("WEBTOSKILL_IMAGE_MAXSIZE")
        # Escaping anything again would break a signature.
        meta = {"kind": "image", "download_maxsize": largest, "verbatim_url": url.isascii(), "download_slot": "images"}
        return await self._download(url, meta, {"Referer": referer, "Accept": "image/*,*/*;q=0.8"})

    async def _download(
        self, url: str, meta: dict[str, Any], headers: dict[str, str] | None = None
    ) -> Response | Failed | Skipped:
        request = None
        try:
            response = await self._crawler.engine.download_async(request := Request(url, meta=meta, headers=headers))
        except TimeoutStop:
            return Skipped(url)
        except Exception as error:
            # Our own disk is no fault of the page.
            if isinstance(error, sqlite3.Error) or (isinstance(error, OSError) and error.filename):
                raise
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from None
            return describe(url, error, has_proxy=bool(request and request.meta.get("proxy")))
        return response if response.status in (200, 203, 204) else of_status(url, response.status)

    def _stop_other_files(self, headers: Headers, body_length: object, request: Request) -> None:
        """An installer behind an ordinary address is not worth downloading."""
        is_other_file = request.meta["kind"] == "page" and not MAYBE_HTML.search(headers.get("Content-Type") or b"")
        if is_other_file and not (isinstance(body_length, int) and body_length < 1 << 20):
            headers.pop("Content-Encoding", None)
            raise StopDownload(fail=False)
