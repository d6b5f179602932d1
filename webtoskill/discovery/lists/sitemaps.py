"""Reads sitemaps: XML, plain text or gzip, and indexes of further sitemaps."""

import asyncio
import html
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from webtoskill import urls
from webtoskill.discovery.lists.downloads import ListDownloads
from webtoskill.urls import Segments

MOST_SITEMAPS = 200
LARGEST_SITEMAP = 50 << 20  # the protocol's own limit, unpacked
# Not an XML parser: one bad entry or a cut-off end must not cost the others.
_LOCATION = re.compile(r"<(?:(?!image|video)\w+:)?loc\s*>\s*(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>\s*)?<")
_ROOT_ELEMENT = re.compile(r"<(?:\w+:)?(urlset|sitemapindex)\b[^>]*?(/?)>")


@dataclass(frozen=True)
class Sitemap:
    entries: list[str]  # cleaned URLs
    is_index: bool
    is_whole: bool


def parse(body: bytes, url: str) -> Sitemap | None:
    """None if the body is no sitemap."""
    text, is_whole = _unpacked(body)
    if root := _ROOT_ELEMENT.search(text):
        # html.unescape alone would also read a bare `&copy=` as a character.
        written = [re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), url) for url in _LOCATION.findall(text)]
        is_whole &= bool(root[2]) or f"{root[1]}>" in text[root.end() :]
    else:
        written = [] if text.lstrip().startswith("<") else re.findall(r"^\s*(https?://.*)", text, re.MULTILINE)
        if not written:
            return None
    entries = filter(None, map(urls.clean, map(urls.resolver(url), written)))
    return Sitemap(list(entries), bool(root and root[1] == "sitemapindex"), is_whole)


class SitemapReader:
    def __init__(self, origin: str, downloads: ListDownloads) -> None:
        self._origin, self._downloads = origin, downloads
        self._seen: set[str] = set()
        self._in_indexes: set[str] = set()

    async def of_manual(self, root: Segments, named: Iterable[str] = ()) -> list[str]:
        """The pages in the sitemaps that robots.txt has `named`, and in those at the manual's root and above it."""
        folders = [urls.folder_url(self._origin, root[:end]) for end in range(len(root), -1, -1)]
        usual = [f"{folder}sitemap.xml" for folder in folders]
        pages = on_origin(await self.pages(named, usual), self._origin)
        if not any(page.startswith(folders[0]) for page in pages):
            rare = [f"{usual[0]}.gz", f"{self._origin}/sitemap_index.xml", f"{self._origin}/sitemap-index.xml"]
            pages += on_origin(await self.pages((), rare), self._origin)
        return pages

    async def pages(self, named: Iterable[str], guessed: Iterable[str] = ()) -> list[list[str]]:
        """The entries of each sitemap, through all indexes. Those of one level are downloaded together."""
        found: list[list[str]] = []
        unread: list[str] = []
        level = dict.fromkeys(filter(None, map(urls.clean, named)), True)  # URL -> whether the site names it
        level |= {url: False for url in guessed if url not in level}
        while level := self._within_limit(level):
            read = await asyncio.gather(*(self._read(url, is_named) for url, is_named in level.items()))
            sitemaps = [sitemap for both in read for sitemap in both]
            found += (sitemap.entries for sitemap in sitemaps if not sitemap.is_index)
            unread += (url for url, both in zip(level, read, strict=True) if not both and self._should_exist(url))
            level = {url: True for sitemap in sitemaps if sitemap.is_index for url in sitemap.entries}
            self._in_indexes.update(level)
        if unread:
            others = f" and {len(unread) - 1} more" * (len(unread) > 1)
            self._downloads.note_problem(f"The sitemap {unread[0]}{others} could not be read, so pages may be missing.")
        return found

    def _should_exist(self, url: str) -> bool:
        """Many a robots.txt names a sitemap that the site never had, whereas an index is written with its parts."""
        failure = self._downloads.failures.get(urls.with_origin(url, self._origin))
        return url in self._in_indexes or bool(failure and failure.may_pass)

    def _within_limit(self, level: dict[str, bool]) -> dict[str, bool]:
        new = [url for url in level if url not in self._seen]
        taken = new[: MOST_SITEMAPS - len(self._seen)]
        if len(taken) < len(new):
            self._downloads.note_problem(f"The site has more than {MOST_SITEMAPS} sitemaps; the others were not read.")
        self._seen.update(taken)
        return {url: level[url] for url in taken}

    async def _read(self, url: str, is_named: bool) -> list[Sitemap]:
        """A URL on another host is tried on the site's own first, since many sites are built for a placeholder host."""
        own_url = urls.with_origin(url, self._origin)
        if urls.site(url) == urls.site(own_url):
            return await self._download(own_url, is_named)
        own = await self._download(own_url, is_named=False)
        is_built_for_that_host = any(urls.site(entry) == urls.site(url) for copy in own for entry in copy.entries)
        return own if is_built_for_that_host else own + await self._download(url, is_named=not own)

    async def _download(self, url: str, is_named: bool) -> list[Sitemap]:
        """The sitemap at the URL, or nothing."""
        if not (download := await self._downloads.get(url)):
            return []
        sitemap = parse(download.body, url)
        if sitemap and not sitemap.is_whole:
            limit = f"{LARGEST_SITEMAP >> 20} MB"
            self._downloads.note_problem(f"The sitemap {url} is cut short or over {limit}, so pages may be missing.")
        elif not sitemap:
            self._downloads.note_unreadable(download, is_named)
        return [sitemap] if sitemap else []


def on_origin(sitemaps: list[list[str]], origin: str) -> list[str]:
    """The entries for this site. A sitemap that has none was built for a placeholder host, and all of its count."""
    site, pages = urls.site(f"{origin}/"), list[str]()
    for entries in sitemaps:
        own = [url for url in entries if urls.site(url) == site]
        pages += (urls.with_origin(url, origin) for url in own or entries)
    return pages


def _unpacked(body: bytes) -> tuple[str, bool]:
    """The text, and whether that is all of it."""
    is_whole = True
    if body.startswith(b"\x1f\x8b"):
        unpacker = zlib.decompressobj(wbits=31)
        try:
            body = unpacker.decompress(body, LARGEST_SITEMAP)
        except zlib.error:
            body = b""
        is_whole = unpacker.eof
    return body.decode("utf-8-sig", "replace"), is_whole
