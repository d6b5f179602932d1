"""Prints one current page as lean HTML: rendered when Playwright and a browser are there, else plain."""

from __future__ import annotations

import argparse
import re
import ssl
import sys
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass
from gzip import GzipFile
from http.client import HTTPException, HTTPResponse
from importlib.util import find_spec
from pathlib import Path
from string import punctuation
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from urllib import request as http
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit

from .accept_language import accept_language
from .addresses import AddressRule, basic_auth, endpoint, place
from .authorities import TlsError
from .bot_checks import STOP_SCRIPT, check_headers, check_html
from .chromium import context_options, find_browser, launch_choices
from .gateway import Gateway
from .interception import Command, Interceptor
from .lean_html import lean_html
from .text import clip

if TYPE_CHECKING:
    from playwright.sync_api import Page

USER_AGENT = "WebToSkill (fetch_rendered_html.py)"
MAX_BYTES = 32 * 1024 * 1024
# The text has not changed for this long; a page that ticks for ever is taken as it is after three times as long.
TEXT_IS_STABLE = """() => {
  const size = document.body?.textContent.length, now = performance.now();
  window.__seen ??= {first: now};
  if (size !== __seen.size) Object.assign(__seen, {size, since: now});
  return now - __seen.since > 1500 || now - __seen.first > 4500;
}"""
FLATTENED_HTML = """() => {
  const roots = (node) => [...node.querySelectorAll("*")]
    .flatMap((e) => e.shadowRoot ? [e.shadowRoot, ...roots(e.shadowRoot)] : []);
  return document.documentElement.getHTML({shadowRoots: roots(document)});
}"""


@dataclass
class Fetched:
    url: str
    status: int
    content_type: str
    text: str
    how: str


@dataclass
class Job:
    url: str
    login: tuple[str, str] | None
    seconds: float
    gateway: Gateway
    latest_url: str = ""  # where the redirects have led so far

    def headers_for(self, url: str) -> dict[str, str]:
        """The login goes to its own origin only."""
        if self.login and url.startswith("http") and endpoint(url) == endpoint(self.url):
            return {"Authorization": basic_auth(*self.login)}
        return {}


def fetch(job: Job) -> Fetched:
    program = find_browser()
    if not find_spec("playwright"):
        reason = "Playwright is not installed"
    elif not program:
        reason = "no browser was found"
    else:
        from playwright.sync_api import Error

        try:
            if page := _rendered(job, program):
                return page
            reason = "it is not an HTML page"
        except Error as error:
            cause = error.message.splitlines()[0].partition(" at http")[0]  # the URL may hold a token
            reason = f"the browser failed: {clip(cause, 200)}"
    return _plain(job, f"plain, not rendered ({reason}); text that scripts add is missing")


def _rendered(job: Job, program: str) -> Fetched | None:
    from playwright.sync_api import Error, sync_playwright

    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        *preferred, last = launch_choices(program, job.gateway.url, Path(scratch))
        browser = None
        for choice in preferred:
            with suppress(Error):
                browser = browser or playwright.chromium.launch(**choice)
        browser = browser or playwright.chromium.launch(**last)
        page = browser.new_page(**context_options(USER_AGENT))
        interceptor = _intercept(page, job)
        try:
            return _load(page, job)
        finally:
            if interceptor.bot_check:
                raise interceptor.bot_check


def _intercept(page: Page, job: Job) -> Interceptor:
    devtools = page.context.new_cdp_session(page)
    frame = devtools.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
    interceptor = Interceptor(job.gateway, frame, job.headers_for if job.login else None)

    def send(command: Command) -> None:
        with suppress(Exception):  # The page may be gone.
            devtools.send(*command)

    devtools.on("Fetch.requestPaused", lambda event: send(interceptor.on_paused(event)))
    devtools.on("Fetch.authRequired", lambda event: send(interceptor.on_auth_required(event)))
    devtools.send(*interceptor.enable())
    page.set_extra_http_headers({"Accept-Language": accept_language(job.url)})
    page.add_init_script(STOP_SCRIPT)
    return interceptor


def _load(page: Page, job: Job) -> Fetched | None:
    from playwright.sync_api import Error, Response

    page.set_default_timeout(job.seconds * 1000 / 3)
    documents: list[Response] = []

    def note(response: Response) -> None:
        if response.request.is_navigation_request() and response.frame is page.main_frame:
            documents.append(response)

    page.on("response", note)
    page.goto(job.url, wait_until="domcontentloaded")
    if "html" not in documents[-1].headers.get("content-type", "html"):
        return None
    with suppress(Error):  # A page that polls is never idle.
        page.wait_for_load_state("networkidle", timeout=min(8000, job.seconds * 1000 / 4))
    page.wait_for_function(TEXT_IS_STABLE, polling=100)
    if not page.url.startswith("http"):
        raise Error("a script led to a page that could not be loaded")
    return Fetched(page.url, documents[-1].status, "text/html", page.evaluate(FLATTENED_HTML), "rendered")


