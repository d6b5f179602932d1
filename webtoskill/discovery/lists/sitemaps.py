"""The lists that a site publishes of itself: sitemaps and `llms.txt`."""

import html
import re
import zlib
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Container, Iterable

from webtoskill import urls
from webtoskill.discovery.root import common_folder
from webtoskill.urls import path_segments

Get = Callable[[str], Awaitable[bytes]]  # gives b"" for a file that is not there

MOST_SITEMAPS = 200
LARGEST_SITEMAP = 50 << 20
# Not an XML parser: one bad entry or a cut-off end must not cost the others.
_LOCATION = re.compile(r"<(?:(?!image|video)\w+:)?loc\s*>\s*(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>\s*)?<")
_MARKDOWN_LINK = re.compile(r"\]\(\s*<?([^\s)>]+)|^[-*\s]*(https?://\S+)", re.MULTILINE)
_TWIN = re.compile(r"((?<=/)index(\.html)?)?\.mdx?$")
_IS_HTML = re.compile(r"\s*<(!doctype html|html|head|body)", re.IGNORECASE)


def places(origin: str, root: tuple[str, ...], name: str) -> list[str]:
    """Where a file of this name may be: at the manual's root and in each folder above."""
    return [urls.folder_url(origin, root[:end]) + name for end in range(len(root), -1, -1)]


async def sitemap_pages(
    origin: str, root: tuple[str, ...], named: Iterable[str], get: Get, reached_limit: Callable[[str], None]
) -> list[str]:
    """Every address in the site's sitemaps, moved to `origin`, since many are built for a placeholder host."""
    pages: list[str] = []
    seen: set[str] = set()
    usual = [*named, *places(origin, root, "sitemap.xml")]
    rare = [*places(origin, root, "sitemap.xml.gz")[:1], f"{origin}/sitemap_index.xml", f"{origin}/sitemap-index.xml"]
    for queue in (deque(usual), deque(rare)):
        while queue and len(seen) < MOST_SITEMAPS:
            if not (url := urls.clean(queue.popleft())) or (moved := urls.with_origin(url, origin)) in seen:
                continue
            seen.add(moved)
            body = await get(moved) or (await get(url) if moved != url and _is_sibling(url, origin) else b"")
            text, is_whole = _unpacked(body)
            if not is_whole:
                reached_limit(f"A sitemap is larger than {LARGEST_SITEMAP >> 20} MB; only its start was read.")
            entries = map(urls.resolver(moved), _entries(text))
            if "sitemapindex" in text[:2000]:
                queue += entries
            else:
                pages += (urls.with_origin(page, origin) for page in map(urls.clean, entries) if page)
        if queue:
            reached_limit(f"The site has more than {MOST_SITEMAPS} sitemaps; the others were not read.")
        if any(page.startswith(urls.folder_url(origin, root)) for page in pages):
            break
    return pages


def rebased(listed: list[str], root: str, known: Container[str]) -> list[str]:
    """A list that was built for another folder, moved to `root` if that makes it name pages that are `known`."""

    def matches(addresses: list[str]) -> int:
        return sum(urls.page_key(url) in known for url in addresses)

    if len(listed) < 2 or matches(listed):
        return listed
    folder = common_folder(path_segments(url)[:-1] for url in listed)
    moves = ([root + url.split("/", 3 + depth)[-1] for url in listed] for depth in range(len(folder) + 1))
    best = max(moves, key=matches)
    return best if matches(best) > 1 else listed


async def llms_pages(origin: str, root: tuple[str, ...], suffix: str, get: Get) -> list[str]:
    """The pages behind the links of `llms.txt`, which often name their Markdown twins. Pages end in `suffix`."""
    pages: list[str] = []
    candidates = places(origin, root, "llms.txt")
    queue = list(dict.fromkeys([candidates[0], candidates[-1]]))
    for url in queue:
        text = (await get(url)).decode("utf-8-sig", "replace")
        for link in [] if _IS_HTML.match(text) else _own_links(text, url):
            if not link.endswith("/llms.txt"):
                page = _TWIN.sub("", link)
                pages.append(page if page == link or page.endswith(("/", suffix)) else page + suffix)
            elif (
                link.startswith(candidates[0].removesuffix("llms.txt"))
                and link not in queue
                and len(queue) < MOST_SITEMAPS
            ):
                queue.append(link)
    return pages


def _own_links(text: str, url: str) -> list[str]:
    """If none leads to the file's own site, it was built for the host that it names most."""
    written = (urls.clean(urls.resolver(url)(found[1] or found[2])) for found in _MARKDOWN_LINK.finditer(text))
    links = [link for link in written if link]
    sites = Counter(map(urls.site, links))
    own = max(sites, key=lambda site: (site == urls.site(url), sites[site]), default="")
    return [urls.with_origin(link, urls.origin(url)) for link in links if urls.site(link) == own]


def _unpacked(body: bytes) -> tuple[str, bool]:
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, LARGEST_SITEMAP + 1)
        except zlib.error:
            body = b""
    return body.decode("utf-8-sig", "replace"), len(body) <= LARGEST_SITEMAP


def _entries(text: str) -> list[str]:
    if not text.lstrip().startswith("<"):
        return [line for line in map(str.strip, text.splitlines()) if line.startswith("http")]
    # html.unescape alone would also read a bare `&copy=` as a character.
    return [re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), url).strip() for url in _LOCATION.findall(text)]


def _is_sibling(url: str, origin: str) -> bool:
    """Whether both hosts are under one domain, as a site and its CDN are."""
    return urls.domain(url) == urls.domain(origin) and urls.site(url) != urls.site(origin + "/")
