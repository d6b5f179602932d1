"""Scrapy's `<meta http-equiv="refresh">` redirect, without parsing every page in search of one."""

from typing import Any

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response


class MetaRefresh(MetaRefreshMiddleware):
    def process_response(self, request: Request, response: Response) -> Any:  # type: ignore[override]
        may_redirect = b"efresh" in response.body or b"EFRESH" in response.body
        return super().process_response(request, response) if may_redirect else response
