"""Alibaba Cloud Help: a portal of many products, each with a tree of its own."""

import re
from urllib.parse import urlencode, urlsplit

from webtoskill import urls
from webtoskill.content.dom.document import FROM_SOURCE
from webtoskill.content.dom.tree import text_of
from webtoskill.errors import WebToSkillError
from webtoskill.platforms.aliyun.repairs import BODIES
from webtoskill.platforms.base import Download, Platform, StartPage, TableOfContents, UnreadablePage
from webtoskill.platforms.embedded import (
    Node,
    article,
    first_with_content,
    flattened,
    from_json,
    menu_of,
    nodes_at,
    parse_leniently,
    text_at,
    value_at,
)
from webtoskill.platforms.markup import pick
from webtoskill.records.outcomes import Reason

_PATH = re.compile(r"(?:/(zh|en)(?=/|$))?(.*)")
_NUMBERED = re.compile(r"/(?:document_detail|knowledge_detail|product)/(\d+)")
_PROPS = re.compile(r"__ICE_PAGE_PROPS__\s*=\s*(?=\{)")
_CHECK = re.compile(r"x5secdata=|_____tmd_____|rgv587_flag")
_MISSING = "404错误页"
_FOLDER = "8"


class Aliyun(Platform):
    def root(self, url: str) -> tuple[str, ...] | None:
        language, alias = _split(url)
        if not alias.strip("/"):
            raise WebToSkillError(f"{url} is the whole portal; give the address of a page of one product.")
        return None if _NUMBERED.match(alias) else (language, alias.split("/")[1])

    async def contents(self, start: StartPage) -> TableOfContents | None:
        origin, (language, alias) = urls.origin(start.url), _split(start.url)
        questions = [("alias", alias), ("alias", text_at(_embedded(start.html), "alias") or alias.rstrip("/"))]
        if numbered := _NUMBERED.match(alias):
            questions.append(("nodeId", numbered[1]))
        else:
            questions.append(("alias", f"/{alias.split('/')[1]}"))

        def address(node: Node) -> str:
            is_page = node.get("validDocument", text_at(node, "nodeType") != _FOLDER)
            path = text_at(node, "alias") or (text_at(node, "id") and f"/document_detail/{node['id']}.html")
            return (
                f"{origin}/{language}{_split('/' + path.lstrip('/'))[1]}"
                if is_page and path and "://" not in path
                else ""
            )

        for question in dict.fromkeys(questions):
            answer = from_json(await start.download(_endpoint(start.url, "menupath", question)))
            tree = nodes_at(answer, "data", "children")
            menu = menu_of(flattened(tree, "children"), address)
            if first := next((entry.url for entry in menu if entry.url), ""):
                return TableOfContents(f"{origin}/{'/'.join(urls.path_segments(first)[:2])}/", menu)
        return None

    async def page_html(self, url: str, html: str, download: Download) -> str:
        """Prefers the body that the page embeds as data. A shell without one gets it from the site's endpoint."""
        if text_at(data := _embedded(html), "content").strip():
            return html + _article(data, html, url)
        document = parse_leniently(html, url)
        if document.title.startswith(_MISSING):
            raise UnreadablePage(Reason.NOT_FOUND, "the page says so")
        if first_with_content(document, *BODIES) is not None:
            return html
        if _CHECK.search(url + html):
            raise UnreadablePage(Reason.BLOCKED, "the site asks for a bot check; try again later")
        alias = _split(url)[1]
        question = ("nodeId", numbered[1]) if (numbered := _NUMBERED.match(alias)) else ("alias", alias)
        data = value_at(from_json(await download(_endpoint(url, "document_detail", question))), "data")
        return html + _article(data, html, url) if text_at(data, "content").strip() else html


def _endpoint(url: str, name: str, question: tuple[str, str]) -> str:
    query = urlencode([question, ("website", "cn"), ("language", _split(url)[0])], safe="/")
    return f"{urls.origin(url)}/help/json/{name}.json?{query}"


def _article(data: object, html: str, url: str) -> str:
    if "<h1" in (content := text_at(data, "content")):
        return f"<article {FROM_SOURCE}>{content}</article>"
    if title := text_at(data, "docTitle") or text_at(data, "title"):
        return article(title, content)
    document = parse_leniently(html, url)
    heading = pick(document.body, "main h1", "h1")
    return article(document.title.partition("-阿里云")[0] if heading is None else text_of(heading), content)


def _split(url: str) -> tuple[str, str]:
    """The language, and the path without it, which the site calls an alias."""
    found = _PATH.fullmatch(urlsplit(url).path)
    assert found
    return found[1] or "zh", found[2]


def _embedded(html: str) -> object:
    found = _PROPS.search(html)
    return value_at(found and from_json(html[found.end() :]), "docDetailData", "storeData", "data")


PLATFORM = Aliyun()
