"""Finds the top of a manual by reading the pages above the start page, which may show only its own chapter."""

import re
from dataclasses import dataclass

from webtoskill import urls
from webtoskill.content.dom.document import Document, parse
from webtoskill.content.navigation.links import survey
from webtoskill.discovery import endings
from webtoskill.discovery.context import Context, Download, RobotsRules
from webtoskill.discovery.non_pages import is_file_listing
from webtoskill.discovery.root import OUTSIDE_MANUAL, find_root, is_named_root, style_sheets
from webtoskill.errors import WebToSkillError
from webtoskill.profiles import Profile
from webtoskill.records.reading import Survey
from webtoskill.urls import Segments, path_segments

FEWEST_OWN_PAGES = 3  # that a folder must link to count as a manual, and not as a list of projects
_RELATIVE_WAY_UP = re.compile(r"(\./)?\.\.(/(index\.\w+)?)?(#.*)?")


@dataclass(frozen=True)
class ParsedPage:
    """A page at or above the start page."""

    document: Document
    survey: Survey
    profile: Profile

    @property
    def root(self) -> Segments:
        return find_root(self.document, self.survey, self.profile)

    def leads_to(self, below: "ParsedPage") -> bool:
        """Whether it links the page, or the front of a folder between the two."""
        here, there = path_segments(self.document.url), path_segments(below.document.url)
        fronts = (urls.folder_url(urls.origin(below.document.url), there[:end]) for end in range(len(here), len(there)))
        linked = set(map(urls.page_key, self.survey.addresses))
        return any(urls.page_key(url) in linked for url in (below.document.url, *fronts))

    def is_built_like(self, other: "ParsedPage") -> bool:
        has_same_style = style_sheets(self.document).keys() == style_sheets(other.document).keys()
        return has_same_style and self.survey.scripts == other.survey.scripts


class RootSearch:
    def __init__(self, context: Context, robots: RobotsRules, start: ParsedPage) -> None:
        self._context, self._robots = context, robots
        self._start = self._page = start
        self._origin = urls.origin(start.document.url)

    async def root(self) -> Segments:
        root = self._start.root
        while root and "#" not in self._start.document.url and not is_named_root(root):
            if not (above := await self._page_named_after(root) or await self._front_page(root)):
                break
            self._page, root = above, min(root, path_segments(above.document.url)[:-1], above.root, key=len)
        return root

    async def _page_named_after(self, folder: Segments) -> ParsedPage | None:
        """The page `a.html` for the folder `a/`, where some generators describe it."""
        name = (*folder[:-1], f"{folder[-1]}.html")
        url = next((url for url in self._page.survey.addresses if path_segments(url) == name), "")
        page = await self._read(url) if url else None
        return page if page and page.leads_to(self._page) and page.is_built_like(self._page) else None

    async def _front_page(self, folder: Segments) -> ParsedPage | None:
        """The folder's front page if it belongs to the manual, or else the page above it that does."""
        url = urls.folder_url(self._origin, folder)
        if urls.page_key(url) == urls.page_key(self._page.document.url):
            return await self._parent_of_front(folder)
        if not (front := await self._read(url)):
            return await self._parent_of_loose_pages(folder)
        # A product's landing page is built apart from its manual, and has the whole site's menu.
        is_apart = self._start.survey.menu and self._start.survey.scripts != front.survey.scripts
        return front if front.leads_to(self._page) and not is_apart else None

    async def _parent_of_front(self, folder: Segments) -> ParsedPage | None:
        """The front page above, if this one has no menu, links up with `../`, and is linked back."""
        hrefs = (link.get("href", "") for link in self._page.document.root.iter("a", "link"))
        if self._page.survey.menu or not any(map(_RELATIVE_WAY_UP.fullmatch, hrefs)):
            return None
        parent = await self._read(urls.folder_url(self._origin, folder[:-1]))
        return parent if parent and parent.leads_to(self._page) and parent.is_built_like(self._page) else None

    async def _parent_of_loose_pages(self, folder: Segments) -> ParsedPage | None:
        """The front page of a manual right above pages with no menu or front page, such as source listings."""
        if self._page.survey.menu or not (parent := await self._read(urls.folder_url(self._origin, folder[:-1]))):
            return None
        pages = {path_segments(url) for url in parent.survey.addresses if not endings.is_file(url)}
        own = [link for link in pages if link[:-1] == folder[:-1] and "." in link[-1]]
        own = [link for link in own if not OUTSIDE_MANUAL.fullmatch(link[-1].partition(".")[0])]
        return parent if len(own) >= max(FEWEST_OWN_PAGES, len(pages) / 2) else None

    async def _read(self, url: str) -> ParsedPage | None:
        if not self._robots.allows(url):
            return None
        profiles = self._context.profiles
        response = await self._context.download.page(url)
        if not isinstance(response, Download) or path_segments(response.url) != path_segments(url):
            return None
        try:
            document, profile = parse(response.text, url), profiles.match(url, response.text)
        except WebToSkillError:
            return None
        return None if is_file_listing(document.title) else ParsedPage(document, survey(document, profile), profile)
