"""Writes each page's Markdown and HTML snapshot, once, when it is known which of their links lead to saved pages."""

import asyncio
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple
from zlib import crc32

from scrapy.crawler import Crawler

from webtoskill import urls
from webtoskill.content.write.front_matter import front_matter
from webtoskill.content.write.links import localize_html, localize_markdown
from webtoskill.crawl.conversion import converter_version
from webtoskill.crawl.link_table import LinkTable
from webtoskill.items import Saved, image_key
from webtoskill.pipelines import Pipeline
from webtoskill.store.changes import short_diff
from webtoskill.store.crawl import page_paths
from webtoskill.store.spool import Spool
from webtoskill.store.staging import Staging


class Waiting(NamedTuple):
    position: int  # in the spool
    checksum: int


@dataclass(frozen=True)
class Written:
    digest: str  # of the Markdown
    diff: str = ""  # against the last crawl's file


class Snapshot(Pipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._waiting: dict[str, Waiting] = {}

    @cached_property
    def _spool(self) -> Spool:
        return self.session.staging.spool("pages")

    def take_page(self, saved: Saved) -> None:
        markdown = (front_matter({"title": saved.page.title, "source": saved.final_url}) + saved.page.markdown).encode()
        html = saved.page.html.encode()
        position = self._spool.put((saved.final_url, markdown, html))
        self._waiting[saved.url] = Waiting(position, crc32(html, crc32(markdown)))

    def inputs(self, pages: list[Saved], links: LinkTable) -> str:
        """A digest of all that the pages' files are made from."""
        checksums = [self._waiting[page.url].checksum for page in pages]
        tables = [sorted(table.items()) for table in (links.aliases, links.images)]
        return urls.digest(repr([converter_version(), checksums, tables]))

    async def write(self, pages: list[Saved], links: LinkTable) -> dict[str, Written]:
        """Stages the pages' files, in the worker processes. The result is by final URL."""
        workers, positions = self.session.workers, [self._waiting[page.url].position for page in pages]
        shares = [
            workers.run(_write_pages, self._spool, positions[start :: workers.count], links, self.session.staging)
            for start in range(workers.count)
        ]
        return {url: written for share in await asyncio.gather(*shares) for url, written in share.items()}


def _write_pages(spool: Spool, positions: list[int], links: LinkTable, staging: Staging) -> dict[str, Written]:
    @cache
    def local(link: str) -> tuple[str, str]:
        """The link as it stands in Markdown and in a snapshot."""
        if not (found := links.find(link)):
            return link, link
        url, name, slug = found
        stem = urls.file_stem(url)
        return f"{stem}.md{'#' * bool(slug)}{slug}", f"{stem}.html{'#' * bool(name)}{name}"

    def image(address: str) -> str:
        return f"../{path}" if (path := links.images.get(image_key(address))) else address

    written = {}
    for url, source, html in spool.read(positions):
        head, mark, body = source.decode().partition("\n---\n")
        markdown = head + mark + localize_markdown(body, lambda link: local(link)[0], image)
        markdown_path, html_path = page_paths(url)
        staging.write(html_path, localize_html(html.decode(), lambda link: local(link)[1], image))
        last_file = staging.crawl.path / markdown_path
        has_changed = staging.write(markdown_path, markdown) and last_file.exists()
        diff = short_diff(last_file.read_text("utf-8", "replace"), markdown) if has_changed else ""
        written[url] = Written(urls.digest(markdown, 16), diff)
    return written
