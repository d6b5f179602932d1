"""Feishu draws a document as nested `div`s, one for each block, with its text in `.ace-line`s."""

import re
from collections import defaultdict
from itertools import takewhile
from urllib.parse import quote, urlsplit

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.document import FROM_SOURCE, NOT_SAVED, Document
from webtoskill.content.dom.tree import (
    HEADINGS,
    Element,
    discard,
    holds,
    prepend,
    raw_text,
    rewrite,
    select,
    text_of,
    wrap_content,
)
from webtoskill.platforms import markup
from webtoskill.platforms.feishu import model
from webtoskill.platforms.markup import pick

_BLOCK_CLASS = re.compile(r"(?:^| )docx-(\w+)-block(?: |$)")
_PRODUCT = re.compile(r" - (飞书云文档|飞书|Feishu Docs|Lark Docs|Lark云文档)$")
_WATERMARK = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")  # pads the title
_STYLES = {
    "strong": re.compile(r"font-weight:\s*(bold|[6-9]00)"),
    "em": re.compile(r"font-style:\s*italic"),
    "del": re.compile(r"line-through"),
}
_DONE = re.compile(r"task-done|(?<!un)checked(?!=false)")
_LISTS = {"bullet": "ul", "ordered": "ol", "todo": "ul"}
_QUOTES = ("quote", "quote_container", "callout")
_EMBEDDED = ("sheet", "bitable", "whiteboard", "mindnote", "diagram", "file", "iframe")
# A block of any other kind that has no content stands for something that could not be read.
_MAY_BE_EMPTY = ("page", "text", "table_cell", "grid", "grid_column", "synced_source", "view")
_KIND_NAMES = {"isv": "add-on", "synced_reference": "synced block"}
_MARKER = re.compile(r"[•◦▪·●○■]|(\d+|[a-z]{1,4})[.)]")


def repair_blocks(document: Document) -> None:
    page = document.body
    model.complete(page)
    blocks = {element: kind for element in page.iter("div", "td", "th") if (kind := _kind(element))}
    lines = defaultdict[Element, list[Element]](list)
    for line in select(page, ".ace-line"):
        if (owner := next((above for above in line.iterancestors() if above in blocks), None)) is not None:
            lines[owner].append(line)
        _repair_line(line)
    if not blocks:
        return
    title, holder = _take_title(document, blocks, lines), _holder(blocks)
    for block, kind in reversed(blocks.items()):
        _repair_block(block, kind, lines[block], document.url)
    markup.gather_lists(
        (_outermost(block, holder), _LISTS[kind], 0) for block, kind in blocks.items() if kind in _LISTS
    )
    content = [block for block, kind in blocks.items() if kind != "page"]
    if content and blocks[content[0]].startswith("heading") and _clean(text_of(content[0])) == title.text:
        decisions.remove(content[0], "platform", "a heading that repeats the title")
    prepend(holder, title)


def _kind(element: Element) -> str:
    named = _BLOCK_CLASS.search(element.get("class", ""))
    return element.get("data-block-type") or (named[1] if named else "")


def _clean(text: str) -> str:
    return _WATERMARK.sub("", text).strip()


def _take_title(document: Document, blocks: dict[Element, str], lines: dict[Element, list[Element]]) -> Element:
    named = select(document.body, ".page-block-content")
    own = [line for block, kind in blocks.items() if kind == "page" for line in lines[block]]
    loose = [h1 for h1 in document.body.iter("h1") if all(blocks.get(e, "page") == "page" for e in h1.iterancestors())]
    title = etree.Element("h1", {markup.TITLE: "", FROM_SOURCE: ""})
    title.text = _PRODUCT.sub("", _clean(document.title))
    for candidate in (*own, *named, *loose):
        if (text := _clean(text_of(candidate))) and not any(inner in blocks for inner in candidate.iter()):
            title.text = text
            discard(candidate)
            break
    return title


def _holder(blocks: dict[Element, str]) -> Element:
    """The innermost element around all content."""
    content = [block for block, kind in blocks.items() if kind != "page"] or list(blocks)
    around_last = set(content[-1].iterancestors())
    return next(above for above in content[0].iterancestors() if above in around_last)


def _repair_line(line: Element) -> None:
    line.tag = "p"
    for span in list(line.iter("span")):
        if "inline-code" in span.get("class", "").split():
            span.tag = "code"
        elif address := span.get("data-href"):
            span.tag = "a"
            span.set("href", address)
        for tag, style in _STYLES.items():
            if style.search(span.get("style", "")):
                wrap_content(span, tag)


