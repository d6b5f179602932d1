"""Keeps the distance that a site asks for: Crawl-delay, Retry-After, and more after each 429."""

import time
from collections import defaultdict
from contextlib import suppress
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from webtoskill import urls
from webtoskill.middlewares import Middleware, RequestKind, kind_of

FIRST_SLOWDOWN = 0.5  # seconds
RECOVERY = 0.9  # of the slowdown that is left after each answer that is not a 429


class Pace(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.longest = crawler.settings.getfloat("WEBTOSKILL_LONGEST_PAUSE")
        self.slowdown = defaultdict[str, float](float)
        self.last_page = defaultdict[str, float](float)
        self.closed_until = defaultdict[str, float](float)

    def process_request(self, request: Request) -> None:
        origin = urls.origin(request.url)
        ready = self.closed_until[origin]
        if kind_of(request) is not RequestKind.IMAGE:
            asked_by_site = min(max(request.meta.get("crawl_delay", 0), self.slowdown[origin]), self.longest)
            ready = max(ready, self.last_page[origin] + max(asked_by_site, request.meta.get("min_interval", 0)))
            self.last_page[origin] = max(ready, time.time())  # so that pages in flight together keep the distance too
        if (wait := ready - time.time()) > request.meta.get("delay", 0):
            request.meta["delay"] = wait

    def process_response(self, request: Request, response: Response) -> Response:
        if "cached" in response.flags:
            return response
        origin = urls.origin(request.url)
        if kind_of(request) is not RequestKind.IMAGE:
            self.last_page[origin] = max(self.last_page[origin], time.time())
        if response.status in (429, 503):
            self.closed_until[origin] = time.time() + min(_retry_after(response), self.longest)
        slowdown = self.slowdown[origin]
        slower = min(max(2 * slowdown, FIRST_SLOWDOWN), self.longest)
        self.slowdown[origin] = slower if response.status == 429 else slowdown * RECOVERY
        return response


def _retry_after(response: Response) -> float:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if value.isdecimal():
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0
