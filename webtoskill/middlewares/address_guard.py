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
from webtoskill.middlewares import Middleware, Rejected, moved_to
from webtoskill.portable.addresses import AddressRule, Refused, Route, endpoint
from webtoskill.records.outcomes import Reason


class AddressRefused(Rejected):
    """The address is not public, and the user did not name it."""

    reason = Reason.REFUSED


class SafeNetwork:
    """The add-on that installs the guard and verified TLS, and leaves only http and https."""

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
        self._routes: dict[tuple[str, str, int, str | None], Route] = {}
        self._variable_proxies: set[tuple[str, str, int]] = set()  # a redirect or a retry inherits ours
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
        own_proxy = self._own_proxy(request)
        if (key := (*origin, own_proxy)) not in self._routes:
            try:
                self._routes[key] = await self._find_route(*key)
            except AddressRefused as refusal:
                refusal.moved_to = moved_to(request)
                raise
        proxy = request.meta["proxy"] = self._routes[key].proxy
        if proxy and not own_proxy:
            self._variable_proxies.add(endpoint(proxy))

    def _own_proxy(self, request: Request) -> str | None:
        """The proxy that a user's middleware has chosen, which overrides the variables."""
        proxy: str = request.meta.get("proxy") or ""
        proxy = f"http://{proxy}" if proxy and "://" not in proxy else proxy
        return proxy if proxy and endpoint(proxy) not in self._variable_proxies else None

    async def _find_route(self, scheme: str, host: str, port: int, proxy: str | None) -> Route:
        try:
            return await asyncio.to_thread(self.rule.route, scheme, host, port, proxy)
        except Refused as refusal:
            self.note_refusal(refusal.place)
            raise AddressRefused(str(refusal)) from None
        except socket.gaierror as error:
            raise CannotResolveHostError(f"DNS lookup failed for {host} or its proxy: {error}") from None
        except OSError as error:
            raise WebToSkillError(str(error)) from None
