"""Finds the saved page, and the place in it, that a link leads to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from urllib.parse import parse_qs, unquote

from webtoskill import urls
from webtoskill.records.outcomes import Outcome, Saved


@dataclass(frozen=True)
class LinkTable:
    pages: dict[str, tuple[str, dict[str, str]]]  # page key -> its address and its anchors
    aliases: dict[str, str]
    images: dict[str, str]  # address -> path in the crawl folder
    parts: dict[str, list[str]] = field(default_factory=dict)  # a source's address -> the keys of its further pages

    def find(self, link: str) -> tuple[str, str, str] | None:
        """For a link to a saved page: that page's address, the id that the link names, and its Markdown fragment."""
        address, _, fragment = link.partition("#")
        if fragment and (place := self._in_document(address, fragment)):
            return place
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

    def _in_document(self, address: str, fragment: str) -> tuple[str, str, str] | None:
        """The place in a source of several pages: the page with this very URL, else the first that has the id."""
        if self._has_fragments and (found := self.pages.get(urls.page_key(f"{address}#{fragment}"))):
            return found[0], "", ""
        if not self.parts or not (first := self._page(address)) or first[0] not in self.parts:
            return None
        if found := self.pages.get(urls.page_key(f"{first[0]}#{fragment}")):
            return found[0], "", ""
        # A stale page's link names a further page and then an id. A PDF's viewer also takes options: #page=3&zoom=50.
        page, mark, inner = fragment.rpartition("#")
        if mark and (found := self.pages.get(urls.page_key(f"{first[0]}#{page}"))):
            return found[0], inner, found[1].get(inner, "")
        name = unquote(fragment.partition("&")[0])
        for url, anchors in (first, *(self.pages[key] for key in self.parts[first[0]] if key in self.pages)):
            if name in anchors:
                return url, name, anchors[name]
        return None

    @cached_property
    def _has_fragments(self) -> bool:
        """Whether any page is saved under a fragment: a part of a document, or a route such as `#intro`."""
        return any("#" in key for key in self.pages)

    @cached_property
    def _page(self) -> Callable[[str], tuple[str, dict[str, str]] | None]:
        """`_look_up`, remembered: most links differ only in their fragment."""
        return cache(self._look_up)

    def _look_up(self, address: str) -> tuple[str, dict[str, str]] | None:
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


def parts_by_source(outcomes: Iterable[Outcome]) -> dict[str, list[str]]:
    parts: dict[str, list[str]] = {}
    for page in outcomes:
        if isinstance(page, Saved) and page.part_of:
            parts.setdefault(page.part_of, []).append(urls.page_key(page.final_url))
    return parts
