"""The verdict on a page, for the few responses that a middleware must judge before the workers see them."""

from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.http import HtmlResponse

from webtoskill.content.dom.document import parse
from webtoskill.errors import WebToSkillError
from webtoskill.profiles import Profile

if TYPE_CHECKING:
    from webtoskill.content.classify.verdict import Judgement


def judgement_of(request: Request, page: HtmlResponse) -> "Judgement | None":
    """None if the page cannot be parsed."""
    from webtoskill.content.classify.verdict import judge  # slow to load, and most crawls never get here

    try:
        return judge(parse(page.text, page.url), request.meta.get("profile") or Profile())
    except WebToSkillError:
        return None
