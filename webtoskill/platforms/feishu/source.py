"""Feishu: the rows of a wiki's tree are no links, but name their pages by token."""

import re
from urllib.parse import parse_qsl, quote, urlsplit

from webtoskill import urls
from webtoskill.content.dom.tree import Element, select, text_of
from webtoskill.platforms.base import Download, Platform, StartPage, TableOfContents, UnreadablePage
from webtoskill.platforms.embedded import parent_indexes, parse_leniently
from webtoskill.platforms.markup import pick
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import MenuEntry

_ROW = '[data-node-uid*="wikiToken="]'
_INDENT = re.compile(r"(?:padding|margin)-left:\s*(\d{1,4})")


class Feishu(Platform):
    def root(self, url: str) -> tuple[str, ...] | None:
        return ("wiki",) if urls.path_segments(url)[0] == "wiki" else None

    async def contents(self, start: StartPage) -> TableOfContents | None:
        wiki = f"{urls.origin(start.url)}/wiki/"
        rows: dict[str, tuple[Element, int]] = {}
        for row in select(parse_leniently(start.html, start.url).body, _ROW):
            fields = dict(parse_qsl(row.get("data-node-uid", "").rpartition("?")[2]))
            if token := fields.get("wikiToken"):
                rows.setdefault(token, (row, _level(row, fields.get("level"))))
        above = parent_indexes(level for _, level in rows.values())
        menu = [
            MenuEntry(wiki + quote(token), _label(row), parent)
            for (token, (row, _)), parent in zip(rows.items(), above, strict=True)
        ]
        if menu:
            return TableOfContents(wiki, menu)
        return TableOfContents(start.url, []) if urls.path_segments(start.url)[0] in ("docx", "docs") else None

    async def page_html(self, url: str, html: str, download: Download) -> str:
        if urlsplit(url).path.startswith(("/accounts/page/login", "/suite/passport/")):
            raise UnreadablePage(
                Reason.BLOCKED, "the page needs a login; share it with anyone who has the link, and try again"
            )
        return html


def _level(row: Element, named: str | None) -> int:
    level = named or row.get("data-node-level") or row.get("aria-level") or row.get("data-level") or ""
    if level.isdecimal():
        return int(level[:4])
    indent = _INDENT.search(row.get("style", ""))
    return int(indent[1]) if indent else sum(1 for _ in row.iterancestors())


def _label(row: Element) -> str:
    label = pick(row, ".workspace-tree-view-node-content")
    return text_of(row if label is None else label).replace("\u200b", "")


PLATFORM = Feishu()
