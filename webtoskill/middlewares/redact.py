"""Takes the user's secrets out of a response that repeats them, before it is cached or read."""

from scrapy import Request
from scrapy.http import Response, TextResponse

from webtoskill.middlewares import Middleware


class Redact(Middleware):
    def process_response(self, request: Request, response: Response) -> Response:
        access = getattr(self.crawler.spider, "access", None)
        if not access or not access.has_secrets:
            return response
        for name, values in list(response.headers.items()):  # an ETag may be made from the whole URL
            response.headers[name] = list(map(access.redact, values))
        body = access.redact(response.body) if isinstance(response, TextResponse) else response.body
        return response if body == response.body else response.replace(body=body)
