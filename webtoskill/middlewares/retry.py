"""Retries a request after a pause, if its failure may pass."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import RetryMiddleware, get_retry_request
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError
from scrapy.http import HtmlResponse, Response

from webtoskill import signals
from webtoskill.middlewares import Middleware, RequestKind, kind_of
from webtoskill.middlewares.judging import judgement_of
from webtoskill.network.errors import BrowserError
from webtoskill.portable.authorities import TlsError
from webtoskill.portable.connections import ProxyLoginNeeded
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import Verdict

# A plain response above this size is judged by the workers only, to keep parsing off the download path.
SMALL_PAGE = 1024


class Retry(Middleware):
    """Scrapy's statuses and exceptions, and also browser errors and empty pages."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        scrapy_policy = RetryMiddleware(crawler.settings)
        self.statuses = scrapy_policy.retry_http_codes
        self.errors = (*scrapy_policy.exceptions_to_retry, BrowserError)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if response.status in self.statuses:
            return retry_request(self.crawler, request, response.status) or response
        if response.status in (200, 204) and kind_of(request) is RequestKind.PAGE and _is_empty(request, response):
            return retry_request(self.crawler, request, Reason.EMPTY) or response
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        # Pages embed images from hosts that are long gone; waiting for those would only slow every build.
        is_dead_host = isinstance(exception, CannotResolveHostError | DownloadConnectionRefusedError)
        if isinstance(exception, TlsError | ProxyLoginNeeded):
            return None
        if not isinstance(exception, self.errors) or (is_dead_host and kind_of(request) is RequestKind.IMAGE):
            return None
        return retry_request(self.crawler, request, exception)


def retry_request(crawler: Crawler, request: Request, cause: Reason | int | Exception) -> Request | None:
    """The request to send after the pause, or None if it has had its tries."""
    assert crawler.spider
    if request.meta.get("dont_retry") or not crawler.settings.getbool("RETRY_ENABLED"):
        return None
    reason = cause if isinstance(cause, Exception) else str(cause)
    if retry := get_retry_request(request, spider=crawler.spider, reason=reason):
        retry.meta["delay"] = crawler.settings.getfloat("WEBTOSKILL_RETRY_PAUSE")
        crawler.signals.send_catch_log(signals.request_retried, request=request, cause=cause)
    return retry


def _is_empty(request: Request, response: Response) -> bool:
    if "download_stopped" in response.flags or "cached" in response.flags or request.method == "HEAD":
        return False
    rendered = "rendered" in response.flags
    if rendered and request.meta.get("shows_content"):
        return False
    if not isinstance(response, HtmlResponse) or not (rendered or len(response.body) <= SMALL_PAGE):
        return not response.body
    verdict = judgement.verdict if (judgement := judgement_of(request, response)) else None
    return verdict is Verdict.EMPTY or (rendered and verdict is Verdict.SHELL)
