"""Fails a request that a bot check answers, so that the check is never saved, retried, followed or rendered."""

from collections.abc import Iterator
from contextlib import contextmanager

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from webtoskill.middlewares import Rejected, RequestKind, kind_of
from webtoskill.middlewares.judging import judgement_of
from webtoskill.network.media_types import with_true_class
from webtoskill.portable.bot_checks import BotCheck, check_headers, check_html
from webtoskill.records.outcomes import Reason

# Only a page within both limits is parsed here, so that a manual's own pages stay off the download path.
LARGEST_CHECK = 64 << 10
MOST_LINKS_OF_A_CHECK = 4
BOT_CHECK_FLAG = "bot check"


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
        if not isinstance(page := with_true_class(response), HtmlResponse):
            return response
        with _as_rejection():
            check_html(response.body)
        is_bare = 0 < len(page.body) <= LARGEST_CHECK and page.body.count(b"<a ") <= MOST_LINKS_OF_A_CHECK
        judgement = judgement_of(request, page) if is_bare and kind_of(request) is RequestKind.PAGE else None
        if judgement and judgement.is_bot_check:
            if response.status != 200:
                raise BotCheckFound(judgement.reason)
            # For the streak only: a platform or the reader fails the page, with its own advice.
            response.flags.append(BOT_CHECK_FLAG)
        return response


@contextmanager
def _as_rejection() -> Iterator[None]:
    try:
        yield
    except BotCheck as check:
        raise BotCheckFound(str(check)) from None
