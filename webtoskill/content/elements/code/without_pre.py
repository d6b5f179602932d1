"""Finds code that its tag, name or style announces, although it is no `pre`. `shapes` finds the rest."""

import re
from itertools import islice

from webtoskill.content import decisions
from webtoskill.content.dom.tree import HEADINGS, Element, holds, raw_text, style_of, within
from webtoskill.content.elements.code import blocks, editors, gutters, languages, syntax
from webtoskill.content.elements.code.hints import LINE_TAGS, Part, keeps_spaces, part_of
from webtoskill.content.elements.code.lines import collapse_spaces

_DIVISIONS = ("div", "figure", "section", "main", "article", "body")
_DIAGRAM_SOURCES = ("data-source", "data-code", "data-original-code", "data-chart", "data-content")


def rescue_scripts(root: Element) -> None:
    """SyntaxHighlighter may keep a sample in a script."""
    for script in root.iter("script"):
        if script.get("type") == "syntaxhighlighter":
            script.tag = "pre"
            script.text = (script.text or "").strip().removeprefix("<![CDATA[").removesuffix("]]>")


def convert_tags(root: Element) -> None:
    """Gives the tag `pre` to each block of code, and takes it from what is none."""
    for element in list(root.iter("xmp", "listing", "code", "pre")):
        if element.tag == "pre":
            if "CodeMirror-line" in element.get("class", "") or (len(element) and _is_picture(element)):
                element.tag = "div"
        elif element.tag != "code" or (_may_have_lines(element) and _is_block(element)):
            element.tag = "pre"
    for table in [table for table in root.iter("table") if not within(table, "pre")]:
        gutters.remove_table_column(table)


def convert_boxes(boxes: list[Element]) -> None:
    """Tidies those of the boxes, named or styled like code, that are blocks of code."""
    for box in boxes:
        if box.getparent() is not None and _prepare_box(box):
            blocks.tidy(box)


def _prepare_box(box: Element) -> bool:
    """Returns whether the box is a block of code, and if so leaves it ready to be read as one."""
    if box.tag in ("pre", "td", "table", "tr", "li") or holds(box, "pre", *HEADINGS):
        return False
    if editors.reduce_to_lines(box):
        return True
    if re.search("mermaid|plantuml", box.get("class", "")):
        return _prepare_diagram(box)
    if holds(box, "svg", "p", "img", "table", "ul", "dl"):
        return False
    if holds(box, "br") and not keeps_spaces(box):
        collapse_spaces(box)
        return True
    if any(part_of(part) is Part.LINE for part in box.iterdescendants("div")) or "font-family" in style_of(box):
        return True
    return "\n" in raw_text(box).strip() and not holds(box, "div")


def _prepare_diagram(box: Element) -> bool:
    """Prefers a diagram's source, which an attribute may still hold, to its drawing."""
    if source := next(filter(None, map(box.get, _DIAGRAM_SOURCES)), ""):
        decisions.note(" ".join(box.itertext()), "diagram", "the labels of a drawing whose source is kept")
        box[:], box.text = [], source
    elif "\n" in raw_text(box).strip() and not holds(box, "svg"):
        for label_break in box.iter("br"):
            label_break.tag, label_break.text = "span", "" if (label_break.tail or "")[:1] == "\n" else "<br/>"
    return not holds(box, "svg", "p", "img", "object")


def _is_picture(pre: Element) -> bool:
    """A diagram that a script drew in place of its source, or a picture alone."""
    is_diagram = "mermaid" in pre.get("class", "") and holds(pre, "svg")
    return is_diagram or (holds(pre, "img") and not raw_text(pre).strip())


def _may_have_lines(code: Element) -> bool:
    """A quick test that passes over the thousands of plain code spans on a reference page."""
    count = len(code)
    return count > 1 or "\n" in (code.text or "") or bool(count and len(code[0]))


def _is_block(code: Element) -> bool:
    """Whether a `code` element outside any `pre` is laid out as a block. Collapses its spaces as a browser would."""
    parent = code.getparent()
    if parent is None or within(code, "pre") or holds(code, "pre"):
        return False
    if parent.tag in ("p", "a") and not holds(code, "br"):
        return False
    if sum(child.tag in LINE_TAGS or part_of(child) is Part.LINE for child in code) > 1 and not within(code, "p"):
        return True
    is_alone = len(parent) == 1 and not ((parent.text or "") + (code.tail or "")).strip()
    if is_alone and len(code.findall("br")) > 1:
        is_free = parent.tag in ("p", "div", "blockquote") and not within(code, "table")
        if is_free and not keeps_spaces(code):
            collapse_spaces(code)
        return is_free
    if is_alone and parent.tag == "div" and languages.of(list(islice(code.iterancestors(), 2))):
        return True
    holder = parent.getparent() if parent.tag == "span" and is_alone else parent
    stands_apart = holder is not None and holder.tag in _DIVISIONS and not (code.tail or "").strip()
    return stands_apart and _keeps_line_breaks(code, is_alone)


def _keeps_line_breaks(code: Element, is_alone: bool) -> bool:
    text = raw_text(code).strip()
    if "\n" not in text or holds(code, "br"):
        return False
    if keeps_spaces(code) or re.search(r"\blang(uage)?-", code.get("class", "")):
        return True
    return is_alone and syntax.reads_as_code(text.split("\n"))
