"""Fills what Feishu did not draw from its own model of the document, which `browser.js` copies into the page."""

import json
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import Any
from urllib.parse import unquote

from webtoskill.content import decisions
from webtoskill.content.dom.document import parse
from webtoskill.content.dom.tree import Element, discard, holds, raw_text, select
from webtoskill.platforms.embedded import from_json, nodes_at, text_at

Block = dict[str, Any]

_MARKS = {"bold": "strong", "italic": "em", "strikethrough": "del", "inlineCode": "code"}
_MERMAID_ADD_ON = "blk_631fefbbae02400430b8f9f4"
# These are drawn in frames or from other documents, so only the model surely has their text.
_MODEL_ONLY = ("isv", "synced_reference")


def complete(page: Element) -> None:
    for script in select(page, "script[data-block-model]"):
        text = script.text or ""
        discard(script)
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # the page's scripts can tamper with it
            _fill(page, json.loads(text))


def _fill(page: Element, root: Block) -> None:
    blocks = list(_descendants(root))
    drawn = page.xpath("//*[@data-block-type][not(ancestor::*[@data-block-type])]")
    is_whole = sum(_letters(raw_text(block)) for block in drawn) >= sum(_letters(block["text"]) for block in blocks)
    if not is_whole or any(_pairs(page, blocks, kind) is None for kind in _MODEL_ONLY):
        _redraw(page, root)
        return
    for kind in _MODEL_ONLY:
        for block, element in _pairs(page, blocks, kind) or ():
            if block["children"] or _add_on_html(block):
                decisions.note(raw_text(element), "platform", "replaced by the document's own model")
                element.text, element[:] = None, _parsed(block)[0][:]
    for kind, field, attribute in (("code", "language", "data-language"), ("image", "token", "image-token")):
        for block, element in _pairs(page, blocks, kind) or ():
            if block[field]:
                element.set(attribute, block[field])


def _pairs(page: Element, blocks: list[Block], kind: str) -> list[tuple[Block, Element]] | None:
    """Each block of a kind with the element that draws it, or None if some are not drawn."""
    known = [block for block in blocks if block["type"] == kind]
    shown = select(page, f"[data-block-type={kind}]") if known else []
    return list(zip(known, shown, strict=True)) if len(known) == len(shown) else None


def _redraw(page: Element, root: Block) -> None:
    """Replaces the page by the model, but keeps a sheet or a picture that was drawn where the model has nothing."""
    drawn = {element.get("data-record-id"): element for element in select(page, "[data-record-id]")}
    decisions.note(raw_text(page), "platform", "replaced by the document's own model")
    body = _parsed(root)
    for empty in body.xpath(".//*[@data-record-id][not(node())]"):
        if (known := drawn.get(empty.get("data-record-id"))) is not None and holds(known, "td", "img"):
            empty[:] = known[:]
    page[:] = [body]


def _parsed(block: Block) -> Element:
    return parse(f"<main>{_html(block)}</main>", "").body[0]


def _descendants(block: Block) -> Iterator[Block]:
    for child in block["children"]:
        yield child
        yield from _descendants(child)


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _html(block: Block) -> str:
    """The block as Feishu would have drawn it."""
    fields = {
        "data-block-type": block["type"],
        "data-record-id": block["id"],
        "data-language": block["language"],
        "data-url": block.get("url"),
        "image-token": block["token"],
        "value": block["type"] == "ordered" and block.get("number", "").isdecimal() and block["number"],
    }
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in fields.items() if value)
    return f"<div{attributes}{' checked' * block['done']}>{_inner_html(block)}</div>"


def _inner_html(block: Block) -> str:
    children = [_html(child) for child in block["children"]]
    if block["type"] == "code":
        return f'<div class="code-block-content">{escape(block["text"])}</div>'
    if block["type"] == "table" and (width := block["columns"]):
        rows = ("<td>".join(children[start : start + width]) for start in range(0, len(children), width))
        return f"<table><tr><td>{'<tr><td>'.join(rows)}</table>"
    line = ("".join(map(_run_html, block["runs"])) or escape(block["text"])).strip().replace("\n", "<br>")
    return (line and f'<div class="ace-line">{line}</div>') + _add_on_html(block) + "".join(children)


def _add_on_html(block: Block) -> str:
    """A Mermaid diagram's source, or a timeline's entries. Other add-ons keep their data elsewhere."""
    if text_at(block, "addOn", "id") == _MERMAID_ADD_ON and (source := text_at(block, "addOn", "data", "data")):
        return f'<pre data-lang="mermaid">\n{escape(source)}</pre>'
    entries = (
        " ".join(text_at(item, field) for field in ("time", "title", "text")).strip()
        for item in nodes_at(block, "addOn", "data", "items")
    )
    items = "".join(f"<li>{escape(entry)}</li>" for entry in entries if entry)
    return items and f"<ul>{items}</ul>"


def _run_html(run: dict[str, str]) -> str:
    if tex := run.get("equation"):
        return rf'<span class="math">\({escape(tex.strip())}\)</span>'
    text, link = run["insert"], run.get("link", "")
    if component := from_json(run.get("inline-component", "")):
        text, link = _component(component)
    html = escape(text)
    for name, tag in _MARKS.items():
        if run.get(name, "false") != "false":
            html = f"<{tag}>{html}</{tag}>"
    return f'<a href="{escape(link if "://" in link else unquote(link))}">{html}</a>' if link else html


def _component(component: object) -> tuple[str, str]:
    """The label and the URL of a mention. The run's own text is only a space that holds its place."""
    url = text_at(component, "data", "raw_url") or text_at(component, "data", "url")
    label = text_at(component, "data", "title") or text_at(component, "data", "name") or url
    return label or f"@{text_at(component, 'type')}", url
