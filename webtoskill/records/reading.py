"""What a reader makes of one response: the page, and what it says about the site around it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from webtoskill.content.learning import Sample
    from webtoskill.readers.openapi.sources import Viewer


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
