"""Sends requests with meta["render"] to the browser."""

from scrapy import Request

HANDLER = "browser"


class RenderMiddleware:
    def process_request(self, request: Request) -> None:
        if request.meta.get("render"):
            request.meta["download_handler"] = HANDLER
        elif request.meta.get("download_handler") == HANDLER:
            del request.meta["download_handler"]
