"""ChatWiki Docs: a sitemap made for a placeholder host, and for one language."""

import re
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.discovery.root import Steps
from webtoskill.discovery.sitemaps import Get, sitemap_pages
from webtoskill.discovery.sources import Directory, Source
from webtoskill.items import MenuEntry

_PATH = re.compile(r"(/[a-z]{2}(?:-[A-Za-z]{2,4})?(?=/|$))?(.*)")


class ChatWiki(Source):
    def root(self, url: str) -> Steps:
        return (*_split(url)[0].split("/")[1:], "docs")

    async def directory(self, url: str, html: str, get: Get) -> Directory | None:
        origin, language = urls.origin(url), _split(url)[0]
        listed = await sitemap_pages(origin, self.root(url)[:-1], (), get, lambda _: None)
        pages = [(prefix, path) for prefix, path in map(_split, listed) if f"{path}/".startswith("/docs/")]
        paths = [path for prefix, path in pages if prefix in ("", language)] or [path for _, path in pages]
        menu = [MenuEntry(origin + language + path, "", -1) for path in dict.fromkeys(paths)]
        return Directory(f"{origin}{language}/docs/", menu, is_ordered=False) if menu else None


def _split(url: str) -> tuple[str, str]:
    """The language prefix, and the rest of the path."""
    found = _PATH.fullmatch(urlsplit(url).path)
    assert found
    return found[1] or "", found[2]


SOURCE = ChatWiki()
