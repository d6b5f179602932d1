"""Writes the parser's model of an Office file as blocks of HTML."""

import re
from collections.abc import Iterable
from html import escape

import anydoc

from webtoskill.readers import chapters
from webtoskill.readers.office.additions import Additions
from webtoskill.readers.office.grid import Cell, Row, rows_of, without_empty_lines

_LIST_TYPES = {"decimal": "1", "lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
ROWS_IN_BLOCK = 200  # a longer table is written as several, so that it can be cut into pages
_NUMBER = re.compile(r"[-+$€£¥]?\d[\d.,:/% -]*")
# Word splits text into runs wherever it was edited. The outermost tag comes first.
_SPLIT_STYLES = [
    *(re.compile(rf"</{tag}>( *)<{tag}>") for tag in ("del", "i", "b")),
    *(re.compile(rf"</{tag}>()<{tag}>") for tag in ("code", "sup", "sub")),
]


class Writer:
    def __init__(self, document: anydoc.Document, additions: Additions, is_workbook: bool) -> None:
        self._document, self._additions, self._is_workbook = document, additions, is_workbook
        self._assets, self._placeholders = document.assets, additions.placeholders
        self._notes = {note.id: (number, note) for number, note in enumerate(document.notes, 1)}
        self._unplaced = dict(self._notes)
        self._due: list[str] = []  # notes that the current block refers to
        self._size = 0

    def blocks(self) -> list[chapters.Block]:
        """Each footnote follows the block that refers to it, and a sheet's drawings follow its cells."""
        blocks: list[chapters.Block] = []
        below = {name: texts for name, texts in self._additions.below_sheets.items() if any(texts)}
        sheet = ""
        for source in self._document.blocks:
            if source.kind == "heading":
                blocks += self._paragraphs(below.pop(sheet, []))
                blocks.append(self._heading(source))
                sheet = blocks[-1].title
            else:
                blocks += (chapters.Block(html, self._take_size()) for html in self._top_level(source))
            while self._due:
                blocks += self._note(self._due.pop(0))
        blocks += self._paragraphs(below.pop(sheet, []))
        for name, texts in below.items():  # sheets without cells, and a lone sheet, which the parser does not name
            blocks += [chapters.Block(escape(name), 0, 2, name)] * (len(self._additions.below_sheets) > 1)
            blocks += self._paragraphs(texts)
        return blocks + [block for name in list(self._unplaced) for block in self._note(name)]

    def _heading(self, source: anydoc.Block) -> chapters.Block:
        html = self._inlines(source.content, in_heading=True)
        title = " ".join(self._placeholders.as_text("".join(_texts(source.content))).split())
        ids = (source.anchor,) if source.anchor else ()
        return chapters.Block(html, self._take_size(), (source.level or 1) if title else 0, title, ids=ids)

    def _paragraphs(self, texts: list[str]) -> list[chapters.Block]:
        return [chapters.Block(f"<p>{self._text(text)}</p>", self._take_size()) for text in texts]

    def _top_level(self, source: anydoc.Block) -> Iterable[str]:
        if not source.table:
            return [self._block(source)]
        return self._sheet(source.table) if self._is_workbook else self._table(source.table)

    def _note(self, name: str) -> Iterable[chapters.Block]:
        if found := self._unplaced.pop(name, None):
            html = self._blocks(found[1].blocks).replace("<p>", f"<p><sup>{found[0]}</sup> ", 1)
            yield chapters.Block(html, self._take_size())

    def _take_size(self) -> int:
        size, self._size = self._size, 0
        return size

    def _text(self, text: str | None) -> str:
        self._size += len(self._placeholders.as_text(text or "").encode())
        return self._placeholders.as_html(text or "")

    def _blocks(self, blocks: list[anydoc.Block] | None) -> str:
        return "".join(map(self._block, blocks or ()))

    def _block(self, block: anydoc.Block) -> str:
        if block.list:
            return self._list(block.list)
        if block.table:
            return "".join(self._table(block.table))
        if block.kind in ("code_block", "math"):
            language = "math" if block.kind == "math" else block.lang or "none"
            return f'<pre class="language-{escape(language)}">{self._text(block.text)}</pre>'
        if block.kind == "block_quote":
            return f"<blockquote>{self._blocks(block.blocks)}</blockquote>"
        if block.kind == "heading":  # inside a list or a table
            return f"<p><b>{self._inlines(block.content, in_heading=True)}</b></p>"
        if self._placeholders.is_block(text := "".join(_texts(block.content))):
            anchors = [inline for inline in block.content or () if inline.kind == "anchor"]
            return self._inlines(anchors) + self._text(text)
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

    def _table(self, table: anydoc.Table) -> Iterable[str]:
        rows = rows_of(table)
        return map(self._as_text, rows) if table.kind == "layout" else self._grid(rows, bool(table.header_rows))

    def _sheet(self, table: anydoc.Table) -> Iterable[str]:
        """Lone cells above the table, such as its title, become paragraphs."""
        rows = rows_of(table)
        start = next((number for number, row in enumerate(rows) if sum(cell.is_filled for cell in row) > 1), len(rows))
        yield from map(self._as_text, rows[:start])
        if rows := without_empty_lines(rows[start:]):
            yield from self._grid(rows, has_head=len(rows) > 1 and not any(map(_is_number, rows[0])))

    def _as_text(self, row: Row) -> str:
        return "".join(self._blocks(cell.blocks) for cell in row)

    def _grid(self, rows: list[Row], has_head: bool) -> Iterable[str]:
        head = self._row(rows[0], "th") if has_head else ""
        written: list[str] = []
        spanned_until = 0
        for number, row in enumerate(rows):
            if len(written) >= ROWS_IN_BLOCK and number >= spanned_until:
                yield f"<table>{head}{''.join(written)}</table>"
                written = []
            spanned_until = max([spanned_until, *(number + cell.height for cell in row)])
            if number or not has_head:
                written.append(self._row(row, "td"))
        yield f"<table>{head}{''.join(written)}</table>"

    def _row(self, row: Row, tag: str) -> str:
        cells = (
            f'<{tag} colspan="{cell.width}" rowspan="{cell.height}">{self._blocks(cell.blocks)}</{tag}>' for cell in row
        )
        return f"<tr>{''.join(cells)}</tr>"

    def _inlines(self, inlines: list[anydoc.Inline] | None, in_heading: bool = False) -> str:
        html = "".join(self._inline(inline, in_heading) for inline in inlines or ())
        for seam in _SPLIT_STYLES if "</" in html else ():
            html = seam.sub(r"\1", html)
        return html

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
        source, description = inline.source, inline.alt or ""
        if source and source.url:
            return f'<img src="{escape(source.url)}" alt="{escape(description)}">'
        if not source or source.asset_id is None:
            return self._additions.image("", b"", description)
        asset = self._assets[source.asset_id]
        return self._additions.image(asset.media_type, asset.data, description)


def _texts(inlines: list[anydoc.Inline] | None) -> Iterable[str]:
    for inline in inlines or ():
        yield " " if inline.kind == "line_break" else inline.text or ""
        yield from _texts(inline.content)


def _is_number(cell: Cell) -> bool:
    text = "".join(text for block in cell.blocks for text in _texts(block.content))
    return bool(_NUMBER.fullmatch(text))
