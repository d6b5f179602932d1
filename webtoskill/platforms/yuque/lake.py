"""Yuque's own formats: Lake HTML with its cards, sheets and boards."""

import re
import zlib
from contextlib import suppress
from html import escape, unescape
from urllib.parse import unquote

from webtoskill.platforms.embedded import flattened, from_json, nodes_at, text_at, value_at

LARGEST_SHEET = 20 << 20  # bytes, inflated
SPARSEST_TABLE = 20  # places in the grid for each cell; a sparser sheet is scattered notes
_CARD = re.compile(r"<card\s([^<>]*)>(?:\s*</card>)?")
_ATTRIBUTE = re.compile(r'\b(name|value)="([^"]*)"')


def document(lake: str) -> str:
    """Lake HTML with each card, which holds its content as JSON, replaced by ordinary markup."""
    return _CARD.sub(_card, lake)


def _card(found: re.Match[str]) -> str:
    attributes = dict(_ATTRIBUTE.findall(found[1]))
    name, card = (
        attributes.get("name", ""),
        from_json(unquote(unescape(attributes.get("value", "")).removeprefix("data:"))),
    )
    code, address = escape(text_at(card, "code")), escape(text_at(card, "src") or text_at(card, "url"))
    label = escape(text_at(card, "title") or text_at(card, "name") or text_at(card, "detail", "title"))
    if name == "math":
        return rf'<span class="math">\({code}\)</span>'
    if code:
        language = text_at(card, "mode") or text_at(card, "type")
        return f'<pre data-lang="{escape("" if language == "plain" else language)}">\n{code}</pre>'
    if name == "image":
        return f'<img src="{address}" alt="{label}">'
    if name == "hr":
        return "<hr>"
    return document(text_at(card, "html")) or (f'<a href="{address}">{label or address}</a>' if address else label)


def sheets(content: str) -> str:
    """Each sheet as a table. They come as JSON that is deflated into a string of bytes."""
    packed = value_at(from_json(content), "sheet")
    if isinstance(packed, str):
        with suppress(zlib.error, UnicodeError):
            packed = zlib.decompressobj(wbits=47).decompress(packed.encode("latin-1"), LARGEST_SHEET)
        packed = from_json(packed)
    tables = ((text_at(sheet, "name"), _table(sheet.get("data"))) for sheet in nodes_at(packed))
    return "".join(f"<h2>{escape(name)}</h2>{table}" for name, table in tables if table)


def _table(data: object) -> str:
    cells = {(y, x): _cell(value_at(cell, "v")) for y, row in _numbered(data) for x, cell in _numbered(row)}
    rows, columns = (sorted({place[axis] for place, text in cells.items() if text}) for axis in (0, 1))
    if len(rows) * len(columns) > SPARSEST_TABLE * len(cells):
        return "".join(f"<p>{cells[place]}</p>" for place in sorted(cells))
    lines = (
        "".join(f"<{tag}>{cells.get((y, x), '')}</{tag}>" for x in columns)
        for y in rows
        for tag in ["th" if y == rows[0] else "td"]
    )
    return f"<table><tr>{'</tr><tr>'.join(lines)}</tr></table>" if rows else ""


def _numbered(data: object) -> list[tuple[int, object]]:
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    return [(int(key), value) for key, value in items if str(key).isdecimal() and len(str(key)) < 9]


def _cell(value: object) -> str:
    if not isinstance(value, dict):
        return "" if value is None else escape(str(value)).replace("\n", "<br>")
    if source := text_at(value, "src"):
        return f'<img src="{escape(source)}" alt="{escape(text_at(value, "name"))}">'
    if address := text_at(value, "url"):
        return f'<a href="{escape(address)}">{escape(text_at(value, "text") or address)}</a>'
    inner = value.get("value", value.get("text"))
    return _cell(", ".join(map(str, inner)) if isinstance(inner, list) else inner)


def board(content: str) -> str:
    """The labels of a board's shapes."""
    shapes = flattened(nodes_at(from_json(content), "diagramData", "body"), "children")
    return "".join(f"<div>{label}</div>" for shape, _ in shapes if (label := text_at(shape, "html")))
