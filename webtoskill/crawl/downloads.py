"""Every download goes through here: it gets its `meta`, waits for its turn, and ends as a response or an outcome."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, StopDownload
from scrapy.http import Headers, Response

from webtoskill import readers, urls
from webtoskill.crawl.failures import describe, of_status
from webtoskill.crawl.in_flight import InFlightLimit
from webtoskill.crawl.report import Report
from webtoskill.middlewares import RequestKind, detour_of, kind_of, moved_to
from webtoskill.middlewares.cache import cache_key
from webtoskill.middlewares.robots import RobotsTxt, Rules
from webtoskill.middlewares.streak import StreakStop
from webtoskill.network.media_types import declared_type, may_be_html, media_type, with_true_class
from webtoskill.network.referrer import Referrer
from webtoskill.plan import Plan
from webtoskill.profiles import Profile
from webtoskill.readers import detect
from webtoskill.readers.openapi.load import MOST_MEGABYTES
from webtoskill.records.outcomes import Failed, Reason, Skipped
from webtoskill.store.state import State

LARGEST_FILE = 50 << 20  # the sitemap protocol's own limit
LARGEST_STYLE_SHEET = 8 << 20  # all of Tailwind, unpurged, has half of this
STYLE_SHEET_TIMEOUT = 10  # seconds
LARGEST_UNREAD_FILE = 1 << 20  # a smaller one costs less to finish than a new connection does
DOCUMENT_PATIENCE = 5  # times a page's time limit, for the download of a PDF or an Office file
MOST_IN_FLIGHT = 128  # what CONCURRENT_REQUESTS = 0, Scrapy's "no limit", stands for
# Where the network sets the pace, the next request goes out before any work on this page. Both are seconds.
DISTANT = 0.02
HEAD_START = 0.003
LONG_RUN = 10  # seconds

Result = Response | Failed | Skipped


class Downloads:
    def __init__(self, crawler: Crawler, plan: Plan, state: State, report: Report) -> None:
        self._crawler, self._report = crawler, report
        self._given = set(plan.urls)
        self._delay = plan.options.delay
        self._intervals: dict[str, float] = {}  # by origin: what --delay or its profile asks for, images included
        self._started, self._waited = time.monotonic(), 0.0
        self._shared_meta = {"cache": state, "revalidate": not plan.options.fresh}
        self.limit = InFlightLimit(crawler.settings.getint("CONCURRENT_REQUESTS") or MOST_IN_FLIGHT)
        self.crawl_delays: dict[str, float] = {}  # by origin; they also hold for the URLs that the user gave
        self.may_redirect: Callable[[str, str], bool] | None = None  # the route's veto, given a URL and its target
        self.robots_txt = crawler.get_downloader_middleware(RobotsTxt) or RobotsTxt(crawler)
        self.robots_txt.obey &= not plan.options.ignore_robots
        crawler.signals.connect(self._stop_other_files, signals.headers_received)
        crawler.signals.connect(self._note_status, signals.response_downloaded)

    @property
    def has_mostly_waited(self) -> bool:
        """Whether a long run went mostly to waiting for one answer at a time, which more in flight would shorten."""
        seconds = time.monotonic() - self._started
        is_held_back = any(self._intervals.values()) or bool(self.crawl_delays)
        return self.limit.most == 1 and not is_held_back and seconds >= LONG_RUN and 2 * self._waited > seconds

    def keep_distance(self, url: str, profile: Profile) -> None:
        """Spaces all later requests to the URL's origin as the user or the profile asks."""
        origin = urls.origin(url)
        self._intervals[origin] = max(self._delay, profile.delay, self._intervals.get(origin, 0))

    async def page(self, url: str, profile: Profile, **meta: Any) -> Result:
        """Downloads something that a reader can read. `meta` is described in `webtoskill.middlewares`."""
        self.keep_distance(url, profile)
        meta = {
            "profile": profile,
            "may_redirect": None if "kind" in meta else self.may_redirect,
            "dont_obey_robotstxt": url in self._given,  # robots.txt governs what is discovered, as in wget
            **meta,
        }
        if detect.is_binary_name(url):
            timeout = DOCUMENT_PATIENCE * self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
            meta |= {"download_maxsize": detect.MOST_MEGABYTES * 1_000_000, "download_timeout": timeout}
        elif detect.may_be_description(url):
            meta["download_maxsize"] = MOST_MEGABYTES * 1_000_000
        async with self.limit.until_loaded() as on_loaded:
            # Opening a menu may take many more requests.
            overlaps = meta.get("render") and not meta.get("explore")
            response = await self._download(url, meta | {"on_loaded": on_loaded} if overlaps else meta)
        if not isinstance(response, Response):
            return response
        if self.limit.most == 1 and response.meta.get("download_latency", 0) > DISTANT:
            await asyncio.sleep(HEAD_START)
        is_whole = "download_stopped" not in response.flags
        if is_whole and (not response.body or response.body.isspace()):
            return Failed(url, Reason.EMPTY, "the page has no content")
        response = with_true_class(response)
        kind = media_type(response)
        if is_whole and readers.can_read(kind):
            return response
        return Failed(url, Reason.NOT_HTML, kind, moved_to=moved_to(response.request) if response.request else "")

    async def file(self, url: str, **more: Any) -> Result:
        """Downloads a file that lists pages or holds their source: a sitemap, a platform's endpoint."""
        meta = {"kind": RequestKind.FILE, "download_maxsize": LARGEST_FILE, **more}
        async with self.limit:
            return await self._download(url, meta)

    async def image(self, url: str, referrer: Referrer) -> Result:
        meta = {
            "kind": RequestKind.IMAGE,
            "download_maxsize": self._crawler.settings.getint("WEBTOSKILL_IMAGE_MAXSIZE"),
            "download_slot": "images",
            "referrer_policies": referrer.policies,
            "verbatim_url": url.isascii(),  # escaping anything again would break a signature
        }
        referer = referrer.header_for(url)
        return await self._download(
            url, meta, {"Accept": "image/*,*/*;q=0.8"} | ({"Referer": referer} if referer else {})
        )

    async def style_sheet(self, url: str, page: str) -> Result:
        """Downloaded like an image, beside the pages. Those wait for it, so it gets less time."""
        meta = {
            "kind": RequestKind.IMAGE,
            "download_maxsize": LARGEST_STYLE_SHEET,
            "download_slot": "images",
            "download_timeout": min(STYLE_SHEET_TIMEOUT, self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")),
            "dont_retry": urls.site(url) != urls.site(page),
        }
        return await self._download(url, meta, {"Referer": urls.origin(page) + "/", "Accept": "text/css,*/*;q=0.1"})

    async def robots_rules(self, origin: str) -> Rules:
        self._intervals.setdefault(origin, self._delay)
        async with self.limit:
            rules = await self.robots_txt.rules(origin, self._meta_for(origin))
        if rules.delay:
            self.crawl_delays[origin] = rules.delay
        return rules

    async def _download(self, url: str, meta: dict[str, Any], headers: dict[str, str] | None = None) -> Result:
        request = None
        try:
            self._end_if_closing()
            meta = self._meta_for(urls.origin(url)) | meta
            request = Request(urls.with_ascii_host(url), meta=meta, headers=headers)
            response = await self._crawler.engine.download_async(request)
        except StreakStop:
            return Skipped(url)
        except (sqlite3.Error, CloseSpider):
            raise  # neither our own disk nor a wish to stop is the page's fault
        except Exception as error:
            self._end_if_closing()
            failure = describe(url, error, has_proxy=bool(request and request.meta.get("proxy")))
            if failure.reason is Reason.INTERNAL_ERROR:
                self._report.internal_error(url, error)
            return failure
        if response.status in (200, 203, 204):
            return response
        # The browser does not tell which kind of redirect it followed.
        has_left = "rendered" in response.flags and cache_key(response.url) != cache_key(request.url)
        detour = response.url if has_left else detour_of(response.request or request)
        return replace(of_status(url, response.status), detour=detour)

    def _meta_for(self, origin: str) -> dict[str, Any]:
        pace = {"crawl_delay": self.crawl_delays.get(origin, 0), "min_interval": self._intervals.get(origin, 0)}
        return {**self._shared_meta, **pace, "dont_obey_robotstxt": True}

    def _end_if_closing(self) -> None:
        task = asyncio.current_task()
        if not self._crawler.engine.running or (task and task.cancelling()):
            raise asyncio.CancelledError

    def _note_status(self, response: Response, request: Request) -> None:
        if kind_of(request) is not RequestKind.IMAGE:
            self.limit.note_status(response.status)
            if (latency := request.meta.get("download_latency", 0)) > DISTANT and not request.meta.get("render"):
                self._waited += latency

    def _stop_other_files(self, headers: Headers, body_length: object, request: Request) -> None:
        """An installer behind an ordinary address is not worth downloading."""
        if request.meta.get("profile") is None or (isinstance(body_length, int) and body_length < LARGEST_UNREAD_FILE):
            return
        declared = declared_type(headers)
        attachment = (headers.get("Content-Disposition") or b"").decode("latin-1").strip('"; ')
        if not (may_be_html(declared) or any(detect.may_be_readable(declared, n) for n in (request.url, attachment))):
            headers.pop("Content-Encoding", None)
            raise StopDownload(fail=False)
