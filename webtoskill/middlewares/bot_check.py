"""Fails a request that a bot check answers, so that the check is never saved, retried, followed or rendered."""

from collections.abc import Iterator
from contextlib import contextmanager

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from webtoskill.items import Reason
from webtoskill.middlewares import Rejected
from webtoskill.network.media_types import with_true_class
from webtoskill.portable.bot_checks import BotCheck, check_headers, check_html


class BotCheckFound(Rejected):
    reason = Reason.BLOCKED


class BotCheckHeaders:
    """Sees a response before any redirect in it is followed."""

    def process_response(self, request: Request, response: Response) -> Response:
        with _as_rejection():
            check_headers(name.decode("latin-1") for name in response.headers)
        return response


class BotCheckPage:
    """Sees a response once it is decompressed, and before its meta refresh is followed."""

    def process_response(self, request: Request, response: Response) -> Response:
        if isinstance(with_true_class(response), HtmlResponse):
            with _as_rejection():
                check_html(response.body)
        return response


@contextmanager
def _as_rejection() -> Iterator[None]:
    try:
        yield
    except BotCheck as check:
        raise BotCheckFound(str(check)) from None
