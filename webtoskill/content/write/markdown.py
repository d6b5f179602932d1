"""Writes a simplified body as GitHub-flavoured Markdown."""

import re
from dataclasses import dataclass, field

from lxml import etree

from webtoskill.content.dom.tree import HEADINGS, Element
from webtoskill.content.elements import counters, formulas
from webtoskill.content.write import inline, links
from webtoskill.content.write.inline import BREAK, MARKS
from webtoskill.content.write.simplify import ADDRESS, BLOCKS

_CONTAINERS = frozenset({"blockquote", "ul", "ol", "li", "dl", "dd", "dt", "table", "tr", "td", "th", *HEADINGS})
_BOUNDARIES = _CONTAINERS | set(BLOCKS)
_WRAPPERS = frozenset({"a", "sup", "sub", "abbr", *MARKS})
_PLAIN = frozenset({"p", "div"})
_BLANK = BREAK + "".join(filter(str.isspace, map(chr, range(0x3001))))
_RULE = "---"
_NEXT_LINE = re.compile(r"\n(?!\n)")
_ITEM = re.compile(r"- |\d+\. ")
_TAG_LIKE = re.compile(r"<(?=[A-Za-z/!?])")


@dataclass(slots=True)
class _Box:
    """An open element that holds blocks."""

    tag: str
    section: int = 0  # the number of the last heading in this box, or else around it
    blocks: list[str] = field(default_factory=list)
    number: int = 1  # of a list's next item
    columns: int = 1  # of a table
    counter: str = ""  # a numbered list's `type`
    is_loose: bool = False  # a list with an item of several paragraphs
    has_term: bool = False  # a definition list whose last block is a term's item


@dataclass
class Written:
    markdown: str
    # Each id, with the number (from 1) of the heading whose section it is in.
    places: dict[str, int]
    # The id of each heading, or "".
    heading_ids: list[str]


def write(root: Element) -> Written:
    return _Writer().write(root)


