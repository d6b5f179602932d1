"""Answers from `.state/` within a run, and asks conditionally after it.

Scrapy's own cache cannot do this: it serves an old copy when a download fails, which hides the failure.
"""

from dataclasses import replace

from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from webtoskill import urls
from webtoskill.content.image_files import as_image_file
from webtoskill.middlewares import RequestKind, kind_of
from webtoskill.network.media_types import is_web_page
from webtoskill.store.state import State, StoredResponse

KEPT_STATUSES = (200, 404, 410)
KEPT_FLAGS = ("rendered", "partial", "download_stopped")
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def cache_key(url: str, rendered: bool = False, explored: bool = False) -> str:
    """Only a browser sees the fragment."""
    return f"explored {url}" if explored else f"rendered {url}" if rendered else url.partition("#")[0]


def cache_keys(url: str) -> tuple[str, str, str]:
    """Every key under which the URL's page may be stored."""
    return cache_key(url), cache_key(url, rendered=True), cache_key(url, explored=True)


class ResponseCache:
    """Uses the State in meta["cache"]. With meta["revalidate"] false, it sends no validators."""

    def __init__(self) -> None:
        self._cookies_received: set[tuple[str, str]] = set()  # origin and name, in this process

    def process_request(self, request: Request) -> Response | None:
        if not (state := request.meta.get("cache")):
            return None
        # A redirect or a retry inherits what was meant for the request before it.
        for condition in VALIDATORS.values():
            request.headers.pop(condition, None)
        request.meta.pop("stored", None)
        rendered = request.meta.get("render", False)
        stored = state.response(cache_key(request.url, rendered, request.meta.get("explore", False)))
        if not stored or self._lacks_cookies_of(stored):
            return None
        if stored.is_current and not request.meta.get("recheck"):
            request.meta["stored"] = stored if rendered else replace(stored, url=request.url)
            return _revived(request.meta["stored"])
        if stored.status == 200 and not rendered and request.meta.get("revalidate", True):
            request.meta["stored"] = replace(stored, url=request.url)
            for validator in VALIDATORS.keys() & stored.headers.keys():
                request.headers[VALIDATORS[validator]] = stored.headers[validator].encode("latin-1")
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        state: State | None = request.meta.get("cache")
        if not state:
            return response
        stored = request.meta.pop("stored", None)
        if "cached" in response.flags:
            # A user's middleware below this one has edited the response before it was stored, and now again.
            return _revived(stored) if stored and stored.body != response.body else response
        if stored and response.status == 304:
            state.confirm_response(cache_key(request.url))
            return _revived(stored, "revalidated")
        cookie_names = request.meta.get("cookie_names", [])
        self._cookies_received.update((urls.origin(response.url), name) for name in cookie_names)
        if response.status in KEPT_STATUSES and not _is_notice(request, response):
            for key in _keys(request, response):
                state.keep_response(key, _storable(response, cookie_names))
        return response

    def _lacks_cookies_of(self, stored: StoredResponse) -> bool:
        """Cookies are secrets and are never stored, so a new process downloads again the first page that sets each."""
        missing = {(urls.origin(stored.url), name) for name in stored.cookie_names} - self._cookies_received
        self._cookies_received |= missing  # once is enough, also if the site has stopped setting it
        return bool(missing)


def _keys(request: Request, response: Response) -> set[str]:
    if request.meta.get("render"):
        # The list holds the address that the browser ended at, and a crawl does not explore again.
        rendered = {cache_key(url, rendered=True) for url in (request.url, response.url)}
        return rendered | {cache_key(request.url, True, request.meta.get("explore", False))}
    if kind_of(request) is RequestKind.IMAGE and response.status == 200:
        return {cache_key(request.url), *request.meta.get("redirect_urls", [])[:1]}  # where its last copy is looked for
    return {cache_key(request.url)}


def _is_notice(request: Request, response: Response) -> bool:
    """A page in place of an image must not replace its last good copy, whatever type it is declared to have."""
    if kind_of(request) is not RequestKind.IMAGE or response.status != 200:
        return False
    return is_web_page(response) and not as_image_file(response.body)


def _revived(stored: StoredResponse, flag: str = "cached") -> Response:
    headers = Headers(stored.headers, encoding="latin-1")
    kind = responsetypes.from_args(headers=headers, url=stored.url, body=stored.body)
    return kind(stored.url, status=stored.status, headers=headers, body=stored.body, flags=[*stored.flags, flag])


def _storable(response: Response, cookie_names: list[str]) -> StoredResponse:
    found = {name: response.headers.get(name) for name in ("Content-Type", *VALIDATORS)}
    headers = {name: value.decode("latin-1") for name, value in found.items() if value}
    if "rendered" in response.flags:
        headers = {"Content-Type": "text/html; charset=utf-8"}
    if policies := response.headers.getlist("Referrer-Policy"):
        headers["Referrer-Policy"] = b",".join(policies).decode("latin-1")
    flags = [flag for flag in response.flags if flag in KEPT_FLAGS]
    return StoredResponse(response.url, response.status, headers, flags, response.body, cookie_names)
