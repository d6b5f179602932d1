"""Obeys robots.txt as RFC 9309 describes, on every hop of a redirect.

Scrapy's own middleware allows everything when the file cannot be reached, and does not show its rules to the frontier.
"""

import asyncio
import re
from collections.abc import Mapping
from typing import Any

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from webtoskill import signals, urls
from webtoskill.middlewares import Middleware, Rejected, RequestKind, detour_of
from webtoskill.network.errors import is_download_error
from webtoskill.records.outcomes import Reason

ROBOT_NAME = "WebToSkill"
ALLOW_NOTHING = "User-agent: *\nDisallow: /"
_RULES_OR_NOTHING = re.compile(r"\A\s*(#|\Z)|^[ \t]*(user.?agent|sitemap)[ \t]*:", re.IGNORECASE | re.MULTILINE)


class ExcludedByRobots(Rejected):
    reason = Reason.ROBOTS

    def __init__(self, request: Request) -> None:
        super().__init__(f"it leads to {request.url}" if "redirect_urls" in request.meta else "")
        self.detour = detour_of(request)


class Rules:
    """One origin's robots.txt."""

    def __init__(self, origin: str, text: str, obey: bool) -> None:
        self._parsed, self._restricts = Protego.parse(text), obey and bool(text)
        self.sitemaps = list(map(urls.resolver(f"{origin}/"), self._parsed.sitemaps))
        self.delay = (obey and self._parsed.crawl_delay(ROBOT_NAME)) or 0.0

    def allows(self, url: str) -> bool:
        return not self._restricts or self._parsed.can_fetch(url, ROBOT_NAME)


class RobotsTxt(Middleware):
    """Honours ROBOTSTXT_OBEY and meta["dont_obey_robotstxt"], as Scrapy's does."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.obey = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self.copies: dict[str, str] = {}  # origin -> the last text known, which stands in while the file is down
        self._rules: dict[str, asyncio.Task[Rules]] = {}

    async def process_request(self, request: Request) -> None:
        if not self.obey or request.meta.get("dont_obey_robotstxt") or not request.url.startswith("http"):
            return
        rules = await self.rules(urls.origin(request.url), request.meta)
        if not rules.allows(request.url):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise ExcludedByRobots(request)
        request.meta["crawl_delay"] = rules.delay

    async def rules(self, origin: str, meta: Mapping[str, Any]) -> Rules:
        """Downloads the origin's file once, through the cache that `meta` names."""
        if origin not in self._rules:
            shared = {key: meta[key] for key in ("cache", "revalidate", "min_interval") if key in meta}
            self._rules[origin] = asyncio.create_task(self._load(origin, shared))
        task = self._rules[origin]
        return task.result() if task.done() else await asyncio.shield(task)

    def cancel(self) -> None:
        """Ends the downloads that are still running, which would otherwise outlive their cache."""
        for task in self._rules.values():
            task.cancel()

    async def _load(self, origin: str, meta: dict[str, Any]) -> Rules:
        url = f"{origin}/robots.txt"
        if (text := await self._download(url, meta)) is not None:
            self.copies[origin] = text
        else:
            if origin not in self.copies and "cache" in meta and (stored := meta["cache"].response(url)):
                self.copies[origin] = _text(stored.status, stored.body)
            if self.obey:
                has_copy = origin in self.copies
                self.crawler.signals.send_catch_log(signals.robots_txt_unreachable, origin=origin, has_copy=has_copy)
        return Rules(origin, self.copies.get(origin, ALLOW_NOTHING), self.obey)

    async def _download(self, url: str, meta: dict[str, Any]) -> str | None:
        """The file's text, "" if the site has none, or None if it cannot be reached."""
        request = Request(url, meta=meta | {"kind": RequestKind.FILE, "dont_obey_robotstxt": True})
        try:
            response = await self.crawler.engine.download_async(request)
        except IgnoreRequest:  # a bot check or a redirect loop hides the file, but does not show that it has gone
            return self.copies.get(urls.origin(url), "")
        except Exception as error:
            if not is_download_error(error):
                raise
            return None
        if response.status >= 500 or response.status == 429:
            return None
        if _RULES_OR_NOTHING.search(text := _text(response.status, response.body)):
            return text
        # A page answers: an outage notice if there were rules, and else a site that has a page for every path.
        return None if self.copies.get(urls.origin(url)) and meta.get("revalidate", True) else ""


def _text(status: int, body: bytes) -> str:
    return body.decode("utf-8-sig", "replace") if 200 <= status < 300 else ""
