"""Keeps the distance that a site asks for: a delay, Crawl-delay, Retry-After, and more after each 429."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from webtoskill import urls
from webtoskill.middlewares import Middleware, RequestKind, kind_of

# Seconds between requests to a site that has answered 429 without saying how long to wait.
FIRST_SLOWDOWN = 0.5
LONGEST_SLOWDOWN = 8  # so a streak of four refused pages ends within a minute
SHORTEST_SLOWDOWN = 0.01  # below it, the site has recovered
RECOVERY = 0.9  # of the slowdown that is left after each other answer


@dataclass
class _Origin:
    slowdown: float = 0
    last_request: float = 0  # when it was sent or answered, or is due
    closed_until: float = 0


class Pace(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._longest = crawler.settings.getfloat("WEBTOSKILL_LONGEST_PAUSE")
        self._is_parallel = crawler.settings.getint("CONCURRENT_REQUESTS") != 1
        self._origins = defaultdict[str, _Origin](_Origin)

    def process_request(self, request: Request) -> None:
        origin, meta, now = self._origins[urls.origin(request.url)], request.meta, time.time()
        interval = meta.get("min_interval", 0)
        if kind_of(request) is not RequestKind.IMAGE:
            interval = max(interval, min(max(meta.get("crawl_delay", 0), origin.slowdown), self._longest))
        due = max(now + meta.get("delay", 0), origin.closed_until)
        if interval:  # so that requests in flight together, and their retries, keep the distance too
            due = origin.last_request = max(due, origin.last_request + interval)
        meta["delay"], meta["slowdown"] = due - now, origin.slowdown

    def process_response(self, request: Request, response: Response) -> Response:
        if "cached" in response.flags:
            return response
        origin = self._origins[urls.origin(request.url)]
        if kind_of(request) is not RequestKind.IMAGE:
            origin.last_request = max(origin.last_request, time.time())
        if response.status in (429, 503):
            origin.closed_until = max(origin.closed_until, time.time() + min(_retry_after(response), self._longest))
        origin.slowdown = self._next_slowdown(origin.slowdown, request, response.status)
        return response

    def _next_slowdown(self, slowdown: float, request: Request, status: int) -> float:
        if status == 429 and kind_of(request) is RequestKind.PAGE:
            # Doubles the one that it was sent under, so that a burst of refusals counts once.
            return min(max(2 * request.meta.get("slowdown", 0), slowdown, FIRST_SLOWDOWN), LONGEST_SLOWDOWN)
        if status == 429 or (status == 503 and self._is_parallel):  # else all the retries would come together again
            return max(slowdown, FIRST_SLOWDOWN)
        return slowdown * RECOVERY if slowdown > SHORTEST_SLOWDOWN else 0


def _retry_after(response: Response) -> float:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if value.isdecimal():
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0
