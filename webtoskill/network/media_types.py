"""The media type of a response, for servers that declare it carelessly too."""

import re

from scrapy.http import Headers, HtmlResponse, Response

from webtoskill.readers.detect import detect

_STARTS_AS_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
_STARTS_AS_FRAGMENT = re.compile(rb"\s*<(!doctype html|html|head|title|body|h1|p)\b", re.IGNORECASE)
_GIVEN_TO_HTML = re.compile(r"html|xml|text/plain|^$")


def declared_type(headers: Headers) -> str:
    return (headers.get("Content-Type") or b"").decode("latin-1").partition(";")[0].strip().lower()


def may_be_html(declared: str) -> bool:
    return bool(_GIVEN_TO_HTML.search(declared))


def with_true_class(response: Response) -> Response:
    """The response as an HtmlResponse if its body is HTML, whatever its headers say."""
    if not isinstance(response, HtmlResponse) and _STARTS_AS_HTML.match(response.body):
        return response.replace(cls=HtmlResponse, encoding=None)
    return response


def is_web_page(response: Response) -> bool:
    """Whether a page came, even a scrap of one under the media type of the image or style sheet that was asked for."""
    return isinstance(response, HtmlResponse) or bool(_STARTS_AS_FRAGMENT.match(response.body))


def media_type(response: Response) -> str:
    declared = "text/html" if isinstance(response, HtmlResponse) else declared_type(response.headers)
    return detect(declared, response.url, response.body)
