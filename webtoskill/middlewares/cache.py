"""Answers from `.state/` within a run, and asks conditionally after it.

Scrapy's own cache cannot do this: it serves an old copy when a download fails, which hides the failure.
"""

from dataclasses import replace

from scrapy import Request
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from webtoskill.content.image_files import as_image_file
from webtoskill.crawl.component import RunComponent
from webtoskill.store.state import StoredResponse

KEPT_STATUSES = (200, 404, 410)
KEPT_FLAGS = ("rendered", "partial", "download_stopped")
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def cache_key(url: str, rendered: bool = False, explored: bool = False) -> str:
    """Only a browser sees the fragment."""
    return f"explored {url}" if explored else f"rendered {url}" if rendered else url.partition("#")[0]


class ResponseCache(RunComponent):
    def process_request(self, request: Request) -> Response | None:
        # A redirect inherits the headers that were meant for the address before it.
        for condition in VALIDATORS.values():
            request.headers.pop(condition, None)
        rendered = request.meta.get("render", False)
        stored = self.run.state.response(cache_key(request.url, rendered, request.meta.get("explore", False)))
        if stored and not rendered:
            stored = replace(stored, url=request.url)
        if stored and stored.is_current:
            return _revived(stored)
        request.meta["stored"] = stored = stored if stored and stored.status == 200 and not rendered else None
        for validator, condition in VALIDATORS.items():
            if stored and validator in stored.headers:
                request.headers[condition] = stored.headers[validator].encode("latin-1")
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        stored = request.meta.pop("stored", None)
        if stored and response.status == 304:
            self.run.state.confirm_response(cache_key(request.url))
            return _revived(stored, "revalidated")
        if response.status in KEPT_STATUSES and "cached" not in response.flags and not _is_notice(request, response):
            keys = [cache_key(request.url)]
            if request.meta.get("render"):
                # The list holds the address that the browser ended at, and a crawl does not explore again.
                keys = [cache_key(url, rendered=True) for url in (request.url, response.url)]
                keys.append(cache_key(request.url, True, request.meta["explore"]))
            elif request.meta["kind"] == "image" and response.status == 200:
                keys += request.meta.get("redirect_urls", [])[:1]  # where its last good copy is looked for
            for key in dict.fromkeys(keys):
                self.run.state.keep_response(key, _storable(response))
        return response


def _is_notice(request: Request, response: Response) -> bool:
    """A page in place of an image must not replace its last good copy."""
    is_page = request.meta["kind"] == "image" and response.status == 200 and isinstance(response, HtmlResponse)
    return is_page and not as_image_file(response.body)


def _revived(stored: StoredResponse, flag: str = "cached") -> Response:
    headers = Headers(stored.headers, encoding="latin-1")
    kind = responsetypes.from_args(headers=headers, url=stored.url, body=stored.body)
    return kind(stored.url, status=stored.status, headers=headers, body=stored.body, flags=[*stored.flags, flag])


def _storable(response: Response) -> StoredResponse:
    found = {name: response.headers.get(name) for name in ("Content-Type", *VALIDATORS)}
    headers = {name: value.decode("latin-1") for name, value in found.items() if value}
    if "rendered" in response.flags:
        headers = {"Content-Type": "text/html; charset=utf-8"}
    flags = [flag for flag in response.flags if flag in KEPT_FLAGS]
    return StoredResponse(response.url, response.status, headers, flags, response.body)
