"""Takes the user's secrets out of a response that repeats them, before it is cached or read."""

import zlib
from contextlib import suppress

from scrapy import Request
from scrapy.http import Response, TextResponse

from webtoskill.middlewares import Middleware, RequestKind, kind_of


class Redact(Middleware):
    def process_response(self, request: Request, response: Response) -> Response:
        access = getattr(self.crawler.spider, "access", None)
        if not access or not access.has_secrets:
            return response
        for name, values in list(response.headers.items()):  # an ETag may be made from the whole URL
            response.headers[name] = list(map(access.redact, values))
        text = self._text_of(request, response)
        body = access.redact(text)
        return response if body == text else response.replace(body=body)

    def _text_of(self, request: Request, response: Response) -> bytes:
        """A packed sitemap is unpacked, and is read as well that way. Other binary files give nothing."""
        if kind_of(request) is RequestKind.FILE and response.body.startswith(b"\x1f\x8b"):
            with suppress(zlib.error):
                limit = self.crawler.settings.getint("DOWNLOAD_MAXSIZE")
                return zlib.decompressobj(wbits=31).decompress(response.body, limit)
        return response.body if isinstance(response, TextResponse) else b""
