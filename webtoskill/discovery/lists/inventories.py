"""Reads the search index or inventory that a documentation generator writes beside its pages.

To add a generator, add a line to `GENERATORS` and, if its file has a form of its own, a function that reads it.
"""

import asyncio
import base64
import json
import re
import zlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from webtoskill import urls

LARGEST_INVENTORY = 50 << 20  # unpacked
MOST_FILES = 200  # of an index that comes in pieces
# Generators put their marks in the head, and their scripts there or at the very end.
_MARKED_LENGTH = 16_384
_URL_FIELD = re.compile(rb'"(?:location|url|href|path|permalink)"\s*:\s*"((?:[^"#\\]|\\[/u])*)["#]')
_HTML_FILE = re.compile(rb"""["']([^"'\s#\\<>]+\.x?html)(?=["'#\\])""")
_PACKED = re.compile(rb'\s*window\.\w+\s*=\s*"(?:data:[^,]*,)?([A-Za-z0-9+/]+={0,2})"')


@dataclass(frozen=True)
class Site:
    """What a generator's reader is given. Readers return hrefs relative to the folder that the generator built."""

    get: Callable[[str], Awaitable[bytes]]  # a file in that folder, or b""
    html: str  # the two ends of one page
    suffix: str  # how the URLs of pages end: ".html" or ""


@dataclass(frozen=True)
class Generator:
    mark: str  # a pattern that gives the generator away
    folder: str  # a pattern whose group is the way from the page to the built folder; the manual's root if it misses
    read: Callable[[Site], Awaitable[list[str]]]


async def _sphinx(site: Site) -> list[str]:
    lines = (await site.get("objects.inv")).split(b"\n", 4)  # four lines of header, then zlib
    if lines[0].startswith(b"# Sphinx inventory") and (entries := _inflated(lines[-1])):
        found = re.findall(rb"^(.+?) std:doc -?\d+ ([^\s#]*)", entries, re.MULTILINE)
        if found:
            return [uri.replace(b"$", name).decode(errors="replace") for name, uri in found]
    names = re.search(rb'docnames"?\s*:\s*\[(.*?)\]', await site.get("searchindex.js"), re.DOTALL)
    pages = _strings(re.findall(rb'"([^"]+)"', names[1])) if names else []
    return [page + site.suffix if site.suffix else re.sub(r"(^|/)index/$", r"\1", f"{page}/") for page in pages]


async def _mkdocs(site: Site) -> list[str]:
    name = "search.json" if "zensical" in site.html else "search/search_index.json"
    return _url_fields(await site.get(name))


async def _mdbook(site: Site) -> list[str]:
    name = re.search(r"searchindex[-\w]*\.js", site.html)
    listed = re.search(rb'"doc_urls"\s*:\s*\[[^\]]*', await site.get(name[0] if name else "searchindex.js"))
    return _html_files(listed[0]) if listed else []


async def _typedoc(site: Site) -> list[str]:
    """The search index names every page; without one, the menu does."""
    for name in ("assets/search.js", "assets/navigation.js"):
        body = await site.get(name)
        if packed := _PACKED.match(body):
            body = _inflated(base64.b64decode(packed[1][: len(packed[1]) // 4 * 4]))
        if pages := _html_files(body) or _url_fields(body):
            return pages
    return []


async def _doxygen(site: Site) -> list[str]:
    """The tree's index names every page. Without a tree, the top menu leads to the lists of all pages."""
    if "navtreedata.js" not in site.html:
        return _html_files(await site.get("menudata.js"))
    tree = await site.get("navtreedata.js")
    pieces = len(_HTML_FILE.findall(tree.partition(b"NAVTREEINDEX")[2]))
    indexes = await asyncio.gather(*(site.get(f"navtreeindex{number}.js") for number in range(min(pieces, MOST_FILES))))
    return [page for body in (tree, *indexes) for page in _html_files(body)]


def _file(name: str) -> Callable[[Site], Awaitable[list[str]]]:
    """The reader for a search index in JSON, or in a script, whose entries have a field with their URL."""

    async def read(site: Site) -> list[str]:
        found = re.search(name, site.html)
        return _url_fields(await site.get(found[0] if found else name))

    return read


_WAY = r"""["']([^"'\s<>]*?)"""  # the start of an href, up to the part that follows this pattern
GENERATORS = (
    Generator(r"_static/(documentation_options|doctools)\.js|data-content_root|=.Sphinx", _WAY + "_static/", _sphinx),
    Generator(r"content=.?(mkdocs|zensical)|mkdocs_page_|MkDocs version", r'(?:"base": ?|base_url = )"(.*?)"', _mkdocs),
    Generator(r"generated using mdBook", r'path_to_root = "(.*?)"', _mdbook),
    Generator(r"tsd-(search|nav)-script|tsd-page-toolbar", _WAY + r"assets/(?:main|search|navigation)\.js", _typedoc),
    Generator(r"content=.Doxygen", _WAY + r"(?:doxygen\.css|navtreedata\.js|menudata\.js)", _doxygen),
    Generator(r"docfx:rel", r'docfx:rel" content="(.*?)"', _file("index.json")),
    Generator(r"js/just-the-docs\.js", _WAY + r"assets/js/just-the-docs", _file("assets/js/search-data.json")),
    # Antora, Documenter and others load the index as a script.
    Generator(r"""["'/]search[-_]index\.js["'?]""", _WAY + r"search[-_]index\.js", _file(r"search[-_]index\.js")),
)


def find(url: str, html: str, root_url: str) -> list[tuple[Generator, str]]:
    """The generators that the page gives away, each with the URL of the folder that it built."""
    ends = ends_of(html)
    found = []
    for generator in GENERATORS:
        if re.search(generator.mark, ends):
            way = re.search(generator.folder, ends)
            folder = urls.clean(urls.resolver(url)(way[1].removesuffix("/") + "/" if way[1] else "./")) if way else ""
            # A theme's files may lie on a CDN, far from the pages.
            found.append((generator, folder if folder and urls.site(folder) == urls.site(url) else root_url))
    return found


def ends_of(html: str) -> str:
    return html if len(html) <= 2 * _MARKED_LENGTH else html[:_MARKED_LENGTH] + html[-_MARKED_LENGTH:]


def _url_fields(body: bytes) -> list[str]:
    return _strings(_URL_FIELD.findall(body))


def _html_files(body: bytes) -> list[str]:
    return _strings(_HTML_FILE.findall(body))


def _strings(written: list[bytes]) -> list[str]:
    """The distinct values of these JSON strings, which are given without their quotes."""
    found = []
    for text in dict.fromkeys(written):
        try:
            found.append(json.loads(b'"%s"' % text))
        except ValueError:
            continue
    return found


def _inflated(packed: bytes) -> bytes:
    """From zlib or gzip; b"" if it is neither."""
    try:
        return zlib.decompressobj(wbits=zlib.MAX_WBITS | 32).decompress(packed, LARGEST_INVENTORY)
    except zlib.error:
        return b""
