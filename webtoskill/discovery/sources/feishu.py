"""Feishu: the rows of a wiki's tree are no links, but name their pages by token."""

import re
from urllib.parse import parse_qsl, quote, urlsplit

from webtoskill import urls
from webtoskill.content.dom.tree import Element, select, text_of
from webtoskill.content.platforms.markup import pick
from webtoskill.discovery.root import Steps, steps
from webtoskill.discovery.sitemaps import Get
from webtoskill.discovery.sources import Directory, Source, Unreadable
from webtoskill.discovery.sources._embedded import parents, parsed
from webtoskill.items import MenuEntry, Reason

_ROW = '[data-node-uid*="wikiToken="]'
_INDENT = re.compile(r"(?:padding|margin)-left:\s*(\d{1,4})")


class Feishu(Source):
    def root(self, url: str) -> Steps | None:
        return ("wiki",) if steps(url)[0] == "wiki" else None

    async def directory(self, url: str, html: str, get: Get) -> Directory | None:
        wiki = f"{urls.origin(url)}/wiki/"
        rows: dict[str, tuple[Element, int]] = {}
        for row in select(parsed(html, url).body, _ROW):
            fields = dict(parse_qsl(row.get("data-node-uid", "").rpartition("?")[2]))
            if token := fields.get("wikiToken"):
                rows.setdefault(token, (row, _level(row, fields.get("level"))))
        above = parents(level for _, level in rows.values())
        menu = [
            MenuEntry(wiki + quote(token), _label(row), parent)
            for (token, (row, _)), parent in zip(rows.items(), above, strict=True)
        ]
        if menu:
            return Directory(wiki, menu)
        return Directory(url, []) if steps(url)[0] in ("docx", "docs") else None

    async def page(self, url: str, html: str, get: Get) -> str:
        if urlsplit(url).path.startswith(("/accounts/page/login", "/suite/passport/")):
            raise Unreadable(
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


SOURCE = Feishu()
