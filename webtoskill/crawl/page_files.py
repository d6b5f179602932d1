"""Writes pages' files with their links and images made local. It runs in the workers, which never import Scrapy."""

from dataclasses import dataclass
from functools import cache

from webtoskill import urls
from webtoskill.content.write.links import localize_html, localize_markdown
from webtoskill.crawl.link_table import LinkTable
from webtoskill.records.reading import image_key
from webtoskill.store.changes import short_diff
from webtoskill.store.crawl import page_paths
from webtoskill.store.spool import Spool
from webtoskill.store.staging import Staging


@dataclass(frozen=True)
class Written:
    digest: str  # of the Markdown
    diff: str = ""  # against the last crawl's file


def write_pages(spool: Spool, positions: list[int], links: LinkTable, staging: Staging) -> dict[str, Written]:
    """Stages the pages at these places in the spool, each a URL, Markdown and a snapshot. The result is by URL."""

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
