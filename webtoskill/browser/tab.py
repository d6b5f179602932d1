"""One browser tab: it loads a page, lets the scripts in `scripts/` capture it, and makes the response."""

import asyncio
import json
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib.resources import files
from time import monotonic
from typing import Any, Self
from weakref import WeakSet

from playwright.async_api import BrowserContext, CDPSession, Page
from playwright.async_api import Error as PlaywrightError
from scrapy import Request
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Headers, HtmlResponse

from webtoskill import plugins
from webtoskill.access import Access
from webtoskill.browser.adapter import listen
from webtoskill.browser.errors import BrowserGone, NotHtml
from webtoskill.browser.traffic import Event, Load, Traffic
from webtoskill.middlewares.address_guard import AddressRefused
from webtoskill.middlewares.bot_check import BotCheckFound
from webtoskill.network.errors import BrowserError
from webtoskill.portable.accept_language import NO_PREFERENCE, accept_language
from webtoskill.portable.addresses import Refused, endpoint
from webtoskill.portable.authorities import TlsError
from webtoskill.portable.bot_checks import STOP_SCRIPT
from webtoskill.portable.chromium import WINDOW
from webtoskill.portable.connections import ProxyLoginNeeded
from webtoskill.portable.gateway import SIGN_IN_URL, Gateway
from webtoskill.portable.interception import Interceptor
from webtoskill.profiles import Profile

SCRIPTS = (
    "clock dom guard regions settle silence styles copy recorder sources controls scroll sections tabs pagers "
    "unfold menu popups notes choices routes capture"
)
PROFILE_FIELDS = "body navigation expand navigation_scroller navigation_timeout body_scroller block_key block_model"
NETWORK_EVENTS = ("requestWillBeSent", "responseReceived", "dataReceived", "loadingFinished", "loadingFailed")
HTML_IN_UTF8 = "text/html; charset=utf-8"
# Chromium's errors for an attachment, and for an HTTP error without a body.
NOTHING_TO_SHOW = ("Download is starting", "HTTP_RESPONSE_CODE_FAILURE", "INVALID_AUTH", "INVALID_RESPONSE")
DOCUMENT_GONE = ("context was destroyed", "navigated or closed", "find default execution context", "was collected")
# The other headers describe the shell that was sent, not the page that was rendered.
KEPT_HEADERS = {"content-language", "referrer-policy", "retry-after", "www-authenticate", "x-robots-tag"}
# The share of a page's time limit that is spent on waiting and clicking; the rest is for copying it out.
WORKING_SHARE = 0.85
# The page is laid out in the whole window, but only one pixel beside it is drawn.
UNDRAWN_WINDOW = {
    **WINDOW,
    "screenWidth": WINDOW["width"],
    "screenHeight": WINDOW["height"],
    "deviceScaleFactor": 1,
    "mobile": False,
    "viewport": {"x": 100_000, "y": 0, "width": 1, "height": 1, "scale": 1},
}
_signed_in: WeakSet[BrowserContext] = WeakSet()  # those that know the gateway's password