class _ThroughGateway(http.BaseHandler):
    """Unlike urllib's own proxy handler, this one makes no exception for `no_proxy`; the gateway does."""

    handler_order = 100

    def __init__(self, job: Job) -> None:
        self.job = job

    def http_request(self, request: http.Request) -> http.Request:
        self.job.latest_url = request.full_url
        own = {"Proxy-Authorization": basic_auth(*self.job.gateway.login)}
        for name, value in {**own, **self.job.headers_for(request.full_url)}.items():
            request.add_unredirected_header(name, value)
        return request

    def http_open(self, request: http.Request) -> None:
        request.set_proxy(urlsplit(self.job.gateway.url).netloc, "http")

    https_request, https_open = http_request, http_open


def _plain(job: Job, how: str) -> Fetched:
    opener = http.OpenerDirector()
    handlers = (http.HTTPHandler, http.HTTPSHandler, http.HTTPRedirectHandler, http.HTTPErrorProcessor)
    for handler in (_ThroughGateway(job), http.HTTPDefaultErrorHandler(), *(kind() for kind in handlers)):
        opener.add_handler(handler)
    opener.addheaders = [("User-Agent", USER_AGENT), ("Accept-Language", accept_language(job.url))]
    try:
        response: HTTPResponse = opener.open(job.url.partition("#")[0], timeout=job.seconds)
    except HTTPError as error:
        check_headers(error.headers.keys())
        raise
    with response:
        check_headers(response.headers.keys())
        # Some servers compress although nobody asked.
        is_zipped = response.headers.get("Content-Encoding") == "gzip"
        body = (GzipFile(fileobj=response) if is_zipped else response).read(MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise OSError(f"it is over the size limit of {MAX_BYTES >> 20} MB")
    declared = re.search(rb"""charset=["']?([\w-]+)""", body[:2048])
    charset = response.headers.get_content_charset() or (declared[1].decode() if declared else "utf-8")
    try:
        # Pages labelled GB2312 use its supersets freely.
        text = body.decode("gb18030" if charset.lower().startswith("gb") else charset, errors="replace")
    except LookupError:
        text = body.decode(errors="replace")
    return Fetched(job.latest_url, response.status, response.headers.get_content_type(), text, how)


def _report(page: Fetched, max_characters: int) -> str:
    if page.status >= 400:
        raise OSError(f"HTTP Error {page.status}")
    if not re.search(r"^text/|html|xml|json", page.content_type):
        raise OSError(f"it is a file of type {page.content_type}, not a page")
    text = page.text
    if "html" in page.content_type:
        check_html(text.encode(errors="replace"))
        text = lean_html(text)
    cut = f"\n<!-- cut at {max_characters} of {len(text)} characters; raise --max-chars for more -->"
    notice = f"<!-- {clip(_shown(page.url), 500)}: {page.how} -->"
    return f"{notice}\n{text[:max_characters]}{cut * (len(text) > max_characters)}"


def _shown(url: str) -> str:
    """The URL without the values of its query, which may hold a token."""
    return re.sub(r"([?&][^?&=#]*=)[^&#]*", r"\1…", url)


def _split_login(typed: str) -> tuple[str, tuple[str, str] | None]:
    """The address in ASCII and without its credentials, and those."""
    parts = urlsplit(typed.strip() if "://" in typed else f"https://{typed.strip()}")
    _, host, port = endpoint(parts.geturl())
    netloc = place(host, port) if parts.port else place(host, port).rpartition(":")[0]
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return quote(parts._replace(netloc=netloc).geturl(), punctuation, errors="surrogateescape"), login


def main() -> int:
    parser = argparse.ArgumentParser(prog="fetch_rendered_html.py", description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--max-chars", type=int, default=40_000, help="cut the page after this many (default: 40000)")
    parser.add_argument("--timeout", type=float, default=60, help="seconds in all (default: 60)")
    parser.add_argument("--allow-host", action="append", default=[], help="a non-public HOST[:PORT] to allow")
    arguments = parser.parse_args()
    try:
        url, login = _split_login(arguments.url)
        rule = AddressRule([url], arguments.allow_host)
    except ValueError:
        parser.error("give an http or https address, and --allow-host as HOST or HOST:PORT")
    job = Job(url, login, arguments.timeout, Gateway(rule))
    outcome: list[str | Exception] = [TimeoutError(f"no answer within {job.seconds:g} seconds")]

    def work() -> None:
        try:
            outcome.append(_report(fetch(job), max(1, arguments.max_chars)))
        except (OSError, ValueError, LookupError, HTTPException, EOFError, zlib.error) as error:
            outcome.append(job.gateway.failure(job.latest_url) or error)

    # A thread, because neither a dripping server nor a hung script trips any timeout of its own.
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(job.seconds)
    result = outcome[-1]
    if isinstance(result, Exception):
        handshake = getattr(result, "reason", None)
        cause = str(TlsError.of_handshake(handshake) if isinstance(handshake, ssl.SSLError) else result).rstrip(".")
        print(f"Cannot fetch {_shown(url)}: {cause}. Use the skill's saved copy instead.", file=sys.stderr)
        return 1
    sys.stdout.buffer.write(f"{result}\n".encode(errors="replace"))
    return 0
