"""A worker's share of the last pass: pages written with their links and images made local."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import parse_qs, unquote

from webtoskill import urls
from webtoskill.content.write.front_matter import front_matter
from webtoskill.content.write.links import localize_html, localize_markdown
from webtoskill.items import Page
from webtoskill.store import state
from webtoskill.store.crawl import CrawlFolder


@dataclass(frozen=True)
class LinkTable:
    pages: dict[str, tuple[str, dict[str, str]]]  # page key -> its address and its anchors
    aliases: dict[str, str]
    images: dict[str, str]  # address -> path in the crawl folder

    def find(self, link: str) -> tuple[str, str, str] | None:
        """For a link to a saved page: that page's address, the id that the link names, and its Markdown fragment."""
        address, _, fragment = link.partition("#")
        if urls.is_route(fragment) and (found := self._page(link)):
            route, _, after = fragment.partition("#")
            query = parse_qs(route.partition("?")[2])
            name = after or (query.get("id") or query.get("anchor") or [""])[0]
        elif (found := self._page(address)) and (not fragment.startswith("/") or fragment in found[1]):
            name = fragment
        else:
            return None
        url, anchors = found
        return url, name, anchors.get(name) or anchors.get(unquote(name), "")

    def _page(self, address: str) -> tuple[str, dict[str, str]] | None:
        key = urls.page_key(url) if (url := urls.clean(address)) else ""
        twin = key.removeprefix("www.") if key.startswith("www.") else f"www.{key}"
        spellings = (
            name
            for spelled in (key, twin)
            for name in (spelled, self._aliased(spelled), spelled.removesuffix(".html"), f"{spelled}.html")
        )
        return next((self.pages[name] for name in spellings if name in self.pages), None)

    def _aliased(self, key: str) -> str:
        """A spelling may lead to an address that itself redirects."""
        key = self.aliases.get(key, key)
        return key if key in self.pages else self.aliases.get(key, key)


def with_front_matter(url: str, page: Page, markdown: str) -> str:
    return front_matter({"title": page.title, "source": url}) + markdown


def write_pages(state_folder: Path, crawl: CrawlFolder, keys: list[str], table: LinkTable) -> dict[str, str]:
    """Returns a digest of each page's Markdown."""

    @cache
    def local(link: str) -> tuple[str, str]:
        """The link as it stands in Markdown and in a snapshot."""
        if not (found := table.find(link)):
            return link, link
        url, name, slug = found
        stem = urls.file_stem(url)
        return f"{stem}.md{'#' * bool(slug)}{slug}", f"{stem}.html{'#' * bool(name)}{name}"

    def image(address: str) -> str:
        return f"../{table.images[address]}" if address in table.images else address

    digests = {}
    for key, page in zip(keys, state.pages(state_folder, keys), strict=True):
        url = table.pages[key][0]
        markdown = with_front_matter(url, page, localize_markdown(page.markdown, lambda link: local(link)[0], image))
        crawl.write_page(url, markdown, localize_html(page.html, lambda link: local(link)[1], image))
        digests[key] = urls.digest(markdown, 16)
    return digests
