"""Feishu's own model of a document, which the browser copies into the page. It fills what was not drawn."""

import json
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import Any
from urllib.parse import unquote

from webtoskill.content.dom.document import parse
from webtoskill.content.dom.tree import Element, discard, raw_text, select

Block = dict[str, Any]

_MARKS = {"bold": "strong", "italic": "em", "strikethrough": "del", "inlineCode": "code"}


def complete(page: Element) -> None:
    for script in select(page, "script[data-block-model]"):
        text = script.text or ""
        discard(script)
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # the page's scripts can tamper with it
            _fill(page, json.loads(text))


def _fill(page: Element, root: Block) -> None:
    blocks = list(_all(root))[1:]
    drawn = page.xpath("//*[@data-block-type][not(ancestor::*[@data-block-type])]")
    if sum(_letters(raw_text(block)) for block in drawn) < sum(_letters(block["text"]) for block in blocks):
        page[:] = parse(f"<main>{_html(root)}</main>", "").body[:]
        return
    for kind, field, attribute in (("code", "language", "data-language"), ("image", "token", "image-token")):
        known, shown = [block for block in blocks if block["type"] == kind], select(page, f"[data-block-type={kind}]")
        for block, element in zip(known, shown, strict=True) if len(known) == len(shown) else ():
            if block[field]:
                element.set(attribute, block[field])


def _all(block: Block) -> Iterator[Block]:
    yield block
    for child in block["children"]:
        yield from _all(child)


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _html(block: Block) -> str:
    """The block as Feishu would have drawn it."""
    kind, children = block["type"], [_html(child) for child in block["children"]]
    if kind == "code":
        inner = f'<div class="code-block-content">{escape(block["text"])}</div>'
    elif kind == "table" and (width := block["columns"]):
        rows = ("<td>".join(children[start : start + width]) for start in range(0, len(children), width))
        inner = f"<table><tr><td>{'<tr><td>'.join(rows)}</table>"
    else:
        line = "".join(map(_run, block["runs"])) or escape(block["text"])
        inner = (line and f'<div class="ace-line">{line.strip().replace(chr(10), "<br>")}</div>') + "".join(children)
    fields = {
        "data-block-type": kind,
        "data-record-id": block["id"],
        "data-language": block["language"],
        "image-token": block["token"],
    }
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in fields.items() if value)
    return f"<div{attributes}{' checked' * block['done']}>{inner}</div>"


def _run(run: dict[str, str]) -> str:
    if tex := run.get("equation"):
        return rf'<span class="math">\({escape(tex)}\)</span>'
    html = escape(run["insert"])
    for name, tag in _MARKS.items():
        if run.get(name, "false") != "false":
            html = f"<{tag}>{html}</{tag}>"
    if link := run.get("link"):
        return f'<a href="{escape(link if "://" in link else unquote(link))}">{html}</a>'
    return html
