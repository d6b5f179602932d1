"""Fails a request that a bot check answers, so that the check is never saved, retried, followed or rendered."""

from collections.abc import Iterator
from contextlib import contextmanager

from scrapy import Request
from scrapy.http import HtmlResponse, Response

from webtoskill.content.classify.verdict import Judgement, judge
from webtoskill.content.dom.document import parse
from webtoskill.errors import WebToSkillError
from webtoskill.items import Reason
from webtoskill.middlewares import Rejected, RequestKind, kind_of
from webtoskill.network.media_types import with_true_class
from webtoskill.portable.bot_checks import BotCheck, check_headers, check_html
from webtoskill.profiles import Profile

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
        if kind_of(request) is RequestKind.PAGE and (check := _check_by_wording(request, page)):
            if response.status != 200:
                raise BotCheckFound(check.reason)
            response.flags.append(
                BOT_CHECK_FLAG
            )  # for the streak; a platform or the reader fails the page, with its own advice
        return response


def _check_by_wording(request: Request, page: HtmlResponse) -> Judgement | None:
    if len(page.body) > LARGEST_CHECK or page.body.count(b"<a ") > MOST_LINKS_OF_A_CHECK:
        return None
    try:
        judgement = judge(parse(page.text, page.url), request.meta.get("profile") or Profile())
    except WebToSkillError:
        return None
    return judgement if judgement.is_bot_check else None


@contextmanager
def _as_rejection() -> Iterator[None]:
    try:
        yield
    except BotCheck as check:
        raise BotCheckFound(str(check)) from None
