"""Stops asking for pages once several in a row have timed out, or have been refused."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response

from webtoskill import signals
from webtoskill.middlewares import Middleware, RequestKind, kind_of
from webtoskill.middlewares.bot_check import BOT_CHECK_FLAG, BotCheckFound
from webtoskill.records.outcomes import StopReason

COUNTED_ERRORS = ((DownloadTimeoutError, StopReason.TIMEOUTS), (BotCheckFound, StopReason.REFUSALS))
LIMITS = {
    StopReason.TIMEOUTS: "WEBTOSKILL_MAX_CONSECUTIVE_TIMEOUTS",
    StopReason.REFUSALS: "WEBTOSKILL_MAX_CONSECUTIVE_REFUSALS",
}


class StreakStop(IgnoreRequest):
    """The request was never sent."""


class Streak(Middleware):
    """Sits outside the retry middleware, so it sees only how each page ended, and behind the cache, which goes on."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._kind: StopReason | None = None
        self._length = 0
        self._has_stopped = False
        # A page that is read again, such as through a redirect, neither ends a streak nor is lost to one.
        self._answered: set[tuple[str, bool]] = set()

    def process_request(self, request: Request) -> None:
        if self._has_stopped and kind_of(request) is not RequestKind.IMAGE and _view(request) not in self._answered:
            raise StreakStop

    def process_response(self, request: Request, response: Response) -> Response:
        is_news = "cached" not in response.flags and _view(request) not in self._answered
        if is_news and kind_of(request) is RequestKind.PAGE:
            if not _is_refusal(response):
                self._answered.add(_view(request))
            self._count(request, StopReason.REFUSALS if _is_refusal(response) else None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if kind_of(request) is RequestKind.PAGE and not isinstance(exception, StreakStop):
            self._count(request, next((kind for error, kind in COUNTED_ERRORS if isinstance(exception, error)), None))

    def _count(self, request: Request, kind: StopReason | None) -> None:
        self._kind, self._length = kind, self._length + 1 if kind is self._kind else 1
        if kind and self._length == self.crawler.settings.getint(LIMITS[kind]) and not self._has_stopped:
            self._has_stopped = True
            self.crawler.signals.send_catch_log(
                signals.streak_reached, request=request, reason=kind, count=self._length
            )


def _is_refusal(response: Response) -> bool:
    """Whether the site asks to be left alone, which a 503 does only if it says for how long."""
    names_a_pause = response.status == 503 and "Retry-After" in response.headers
    return response.status == 429 or names_a_pause or BOT_CHECK_FLAG in response.flags


def _view(request: Request) -> tuple[str, bool]:
    """The URL that was asked for, and whether in the browser."""
    return request.meta.get("redirect_urls", [request.url])[0], request.meta.get("render", False)
