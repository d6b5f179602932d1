"""One more try, after a pause, for a failure that may pass."""

import re

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import RetryMiddleware, get_retry_request
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError, ResponseDataLossError
from scrapy.http import HtmlResponse, Response

from webtoskill.browser.errors import BrowserError
from webtoskill.content.classify.verdict import judge
from webtoskill.content.dom.document import parse
from webtoskill.crawl.component import RunComponent
from webtoskill.crawl.failures import describe
from webtoskill.errors import WebToSkillError
from webtoskill.items import Reason, Verdict

# A plain response above this size is judged by the workers only, to keep parsing off the download path.
SMALL_PAGE = 1024
_OPENS = re.compile(rb"<(!doctype|html|body)", re.IGNORECASE)
_CLOSES = re.compile(rb"</(html|body)", re.IGNORECASE)


class RetryOnce(RunComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        scrapy_policy = RetryMiddleware(crawler.settings)
        self.statuses = scrapy_policy.retry_http_codes
        self.errors = (*scrapy_policy.exceptions_to_retry, BrowserError)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status in self.statuses:
            return self._again(request, f"HTTP {response.status}") or response
        if response.status in (200, 204) and request.meta["kind"] == "page" and _is_empty(request, response):
            return self._again(request, Reason.EMPTY) or response
        if "partial" in response.flags and not {"rendered", "cached"}.intersection(response.flags):
            return self._without_length(request, response)
        return response

    def _without_length(self, request: Request, response: Response) -> Request | Response:
        """Scrapy calls every such answer partial. Only a page's closing tags tell whether it is."""
        is_page = request.meta["kind"] != "image" and response.status == 200 and isinstance(response, HtmlResponse)
        if not is_page or not _OPENS.search(response.body) or _CLOSES.search(response.body):
            response.flags.remove("partial")
        elif retry := self._again(request, "network error"):
            retry.meta["unclosed_body"] = response.body
            return retry
        elif request.meta.get("unclosed_body") != response.body:  # HTML may leave those tags out
            raise ResponseDataLossError
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        # Pages embed images from hosts that are long gone; waiting for those would only slow every build.
        is_dead_host = isinstance(exception, CannotResolveHostError | DownloadConnectionRefusedError)
        if not isinstance(exception, self.errors) or (is_dead_host and request.meta["kind"] == "image"):
            return None
        return self._again(request, describe(request.url, exception).reason)

    def _again(self, request: Request, reason: str) -> Request | None:
        assert self.crawler.spider
        if retry := get_retry_request(request, spider=self.crawler.spider, reason=reason):
            retry.meta["delay"] = self.crawler.settings.getfloat("WEBTOSKILL_RETRY_PAUSE")
            if request.meta["kind"] != "image":
                self.run.log("page.retry", url=request.url, reason=reason)
        return retry


def _is_empty(request: Request, response: Response) -> bool:
    if "download_stopped" in response.flags or "cached" in response.flags:
        return False
    rendered = "rendered" in response.flags
    if not isinstance(response, HtmlResponse) or not (rendered or len(response.body) <= SMALL_PAGE):
        return not response.body
    try:
        verdict = judge(parse(response.text, response.url), request.meta["profile"]).verdict
    except WebToSkillError:
        return False
    return verdict is Verdict.EMPTY or (rendered and verdict is Verdict.SHELL)
