"""Docusaurus: a Mermaid diagram inside a callout, tab or collapsed section leaves no trace in the page's HTML.

Only the page's script chunk tells of it, and only a site that has turned diagrams on is asked for those.
"""

import asyncio
import re
from collections.abc import Callable
from urllib.parse import unquote, urljoin, urlsplit

from webtoskill.platforms.base import Download, Platform

_BOXES = ("theme-admonition", "tabs-container", "<details")
_MAIN = re.compile(r"""src=["']?([^"'\s>]*/)main\.\w+\.js""")
_RUNTIME = re.compile(r"runtime~main\.\w+\.js")
_HAS_DIAGRAMS = re.compile(r'mermaid"?: ?(!0|true)')
_ROUTE = re.compile(r'"(/[^"]*)-\w{3}":\{"__comp":"\w+",[^{}]*?(?:\{[^{}]*\},)?"content":"(\w+)"')
_NAMED_NUMBER = re.compile(r'(\d+(?:e\d)?):"(\w+)"')
_DIAGRAM = re.compile(rb"\.mermaid,\{|\{value:[\"'`]\s*(graph|flowchart|\w+Diagram)\b")
_PLACE = '<div class="mermaid"></div>'  # an empty one sends its page to the browser


class Docusaurus(Platform):
    def __init__(self) -> None:
        self._scripts: dict[str, asyncio.Future[dict[str, str] | None]] = {}  # by URL, which changes with the content

    async def page_html(self, url: str, html: str, download: Download) -> str:
        main, runtime = _MAIN.search(html), _RUNTIME.search(html)
        if not main or not runtime or "data-computed-styles" in html or not any(box in html for box in _BOXES):
            return html
        folder = urljoin(url, main[1])
        chunks = await self._read(folder + main[0].rpartition("/")[2], _chunks_by_path, download)
        if chunks is None:
            return html
        files = await self._read(folder + runtime[0], _files_by_chunk, download) or {}
        file = files.get(chunks.get(unquote(urlsplit(url).path).rstrip("/"), ""))
        script = await download(folder + file) if file else b""
        return html if script and not _DIAGRAM.search(script) else html + _PLACE

    async def _read(
        self, url: str, parse: Callable[[str], dict[str, str] | None], download: Download
    ) -> dict[str, str] | None:
        """Downloads and parses a script once, however many pages wait for it."""

        async def read() -> dict[str, str] | None:
            return parse((await download(url)).decode(errors="replace"))

        if url not in self._scripts or self._scripts[url].cancelled():
            self._scripts[url] = asyncio.ensure_future(read())
        return await asyncio.shield(self._scripts[url])


def _chunks_by_path(main: str) -> dict[str, str] | None:
    """The name of the chunk that holds each page's text, or None if the site has no diagrams."""
    if not _HAS_DIAGRAMS.search(main):
        return None
    return {_unescaped(path).rstrip("/"): name for path, name in _ROUTE.findall(main)}


def _files_by_chunk(runtime: str) -> dict[str, str]:
    """The bundler lists the chunks' names by their numbers, and then their hashes."""
    names: dict[str, str] = {}
    files = {}
    for number, value in _NAMED_NUMBER.findall(runtime):
        if (name := names.setdefault(number, value)) != value:
            files[name] = f"{name}.{value}.js"
    return files


def _unescaped(literal: str) -> str:
    return re.sub(r"\\+u([\da-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), literal)


PLATFORM = Docusaurus()
