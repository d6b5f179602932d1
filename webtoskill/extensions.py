"""Scrapy extensions that the project adapts."""

from scrapy import Request, Spider
from scrapy.extensions.closespider import CloseSpider
from scrapy.http import Response


class CloseOnLimits(CloseSpider):
    """Scrapy's CLOSESPIDER_ settings, with only real downloads counted as pages.

    A resumed run first reads its earlier pages from `.state/`, and would else stop at the same place each time.
    """

    def page_count(self, response: Response, request: Request, spider: Spider) -> None:
        if "cached" not in response.flags:
            super().page_count(response, request, spider)
