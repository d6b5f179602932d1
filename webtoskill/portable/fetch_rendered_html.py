"""Prints one current page as lean HTML: rendered when Playwright and a browser are there, else plain."""

from __future__ import annotations

import argparse
import re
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
from urllib import request as http
from urllib.parse import quote, unquote, urlsplit

from .addresses import AddressRule, basic_auth, endpoint, place
from .chromium import context_options, find_browser, launch_choices
from .gateway import Gateway
from .lean_html import lean_html
from .text import clip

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

    def login_for(self, url: str) -> tuple[str, str] | None:
        return self.login if endpoint(url) == endpoint(self.url) else None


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
            reason = f"the browser failed: {clip(error.message.splitlines()[0], 200)}"
    return _plain(job, f"plain, not rendered ({reason}); text that scripts add is missing")


def _rendered(job: Job, program: str) -> Fetched | None:
    from playwright.sync_api import Error, Response, sync_playwright

    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        *preferred, last = launch_choices(program, job.gateway.url, Path(scratch))
        browser = None
        for choice in preferred:
            with suppress(Error):
                browser = browser or playwright.chromium.launch(**choice)
        browser = browser or playwright.chromium.launch(**last)
        options = context_options(USER_AGENT)
        if job.login:
            origin = "{0.scheme}://{0.netloc}".format(urlsplit(job.url))
            options["http_credentials"] = {"username": job.login[0], "password": job.login[1], "origin": origin}
        page = browser.new_page(**options)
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
        if login := self.job.login_for(request.full_url):
            request.add_unredirected_header("Authorization", basic_auth(*login))
        return request

    def http_open(self, request: http.Request) -> None:
        request.set_proxy(urlsplit(self.job.gateway.url).netloc, "http")

    https_request, https_open = http_request, http_open


def _plain(job: Job, how: str) -> Fetched:
    opener = http.OpenerDirector()
    handlers = (http.HTTPHandler, http.HTTPSHandler, http.HTTPRedirectHandler, http.HTTPErrorProcessor)
    for handler in (_ThroughGateway(job), http.HTTPDefaultErrorHandler(), *(kind() for kind in handlers)):
        opener.add_handler(handler)
    opener.addheaders = [("User-Agent", USER_AGENT)]
    response: HTTPResponse = opener.open(job.url.partition("#")[0], timeout=job.seconds)
    with response:
        # Some servers compress although nobody asked.
        is_zipped = response.headers.get("Content-Encoding") == "gzip"
        body = (GzipFile(fileobj=response) if is_zipped else response).read(MAX_BYTES)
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
    text = lean_html(page.text) if "html" in page.content_type else page.text
    cut = f"\n<!-- cut at {max_characters} of {len(text)} characters; raise --max-chars for more -->"
    return f"<!-- {clip(page.url, 500)}: {page.how} -->\n{text[:max_characters]}{cut * (len(text) > max_characters)}"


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
        print(f"Cannot fetch {url}: {str(result).rstrip('.')}. Use the skill's saved copy instead.", file=sys.stderr)
        return 1
    sys.stdout.buffer.write(f"{result}\n".encode(errors="replace"))
    return 0
