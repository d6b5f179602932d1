"""What becomes of a URL: it is saved, fails, repeats another or is skipped."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING

from webtoskill.records.reading import Page, Part, SourceKind, Survey, image_key

if TYPE_CHECKING:
    from webtoskill.readers import Resource
    from webtoskill.readers.openapi.sources import FoundApis


class Reason(StrEnum):
    """Why a URL has no page. The value is what the log and the summary show."""

    BLOCKED = "blocked"
    BROWSER_ERROR = "browser error"
    DAMAGED = "damaged"
    DROPPED = "dropped"  # by an item pipeline
    EMPTY = "empty"
    HTTP_STATUS = "HTTP"
    IGNORED = "ignored"  # by a downloader middleware
    INTERNAL_ERROR = "internal error"
    LOCKED = "locked"
    NEEDS_BROWSER = "needs a browser"
    NETWORK_ERROR = "network error"
    NOT_CONVERTED = "not converted"
    NOT_FOUND = "not found"
    NOT_HTML = "not HTML"
    OUTAGE = "outage"
    REFUSED = "refused"  # by the address rule
    ROBOTS = "excluded by robots.txt"
    SCANNED = "scanned"
    TIMEOUT = "timeout"
    TLS_ERROR = "TLS error"
    TOO_LARGE = "too large"
    TOO_MANY_REDIRECTS = "too many redirects"
    UNREACHABLE = "unreachable"


_TEMPORARY = (Reason.TIMEOUT, Reason.UNREACHABLE, Reason.NETWORK_ERROR, Reason.BROWSER_ERROR, Reason.OUTAGE)


class StopReason(StrEnum):
    """Why a crawl stopped asking for pages. The value is the spider's finish reason."""

    TIMEOUTS = "consecutive_timeouts"
    REFUSALS = "consecutive_refusals"  # 429s or bot checks


class Redirect(StrEnum):
    """What the statuses of a chain of HTTP redirects say."""

    PERMANENT = "permanent"
    TEMPORARY = "temporary"


@dataclass(frozen=True)
class Saved:
    """An address that has a page."""

    url: str
    final_url: str
    page: Page
    site_title: str
    fetched_by: str
    image_referer: str  # what a profile sends in place of the page's address, or ""
    partial: bool = False
    stale: str = ""  # why the last good copy stands in for today's
    referrer_policy: str = ""  # the response's header
    kind: SourceKind = SourceKind.HTML
    parts: tuple["Saved", ...] = ()  # the pages after this one, of a source that gives several
    part_of: str = ""  # for one of those, the source's final URL
    trail: tuple[str, ...] = ()  # and the sections above it within the source

    @property
    def pages(self) -> tuple["Saved", ...]:
        return (self, *self.parts)

    def with_parts(self, parts: Iterable[Part]) -> "Saved":
        further = (
            replace(self, url=p.url, final_url=p.url, page=p.page, kind=p.kind, part_of=self.final_url, trail=p.trail)
            for p in parts
        )
        return replace(self, parts=tuple(further))

    def without_text(self) -> "Saved":
        """What is kept in memory for each page, which must not grow with the size of the site's text."""
        parts = tuple(part.without_text() for part in self.parts)
        images = list(map(image_key, self.page.images))
        return replace(self, page=replace(self.page, markdown="", html="", images=images), parts=parts)


@dataclass(frozen=True)
class Failed:
    url: str
    reason: Reason
    detail: str = ""
    status: int = 0  # the HTTP status, where that is the cause
    detour: str = ""  # the URL that failed in its place, if a temporary redirect led there
    moved_to: str = ""  # where a permanent redirect leads, if that is no page or may not be fetched

    def __str__(self) -> str:
        return f"{self.label} ({self.detail.rstrip('.')})" if self.detail else self.label

    @property
    def label(self) -> str:
        """The reason as users see it, such as "timeout" or "HTTP 404"."""
        return f"HTTP {self.status}" if self.reason is Reason.HTTP_STATUS else self.reason.value

    @property
    def is_gone(self) -> bool:
        """Whether the site itself says that there is no such page."""
        return self.status in (404, 410) or self.reason is Reason.NOT_FOUND

    @property
    def has_no_text(self) -> bool:
        """Whether a page came that may still have links."""
        return self.reason in (Reason.EMPTY, Reason.NEEDS_BROWSER)

    @property
    def may_pass(self) -> bool:
        """Whether another day is likely to go better."""
        return self.reason in _TEMPORARY or self.status == 429 or self.status >= 500


@dataclass(frozen=True)
class Duplicate:
    url: str
    duplicate_of: str
    detail: str = ""  # set for a document that repeats several pages, of which `duplicate_of` is one


@dataclass(frozen=True)
class Skipped:
    """An address that was not tried, because the crawl stopped after a streak of timeouts or refusals."""

    WHY = "skipped after too many timeouts or refusals"

    url: str


Outcome = Saved | Failed | Duplicate | Skipped


@dataclass(frozen=True)
class Visit:
    """An outcome with what discovery needs to go on from it."""

    outcome: Outcome
    survey: Survey = field(default_factory=Survey)
    html: str = ""
    final_url: str = ""  # where the response came from, also if it has no page
    redirect: Redirect | None = None
    apis: "FoundApis | None" = None  # descriptions whose pages the outcome does not have yet
    resource: "Resource | None" = None  # what the reader was given

    @property
    def is_plain(self) -> bool:
        """Whether it gave an HTML page without the browser."""
        page = self.outcome
        return (
            isinstance(page, Saved) and page.kind is SourceKind.HTML and page.fetched_by == "plain" and not page.stale
        )