def _repair_block(block: Element, kind: str, lines: list[Element], url: str) -> None:
    if kind.startswith("heading") and kind[7:].isdecimal() and not holds(block, *HEADINGS):
        heading = lines[0] if lines else block
        heading.tag = f"h{min(max(int(kind[7:]), 1), 6)}"
        heading.set("id", block.get("data-record-id", ""))
    elif kind == "code":
        _repair_code(block)
    elif kind in _QUOTES:
        block.tag = "blockquote"
    elif kind in _LISTS:
        _repair_item(block, kind, lines)
    elif kind == "divider":
        rewrite(block, "hr")
    elif kind == "image":
        _repair_image(block, url)
    elif kind == "table" or (kind in _EMBEDDED and holds(block, "td")):
        _repair_table(block)
    elif _is_unreadable(block, kind):
        _stand_in(block, kind, url)


def _is_unreadable(block: Element, kind: str) -> bool:
    if kind == "file":
        return True
    if holds(block, "img", "pre") or pick(block, "[role=row]") is not None:
        return False
    is_text = kind in _MAY_BE_EMPTY or kind.startswith("heading")
    return kind in _EMBEDDED or not (is_text or _clean(text_of(block)))


def _repair_item(block: Element, kind: str, lines: list[Element]) -> None:
    """Removes the bullet, number or checkbox that is drawn before a list item's first line."""
    before = list(takewhile(lambda element: element not in lines[:1], block.iter()))
    is_done = any(_DONE.search(" ".join(f"{key}={value}" for key, value in element.items())) for element in before)
    for element in before[1:]:
        marker = lines and not holds(element, "p") and _MARKER.fullmatch(_clean(text_of(element)))
        if marker and marker[1]:
            block.set("value", marker[1])
        if marker or element.tag == "input":
            decisions.remove(element, "platform", "the marker of a list item")
    if kind == "todo":
        markup.as_task(lines[0] if lines else block, is_done)


def _outermost(block: Element, holder: Element) -> Element:
    """The block's outermost wrapper. A virtual list may wrap each block, and list items must be siblings."""
    while (parent := block.getparent()) is not None and parent is not holder and parent.tag == "div":
        if len(parent) > 1 or _kind(parent) or (parent.text or "").strip():
            break
        parent.set("value", block.get("value", ""))
        block = parent
    return block


def _repair_code(block: Element) -> None:
    content = pick(block, ".code-block-content", "pre")
    content = block if content is None else content
    button = pick(
        block, ".code-block-header-btn-con", ".code-block-header-btn", "[class*=code-block-lang]", ".code-language"
    )
    languages = [*block.xpath(".//@data-language | .//@data-lang"), "" if button is None else text_of(button)]
    for header in select(block, ".code-block-header"):
        decisions.remove(header, "platform", "the language and the buttons of a code block")
    if lines := select(content, ".ace-line") or ([content] if content.tag != "pre" and not len(content) else []):
        markup.as_code(block, lines, str(languages[0]))
    elif content is not block:
        content.tag, content.tail = "pre", None
        content.set("data-lang", str(languages[0]))
        block[:] = [content]


def _repair_image(block: Element, url: str) -> None:
    """Gives a picture that has not been drawn the download URL for its token."""
    tokens = block.xpath(".//@image-token | .//@data-image-token | .//@data-token")
    if tokens and not any(image.get("src") or image.get("data-src") for image in block.iter("img")):
        page = urlsplit(url)
        host = ".".join(["internal-api-drive-stream", *page.netloc.split(".")[-2:]])
        path = f"/space/api/box/stream/download/v2/cover/{quote(str(tokens[0]))}/"
        prepend(block, etree.Element("img", src=f"{page.scheme}://{host}{path}"))


def _repair_table(block: Element) -> None:
    """Joins a table's parts. A sticky header row is drawn in a table of its own, and again in the main one."""
    rows = block.xpath(".//tr[count(ancestor::table) = $depth]", depth=len(list(block.iterancestors("table"))) + 1)
    cells = [cell for cell in block.iter("div") if _kind(cell) == "table_cell"]
    if not rows:
        rows = list(dict.fromkeys(cell.getparent() for cell in cells))
        if len(rows) < 2:
            return
        for cell in cells:
            cell.tag = "td"
    table, seen = etree.Element("table"), set[object]()
    for row in rows:
        if (key := tuple(row.xpath(".//@data-record-id")) or row) not in seen:
            seen.add(key)
            row.tag = "tr"
            table.append(row)
        else:
            decisions.note(raw_text(row), "platform", "the copy of a sticky row")
    markup.head_first_row(table)
    block[:] = [table]


def _stand_in(block: Element, kind: str, url: str) -> None:
    """Replaces a block by a link to it. The query keeps a link to the live page from leading to the saved one."""
    kind = _KIND_NAMES.get(kind, kind)
    record = quote(block.get("data-record-id", kind))
    addresses = [*block.xpath(".//@href | .//iframe/@src | .//@data-url"), f"{url.partition('?')[0]}?block={record}"]
    text = _clean(" ".join(" ".join(block.itertext()).split()))
    markup.as_link(block, f"Embedded {kind}, not saved" + (f": {text}" if text else ""), str(addresses[0]))
    block.set(NOT_SAVED, f"embedded {kind}")


STEPS = {"feishu-blocks": repair_blocks}
