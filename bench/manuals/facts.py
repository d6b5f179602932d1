"""What a page says, reduced to facts that can be compared across HTML and Markdown.

Nothing here comes from the product, not even its HTML parser, so that a fault in it cannot hide itself.
"""

import re
import textwrap
import unicodedata
from collections import Counter
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(f"[{_CJK}]|[^\\W_{_CJK}]+")
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n---\n", re.DOTALL)
_HEADINGS = "h1,h2,h3,h4,h5,h6"
_BLOCKS = f"{_HEADINGS},p,div,li,dt,dd,td,th,tr,pre,blockquote,section,aside,caption,figcaption,summary,ul,ol,dl,table"
# A heading in one of these is a label, which a conversion may write in bold instead.
_ASIDES = "table,li,dd,aside,blockquote,.note,.tip,.warning,.caution,.important,.admonition,.sidebar"
_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


@dataclass
class Facts:
    words: Counter[str]
    spare_words: Counter[str]  # may appear in a conversion, and need not
    headings: list[str]
    code: list[str]
    rows: list[list[str]]
    images: list[str]


def page_key(url: str) -> str:
    """One name for every spelling of a page's URL."""
    return re.sub(r"(/index)?(\.html)?$", "", unquote(urlsplit(url).path), count=1).strip("/")


def of_markdown(markdown: str) -> Facts:
    return of_html(_MARKDOWN.render(_FRONT_MATTER.sub("", markdown)))


def of_html(html: str, content: str = "body", boilerplate: str = "", optional: str = "") -> Facts:
    """The facts of the `content` element without `boilerplate`; `optional` counts neither way. All are selectors."""
    tree = LexborHTMLParser(html)
    spare = Counter(_words(" ".join(node.text() for node in tree.css("title"))))
    root = tree.css_first(content) or tree.body
    assert root
    _remove(root, ",".join(filter(None, ["script,style,noscript,template,svg", boilerplate])))
    for node in root.css("br"):
        node.replace_with("\n")
    code = [text for node in _outside(root, "pre", "table") if (text := _code(node))]

    for node in root.css(f"{_BLOCKS},sup,sub"):
        node.insert_before(" ")
        node.insert_after(" ")
    if optional:
        spare.update(word for node in root.css(optional) for word in _words(node.text()))
        _remove(root, optional)
    for cell in root.css("[rowspan],[colspan]"):  # Markdown has no merged cells, so their text may be repeated
        spare.update(_words(cell.text()) * (_span(cell, "rowspan") * _span(cell, "colspan") - 1))
    rows = [
        [text for cell in row.iter() if cell.tag in ("td", "th") and (text := _letters(cell))]
        for row in root.css("table:has(th):not(:has(table)) tr")
    ]
    return Facts(
        words=Counter(_words(root.text())),
        spare_words=spare,
        headings=[text for node in _outside(root, _HEADINGS, _ASIDES) if (text := _letters(node))],
        code=code,
        rows=[row for row in rows if len(row) > 1],
        images=[node.attributes["src"] or "" for node in root.css("img[src]")],
    )


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def _letters(node: LexborNode) -> str:
    return "".join(_words(node.text()))


def _outside(root: LexborNode, selector: str, containers: str) -> list[LexborNode]:
    inside = {node.mem_id for node in root.css(f":is({containers}) :is({selector})")}
    return [node for node in root.css(selector) if node.mem_id not in inside]


def _remove(root: LexborNode, selector: str) -> None:
    while node := root.css_first(selector):
        node.decompose()


def _code(pre: LexborNode) -> str:
    lines = pre.text().replace("\xa0", " ").expandtabs(4).splitlines()
    return textwrap.dedent("\n".join(line.rstrip() for line in lines)).strip("\n")


def _span(cell: LexborNode, name: str) -> int:
    value = cell.attributes.get(name) or ""
    return max(int(value), 1) if value.isdigit() else 1
