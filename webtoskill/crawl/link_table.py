"""Finds the saved page, and the place in it, that a link leads to."""

from dataclasses import dataclass
from urllib.parse import parse_qs, unquote

from webtoskill import urls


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
