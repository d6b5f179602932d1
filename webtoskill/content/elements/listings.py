"""Code that is not in a `pre`, or shares a table with its line numbers, becomes a `pre`."""

import re
from itertools import islice

from lxml import etree

from webtoskill.content.dom.tree import HEADINGS, Element, holds, raw_text, rewrite, select, within
from webtoskill.content.elements import code_text, languages

# CodeMirror 6 and 5, Monaco, Ace, Crayon and SyntaxHighlighter.
_EDITOR_LINES = ".cm-line, .CodeMirror-code .CodeMirror-line, .view-line, .ace_line, .crayon-line, td.code div.line"
_TOP = re.compile(r"\btop:\s*(\d{1,9})")
_KEEPS_SPACES = re.compile(r"white-space:\s*pre(?!-line)")
_DIVISIONS = ("div", "figure", "section", "main", "article", "body")
_DIAGRAM_SOURCES = ("data-source", "data-code", "data-original-code", "data-chart", "data-content")


def rescue_scripts(root: Element) -> None:
    """SyntaxHighlighter may keep a sample in a script."""
    for script in root.iter("script"):
        if script.get("type") == "syntaxhighlighter":
            script.tag = "pre"
            script.text = (script.text or "").strip().removeprefix("<![CDATA[").removesuffix("]]>")


def convert_tags(root: Element) -> None:
    for element in list(root.iter("xmp", "listing", "code", "pre")):
        if element.tag == "pre":
            if "CodeMirror-line" in element.get("class", "") or (len(element) and _is_picture(element)):
                element.tag = "div"
        elif element.tag != "code":
            element.tag = "pre"
        elif len(element) > 1 or "\n" in (element.text or "") or (len(element) and len(element[0])):
            _convert_code(element)
    for table in [table for table in root.iter("table") if not within(table, "pre")]:
        _drop_gutter_column(table)


def convert_box(box: Element) -> bool:
    """Whether a box that is named or styled like code is a block of code. An editor is reduced to its lines."""
    if box.tag in ("pre", "td", "table", "tr", "li") or holds(box, "pre", *HEADINGS):
        return False
    classes = box.get("class", "")
    if lines := select(box, _EDITOR_LINES):
        _reduce_to(box, sorted(lines, key=_top))
        return True
    if "mermaid" in classes or "plantuml" in classes:
        return _convert_diagram(box)
    if holds(box, "svg", "p", "img", "table", "ul", "dl"):
        return False
    if holds(box, "br") and not _KEEPS_SPACES.search(box.get("style", "")):
        _collapse_spaces(box)
        return True
    has_lines = any(code_text.kind(part.get("class")) == "line" for part in box.iterdescendants("div"))
    return has_lines or ("\n" in raw_text(box).strip() and not holds(box, "div")) or "monospace" in box.get("style", "")


def _top(line: Element) -> int:
    """Monaco places its lines by position, in any order."""
    found = _TOP.search(line.get("style", ""))
    return int(found[1]) if found else 0


def _reduce_to(box: Element, lines: list[Element]) -> None:
    language = languages.of([*islice(lines[0].iterancestors(), 3), box])
    # CodeMirror fills an empty line with a space of no width.
    rewrite(box, "pre", "\n".join(raw_text(line).strip("\n\u200b") for line in lines))
    box.set("data-language", language)


def _convert_diagram(box: Element) -> bool:
    if source := next(filter(None, map(box.get, _DIAGRAM_SOURCES)), ""):
        box[:], box.text = [], source
    elif "\n" in raw_text(box).strip():
        for label_break in box.iter("br") if not holds(box, "svg") else ():
            label_break.tag, label_break.text = "span", "" if (label_break.tail or "")[:1] == "\n" else "<br/>"
    return not holds(box, "svg", "p", "img", "object")


def _is_picture(pre: Element) -> bool:
    """A diagram that a script drew in place of its source, or a picture alone."""
    return ("mermaid" in pre.get("class", "") and holds(pre, "svg")) or (
        holds(pre, "img") and not raw_text(pre).strip()
    )


def _convert_code(code: Element) -> None:
    """Makes a `code` element a `pre` if it is laid out as a block."""
    parent = code.getparent()
    if parent is None or within(code, "pre") or holds(code, "pre"):
        return
    if parent.tag in ("p", "a") and not holds(code, "br"):
        return
    lines = sum(child.tag in code_text.LINE_TAGS or code_text.kind(child.get("class")) == "line" for child in code)
    is_alone = len(parent) == 1 and not ((parent.text or "") + (code.tail or "")).strip()
    if lines > 1 and not within(code, "p"):
        code.tag = "pre"
    elif is_alone and len(code.findall("br")) > 1:
        if parent.tag in ("p", "div", "blockquote") and not within(code, "table"):
            _collapse_spaces(code)
            code.tag = "pre"
    elif is_alone and parent.tag == "div" and languages.of(list(islice(code.iterancestors(), 2))):
        code.tag = "pre"
    elif _keeps_line_breaks(code):
        holder = parent.getparent() if parent.tag == "span" and is_alone else parent
        if holder is not None and holder.tag in _DIVISIONS and not (code.tail or "").strip():
            code.tag = "pre"


def _keeps_line_breaks(code: Element) -> bool:
    if "\n" not in raw_text(code).strip() or holds(code, "br"):
        return False
    return bool(_KEEPS_SPACES.search(code.get("style", "")) or re.search(r"\blang(uage)?-", code.get("class", "")))


def _collapse_spaces(block: Element) -> None:
    """Outside `pre`, only `br` and no-break spaces lay the text out."""
    for part in block.iter():
        part.text, part.tail = (text and re.sub(r"[ \t\n]+", " ", text) for text in (part.text, part.tail))
        if part.tag == "br" or part is block:
            part.text, part.tail = part.text and part.text.lstrip(" "), part.tail and part.tail.lstrip(" ")


def _drop_gutter_column(table: Element) -> None:
    """The numbers are in one cell and the code in the next: once for the block, or on a row for each line."""
    first = next(table.iter("td"), None)
    if first is None or not (code_text.is_gutter(first) or (holds(first, "pre") and _is_numbers(first))):
        return
    rows = [cells for row in table.iter("tr") if (cells := row.findall("td"))]
    titles = list(table.iter("th", "caption"))
    if len(titles) > 1 or any(len(row) != 2 or not _is_numbers(row[0]) for row in rows) or not rows:
        return
    if len(rows) == 1 and holds(rows[0][1], "pre"):
        table[:] = [*titles, rows[0][1]]
        for part in (table, *table):
            part.tag = "div"
    elif not titles and not select(table, _EDITOR_LINES) and all(code_text.is_gutter(row[0]) for row in rows):
        block = etree.Element("pre")
        block.text = "\n".join(raw_text(next(row[1].iter("pre"), row[1])).strip("\n") for row in rows)
        table[:], table.tag = [block], "div"


def _is_numbers(cell: Element) -> bool:
    return all(map(str.isdigit, " ".join(cell.itertext()).split()))
