"""What the crawler asks of a platform, and what it gets back."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from webtoskill import plugins
from webtoskill.profiles import Profile
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import MenuEntry

Download = Callable[[str], Awaitable[bytes]]  # gives b"" if the request fails


@dataclass(frozen=True)
class StartPage:
    """The first page of a crawl as it was received, and the means to ask its site for more."""

    url: str
    html: str
    download: Download
    sitemap_urls: Callable[[tuple[str, ...]], Awaitable[list[str]]]  # from the sitemaps in and above a folder


@dataclass(frozen=True)
class TableOfContents:
    """All pages of a manual, in order, with cleaned URLs. Links and sitemaps then add nothing."""

    scope: str  # shown to the user
    menu: list[MenuEntry]
    is_ordered: bool = True  # false leaves order and nesting to the pages' own menus


class UnreadablePage(Exception):
    """A response holds no page. If the reason is NEEDS_BROWSER, a rendered response is converted as it is."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason, self.detail = reason, detail


class PartialHtml(str):
    """HTML that is known to lack some of its page."""


class Platform:
    """A site that publishes its contents or its text in a form of its own. The defaults suit an ordinary site."""

    always_has_many_pages = False  # if true, finding only the start page means that discovery failed

    def root(self, url: str) -> tuple[str, ...] | None:
        """The path segments of the manual's folder, or None if the URL alone does not tell."""
        return None

    async def contents(self, start: StartPage) -> TableOfContents | None:
        """The manual's pages, or None to leave discovery to menus, links and sitemaps."""
        return None

    async def page_html(self, url: str, html: str, download: Download) -> str:
        """The HTML to convert in place of what was received. A shell that is returned unchanged gets rendered.

        May raise `UnreadablePage`, or return a `PartialHtml`.
        """
        return html


def platform_for(profile: Profile) -> Platform:
    """The platform that the profile's `source` names, or an ordinary site."""
    return plugins.source(profile.source) if profile.source else Platform()
