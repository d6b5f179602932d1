"""Scrapy's two kinds of redirect, and a command's say in whether one is followed."""

from typing import Any

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import BaseRedirectMiddleware, MetaRefreshMiddleware, RedirectMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from webtoskill import urls
from webtoskill.crawl.component import RunComponent


class _Redirecting(BaseRedirectMiddleware):
    def _build_redirect_request(self, source_request: Request, response: Response, *, url: str, **more: Any) -> Request:
        return super()._build_redirect_request(source_request, response, url=urls.without_login(url), **more)

    def handle_referer(self, request: Request, response: Response) -> None:
        """It stays, as in a browser: the host that an image redirects to may refuse a request without one."""

    def _spider_opened(self) -> None:
        """Scrapy would warn that nothing handles the Referer."""


class Redirect(_Redirecting, RedirectMiddleware):
    pass


class MetaRefresh(_Redirecting, MetaRefreshMiddleware):
    def process_response(self, request: Request, response: Response) -> Any:  # type: ignore[override]
        """Without parsing every page in search of the tag."""
        may_redirect = b"efresh" in response.body or b"EFRESH" in response.body
        return super().process_response(request, response) if may_redirect else response


class RedirectVeto(RunComponent):
    def process_request(self, request: Request) -> None:
        chain, may_follow = request.meta.get("redirect_urls"), self.run.may_follow
        if chain and may_follow and request.meta["kind"] == "page" and not may_follow(chain[0], request.url):
            raise IgnoreRequest(f"the redirect to {request.url} was not followed")
