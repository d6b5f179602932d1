"""Scrapy's two kinds of redirect, and a command's say in whether one is followed."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import BaseRedirectMiddleware, MetaRefreshMiddleware, RedirectMiddleware
from scrapy.http import Response

from webtoskill import urls
from webtoskill.middlewares import Rejected
from webtoskill.network.referrer import Referrer


class _Redirecting(BaseRedirectMiddleware):
    """Does Scrapy's redirect, with a browser's handling of the Referer and without a login in the new URL."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # Scrapy's version would warn that no spider middleware handles the Referer.
        middleware = cls(crawler.settings)
        middleware.crawler = crawler
        return middleware

    def handle_referer(self, request: Request, response: Response) -> None:
        """Applies the request's referrer policy to the new URL, as a browser does. A redirect may name another."""
        sent, policies = request.headers.get("Referer"), request.meta.get("referrer_policies", "")
        if not sent or policies is None:
            return
        policies += "," + b",".join(response.headers.getlist("Referrer-Policy")).decode("latin-1")
        request.meta["referrer_policies"] = policies
        del request.headers["Referer"]
        if referer := Referrer(sent.decode(errors="replace"), policies).header_for(request.url):
            request.headers["Referer"] = referer


class Redirect(_Redirecting, RedirectMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if response.status == 200:
            return response
        if not (location := response.headers.get("Location") or b"").isascii():
            target = urls.with_ascii_host(location.decode(errors="surrogateescape"))
            response.headers["Location"] = target.encode(errors="surrogateescape")
        return _without_login(super().process_response(request, response))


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
