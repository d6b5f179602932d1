"""What a tab is loading, read from the DevTools protocol: Playwright's own hooks would turn the cache off."""

import asyncio
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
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
    is_get: bool  # other methods mostly send statistics, whose failure costs no content
    started: float = field(default_factory=monotonic)
    status: int = 0
    headers: dict[str, str] = field(default_factory=dict)
    mime: str = ""
    size: int = 0
    error: str = ""
    awaited: bool = False

    @property
    def is_data(self) -> bool:
        return self.kind in {"XHR", "Fetch"}

    @property
    def shape(self) -> str:
        return _NUMBER.sub("", self.key) if self.is_data else self.key

    @property
    def is_file(self) -> bool:
        """Whether the browser has no page to show for this answer: a download, or a status without a body."""
        attached = any(
            name.lower() == "content-disposition" and "attachment" in value for name, value in self.headers.items()
        )
        return bool(self.status) and (attached or self.mime not in HTML_TYPES or self.status in {204, 205})


class Traffic:
    """The requests of one page. `long_polls` names requests that never ended on earlier pages, and is added to."""

    def __init__(self, main_frame: str, max_bytes: int, long_polls: set[str], old_loaders: set[str]) -> None:
        self.loaders: set[str] = set()  # Chromium's ids for the documents that have made requests
        self._old_loaders = old_loaders  # those of the tab's previous page, which may still be sending
        self.page: Load | None = None
        self.oversized = False
        self.failed = asyncio.Event()  # set when the navigation cannot give a page
        self._main_frame, self._max_bytes, self._long_polls = main_frame, max_bytes, long_polls
        self._pending: dict[str, Load] = {}
        self._lost: list[Load] = []
        self._fetched: set[str] = set()
        self._repeats: Counter[str] = Counter()
        self._shapes: Counter[str] = Counter()
        self._growths = self._documents = 0
        self._new_data = False  # something has arrived since the page last asked
        self._progress = asyncio.Event()

    def requestWillBeSent(self, event: Event) -> None:
        request, kind = event["request"], event.get("type", "")
        # The end of a worker's request is reported to another DevTools session.
        if not event["loaderId"] or not request["url"].startswith("http"):
            return
        if event["loaderId"] in self._old_loaders:
            return
        self.loaders.add(event["loaderId"])
        is_page = kind == "Document" and event.get("frameId") == self._main_frame
        # Another site's frame is not captured, so nothing in it is waited for.
        if not is_page and event["documentURL"].startswith("http") and not self._is_own(event["documentURL"]):
            return
        key = _CACHE_BUSTER.sub("", request["url"]) + request.get("postData", "")
        load = Load(request["url"], kind, key, is_page, request["method"] == "GET")
        if is_page:
            self.page = load
            self._documents += 1
            if self._documents > MAX_DOCUMENTS:
                self.failed.set()
            self._lost.clear()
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
                self.failed.set()
            # A script seldom reads the body of an error, and an unread body never finishes.
            if not load.is_page and (load.status == 204 or load.status >= 400 or load.mime == "text/event-stream"):
                self.loadingFinished(event)

    def dataReceived(self, event: Event) -> None:
        if load := self._pending.get(event["requestId"]):
            load.size += event["dataLength"]
            if 0 < self._max_bytes < load.size and load.kind in CONTENT_TYPES:
                self.oversized = True
                self.failed.set()

    def loadingFinished(self, event: Event) -> None:
        if load := self._pending.pop(event["requestId"], None):
            load.error = event.get("errorText", "")
            broke = load.error and not event.get("canceled")
            if load.is_page and broke:
                self.failed.set()
            lost = broke or load.status >= 400
            if lost and load.is_get and load.kind in {"Script", "XHR", "Fetch"} and self._is_own(load.url):
                self._lost.append(load)
            elif load.is_data and not lost:
                self._fetched.add(urlsplit(load.url).path)
            self._new_data |= self._may_bring_content(load) and (load.kind in CONTENT_TYPES or load.awaited)
            self._progress.set()

    loadingFailed = loadingFinished

    async def idle(self, seconds: float, blank: bool, images: bool, growths: int) -> dict[str, bool]:
        """Waits at most `seconds` for what may bring content. A `blank` page waits for every request."""
        if growths != self._growths:
            self._growths = growths
            self._shapes.clear()
        end = monotonic() + seconds
        while True:
            until = max((self._give_up_at(load, blank, images) for load in self._pending.values()), default=0)
            if min(until, end) <= monotonic():
                refused = self.page is not None and self.page.status >= 400
                new_data, self._new_data = self._new_data, False
                return {"newData": new_data, "busy": until > monotonic(), "refused": refused}
            self._progress.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._progress.wait(), min(until, end) - monotonic())

    def status(self, url: str, state: str) -> int:
        """The page's HTTP status. An app that shows nothing, or an error notice, gets that of its failed request."""
        status = (self.page and self.page.status) or 200
        name = url.partition("?")[0].rstrip("/").rpartition("/")[2]
        # If the file named after the page arrived, words like "not found" are its subject and no notice.
        has_own_file = any(name in path for path in self._fetched)
        lost = {PurePosixPath(urlsplit(load.url).path).stem for load in self._lost if load.is_data}
        # If the file named after a hash route is missing, so is the page, whatever the notice says.
        lost_own_file = name in lost and "#" in url
        is_notice = not has_own_file and (state == "error" or (state == "brief" and lost_own_file))
        if status == 200 and (is_notice or state == "empty"):
            return max(self._outages() or [load.status for load in self._lost if is_notice] or [status])
        return status

    def finish(self) -> bool:
        """Notes the long polls, and returns whether a request that might hold content failed or never ended."""
        waiting = [
            load for load in self._pending.values() if load.kind in CONTENT_TYPES and self._may_bring_content(load)
        ]
        self._long_polls.update(load.key for load in waiting if monotonic() - load.started >= PATIENCE_SECONDS)
        return bool(self._outages()) or any(self._is_own(load.url) for load in waiting)

    def _outages(self) -> list[int]:
        """The statuses of the requests that failed for a passing reason. No answer at all counts as 503."""
        codes = [load.status if load.status >= 400 else 503 for load in self._lost]
        return [code for code in codes if code == 429 or code >= 500]

    def _give_up_at(self, load: Load, blank: bool, images: bool) -> float:
        if load.kind == "Image":
            load.awaited = images and self._may_bring_content(load)
            return load.started + IMAGE_PATIENCE_SECONDS if load.awaited else 0
        if load.kind not in CONTENT_TYPES:
            return 0
        if load.is_page or (blank and self._repeats[load.key] <= POLL_REPEATS):
            return float("inf")
        return load.started + PATIENCE_SECONDS if self._may_bring_content(load) else 0

    def _may_bring_content(self, load: Load) -> bool:
        polls = self._repeats[load.key] > POLL_REPEATS or self._shapes[load.shape] > NUMBERED_POLL_REPEATS
        return not polls and load.key not in self._long_polls

    def _is_own(self, url: str) -> bool:
        return self.page is not None and urlsplit(url).netloc == urlsplit(self.page.url).netloc
