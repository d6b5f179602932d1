"""Keeps every download to the addresses that the rule allows, and gives it its proxy."""

import asyncio
import socket
from functools import cached_property

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.settings import BaseSettings

from webtoskill import signals
from webtoskill.access import Access
from webtoskill.errors import WebToSkillError
from webtoskill.items import Reason
from webtoskill.middlewares import Middleware, Rejected, moved_to
from webtoskill.portable.addresses import AddressRule, Refused, Route, endpoint


class AddressRefused(Rejected):
    """The address is not public, and the user did not name it."""

    reason = Reason.REFUSED


class SafeNetwork:
    """The add-on that installs the guard, pinned DNS and verified TLS, and leaves only http and https."""

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        settings.set("TWISTED_DNS_RESOLVER", "webtoskill.network.resolver.PinnedResolver", "addon")

    def update_settings(self, settings: BaseSettings) -> None:
        settings.set("DOWNLOAD_VERIFY_CERTIFICATES", True, "addon")
        settings.set("HTTPPROXY_AUTH_ENCODING", "utf-8", "addon")
        settings["DOWNLOAD_HANDLERS"].update(dict.fromkeys(("data", "file", "ftp", "s3")))
        settings["DOWNLOAD_HANDLERS"].update(dict.fromkeys(("http", "https"), "webtoskill.network.handler.HttpHandler"))
        # After the cache and redirects, and just before Scrapy's proxy middleware, which reads meta["proxy"].
        settings["DOWNLOADER_MIDDLEWARES"][AddressGuard] = 740


class AddressGuard(Middleware):
    """Reads what the user named from `spider.access`. Without one, as under `scrapy fetch`, that is the first URL."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._routes: dict[tuple[str, str, int], Route] = {}
        self._first_url = ""

    @cached_property
    def access(self) -> Access:
        return getattr(self.crawler.spider, "access", None) or Access((self._first_url,))

    @cached_property
    def rule(self) -> AddressRule:
        return AddressRule(self.access.urls, self.access.allow_host)

    def note_refusal(self, place: str) -> None:
        self.crawler.signals.send_catch_log(signals.address_refused, place=place)

    async def process_request(self, request: Request) -> None:
        try:
            origin = endpoint(request.url)
        except ValueError:
            raise AddressRefused("Only http and https addresses are fetched.") from None
        self._first_url = self._first_url or request.url
        if origin not in self._routes:
            try:
                self._routes[origin] = await self._find_route(*origin)
            except AddressRefused as refusal:
                refusal.moved_to = moved_to(request)
                raise
        request.meta["proxy"] = self._routes[origin].proxy

    async def _find_route(self, scheme: str, host: str, port: int) -> Route:
        try:
            return await asyncio.to_thread(self.rule.route, scheme, host, port)
        except Refused as refusal:
            self.note_refusal(refusal.place)
            raise AddressRefused(str(refusal)) from None
        except socket.gaierror as error:
            raise CannotResolveHostError(f"DNS lookup failed for {host} or its proxy: {error}") from None
        except OSError as error:
            raise WebToSkillError(str(error)) from None
