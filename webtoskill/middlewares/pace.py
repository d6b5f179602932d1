"""Keeps the distance that a site asks for: a delay, Crawl-delay, Retry-After, and more after each 429."""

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
        self.last_request = defaultdict[str, float](float)
        self.closed_until = defaultdict[str, float](float)

    def process_request(self, request: Request) -> None:
        origin = urls.origin(request.url)
        interval = request.meta.get("min_interval", 0)
        if kind_of(request) is not RequestKind.IMAGE:
            interval = max(interval, min(max(request.meta.get("crawl_delay", 0), self.slowdown[origin]), self.longest))
        ready = max(self.closed_until[origin], self.last_request[origin] + interval if interval else 0)
        if interval:  # so that requests in flight together keep the distance too
            self.last_request[origin] = max(ready, time.time())
        if (wait := ready - time.time()) > request.meta.get("delay", 0):
            request.meta["delay"] = wait

    def process_response(self, request: Request, response: Response) -> Response:
        if "cached" in response.flags:
            return response
        origin = urls.origin(request.url)
        if kind_of(request) is not RequestKind.IMAGE:
            self.last_request[origin] = max(self.last_request[origin], time.time())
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
