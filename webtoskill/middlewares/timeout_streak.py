"""Stops asking for pages once several in a row have timed out."""

from scrapy import Request
from scrapy.exceptions import DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response

from webtoskill.engine.component import RunComponent


class TimeoutStop(IgnoreRequest):
    """The request was never sent."""


class TimeoutStreak(RunComponent):
    """Sits outside the retry middleware, so it sees only how each page ended."""

    streak = 0

    def process_request(self, request: Request) -> None:
        if self.run.stopped_by_timeouts and request.meta["kind"] != "image":
            raise TimeoutStop

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta["kind"] == "page" and "cached" not in response.flags:
            self.streak = 0
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if request.meta["kind"] != "page" or isinstance(exception, TimeoutStop):
            return
        self.streak = self.streak + 1 if isinstance(exception, DownloadTimeoutError) else 0
        if self.streak == self.crawler.settings.getint("WEBTOSKILL_MAX_CONSECUTIVE_TIMEOUTS"):
            self.run.stopped_by_timeouts = True
            self.run.log("crawl.timeout_stop", url=request.url, consecutive_timeouts=self.streak)
