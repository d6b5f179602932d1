"""Takes the user's secrets out of a page that repeats them, before it is cached or read."""

from scrapy import Request
from scrapy.http import Response, TextResponse

from webtoskill.middlewares import Middleware


class Redact(Middleware):
    def process_response(self, request: Request, response: Response) -> Response:
        access = getattr(self.crawler.spider, "access", None)
        if not access or not isinstance(response, TextResponse):
            return response
        body = access.redact(response.body)
        return response if body == response.body else response.replace(body=body)
