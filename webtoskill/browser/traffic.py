"""What a tab is loading, read from the DevTools protocol: Playwright's own hooks would turn the cache off."""

import asyncio
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

Event = dict[str, Any]

HTML_TYPES = {"text/html", "application/xhtml+xml"}
CONTENT_TYPES = {"Document", "Script", "Stylesheet", "XHR", "Fetch"}
# How long a page that already shows content waits for a request, which may be a long poll.
PATIENCE_SECONDS = 8
IMAGE_PATIENCE_SECONDS = 2
# A page is polling once it repeats a request, or a request but for its numbers while the content does not grow.
POLL_REPEATS = 3
NUMBERED_POLL_REPEATS = 20
MAX_DOCUMENTS = 30  # redirects of all kinds, for one page
_NUMBER = re.compile(r"\d+")
_CACHE_BUSTER = re.compile(r"(?<=[=?.])\d{10,}")


@dataclass
class Load:
    url: str
    kind: str
    key: str  # the same for repeats of one request
    is_page: bool
    is_read: bool  # a GET, so not a report that the page sends home
    started: float = field(default_factory=monotonic)
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    mime: str = ""
    size: int = 0
    error: str = ""

    @property
    def shape(self) -> str:
        return _NUMBER.sub("", self.key) if self.kind in {"XHR", "Fetch"} else self.key

    @property
    def is_file(self) -> bool:
        """Whether the browser has no page to show for this answer: a download, or a status without a body."""
        attached = any(
            name.lower() == "content-disposition" and "attachment" in value for name, value in self.headers.items()
        )
        return bool(self.status) and (attached or self.mime not in HTML_TYPES or self.status in {204, 205})


class Traffic:
    """The requests of one page. `endless` holds those that outlasted an earlier page, and is added to."""

    def __init__(self, main_frame: str, max_bytes: int, endless: set[str]) -> None:
        self.page: Load | None = None
        self.failed: list[Load] = []
        self.oversized = False
        self.hopeless = asyncio.Event()  # set when no page can come of this
        self._main_frame, self._max_bytes, self._endless = main_frame, max_bytes, endless
        self._pending: dict[str, Load] = {}
        self._repeats: Counter[str] = Counter()
        self._shapes: Counter[str] = Counter()
        self._growths = self._documents = 0
        self._progress = asyncio.Event()

    def requestWillBeSent(self, event: Event) -> None:
        request, kind = event["request"], event.get("type", "")
        # A worker's script ends out of this session's sight.
        if not event["loaderId"] or not request["url"].startswith("http"):
            return
        is_page = kind == "Document" and event.get("frameId") == self._main_frame
        key = _CACHE_BUSTER.sub("", request["url"]) + request.get("postData", "")
        load = Load(request["url"], kind, key, is_page, request["method"] == "GET")
        if is_page:
            self.page = load
            self._documents += 1
            if self._documents > MAX_DOCUMENTS:
                self.hopeless.set()
            self.failed.clear()
            self._pending.clear()
            self._repeats.clear()
        self._repeats[key] += 1
        self._shapes[load.shape] += 1
        self._pending[event["requestId"]] = load

    def responseReceived(self, event: Event) -> None:
        if load := self._pending.get(event["requestId"]):
            response = event["response"]
            load.status, load.headers, load.mime = response["status"], response["headers"], response["mimeType"]
            if load.is_page and load.is_file:
                self.hopeless.set()
            # A script seldom reads the body of an error, and an unread body never finishes.
            if not load.is_page and (load.status == 204 or load.status >= 400 or load.mime == "text/event-stream"):
                self.loadingFinished(event)

    def dataReceived(self, event: Event) -> None:
        if load := self._pending.get(event["requestId"]):
            load.size += event["dataLength"]
            if 0 < self._max_bytes < load.size and load.kind in CONTENT_TYPES:
                self.oversized = True
                self.hopeless.set()

    def loadingFinished(self, event: Event) -> None:
        if load := self._pending.pop(event["requestId"], None):
            load.error = event.get("errorText", "")
            broke = load.error and not event.get("canceled")
            if load.is_page and broke:
                self.hopeless.set()
            lost = broke or load.status >= 400
            if lost and load.is_read and load.kind in {"Script", "XHR", "Fetch"} and self._is_own(load):
                self.failed.append(load)
            self._progress.set()

    loadingFailed = loadingFinished

    async def idle(self, seconds: float, desperate: bool, images: bool, growths: int) -> dict[str, bool]:
        """Waits at most `seconds` for what may bring content. A `desperate` page shows none yet, and waits for all."""
        if growths != self._growths:
            self._growths = growths
            self._shapes.clear()
        end, waited = monotonic() + seconds, False
        while True:
            until = max((self._give_up_at(load, desperate, images) for load in self._pending.values()), default=0)
            if min(until, end) <= monotonic():
                refused = self.page is not None and self.page.status >= 400
                return {"waited": waited, "busy": until > monotonic(), "refused": refused}
            waited = True
            self._progress.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._progress.wait(), min(until, end) - monotonic())

    def abandon(self) -> bool:
        """Ends the page, and says whether an answer that might hold content never came."""
        waiting = [load for load in self._pending.values() if load.kind in CONTENT_TYPES and self._is_news(load)]
        self._endless.update(load.key for load in waiting if monotonic() - load.started >= PATIENCE_SECONDS)
        return any(self._is_own(load) for load in waiting)

    def _give_up_at(self, load: Load, desperate: bool, images: bool) -> float:
        if load.kind == "Image":
            return load.started + IMAGE_PATIENCE_SECONDS if images and self._is_news(load) else 0
        if load.kind not in CONTENT_TYPES:
            return 0
        if load.is_page or (desperate and self._repeats[load.key] <= POLL_REPEATS):
            return float("inf")
        return load.started + PATIENCE_SECONDS if self._is_news(load) else 0

    def _is_news(self, load: Load) -> bool:
        polls = self._repeats[load.key] > POLL_REPEATS or self._shapes[load.shape] > NUMBERED_POLL_REPEATS
        return not polls and load.key not in self._endless

    def _is_own(self, load: Load) -> bool:
        return self.page is not None and urlsplit(load.url).netloc == urlsplit(self.page.url).netloc
