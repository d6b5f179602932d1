"""Yuque: a page carries its book's contents, and an endpoint gives each document's Markdown."""

import re
from html import escape, unescape
from urllib.parse import quote, unquote, urlencode, urlsplit

from webtoskill import urls
from webtoskill.content.dom.document import NOT_SAVED
from webtoskill.platforms.base import Download, PartialHtml, Platform, StartPage, TableOfContents, UnreadablePage
from webtoskill.platforms.embedded import (
    NO_TEXT,
    article,
    first_with_content,
    from_json,
    link_list,
    nodes_at,
    parent_indexes,
    parse_leniently,
    static_document,
    text_at,
    value_at,
)
from webtoskill.platforms.yuque import lake, markdown
from webtoskill.platforms.yuque.repairs import BODY
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import MenuEntry

_APP_DATA = re.compile(r"""appData\s*=\s*JSON\.parse\(\s*decodeURIComponent\(\s*(?:"([^"]*)"|'([^']*)')""")
_ENCODED = re.compile(r"""decodeURIComponent\(\s*(?:"(%7B[^"]*)"|'(%7B[^']*)')""")
_TITLE = re.compile(r"<title[^<>]*>([^<]*)")
_DRAWN = ("sheet", "board", "table")
_SITE = " · 语雀"
_WALLS = ("输入密码", "401 - Unauthorized")


class Yuque(Platform):
    def root(self, url: str) -> tuple[str, ...]:
        return tuple(filter(None, urls.path_segments(url)[:2]))

    async def contents(self, start: StartPage) -> TableOfContents | None:
        menu = self._menu(start.url, _app_data(start.html))
        return TableOfContents(self._book(start.url), menu) if any(entry.url for entry in menu) else None

    async def page_html(self, url: str, html: str, download: Download) -> str:
        data, shown = _app_data(html), unescape("".join(_TITLE.findall(html)[:1])).strip()
        is_wall = shown in (wall + _SITE for wall in _WALLS) and not value_at(data, "doc")
        if is_wall or value_at(data, "matchCondition", "needVerifyTargetId"):
            raise UnreadablePage(
                Reason.BLOCKED, "the page needs a password or a login; give the address of a public book"
            )
        menu, slug = self._menu(url, data), "".join(urls.path_segments(url)[2:3])
        if not slug and any(entry.url for entry in menu):
            about = f"<p>{escape(text_at(data, 'book', 'description'))}</p>{link_list(menu)}"
            return static_document(shown, article(text_at(data, "book", "name") or shown.removesuffix(_SITE), about))
        if not slug or not (found := await _document(url, slug, data, download)):
            if (
                "<script" in html
                and first_with_content(parse_leniently(html, url), BODY, "article.article-content") is None
            ):
                raise UnreadablePage(Reason.NEEDS_BROWSER, NO_TEXT)
            return html
        title, body = found
        here = next((n for n, entry in enumerate(menu) if entry.url == self._book(url) + quote(slug)), None)
        title = title or text_at(data, "doc", "title") or ("" if here is None else menu[here].label)
        title = title or shown.removesuffix(_SITE)
        content = article(title, body or link_list(e for e in menu if e.parent == here))
        # Without contents, discovery needs the page's own catalogue.
        page = (
            static_document(f"{title} · {text_at(data, 'book', 'name') or '语雀'}", content) if menu else html + content
        )
        return PartialHtml(page) if isinstance(body, PartialHtml) else page

    def _book(self, url: str) -> str:
        return f"{urls.origin(url)}/{quote('/'.join(self.root(url)))}/"

    def _menu(self, url: str, data: object) -> list[MenuEntry]:
        rows = [row for row in nodes_at(data, "book", "toc") if row.get("visible", 1) not in (0, "0")]
        places = {text_at(row, "uuid"): index for index, row in enumerate(rows) if row.get("uuid")}
        by_level = parent_indexes(int(level) if (level := text_at(row, "level")).isdecimal() else 0 for row in rows)
        menu = []
        for index, row in enumerate(rows):
            slug = text_at(row, "url") if text_at(row, "type").upper() not in ("TITLE", "LINK") else ""
            address = slug and urls.clean(self._book(url) + slug.rstrip("/").rpartition("/")[2])
            parent = places.get(text_at(row, "parent_uuid"), by_level[index])
            menu.append(MenuEntry(address or "", text_at(row, "title"), parent if parent < index else -1))
        return menu


def _app_data(html: str) -> object:
    found = _APP_DATA.search(html) or _ENCODED.search(html)
    return found and from_json(unquote(found[1] or found[2] or ""))


async def _document(url: str, slug: str, app_data: object, download: Download) -> tuple[str, str] | None:
    """The title and the HTML of a document, from its Markdown if there is any, else from its Lake form."""
    if not (book := text_at(app_data, "book", "id")):
        return None
    query = urlencode({"book_id": book, "merge_dynamic_data": "false"})
    home = urls.clean(text_at(app_data, "space", "host")) or url
    for host in dict.fromkeys(urlsplit(address).netloc for address in (url, home)):
        if found := await _from_endpoint(
            f"{urlsplit(url).scheme}://{host}/api/docs/{quote(slug)}?{query}", url, download
        ):
            return found
    return None


async def _from_endpoint(endpoint: str, url: str, download: Download) -> tuple[str, str] | None:
    async def lake_form() -> object:
        return value_at(from_json(await download(endpoint)), "data")

    async def lake_content() -> str:
        return text_at(await lake_form(), "content")

    data = value_at(from_json(await download(f"{endpoint}&mode=markdown")), "data")
    if text_at(data, "type").lower() not in _DRAWN and (source := text_at(data, "sourcecode")).strip():
        return text_at(data, "title"), await markdown.as_html(source, lake_content)
    whole = await lake_form() or data
    body = _from_lake((text_at(whole, "type") or text_at(data, "type")).lower(), text_at(whole, "content"), url)
    return (text_at(whole, "title"), body) if body or value_at(data, "sourcecode") == "" else None


def _from_lake(kind: str, content: str, url: str) -> str:
    if kind not in _DRAWN:
        return lake.document(content)
    if tables := lake.sheets(content):
        return tables
    # The query keeps a link to the live page from becoming a link to the saved one.
    live = escape(f"{url.partition('?')[0]}?type={kind}")
    notice = f'<p {NOT_SAVED}="{kind}"><a href="{live}">This {kind} is not saved in full; open it on the site</a>.</p>'
    return PartialHtml(notice + lake.board(content))


PLATFORM = Yuque()
