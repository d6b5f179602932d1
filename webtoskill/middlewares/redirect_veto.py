"""Lets a command ask before a page's redirect is followed."""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from webtoskill.engine.component import RunComponent


class RedirectVeto(RunComponent):
    def process_request(self, request: Request) -> None:
        chain, may_follow = request.meta.get("redirect_urls"), self.run.may_follow
        if chain and may_follow and request.meta["kind"] == "page" and not may_follow(chain[0], request.url):
            raise IgnoreRequest(f"the redirect to {request.url} was not followed")
