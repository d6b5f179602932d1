"""What a route is given. The crawl supplies these parts, so discovery needs neither Scrapy nor a browser."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeVar

from webtoskill.discovery.refusals import Refused
from webtoskill.profiles import Profiles
from webtoskill.records.outcomes import Failed, Outcome, Skipped
from webtoskill.records.reading import Page, Reading
from webtoskill.store.crawl import Row
from webtoskill.store.site import SiteRecord

if TYPE_CHECKING:
    from webtoskill.plan import Options

Kind = TypeVar("Kind", bound=Outcome)


@dataclass(frozen=True)
class Download:
    """A successful response."""

    url: str  # after redirects
    status: int
    media_type: str  # without parameters; "text/html" also for HTML that came under another type
    body: bytes
    text: str  # the decoded body, or "" if it is not text

    @property
    def is_html(self) -> bool:
        return self.media_type == "text/html"


class Downloader(Protocol):
    """Downloads that discovery makes beside the visits. Calls may overlap; the limit on pages in flight still holds."""

    async def file(self, url: str) -> Download | Failed | Skipped:
        """Downloads a file of any type, such as a sitemap or a platform's table of contents."""

    async def page(self, url: str) -> Download | Failed | Skipped:
        """Downloads an HTML page without the browser. A later visit to it costs no second request."""

    def worked_before(self, url: str) -> bool:
        """Whether an earlier run downloaded the file. If so, the next run is told the same."""

    def use_browser(self, url: str) -> None:
        """Has later visits to the URL made in the browser."""


class RobotsRules(Protocol):
    """One origin's robots.txt."""

    @property
    def sitemaps(self) -> Sequence[str]: ...

    def allows(self, url: str) -> bool: ...


class Outcomes(Protocol):
    """The outcomes that the crawl has recorded so far. Their pages are without text."""

    @property
    def outcomes(self) -> Mapping[str, Outcome]: ...

    @property
    def aliases(self) -> Mapping[str, str]: ...

    def all(self, kind: type[Kind]) -> list[Kind]: ...

    def alias(self, url: str, final_url: str) -> None:
        """Notes that `url` shows the page at `final_url`, so that links to either lead to one file."""


class Reporter(Protocol):
    def log(self, event: str, stage: str = "", **fields: object) -> object:
        """Appends an event to crawl.log."""

    def warn(self, sentence: str) -> None:
        """Tells the user in the summary."""

    def reached_limit(self, sentence: str) -> None:
        """Adds to `SiteRecord.limits`, which the summary and the skill both show."""


@dataclass(frozen=True)
class Context:
    start_urls: Sequence[str]
    options: "Options"
    max_pages: int
    profiles: Profiles
    download: Downloader
    robots: Callable[[str], Awaitable[RobotsRules]]  # by origin
    read: Callable[[Download], Awaitable[Reading | None]]  # converts HTML in a worker; None if that fails
    results: Outcomes
    saved_page: Callable[[str], Page | None]  # the page saved for a URL in this run, with its text
    last_crawl: Sequence[Row]  # the index that this run refreshes; empty with --fresh
    site: SiteRecord  # where discovery leaves the hierarchy and its counts
    report: Reporter
    left_out: dict[str, Refused] = field(default_factory=dict)  # by page key; the routes of one run share it
