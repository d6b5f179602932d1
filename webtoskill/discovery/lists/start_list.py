"""A sitemap or `llms.txt` that is given as the start URL, and stands for what it lists."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.discovery.context import Context, Download
from webtoskill.discovery.lists import llms_txt, sitemaps
from webtoskill.discovery.lists.downloads import ListDownloads
from webtoskill.errors import WebToSkillError
from webtoskill.records.outcomes import Failed, Outcome, Reason

_SITEMAP_NAME = re.compile(r"sitemap[^/]*\.(xml|txt|gz)$", re.IGNORECASE)


class Listed(NamedTuple):
    pages: list[str]  # all on one site
    guessed: frozenset[str]  # those that the list does not name itself


async def listed_pages(context: Context, start: Outcome, downloads: ListDownloads) -> Listed | None:
    """None if the start URL is no list."""
    path = urlsplit(start.url).path
    is_llms_txt = path.endswith(f"/{llms_txt.NAME}")
    is_unread_file = isinstance(start, Failed) and start.reason is Reason.NOT_HTML
    if not (is_llms_txt or is_unread_file or _SITEMAP_NAME.search(path)):
        return None
    if not (download := await downloads.get(start.url)):
        return None
    origin = urls.origin(urls.clean(download.url) or start.url)
    if is_llms_txt and not download.is_html:
        lists = await llms_txt.read([start.url], downloads)
    elif sitemaps.parse(download.body, download.url):
        lists = await sitemaps.SitemapReader(origin, downloads).pages([start.url])
    elif is_unread_file:
        return None
    else:
        raise WebToSkillError(f"{start.url} does not answer with a list of pages; check it in a browser.")
    if not (links := llms_txt.of_main_site([link for listed in lists for link in listed], origin)):
        raise WebToSkillError(f"{start.url} lists no pages; give the address of the manual itself.")
    pages = await _on_their_host(context, links, origin)
    with_twins = llms_txt.with_html_pages(pages, suffix="") if is_llms_txt else pages
    return Listed(with_twins, frozenset(with_twins).difference(pages))


async def _on_their_host(context: Context, links: list[str], origin: str) -> list[str]:
    """Moves the links to the list's own host if that has their pages: the host that they name is then a placeholder."""
    moved = [urls.with_origin(link, origin) for link in links]
    if urls.site(links[0]) == urls.site(moved[0]):
        return moved
    sample = max(moved, key=len)  # not the front page, which any host has
    is_allowed = (await context.robots(origin)).allows(sample)
    return moved if is_allowed and isinstance(await context.download.page(sample), Download) else links