class Tab:
    def __init__(self, page: Page, devtools: CDPSession, frame: str, gateway: Gateway, access: Access) -> None:
        self.page, self.pages = page, 0
        # Until then a crash is not the page's fault: Chromium may send its request before it sees that the tab is dead.
        self.has_opened_page = False
        self._devtools, self._frame, self._gateway, self._access = devtools, frame, gateway, access
        self._interceptor = Interceptor(gateway, frame, access.headers_for if access.headers else None)
        self._language = ""
        self._has_crashed = False
        self._long_polls: set[str] = set()
        self._silences = Counter[str]()  # on how many pages a socket or worker has not answered
        self._documents: dict[str, str] = {}  # by address: HTML that was downloaded already
        self._traffic = Traffic(frame, 0, self._long_polls, set())

    @classmethod
    async def prepare(cls, page: Page, gateway: Gateway, access: Access) -> Self:
        devtools = await page.context.new_cdp_session(page)
        frame = (await devtools.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        tab = cls(page, devtools, frame, gateway, access)
        for name in NETWORK_EVENTS:
            listen(devtools, f"Network.{name}", partial(tab._on_network, name))
        devtools.on("Fetch.requestPaused", tab._on_paused)
        devtools.on("Fetch.authRequired", lambda event: tab._send(*tab._interceptor.on_auth_required(event)))
        page.on("popup", _close_popup)
        page.on("crash", tab._on_end)
        page.on("close", tab._on_end)
        await asyncio.gather(
            devtools.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}),
            devtools.send(*tab._interceptor.enable()),
            devtools.send("Emulation.setDeviceMetricsOverride", UNDRAWN_WINDOW),
            page.add_init_script(_page_script()),
        )
        if page.context not in _signed_in:
            # A first page that is handed over would not meet the gateway's challenge, and only a page can answer it.
            with suppress(PlaywrightError):
                await page.goto(SIGN_IN_URL, wait_until="commit")
            _signed_in.add(page.context)
        return tab

    async def render(
        self, request: Request, seconds: float, max_bytes: int, on_loaded: Callable[[], object]
    ) -> HtmlResponse:
        """`on_loaded` is called whenever the page has arrived whole and waits for no request."""
        self.pages += 1
        self.has_opened_page = False
        # A page that is here already has had the user's secrets taken out, and its scripts may need them.
        self._documents = {} if self._access.has_secrets_for(request.url) else dict(request.meta.get("documents", {}))
        self._interceptor.bot_check = None
        self._traffic = Traffic(self._frame, max_bytes, self._long_polls, self._traffic.loaders)
        capturing = asyncio.create_task(self._capture(request, monotonic() + seconds * WORKING_SHARE, on_loaded))
        giving_up = asyncio.create_task(self._traffic.failed.wait())
        try:
            await asyncio.wait((capturing, giving_up), return_when=asyncio.FIRST_COMPLETED)
            captured = capturing.result() if capturing.done() else None
        finally:
            capturing.cancel()
            giving_up.cancel()
        if not captured and not self._traffic.oversized:
            if self._has_crashed:
                raise (BrowserError if self.has_opened_page else BrowserGone)("The browser's tab crashed.")
            self._checked_document()
            raise BrowserError("The page keeps redirecting.")
        body = captured["html"].encode(errors="replace") if captured else b""
        if not captured or 0 < max_bytes < len(body):
            raise DownloadCancelledError(f"The rendered page is larger than download max size ({max_bytes}).")
        return await self._response(request, captured, body)

    async def clear(self) -> None:
        """Stops the page, so that the tab can be used for another."""
        await self._call("stop", {})

    async def close(self) -> None:
        """Closes the tab, asking again and again: Chromium forgets a request that meets a navigation."""
        closing = asyncio.create_task(self.page.close())
        try:
            while not (await asyncio.wait([closing], timeout=1))[0]:
                with suppress(PlaywrightError):
                    await self._devtools.send("Target.closeTarget", {"targetId": self._frame})
            closing.result()
        finally:
            closing.cancel()

    async def _capture(self, request: Request, deadline: float, on_loaded: Callable[[], object]) -> dict[str, Any]:
        profile = request.meta.get("profile") or Profile()
        options = {name: getattr(profile, name) for name in PROFILE_FIELDS.split()}
        options |= {"explore": request.meta.get("explore"), "silences": self._silences}
        await self._set_language(request)
        await self._navigate(request.url)
        self.has_opened_page = True
        while True:
            page = self._checked_document()
            try:
                message = await self._call("start", options | {"seconds": deadline - monotonic()})
                while message and "page" not in message:
                    answer = await self._answer(message)
                    if "idle" in message and not (answer["busy"] or answer["refused"]):
                        on_loaded()
                    message = await self._call("answer", answer)
            except PlaywrightError as error:
                if page is self._checked_document() and not any(sign in error.message for sign in DOCUMENT_GONE):
                    raise
                continue
            if message and page is self._checked_document():
                captured: dict[str, Any] = message["page"]
                if captured.get("timedOut"):
                    raise TimeoutError
                self._silences.update(captured["silent"])
                return captured | {"page": page}

    async def _answer(self, question: dict[str, Any]) -> dict[str, Any]:
        if "idle" in question:
            return await self._traffic.idle(**question["idle"])
        return {"status": self._traffic.status(**question["status"]), "incomplete": self._traffic.finish()}

    async def _call(self, name: str, argument: dict[str, Any]) -> Any:
        """Calls a function of the page script. Playwright's own calls break on a page that redefines Map or Promise."""
        expression = f"__webtoskill.{name}({json.dumps(json.dumps(argument))})"
        reply = await self._devtools.send(
            "Runtime.evaluate", {"expression": expression, "awaitPromise": True, "returnByValue": True}
        )
        if "exceptionDetails" in reply:
            cause = reply["result"].get("description", "").partition("\n")[0]
            raise BrowserError(f"The page's scripts kept it from being read ({cause}).")
        return reply["result"].get("value")

    async def _set_language(self, request: Request) -> None:
        """Sets the header, and for scripts that redirect by it also `navigator.language`."""
        header = (request.headers.get("Accept-Language") or b"").decode("latin-1") or accept_language(request.url)
        if header != self._language:
            self._language = header
            agent = (request.headers.get("User-Agent") or b"").decode("latin-1")
            override = {"userAgent": agent}
            if header not in (NO_PREFERENCE, "*"):
                override["acceptLanguage"] = re.sub(r";[^,]*", "", header)
            await asyncio.gather(
                self._devtools.send("Network.setExtraHTTPHeaders", {"headers": {"Accept-Language": header}}),
                self._devtools.send("Network.setUserAgentOverride", override),
            )

    async def _navigate(self, url: str) -> None:
        self._gateway.forgive(url)
        try:
            await self.page.goto(url, wait_until="commit", timeout=0)
        except PlaywrightError as error:
            if "interrupted by another navigation" not in error.message:
                if self._traffic.page:
                    self._traffic.page.error = self._traffic.page.error or error.message.partition("\n")[0]
                    self._checked_document()
                # A kept tab whose process died while it was idle aborts its next navigation, before it reports a crash.
                if self.pages > 1 and "ERR_ABORTED" in error.message:
                    raise BrowserGone("The browser's tab had crashed.") from error
                raise

    def _checked_document(self) -> Load:
        """Returns the request for the tab's latest document, or raises the reason why that cannot become a page."""
        if check := self._interceptor.bot_check:
            raise BotCheckFound(str(check))
        page = self._traffic.page
        if page is None:
            raise BrowserError("The browser made no request.")
        if page.is_file or any(sign in page.error for sign in NOTHING_TO_SHOW):
            raise NotHtml(page.url)
        if page.error and "ERR_ABORTED" not in page.error:
            failure = self._gateway.failure(page.url)
            if isinstance(failure, Refused):
                raise AddressRefused(str(failure))
            if isinstance(failure, ProxyLoginNeeded):
                raise ProxyLoginNeeded
            if code := re.search(r"ERR_CERT_\w+", page.error):
                raise TlsError.of_certificate(code[0])
            raise BrowserError(f"The browser could not load the page: {failure or page.error}")
        return page

    async def _response(self, request: Request, captured: dict[str, Any], body: bytes) -> HtmlResponse:
        page: Load = captured["page"]
        url = captured["url"]
        # The page's own scripts can tamper with what it reports.
        if not url.startswith("http") or endpoint(url) != endpoint(page.url):
            raise BrowserError("The page's scripts left the web.")
        request.meta["shows_content"] = captured["showsContent"]
        if exploration := captured.get("exploration"):
            request.meta["exploration"] = exploration
        headers = Headers({name: value for name, value in page.headers.items() if name.lower() in KEPT_HEADERS})
        headers["Content-Type"] = HTML_IN_UTF8
        # Some sites serve a page's images only with the cookies that its scripts earned.
        for cookie in await self.page.context.cookies(page.url):
            scope = f"; Domain={cookie['domain']}" if cookie["domain"].startswith(".") else ""
            scope += "; Secure" if cookie["secure"] else ""
            headers.appendlist("Set-Cookie", f"{cookie['name']}={cookie['value']}; Path={cookie['path']}{scope}")
        flags = ["rendered", "partial"] if captured["partial"] else ["rendered"]
        return HtmlResponse(url, status=captured["status"], headers=headers, body=body, encoding="utf-8", flags=flags)

    def _on_end(self, page: Page) -> None:
        self._has_crashed = True
        self._traffic.failed.set()

    def _on_network(self, name: str, event: Event) -> None:
        getattr(self._traffic, name)(event)

    async def _on_paused(self, event: Event) -> None:
        """Answers a paused request with HTML that is here already, or as the interceptor says."""
        if html := self._documents.pop(event["request"]["url"], ""):
            answer = {"requestId": event["requestId"], "responseCode": 200}
            answer["responseHeaders"] = [{"name": "Content-Type", "value": HTML_IN_UTF8}]
            await self._send(
                "Fetch.fulfillRequest", answer | {"body": b64encode(html.encode(errors="replace")).decode()}
            )
            return
        command = self._interceptor.on_paused(event)
        if self._interceptor.bot_check:
            self._traffic.failed.set()
        await self._send(*command)

    async def _send(self, method: str, parameters: dict[str, Any]) -> None:
        with suppress(Exception):  # The tab may be gone.
            await self._devtools.send(method, parameters)


async def _close_popup(popup: Page) -> None:
    with suppress(Exception):
        await popup.close()


@cache
def _page_script() -> str:
    """The scripts as one, sharing a scope that the page cannot see."""
    folder = files("webtoskill.browser") / "scripts"
    source = "\n".join((folder / f"{name}.js").read_text("utf-8") for name in SCRIPTS.split())
    source += "".join(f"\n{{\n{script}\n}}" for script in plugins.browser_scripts())
    return f"(() => {{\n'use strict';\n{STOP_SCRIPT}\n{source}\n}})();"
