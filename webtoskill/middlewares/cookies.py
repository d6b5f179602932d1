"""Scrapy's cookie handling, from the first cookie on."""

from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from webtoskill.middlewares import Middleware

if TYPE_CHECKING:
    from scrapy.downloadermiddlewares.cookies import CookiesMiddleware


class Cookies(Middleware):
    """Most manuals set none, and importing Scrapy's middleware loads an HTTP client and the public suffix list."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        super().__init__(crawler)
        self._scrapys: CookiesMiddleware | None = None

    def process_request(self, request: Request) -> None:
        if self._scrapys or request.cookies:
            self._loaded().process_request(request)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if not (cookies := response.headers.getlist("Set-Cookie")):
            return response
        names = (cookie.partition(b"=")[0].decode("latin-1") for cookie in cookies)
        request.meta["cookie_names"] = sorted({*request.meta.get("cookie_names", ()), *names})
        return self._loaded().process_response(request, response)

    def _loaded(self) -> "CookiesMiddleware":
        from scrapy.downloadermiddlewares.cookies import CookiesMiddleware

        self._scrapys = self._scrapys or CookiesMiddleware.from_crawler(self.crawler)
        return self._scrapys
