"""Scrapy's two kinds of redirect, and a command's say in whether one is followed."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import BaseRedirectMiddleware, MetaRefreshMiddleware, RedirectMiddleware
from scrapy.http import Response

from webtoskill import urls
from webtoskill.middlewares import Rejected


class _Redirecting(BaseRedirectMiddleware):
    """Does Scrapy's redirect, with a browser's handling of the Referer and without a login in the new URL."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # Scrapy's version would warn that no spider middleware handles the Referer.
        middleware = cls(crawler.settings)
        middleware.crawler = crawler
        return middleware

    def handle_referer(self, request: Request, response: Response) -> None:
        """It stays, as in a browser: the host that an image redirects to may refuse a request without one."""


class Redirect(_Redirecting, RedirectMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        return _without_login(super().process_response(request, response)) if response.status != 200 else response


class MetaRefresh(_Redirecting, MetaRefreshMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        # Scrapy would parse every page in search of the tag.
        may_redirect = b"efresh" in response.body or b"EFRESH" in response.body
        return _without_login(super().process_response(request, response)) if may_redirect else response


def _without_login(result: Request | Response) -> Request | Response:
    return result.replace(url=urls.without_login(result.url)) if isinstance(result, Request) else result


class RedirectVeto:
    """Follows a redirect only if meta["may_redirect"] agrees."""

    def process_request(self, request: Request) -> None:
        chain, may_redirect = request.meta.get("redirect_urls"), request.meta.get("may_redirect")
        if chain and may_redirect and not may_redirect(chain[0], request.url):
            raise Rejected(f"the redirect to {request.url} was not followed")
