"""The download handler for plain requests: Scrapy's own, with verified TLS and the user's secrets.

Secrets are added here, to a copy of the request, so that no middleware, cache or log sees them, and so that each hop
of a redirect is judged by its own origin.
"""

import asyncio
import logging
from functools import cached_property

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler, TunnelError
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, DownloadFailedError
from scrapy.http import Request, Response
from twisted.web._newclient import HTTPClientParser

from webtoskill.access import Access
from webtoskill.network import tls
from webtoskill.portable.connections import MAX_HEAD_BYTES, ProxyLoginNeeded
from webtoskill.portable.interception import joined_cookies
from webtoskill.query_secrets import with_pairs
from webtoskill.url_secrets import without_pairs

# Twisted drops the connection at a header line over 16 KiB, such as a long Content-Security-Policy. It has no setting.
HTTPClientParser.MAX_LENGTH = MAX_HEAD_BYTES
_REDIRECT_SECRETS = "_redirect_secrets"  # in `meta`: the secrets that a redirect's own Location had
_LOGGERS_OF_URLS = (HTTP11DownloadHandler.__module__, "scrapy-playwright")
_REFUSALS = (400, 401, 403)


class HttpHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._tls = self._contextFactory = tls.TlsPolicy()  # type: ignore[assignment]
        for name in _LOGGERS_OF_URLS:
            logging.getLogger(name).addFilter(self._redact_record)

    @cached_property
    def access(self) -> Access:
        return getattr(self._crawler.spider, "access", None) or Access()

    async def download_request(self, request: Request) -> Response:
        if not self.access.has_secrets:
            return await self.fetch(request)
        first, *others = self._urls_to_try(request)
        response = await self._fetch_as(first, request)
        return await self._fetch_as(others[0], request) if others and response.status in _REFUSALS else response

    async def fetch(self, request: Request) -> Response:
        """Downloads exactly this request."""
        try:
            return await self._download(request)
        except DownloadFailedError as error:
            if not tls.is_handshake_failure(error) or not request.url.startswith("https:"):
                raise
        await self._tls.ask_system(request.url)
        return await self._download(request)

    async def close(self) -> None:
        for name in _LOGGERS_OF_URLS:
            logging.getLogger(name).removeFilter(self._redact_record)
        await super().close()

    async def _download(self, request: Request) -> Response:
        try:
            response = await super().download_request(request)
        except DownloadCancelledError as error:
            task = asyncio.current_task()
            if str(error) or (task and task.cancelling()):
                raise
            # Scrapy gives no cause when it cuts off a body of unknown length at the limit.
            limit = request.meta.get("download_maxsize", self._crawler.settings.getint("DOWNLOAD_MAXSIZE"))
            raise DownloadCancelledError(f"The body is larger than download max size ({limit}).") from None
        except TunnelError as error:
            if "'status': 407" in str(error):  # Scrapy gives the status only as text
                raise ProxyLoginNeeded from None
            raise
        # Twisted repeats a request at once if its connection closes, which would be a second retry, and without
        # the pause. Only HTTP/1.0 needs that: it closes every connection unannounced.
        self._pool.retryAutomatically = response.protocol == "HTTP/1.0"
        return response

    def _urls_to_try(self, request: Request) -> list[str]:
        """The URL with the secrets that it most likely needs, and perhaps another in case the site refuses that."""
        url, secrets = request.url, self.access.query
        with_origins = with_pairs(url, secrets.of_origin(url))
        if (passed_on := request.meta.pop(_REDIRECT_SECRETS, None)) is not None:
            # A site that trades a token for a cookie would redirect for ever if the token came back.
            choices = [with_pairs(url, passed_on), with_origins]
        elif given := secrets.as_given(url):
            choices = [given]
        else:
            # A token usually opens the whole origin, whereas a signature for one page is refused on any other.
            choices = [with_origins, url]
        return list(dict.fromkeys(choices))

    async def _fetch_as(self, url: str, request: Request) -> Response:
        """Sends the request to `url` with the user's headers, and returns a response that shows neither."""
        _, mark, route = self.access.query.with_route_secrets(request.url).partition("#")
        sent = request.replace(url=url.partition("#")[0] + mark + route)
        for name, value in self.access.headers_for(url).items():
            earned = (request.headers.get(name) or b"").decode("latin-1") if name == "Cookie" else ""
            sent.headers[name] = (joined_cookies(value, earned) if earned else value).encode("latin-1")
        try:
            response = await self.fetch(sent)
        except Exception as error:
            error.args = tuple(self.access.redact_text(part) if isinstance(part, str) else part for part in error.args)
            raise
        finally:
            request.meta.update(sent.meta)
        added = [pair for pair in _query(url) if pair not in _query(request.url)]
        if location := response.headers.get("Location"):
            target = location.decode("latin-1")
            passed_on = [pair for pair in _query(target) if pair in added or pair in self.access.query.pairs]
            response.headers["Location"] = self.access.redact(without_pairs(target, passed_on).encode("latin-1"))
            request.meta[_REDIRECT_SECRETS] = passed_on
        if response.url == sent.url:
            return response.replace(url=request.url)
        address, mark, route = response.url.partition("#")
        if address == sent.url.partition("#")[0]:
            return response.replace(url=request.url.partition("#")[0] + mark + self.access.redact_text(route))
        return response.replace(url=self.access.redact_text(without_pairs(response.url, added)))

    def _redact_record(self, record: logging.LogRecord) -> bool:
        """These libraries log a request's URL as it was sent."""
        record.msg, record.args = self.access.redact_text(record.getMessage()), ()
        return True


def _query(url: str) -> list[str]:
    return url.partition("#")[0].partition("?")[2].split("&")
