"""Writes each page's Markdown and HTML snapshot, once, when it is known which of their links lead to saved pages."""

import asyncio
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from scrapy.crawler import Crawler

from webtoskill import urls
from webtoskill.content.write.front_matter import front_matter
from webtoskill.crawl.conversion import converter_version
from webtoskill.crawl.link_table import LinkTable
from webtoskill.crawl.page_files import Written, write_pages
from webtoskill.pipelines import Pipeline
from webtoskill.records.outcomes import Saved
from webtoskill.store.spool import Spool


class Waiting(NamedTuple):
    position: int  # in the spool
    checksum: int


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
            workers.run(write_pages, self._spool, positions[start :: workers.count], links, self.session.staging)
            for start in range(workers.count)
        ]
        return {url: written for share in await asyncio.gather(*shares) for url, written in share.items()}
