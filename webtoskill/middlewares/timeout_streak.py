"""Stops asking for pages once several in a row have timed out."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response

from webtoskill.crawl.component import RunComponent


class TimeoutStop(IgnoreRequest):
    """The request was never sent."""


class TimeoutStreak(RunComponent):
    """Sits outside the retry middleware, so it sees only how each page ended."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.streak = 0
        # A page that is read again from the cache neither ends a streak nor is lost to one.
        self.answered: set[tuple[str, bool]] = set()

    def process_request(self, request: Request) -> None:
        if self.run.stopped_by_timeouts and request.meta["kind"] != "image" and _view(request) not in self.answered:
            raise TimeoutStop

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta["kind"] == "page" and _view(request) not in self.answered:
            self.streak = 0
            self.answered.add(_view(request))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if request.meta["kind"] != "page" or isinstance(exception, TimeoutStop):
            return
        self.streak = self.streak + 1 if isinstance(exception, DownloadTimeoutError) else 0
        if self.streak == self.crawler.settings.getint("WEBTOSKILL_MAX_CONSECUTIVE_TIMEOUTS"):
            self.run.stopped_by_timeouts = True
            self.run.log("crawl.timeout_stop", url=request.url, consecutive_timeouts=self.streak)


def _view(request: Request) -> tuple[str, bool]:
    return request.meta.get("redirect_urls", [request.url])[0], request.meta.get("render", False)
