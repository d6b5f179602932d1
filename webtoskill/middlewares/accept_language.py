"""Gives each request an Accept-Language that leaves the site in the language of its URL."""

from scrapy import Request
from scrapy.http import Response

from webtoskill.portable.accept_language import NO_PREFERENCE, accept_language

HEADER = "Accept-Language"
NOT_ACCEPTABLE = 406


class AcceptLanguage:
    """A header that the request brings along stays. A redirect to a URL without a language keeps the last one."""

    def process_request(self, request: Request) -> None:
        value, ours = accept_language(request.url), request.meta.get("accept_language")
        if HEADER not in request.headers or (ours and value != NO_PREFERENCE):
            request.headers[HEADER] = request.meta["accept_language"] = value

    def process_response(self, request: Request, response: Response) -> Request | Response:
        """A server that negotiates strictly, as Apache may, refuses a language that it lacks. It takes `*`."""
        if response.status != NOT_ACCEPTABLE or not request.meta.get("accept_language"):
            return response
        again = request.replace(dont_filter=True)
        again.headers[HEADER], again.meta["accept_language"] = "*", None
        return again
