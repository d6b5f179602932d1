"""Notices a page that was cut short where no length could show it: in a chunked, compressed or unframed body."""

import re
import zlib
from contextlib import suppress

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import ResponseDataLossError
from scrapy.http import HtmlResponse, Response

from webtoskill import urls
from webtoskill.middlewares import Middleware, RequestKind, kind_of
from webtoskill.middlewares.retry import retry_request
from webtoskill.records.outcomes import Reason

_OPENS = re.compile(rb"<(!doctype|html|body)", re.IGNORECASE)
_CLOSES = re.compile(rb"</(html|body)", re.IGNORECASE)
_END = 256  # bytes in which the closing tags nearly always stand, to be searched first


class CutStream(Middleware):
    """Fails a file whose compressed stream has no end. Scrapy would unpack what came, and only markup shows a cut."""

    def process_response(self, request: Request, response: Response) -> Response:
        is_packed = response.headers.get("Content-Encoding") in (b"gzip", b"deflate") and response.body
        if not is_packed or response.status != 200 or kind_of(request) is RequestKind.IMAGE:
            return response
        stream, limit = zlib.decompressobj(wbits=47), self.crawler.settings.getint("DOWNLOAD_MAXSIZE")
        with suppress(zlib.error):  # Scrapy's middleware deals with those
            if not stream.decompress(response.body, _END).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
                stream.decompress(stream.unconsumed_tail, limit)
                if not (stream.eof or stream.unconsumed_tail):
                    raise ResponseDataLossError
        return response


class Truncation(Middleware):
    """Fetches a page without its closing tags again. HTML may leave those out, so each origin's habit is learned."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._closes_pages: dict[str, bool] = {}

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if "rendered" in response.flags or "cached" in response.flags:
            return response
        # Scrapy calls every body partial that ends when its connection does.
        is_unframed = "partial" in response.flags
        if is_unframed:
            response.flags.remove("partial")
        if kind_of(request) is RequestKind.IMAGE or response.status != 200 or not isinstance(response, HtmlResponse):
            return response
        origin, body = urls.origin(response.url), response.body
        if _CLOSES.search(body[-_END:]) or _CLOSES.search(body):
            self._closes_pages[origin] = True
            return response
        has_true_length = response.headers.get("Content-Length") == str(len(body)).encode()
        leaves_them_out = self._closes_pages.get(origin) is False and not is_unframed
        if has_true_length or leaves_them_out or not _OPENS.search(body):
            return response
        if retry := retry_request(self.crawler, request, Reason.NETWORK_ERROR):
            retry.meta["unclosed_body"] = body
            if not (is_unframed or origin in self._closes_pages):
                retry.meta["delay"] = 0  # most likely nothing is wrong
            return retry
        return self._after_retry(request, response, is_unframed)

    def _after_retry(self, request: Request, response: Response, is_unframed: bool) -> Response:
        # A nonce or a time changes a page's bytes from one request to the next, but not how it ends.
        first = request.meta.get("unclosed_body", b"")
        ends_alike = first[-_END:] == response.body[-_END:] or first.count(b"<") == response.body.count(b"<")
        if is_unframed and first != response.body:
            raise ResponseDataLossError
        is_cut_in_a_tag = response.body.rfind(b"<") > response.body.rfind(b">")
        if not ends_alike or is_unframed or is_cut_in_a_tag or self._closes_pages.get(urls.origin(response.url)):
            response.flags.append("partial")
        else:
            self._closes_pages[urls.origin(response.url)] = False
        return response
