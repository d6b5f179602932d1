"""ChatWiki Docs: a sitemap made for a placeholder host, and for one language."""

import re
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.platforms.base import Platform, StartPage, TableOfContents
from webtoskill.records.reading import MenuEntry

_PATH = re.compile(r"(/[a-z]{2}(?:-[A-Za-z]{2,4})?(?=/|$))?(.*)")


class ChatWiki(Platform):
    def root(self, url: str) -> tuple[str, ...]:
        return (*_split(url)[0].split("/")[1:], "docs")

    async def contents(self, start: StartPage) -> TableOfContents | None:
        origin, language = urls.origin(start.url), _split(start.url)[0]
        listed = await start.sitemap_urls(self.root(start.url)[:-1])
        pages = [(prefix, path) for prefix, path in map(_split, listed) if f"{path}/".startswith("/docs/")]
        paths = [path for prefix, path in pages if prefix in ("", language)] or [path for _, path in pages]
        menu = [MenuEntry(origin + language + path, "", -1) for path in dict.fromkeys(paths)]
        return TableOfContents(f"{origin}{language}/docs/", menu, is_ordered=False) if menu else None


def _split(url: str) -> tuple[str, str]:
    """The language prefix, and the rest of the path."""
    found = _PATH.fullmatch(urlsplit(url).path)
    assert found
    return found[1] or "", found[2]


PLATFORM = ChatWiki()
