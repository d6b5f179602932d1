"""Alibaba Cloud Help: a portal of many products, each with a tree of its own."""

import re
from urllib.parse import urlencode, urlsplit

from webtoskill import urls
from webtoskill.content.dom.tree import text_of
from webtoskill.content.platforms.aliyun import BODIES
from webtoskill.content.platforms.markup import FROM_SOURCE, pick
from webtoskill.discovery.root import Steps, steps
from webtoskill.discovery.sitemaps import Get
from webtoskill.discovery.sources import Directory, Source, Unreadable
from webtoskill.discovery.sources._embedded import (
    Node,
    article,
    filled,
    flattened,
    from_json,
    menu_of,
    nodes_at,
    parsed,
    text_at,
    value_at,
)
from webtoskill.errors import WebToSkillError
from webtoskill.items import Reason

_PATH = re.compile(r"(?:/(zh|en)(?=/|$))?(.*)")
_NUMBERED = re.compile(r"/(?:document_detail|knowledge_detail|product)/(\d+)")
_PROPS = re.compile(r"__ICE_PAGE_PROPS__\s*=\s*(?=\{)")
_CHECK = re.compile(r"x5secdata=|_____tmd_____|rgv587_flag")
_MISSING = "404错误页"
_FOLDER = "8"


class Aliyun(Source):
    def root(self, url: str) -> Steps | None:
        language, alias = _split(url)
        if not alias.strip("/"):
            raise WebToSkillError(f"{url} is the whole portal; give the address of a page of one product.")
        return None if _NUMBERED.match(alias) else (language, alias.split("/")[1])

    async def directory(self, url: str, html: str, get: Get) -> Directory | None:
        origin, (language, alias) = urls.origin(url), _split(url)
        questions = [("alias", alias), ("alias", text_at(_embedded(html), "alias") or alias.rstrip("/"))]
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
            query = urlencode([question, ("website", "cn"), ("language", language)], safe="/")
            tree = nodes_at(from_json(await get(f"{origin}/help/json/menupath.json?{query}")), "data", "children")
            menu = menu_of(flattened(tree, "children"), address)
            if first := next((entry.url for entry in menu if entry.url), ""):
                return Directory(f"{origin}/{'/'.join(steps(first)[:2])}/", menu)
        return None

    async def page(self, url: str, html: str, get: Get) -> str:
        """The embedded body is the same before and after scripts run, and shells have no other."""
        data = _embedded(html)
        if (content := text_at(data, "content")).strip():
            if "<h1" in content:
                return f"{html}<article {FROM_SOURCE}>{content}</article>"
            if title := text_at(data, "docTitle") or text_at(data, "title"):
                return html + article(title, content)
            document = parsed(html, url)
            heading = pick(document.body, "main h1", "h1")
            return html + article(
                document.title.partition("-阿里云")[0] if heading is None else text_of(heading), content
            )
        if _MISSING in html or _CHECK.search(url + html):
            document = parsed(html, url)
            if document.title.startswith(_MISSING):
                raise Unreadable(Reason.NOT_FOUND, "the page says so")
            if _CHECK.search(url + html) and filled(document, *BODIES) is None:
                raise Unreadable(Reason.BLOCKED, "the site asks for a bot check; try again later")
        return html


def _split(url: str) -> tuple[str, str]:
    """The language, and the path without it, which the site calls an alias."""
    found = _PATH.fullmatch(urlsplit(url).path)
    assert found
    return found[1] or "zh", found[2]


def _embedded(html: str) -> object:
    found = _PROPS.search(html)
    return value_at(found and from_json(html[found.end() :]), "docDetailData", "storeData", "data")


SOURCE = Aliyun()
