"""The lists that a site publishes of itself: sitemaps and `llms.txt`."""

import html
import re
import zlib
from collections import deque
from collections.abc import Awaitable, Callable, Iterable

from webtoskill import urls
from webtoskill.discovery.root import address_of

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
    return [address_of(origin, root[:end]) + name for end in range(len(root), -1, -1)]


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
            if not (url := urls.clean(queue.popleft())) or (moved := _moved(url, origin)) in seen:
                continue
            seen.add(moved)
            body = await get(moved) or (await get(url) if moved != url and _is_sibling(url, origin) else b"")
            text, is_whole = _unpacked(body)
            if not is_whole:
                reached_limit(f"A sitemap is larger than {LARGEST_SITEMAP >> 20} MB; only its start was read.")
            entries = map(urls.resolver(moved), _entries(text))
            (queue if "sitemapindex" in text[:2000] else pages).extend(entries)
        if queue:
            reached_limit(f"The site has more than {MOST_SITEMAPS} sitemaps; the others were not read.")
        if pages:
            break
    return [_moved(url, origin) for url in map(urls.clean, pages) if url]


async def llms_pages(origin: str, root: tuple[str, ...], get: Get) -> list[str]:
    """The pages behind the links of `llms.txt`, which often name their Markdown twins."""
    pages: list[str] = []
    candidates = places(origin, root, "llms.txt")
    queue = list(dict.fromkeys([candidates[0], candidates[-1]]))
    for url in queue:
        text = (await get(url)).decode("utf-8-sig", "replace")
        for found in () if _IS_HTML.match(text) else _MARKDOWN_LINK.finditer(text):
            link = urls.clean(urls.resolver(url)(found[1] or found[2]))
            if not link or urls.site(link) != urls.site(url):
                continue
            if not link.endswith("/llms.txt"):
                pages.append(_TWIN.sub("", link))
            elif (
                link.startswith(candidates[0].removesuffix("llms.txt"))
                and link not in queue
                and len(queue) < MOST_SITEMAPS
            ):
                queue.append(link)
    return pages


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


def _moved(url: str, origin: str) -> str:
    return origin + url[url.index("/", 8) :]


def _is_sibling(url: str, origin: str) -> bool:
    """Whether both hosts are under one domain, as a site and its CDN are."""
    first, second = (urls.site(address + "/").split(".")[-2:] for address in (url, origin))
    return first == second and urls.site(url) != urls.site(origin + "/")