class _Writer:
    """One walk without recursion, since pages with unclosed tags nest very deeply."""

    def __init__(self) -> None:
        self.boxes = [_Box("")]
        self.line: list[str] = []
        self.open: dict[str, tuple[Element, int]] = {}  # inline tag -> its outermost element, and where it starts
        self.last_code = (-1, "")
        self.cell_depth = 0
        self.places: dict[str, int] = {}
        self.heading_ids: list[str] = []
        self.waiting_ids: list[str] = []  # seen since the last block, so a heading may still claim them

    def write(self, root: Element) -> Written:
        # This loop runs for every element of every page, so it calls out only where there is work to do.
        line, opened, needs_escapes = self.line, self.open, inline.MAYBE_SPECIAL.search
        for event, element in etree.iterwalk(root, events=("start", "end")):
            tag = element.tag
            if line and tag in _BOUNDARIES:
                self._end_paragraph()
            if event == "start":
                if name := element.get("id"):
                    self.waiting_ids += [name, alias] if (alias := element.get("name")) else [name]
                if tag == "code":
                    self._code_span(element.text or "")
                    continue
                text = element.text if tag in _PLAIN else self._start(str(tag), element)
            else:
                if tag in _CONTAINERS:
                    self._close(element)
                elif tag in opened and opened[tag][0] is element:
                    self._wrap(tag, element)
                text = element.tail
            if text and (line or not text.isspace()):
                if needs_escapes(text):
                    text = inline.escaped(text.replace("\u200b", ""), "a" in opened)
                if text.startswith(("(", ":")) and next(filter(None, reversed(line)), "").endswith("]"):
                    text = "\\" + text
                line.append(text)
        self._settle_ids()
        return Written("\n\n".join(_without_spare_rules(self.boxes[0].blocks)) + "\n", self.places, self.heading_ids)

    def _start(self, tag: str, element: Element) -> str | None:
        """Opens an element, and returns its text unless that is already written."""
        if tag in _WRAPPERS:
            if tag not in self.open and (tag != "a" or element.get(ADDRESS)):
                self.open[tag] = (element, len(self.line))
                self.line.append("")
        elif tag in _CONTAINERS:
            self.cell_depth += tag in ("td", "th")
            self.boxes.append(box := _Box(tag, self.boxes[-1].section))
            if tag == "ol":
                box.number, box.counter = _number(element.get("start"), 1), element.get("type", "")
        elif tag == "pre":
            self._code_block(element.text or "", element.get("lang", ""))
            return None
        elif tag == "img":
            alt = inline.escaped(element.get("alt", ""), in_label=True)
            self.line.append(f"![{alt}]({links.bracketed(element.get(ADDRESS, ''))})")
        elif tag == "br":
            if not self.open and "".join(self.line[-2:]).rstrip().endswith(BREAK):
                self._end_paragraph()
            else:
                self.line.append(BREAK)
        elif tag == "hr" and len(self.boxes) == 1:
            self.boxes[0].blocks.append(_RULE)
        elif tag in (formulas.INLINE, "x-task"):
            self.line.append(_TAG_LIKE.sub("< ", element.text or "") + (" " if tag == "x-task" else ""))
            return None
        return element.text

    def _wrap(self, tag: str, element: Element) -> None:
        """Puts link or emphasis markup around what was written since the element opened, inside its white space."""
        start = self.open.pop(tag)[1]
        whole = "".join(self.line[start:])
        inner = whole.strip(_BLANK)
        if not inner:
            self.line[start:] = [whole] if whole else []
            return
        left, _, right = whole.partition(inner)
        # The nearest piece before this one. Elements that are still open have left empty pieces between.
        place = start - 1
        while place >= 0 and not self.line[place]:
            place -= 1
        touching = "" if left or place < 0 else self.line[place]
        if tag == "a":
            if touching.endswith("!"):
                self.line[place] = touching[:-1] + "\\!"
            inner = f"[{inner.replace(BREAK, ' ')}]({links.bracketed(element.get(ADDRESS, ''))})"
        elif tag in MARKS:
            opening, closing = MARKS[tag]
            if place == start - 1 and touching.endswith(closing) and touching[-2] not in "`!]":
                self.line[place], opening = touching[:-1], ""
            inner = opening + inner + closing
        elif tag == "abbr":
            inner = f'<abbr title="{inline.attribute(element.get("title", ""))}">{inner}</abbr>'
        else:
            inner = f"<{tag}>{inner}</{tag}>"
        self.line[start:] = [left + inner + right]
        self.last_code = (-1, "")

    def _code_span(self, code: str) -> None:
        code = code.replace("\u200b", "")
        # Two spans side by side would read as one with a run of backticks in it.
        if self.last_code[0] == len(self.line) and self.line[-1].endswith("`"):
            self.line.pop()
            code = self.last_code[1] + code
        if inner := code.strip():
            span = inline.code_span(inner)
            self.line.append(span if inner is code else " " * code[0].isspace() + span + " " * code[-1].isspace())
            self.last_code = (len(self.line), code)
        elif code:
            self.line.append(" ")

    def _code_block(self, code: str, language: str) -> None:
        if self.cell_depth:
            rows = (row.rstrip().expandtabs(4) for row in code.split("\n"))
            self._add("<br>".join(inline.code_span(row) if row else "" for row in rows))
        elif code:
            fence = inline.fence_for(code, 3)
            self._add(f"{fence}{language}\n{code}\n{fence}")

    def _end_paragraph(self) -> None:
        lines = inline.paragraph_lines("".join(self.line))
        self.line.clear()
        self.last_code = (-1, "")
        if not lines:
            return
        if self.boxes[-1].tag in HEADINGS:
            self.boxes[-1].blocks += lines
        else:
            self._add("<br>".join(lines) if self.cell_depth else "  \n".join(map(inline.escaped_at_start, lines)))

    def _add(self, block: str) -> None:
        if block:
            self.boxes[-1].blocks.append(block)
            self.boxes[-1].has_term = False
            if self.waiting_ids:
                self._settle_ids()

    def _settle_ids(self) -> None:
        for name in self.waiting_ids:
            self.places.setdefault(name, self.boxes[-1].section)
        self.waiting_ids.clear()

    def _close(self, element: Element) -> None:
        """Joins the blocks of a container that ends, and hands them to the one around it."""
        box = self.boxes.pop()
        if box.tag in ("td", "th"):
            self._cell(box)
        elif not box.blocks:
            return
        elif box.tag in ("tr", "table"):
            self._row_or_table(box)
        elif box.tag in HEADINGS:
            self._heading(element, " ".join(box.blocks))
        elif box.tag == "li":
            self._item(element, box.blocks)
        elif self.cell_depth:
            is_numbered = box.blocks[0].startswith("<li>")
            self._add(f"<ol>{''.join(box.blocks)}</ol>" if is_numbered else "<br>".join(box.blocks))
        else:
            self._quote_or_list(box)

    def _cell(self, box: _Box) -> None:
        self.cell_depth -= 1
        text = "<br>".join(box.blocks)
        self.boxes[-1].blocks.append(f"<{box.tag}>{text}</{box.tag}>" if self.cell_depth else text.replace("|", "\\|"))

    def _row_or_table(self, box: _Box) -> None:
        if self.cell_depth:  # Markdown has no table in a table
            self._add(f"<{box.tag}>{''.join(box.blocks)}</{box.tag}>")
        elif box.tag == "tr":
            self.boxes[-1].blocks.append(f"| {' | '.join(box.blocks)} |")
            self.boxes[-1].columns = len(box.blocks)
        else:
            self._add("\n".join([box.blocks[0], "|" + " --- |" * box.columns, *box.blocks[1:]]))

    def _quote_or_list(self, box: _Box) -> None:
        """A definition list is written as a bulleted list of terms, each with its definitions indented below it."""
        parent = self.boxes[-1]
        is_tight = box.tag in ("ul", "ol") and not box.is_loose and all(map(_ITEM.match, box.blocks))
        text = ("\n" if is_tight else "\n\n").join(box.blocks)
        if box.tag == "blockquote":
            self._add("\n".join(f"> {row}" if row else ">" for row in text.split("\n")))
        elif box.tag == "dt":
            self._add("- " + _indented(text, 2))
            parent.has_term = True
        elif box.tag == "dd" and parent.has_term:
            parent.blocks.append("  " + _indented(text, 2))
        else:
            self._add(text)

    def _heading(self, element: Element, text: str) -> None:
        if self.cell_depth:
            self._add(text)
            return
        self.heading_ids.append(element.get("id") or next(reversed(self.waiting_ids), ""))
        self.boxes[-1].section = len(self.heading_ids)
        if text.endswith("#") and text.rstrip("#")[-1:] in ("", " "):
            text = text[:-1] + "\\#"
        self._add(f"{'#' * int(str(element.tag)[1])} {text}")

    def _item(self, element: Element, blocks: list[str]) -> None:
        parent = self.boxes[-1]
        number = _number(element.get("value"), parent.number)
        marker = f"{number}. " if parent.tag == "ol" else "- "
        parent.number = number + 1
        if label := counters.label(number, parent.counter):
            marker = "- "
            is_text = not blocks[0].startswith(("```", "|", ">", "#")) and not _ITEM.match(blocks[0])
            blocks[:1] = [f"{label}. {blocks[0]}"] if is_text else [f"{label}.", blocks[0]]
        if self.cell_depth:
            text = "<br>".join(blocks)
            self._add(f"<li>{text}</li>" if parent.tag == "ol" and not label else marker + text)
            return
        is_tight = len(blocks) == 1 or (
            len(blocks) == 2 and blocks[1].startswith(("- ", "1. ")) and "\n" not in blocks[0]
        )
        parent.is_loose |= not is_tight
        self._add(marker + _indented(("\n" if is_tight else "\n\n").join(blocks), len(marker)))


def _number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 9 else default


def _indented(text: str, width: int) -> str:
    """Indents every line but the first, and leaves empty lines empty."""
    return _NEXT_LINE.sub("\n" + " " * width, text) if "\n" in text else text


def _without_spare_rules(blocks: list[str]) -> list[str]:
    """Drops rules below the title, or above a heading, a rule or the end: they set off boilerplate that is gone."""
    kept: list[str] = []
    for block, following in zip(blocks, [*blocks[1:], _RULE], strict=False):
        if block != _RULE or not (following == _RULE or following[0] == "#" or len(kept) < 2):
            kept.append(block)
    return kept
