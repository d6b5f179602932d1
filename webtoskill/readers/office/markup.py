"""Writes the parser's model of an Office file as blocks of HTML."""

import base64
from collections.abc import Iterable
from html import escape

import anydoc

from webtoskill.readers import chapters

_SHOWN_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml", "image/bmp")
_LIST_TYPES = {"decimal": "1", "lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
ROWS_IN_BLOCK = 200  # a longer table is written as several, so that it can be cut into pages


class Writer:
    def __init__(self, document: anydoc.Document) -> None:
        self._assets = document.assets
        self._notes = {note.id: (number, note) for number, note in enumerate(document.notes, 1)}
        self._unplaced = dict(self._notes)
        self._due: list[str] = []  # notes that the current block refers to
        self._size = 0
        self.missing: list[str] = []

    def top_blocks(self, source: anydoc.Block) -> Iterable[chapters.Block]:
        """The block, followed by its footnotes."""
        if source.kind == "heading":
            html = self._inlines(source.content, in_heading=True)
            title = " ".join("".join(_texts(source.content)).split())
            ids = (source.anchor,) if source.anchor else ()
            yield chapters.Block(html, self._take_size(), (source.level or 1) if title else 0, title, ids=ids)
        elif source.table and source.table.kind == "data":
            for html in self._tables(source.table):
                yield chapters.Block(html, self._take_size())
        else:
            yield chapters.Block(self._blocks([source]), self._take_size())
        while self._due:
            yield from self._note(self._due.pop(0))

    def unplaced_notes(self) -> list[chapters.Block]:
        return [block for name in list(self._unplaced) for block in self._note(name)]

    def _note(self, name: str) -> Iterable[chapters.Block]:
        if found := self._unplaced.pop(name, None):
            html = self._blocks(found[1].blocks).replace("<p>", f"<p><sup>{found[0]}</sup> ", 1)
            yield chapters.Block(html, self._take_size())

    def _take_size(self) -> int:
        size, self._size = self._size, 0
        return size

    def _text(self, text: str | None) -> str:
        self._size += len((text or "").encode())
        return escape(text or "")

    def _blocks(self, blocks: list[anydoc.Block] | None) -> str:
        return "".join(map(self._block, blocks or ()))

    def _block(self, block: anydoc.Block) -> str:
        if block.list:
            return self._list(block.list)
        if block.table:
            return "".join(self._tables(block.table))
        if block.kind in ("code_block", "math"):
            language = "math" if block.kind == "math" else block.lang or "none"
            return f'<pre class="language-{escape(language)}">{self._text(block.text)}</pre>'
        if block.kind == "block_quote":
            return f"<blockquote>{self._blocks(block.blocks)}</blockquote>"
        if block.kind == "heading":  # inside a list or a table
            return f"<p><b>{self._inlines(block.content, in_heading=True)}</b></p>"
        return "<hr>" if block.kind == "rule" else f"<p>{self._inlines(block.content)}</p>"

    def _list(self, source: anydoc.List) -> str:
        items = source.items
        if any(item.marker_label for item in items):  # numbers such as 1.2.3, which Markdown cannot count
            labelled = ((f"<p>{escape(item.marker_label or '')} ", self._blocks(item.blocks)) for item in items)
            return f"<ul>{''.join('<li>' + html.replace('<p>', label, 1) + '</li>' for label, html in labelled)}</ul>"
        html = "".join(f"<li>{self._blocks(item.blocks)}</li>" for item in items)
        if source.marker == "bullet":
            return f"<ul>{html}</ul>"
        return f'<ol start="{source.start}" type="{_LIST_TYPES[source.marker]}">{html}</ol>'

    def _tables(self, table: anydoc.Table) -> Iterable[str]:
        grid = table.grid
        if table.kind == "layout":
            yield "".join(self._blocks(slot.cell.blocks) for row in grid for slot in row if slot.cell)
            return
        heads = min(table.header_rows, 1)
        head = "".join(self._row(row, "th") for row in grid[:heads])
        rows: list[str] = []
        for row in grid[heads:]:
            if len(rows) >= ROWS_IN_BLOCK and all(slot.cell for slot in row):
                yield f"<table>{head}{''.join(rows)}</table>"
                rows = []
            rows.append(self._row(row, "td"))
        yield f"<table>{head}{''.join(rows)}</table>"

    def _row(self, row: list[anydoc.CellSlot], tag: str) -> str:
        cells = (
            f'<{tag} colspan="{cell.col_span}" rowspan="{cell.row_span}">{self._blocks(cell.blocks)}</{tag}>'
            for slot in row
            if (cell := slot.cell)
        )
        return f"<tr>{''.join(cells)}</tr>"

    def _inlines(self, inlines: list[anydoc.Inline] | None, in_heading: bool = False) -> str:
        return "".join(self._inline(inline, in_heading) for inline in inlines or ())

    def _inline(self, inline: anydoc.Inline, in_heading: bool) -> str:
        match inline.kind:
            case "link" if target := inline.target:
                address = "#" * (target.kind == "anchor") + target.value
                return f'<a href="{escape(address)}">{self._inlines(inline.content, in_heading)}</a>'
            case "image":
                return self._image(inline)
            case "anchor":
                return f'<a id="{escape(inline.anchor or "")}"></a>'
            case "note_ref" if inline.note_id in self._notes:
                self._due.append(inline.note_id)
                return f"<sup>{self._notes[inline.note_id][0]}</sup>"
            case "line_break":
                return "<br>"
            case "math":
                return rf'<span class="math">\({self._text(inline.text)}\)</span>'
            case "checkbox":
                return f"<input type=checkbox{' checked' * bool(inline.checked)}>"
        html = self._text(inline.text)
        if style := inline.style:
            marks = {"code": style.code, "b": style.bold and not in_heading, "i": style.italic, "del": style.strike}
            for tag in filter(marks.__getitem__, marks):
                html = f"<{tag}>{html}</{tag}>"
        return html

    def _image(self, inline: anydoc.Inline) -> str:
        source, alt = inline.source, escape(inline.alt or "")
        if source and source.url:
            return f'<img src="{escape(source.url)}" alt="{alt}">'
        asset = None if not source or source.asset_id is None else self._assets[source.asset_id]
        if asset and asset.media_type in _SHOWN_IMAGES:
            return f'<img src="data:{asset.media_type};base64,{base64.b64encode(asset.data).decode()}" alt="{alt}">'
        self.missing.append("drawing or object in an Office file")
        return alt


def _texts(inlines: list[anydoc.Inline] | None) -> Iterable[str]:
    for inline in inlines or ():
        yield " " if inline.kind == "line_break" else inline.text or ""
        yield from _texts(inline.content)
