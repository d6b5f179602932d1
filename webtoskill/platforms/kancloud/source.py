"""KanCloud: every page carries the book's whole tree and its own Markdown."""

import re
from html import escape, unescape
from posixpath import basename
from urllib.parse import quote, unquote, urlsplit

from webtoskill import urls
from webtoskill.content.dom.tree import raw_text
from webtoskill.content.markdown_to_html import to_html
from webtoskill.platforms.base import Download, Platform, StartPage, TableOfContents, UnreadablePage
from webtoskill.platforms.embedded import (
    NO_TEXT,
    Node,
    article,
    first_with_content,
    flattened,
    from_json,
    link_list,
    menu_of,
    nodes_at,
    parse_leniently,
    static_document,
    text_at,
    value_at,
)
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import MenuEntry

_PAYLOAD = re.compile(r"""<script[^<>]*application/payload\+json[^<>]*>""")
_FILE_LINK = re.compile(r'(?<=<a href=")([^":#]+\.md)(?=["#])')
_HREF = re.compile(r"""<a\s[^<>]*?href=["']([^"'#]+)""")
_CALLOUT = re.compile(r"^( *> *)\[(info|success|warning|danger|default)\] *(#* *)")
_TIGHT_HEADING = re.compile(r"^(#{2,6})(?=[^\s#])")
_CENTRED = re.compile(r"^:-: (?!.*\|)")


class KanCloud(Platform):
    always_has_many_pages = True

    def root(self, url: str) -> tuple[str, ...]:
        return tuple(filter(None, urls.path_segments(url)[:2]))

    async def contents(self, start: StartPage) -> TableOfContents | None:
        payload = _payload(start.html)
        book = self._book(start.url, payload)
        if not payload:  # a book's cover only links into the reader
            links = (urls.clean(urls.resolver(start.url)(unescape(href))) or "" for href in _HREF.findall(start.html))
            inside = [link for link in links if link.startswith(book) and link not in (start.url, book)]
            payload = _payload((await start.download(inside[0])).decode(errors="replace")) if inside else None
        menu = _menu(payload, book)
        return TableOfContents(book, menu) if any(entry.url not in ("", start.url) for entry in menu) else None

    async def page_html(self, url: str, html: str, download: Download) -> str:
        payload, key = _payload(html), urls.page_key(url)
        book = self._book(url, payload)
        if not (source := text_at(payload, "article", "content")).strip():
            box = first_with_content(parse_leniently(html, url), ".content")
            is_rendered = box is not None and len(box)
            if is_rendered or (box is None and not payload):
                return html
            source = "" if box is None else raw_text(box)
        menu = _menu(payload, book)
        here = next((n for n, entry in enumerate(menu) if entry.url and urls.page_key(entry.url) == key), -1)
        body = _html(source, payload, menu) if source.strip() else _without_text(payload, menu, here)
        site = text_at(payload, "config", "title")
        label = menu[here].label if here >= 0 else site if key == urls.page_key(book) else ""
        title = text_at(payload, "article", "title") or label or parse_leniently(html, url).title.split(" · ")[0]
        # Without a tree, discovery needs the page's own catalogue.
        return (
            static_document(f"{title} · {site}", article(title, body)) if len(menu) > 1 else html + article(title, body)
        )

    def _book(self, url: str, payload: object) -> str:
        entry = urlsplit(text_at(payload, "options", "entry")).path.strip("/")
        return f"{urls.origin(url)}/{entry or quote('/'.join(self.root(url)))}/"


def _payload(html: str) -> object:
    found = _PAYLOAD.search(html)
    return found and from_json(html[found.end() :])


def _tree(payload: object) -> list[tuple[Node, int]]:
    return flattened(nodes_at(payload, "summary"), "articles", "children")


def _menu(payload: object, book: str) -> list[MenuEntry]:
    def address(node: Node) -> str:
        path, number = text_at(node, "path"), text_at(node, "id")
        name = number if number and (not path or path.endswith(".md")) else path
        return name and urls.resolver(book)(name)

    menu = menu_of(_tree(payload), address)
    return [
        entry if entry.url and urls.site(entry.url) == urls.site(book) else entry._replace(url="") for entry in menu
    ]


def _html(source: str, payload: object, menu: list[MenuEntry]) -> str:
    """Chapters link to each other by the names of their source files."""
    names = (basename(text_at(node, "ref") or text_at(node, "name")) for node, _ in _tree(payload))
    files = {name: escape(entry.url) for name, entry in zip(names, menu, strict=True)}
    return _FILE_LINK.sub(lambda link: files.get(basename(unquote(link[0]))) or link[0], to_html(source, _dialect))


def _without_text(payload: object, menu: list[MenuEntry], here: int) -> str:
    if below := [entry for entry in menu if entry.parent == here]:
        return link_list(below)
    is_sample = [bool(node.get("is_probation")) for node, _ in _tree(payload)]
    if any(is_sample) and not is_sample[here]:
        raise UnreadablePage(
            Reason.BLOCKED, "the chapter is not in the book's free sample; only public pages are saved"
        )
    if value_at(payload, "article", "content") is None:
        raise UnreadablePage(Reason.NEEDS_BROWSER, NO_TEXT)
    raise UnreadablePage(Reason.EMPTY, "the chapter has no text")


def _dialect(line: str) -> str:
    if line.strip().upper().startswith("[TOC") and line.rstrip().endswith("]"):
        return ""
    line = _CALLOUT.sub(
        lambda found: f"{found[1]}**{found[2].capitalize()}:** " if found[2] in ("warning", "danger") else found[1],
        line,
    )
    return _TIGHT_HEADING.sub(r"\1 ", _CENTRED.sub("", line))


PLATFORM = KanCloud()
