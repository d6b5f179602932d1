"""What passes between conversion, spiders and pipelines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from webtoskill.content.learning import Sample
    from webtoskill.readers import Resource
    from webtoskill.readers.openapi.sources import FoundApis, Viewer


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


class Verdict(StrEnum):
    """What a response is worth."""

    OK = "ok"
    SHELL = "shell"  # the content arrives only when scripts run
    BLOCKED = "blocked"  # a login wall, a captcha or a deleted-article notice
    EMPTY = "empty"


@dataclass(frozen=True)
class Page:
    """One converted page. Its links and images are still absolute."""

    title: str
    description: str
    language: str  # as the page declares it, else guessed from its script, else ""
    markdown: str  # starts with the one H1; no front matter
    html: str  # the cleaned snapshot, a whole document
    images: list[str]  # distinct http(s) or data: addresses, spelled as `content.links` asks for them
    anchors: dict[str, str]  # every id in the body -> the Markdown fragment that lands there
    heading_ids: dict[str, str]  # Markdown heading slug -> that heading's id on the live page
    keywords: list[str]  # candidates, best first, before site-wide noise is dropped
    fingerprint: str  # equal for the same content at another address
    lost_words: int = 0  # words of the page that are neither in the Markdown nor removed by a rule
    notes: list[str] = field(default_factory=list)  # for the log, such as a selector that missed
    word_count: int = 0  # of an HTML page, roughly
    removed: dict[str, int] = field(default_factory=dict)  # cleaning rule -> the words outside links that it took
    missing: list[str] = field(default_factory=list)  # a phrase for each thing not saved, such as "embedded sheet"
    image_policies: dict[str, str] = field(default_factory=dict)  # image -> the referrer policies that the HTML names


class SourceKind(StrEnum):
    """What a page was read from."""

    HTML = "html"
    MARKDOWN = "markdown"
    TEXT = "text"
    PDF = "pdf"
    WORD = "word"
    EXCEL = "excel"
    POWERPOINT = "powerpoint"
    OPENAPI = "openapi"


@dataclass(frozen=True)
class Part:
    """One page of a source that gives several, such as a chapter of a PDF or an operation of an API."""

    url: str  # to cite and to link to, such as manual.pdf#page=12; no other part has it
    page: Page
    kind: SourceKind
    trail: tuple[str, ...] = ()  # the names of the sections above it, below the source's first part


def image_key(address: str) -> str:
    """What an image is known by once its page is put away. A data: URL holds the whole image, so it is hashed."""
    is_whole = address.startswith("data:") and "," in address
    return f"data:{sha256(address.encode(errors='replace')).hexdigest()}" if is_whole else address


class MenuEntry(NamedTuple):
    url: str  # "" for a label that only groups other entries
    label: str
    parent: int  # index of the entry above it, or -1


class BrowserNeed(StrEnum):
    """Why a page that has text of its own is rendered all the same."""

    EMPTY_PANEL = "a collapsed control has an empty panel"
    TAB_WITHOUT_PANEL = "a tab has no panel"
    LOAD_MORE = "a control loads more"
    PAGER = "a pager has no links"
    PLACEHOLDER = "a place for a diagram or an API reference is empty"
    CLIENT_ONLY = "a part is drawn only in the browser"
    FRAME = "a frame shows another page of the site"


@dataclass(frozen=True)
class Survey:
    """What a page says about the site around it. Addresses are cleaned, and on the page's own site."""

    title: str = ""  # the <title>, which often names the site
    menu: list[MenuEntry] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # those outside the menu
    up: str = ""
    canonical: str = ""
    tools: list[str] = field(default_factory=list)  # links that the page marks as its search or its print edition
    other_hosts: dict[str, int] = field(default_factory=dict)  # how many links lead to each
    documents_elsewhere: list[str] = field(default_factory=list)  # links to PDF and Office files on other hosts
    scripts: str = ""  # the sorted names of its scripts, joined by spaces
    # What the page, as the server sent it, lacks or may lack until its scripts run.
    browser_need: BrowserNeed | None = None
    browser_hints: list[str] = field(default_factory=list)  # kinds of things that may hide content; only trying tells
    empty_boxes: list[str] = field(default_factory=list)  # kinds of empty blocks; fainter hints than those above
    closed_groups: list[str] = field(default_factory=list)  # labels of the menu's groups whose rows are not there
    unopened: list[str] = field(default_factory=list)  # labels of the controls that the browser could not open

    @property
    def addresses(self) -> list[str]:
        return [*(entry.url for entry in self.menu if entry.url), *self.links]


@dataclass(frozen=True)
class Reading:
    """All that is taken from one response. Only an ok or a partly loaded one has a page."""

    url: str
    verdict: Verdict
    reason: str
    survey: Survey
    page: Page | None
    rendered: bool
    kind: SourceKind = SourceKind.HTML
    parts: tuple[Part, ...] = ()  # the pages after the first, of a source that gives several
    viewer: "Viewer | None" = None  # of API descriptions; `page` is then the prose around it, if there is any
    sample: "Sample | None" = None  # for learning the site's template, if the resource asked for one

    @classmethod
    def of_parts(cls, url: str, parts: Sequence[Part], survey: Survey | None = None) -> "Reading":
        """The first part becomes the page of `url`. Its fingerprint covers them all, since two covers may be alike."""
        first, *others = parts
        page = first.page
        if others:
            page = replace(page, fingerprint=sha256("".join(p.page.fingerprint for p in parts).encode()).hexdigest())
        return cls(url, Verdict.OK, "", survey or Survey(page.title), page, False, first.kind, tuple(others))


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


@dataclass
class PageItem:
    """What the `pages` spider yields for each listed URL, and for each further page of a document.

    A pipeline's edits to a saved page are published.
    """

    url: str  # as in the URL list
    requested_url: str  # before redirects; it identifies the item, so leave it as it is
    outcome: str  # saved, failed, duplicate or skipped
    reason: str = ""  # why it failed, or is stale
    final_url: str = ""  # after redirects; for a duplicate, the page that it repeats
    title: str = ""
    description: str = ""
    language: str = ""
    keywords: list[str] = field(default_factory=list)
    markdown: str = field(default="", repr=False)  # links and images are absolute here, and local in the files
    html: str = field(default="", repr=False)
    images: list[str] = field(default_factory=list)
    fetched_by: str = ""
    source_type: str = ""  # a SourceKind
    part_of: str = ""  # the listed URL's page, if this is a further page of the same file
    partial: bool = False
    stale: bool = False


@dataclass
class UrlItem:
    """What the `discover` spider yields for each URL of the list that it writes."""

    url: str
    requested_url: str  # as in PageItem
    title: str = ""
