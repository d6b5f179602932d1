"""Downloader middlewares, one policy to a module. Each works on any request; these `meta` keys refine them.

kind          a RequestKind; a request without one counts as a page
profile       the site's Profile
cache         the State that answers and keeps responses; without it, nothing is cached
cookie_names  set by the cookie middleware: those that the response has set, or a redirect on its way
recheck       ask the site even if the cache has an answer from this run
render        fetch with the browser; `explore` also opens the page's menu
on_loaded     called when a rendered page waits for no more requests, though it is still being read
shows_content set by the browser: whether the rendered page has text outside its menus
min_interval  seconds to keep between requests to the origin
crawl_delay   the same from robots.txt, and so capped by WEBTOSKILL_LONGEST_PAUSE
may_redirect  a function of the first URL and a target; a redirect is followed only if it returns true
referrer_policies  those of network.referrer.Referrer, applied again at each redirect
last_text     a function that gives the page's text in the last crawl
"""

from enum import StrEnum
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from webtoskill.records.outcomes import Reason, Redirect


class RequestKind(StrEnum):
    PAGE = "page"
    PROBE = "probe"  # a page that is only looked at, not saved
    FILE = "file"  # robots.txt, a sitemap, a platform's endpoint
    IMAGE = "image"  # or a style sheet


def kind_of(request: Request) -> RequestKind:
    return RequestKind(request.meta.get("kind", RequestKind.PAGE))


def redirect_of(request: Request) -> Redirect | None:
    """How HTTP redirects led to the request, if any did. A meta refresh has no status, and so does not count."""
    statuses = [reason for reason in request.meta.get("redirect_reasons", ()) if isinstance(reason, int)]
    if not statuses:
        return None
    return Redirect.PERMANENT if all(status in (301, 308) for status in statuses) else Redirect.TEMPORARY


def detour_of(request: Request) -> str:
    """The request's URL if a temporary redirect led to it, and else ""."""
    return request.url if redirect_of(request) is Redirect.TEMPORARY else ""


def moved_to(request: Request) -> str:
    """The request's URL if only permanent redirects led to it, and else ""."""
    return request.url if redirect_of(request) is Redirect.PERMANENT else ""


class Rejected(IgnoreRequest):
    """A middleware of ours turned the request down. The message is for the user."""

    reason = Reason.IGNORED
    detour = moved_to = ""  # as in `Failed`


class Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
