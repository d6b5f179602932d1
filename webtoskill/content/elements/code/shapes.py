"""Finds code that only its shape gives away: indented lines, a run of line elements, or a JSON tree."""

from copy import deepcopy
from itertools import takewhile

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.tree import HEADINGS, Element, holds, raw_text, set_text, within
from webtoskill.content.elements.code import blocks, gutters, syntax
from webtoskill.content.elements.code.hints import Part, part_of
from webtoskill.content.elements.code.lines import collapse_spaces, shown_text

_NOT_IN_CODE = ("pre", "img", "table", "dl", "blockquote", "math", "iframe", "video", *HEADINGS)
_NOT_IN_LINE = ("p", "ul", "ol", "br", *_NOT_IN_CODE)
_LINE_HOLDERS = ("div", "p", "blockquote", "li", "dd", "td", "section", "figure")
_INDENTS = ("\xa0", " \xa0", "\t", "  ", "\u2003")


def convert(root: Element, named_lines: list[Element]) -> None:
    """`named_lines` are the elements whose class or attribute calls them a line."""
    seen: set[Element] = set()
    for element in list(root.iter("div", "p")):
        text = element.text
        if (text and text[0].isalnum()) or element in seen:  # as most paragraphs start
            continue
        opening = _opening_text(element)
        if opening.startswith(_INDENTS) and "\n" not in opening:
            _convert_run(element, seen)
        elif element.tag == "div" and (opening.lstrip()[:1] in ("{", "[", '"') or opening == "1"):
            _convert_json_tree(element, seen)
    for holder in dict.fromkeys(line.getparent() for line in named_lines):
        if holder is not None and holder is not root:
            _convert_named_lines(holder)
    indented = (br for br in root.iter("br") if _text_after(br).lstrip("\n ").startswith(_INDENTS))
    for holder in dict.fromkeys(next(br.iterancestors(*_LINE_HOLDERS), None) for br in indented):
        if holder is not None and holder is not root:
            _convert_broken_lines(holder)


def _opening_text(element: Element) -> str:
    """The first piece of text, if it stands before any break or block of prose."""
    text = element.text
    if text and not (text.isspace() and "\n" in text):
        return text
    for part in element.iterdescendants():
        if part.tag in _NOT_IN_LINE:
            break
        text = part.text or (None if len(part) else part.tail)
        if text and not (text.isspace() and "\n" in text):
            return text
    return ""


def _text_after(br: Element) -> str:
    following = br.getnext()
    tail = br.tail or ""
    return tail if tail.strip("\n ") or following is None else _opening_text(following)


def _is_line(element: Element) -> bool:
    return not (element.tail or "").strip() and not holds(element, "div", *_NOT_IN_LINE[:3], *_NOT_IN_CODE)


def _convert_run(indented: Element, seen: set[Element]) -> None:
    """Joins an indented line and the lines of code around it, each of which is a block of its own."""

    def belongs(other: Element) -> bool:
        if other.tag != indented.tag or other in seen or not _is_line(other):
            return False
        line = raw_text(other).strip("\n")
        return not line.strip() or syntax.is_code_line(line) or (line.startswith(_INDENTS) and line.isascii())

    holder = indented.getparent()
    if holder is None or not _is_line(indented) or within(indented, "pre", "code"):
        return
    before = list(takewhile(belongs, indented.itersiblings(preceding=True)))
    run = [*reversed(before), indented, *takewhile(belongs, indented.itersiblings())]
    lines = [raw_text(line).strip("\n") for line in run]
    if syntax.has_indents(lines) and syntax.reads_as_code(lines):
        run[0].addprevious(block := etree.Element("pre"))
        for line in run:
            line.tail = None
            block.append(line)
        blocks.tidy(block)
    seen.update(run)


def _convert_named_lines(holder: Element) -> None:
    """Converts a box that holds nothing but line elements, as highlighters without `pre` write it."""
    if holder.tag not in (*_LINE_HOLDERS, "span", "code") or holds(holder, *_NOT_IN_CODE):
        return
    parts = [part for part in holder if part.tag != "br" and not gutters.is_marked_gutter(part)]
    if (holder.text or "").strip() or not all(map(_is_named_line, parts)):
        return
    lines = [raw_text(part).strip().lstrip("0123456789") for part in parts]
    # Poems come in line elements too, but not in coloured tokens.
    is_highlighted = len(parts) > 1 and all(_has_tokens(part) for part, line in zip(parts, lines, strict=True) if line)
    if is_highlighted or syntax.reads_as_code(lines):
        _make_block(holder)


def _is_named_line(part: Element) -> bool:
    return not (part.tail or "").strip() and (part_of(part) is Part.LINE or "data-line" in part.attrib)


def _has_tokens(line: Element) -> bool:
    return any("color" in span.get("style", "") or "token" in span.get("class", "") for span in line.iter("span"))


def _convert_broken_lines(holder: Element) -> None:
    """Converts a block whose lines end in `br` and are indented with no-break spaces."""
    if holds(holder, "div", "p", "ul", "ol", *_NOT_IN_CODE) or within(holder, "pre"):
        return
    collapse_spaces(trial := deepcopy(holder))
    lines = shown_text(trial).split("\n")
    if syntax.has_indents(lines) and syntax.reads_as_code(lines):
        collapse_spaces(holder)
        _make_block(holder)


def _convert_json_tree(box: Element, seen: set[Element]) -> None:
    """Converts the nested boxes or lists with which a viewer draws JSON."""
    if not raw_text(box).rstrip().endswith(("}", "]")) or holds(box, "p", *_NOT_IN_CODE) or within(box, "pre"):
        return
    seen.update(box.iter("div"))  # a branch of something larger is not converted by itself
    collapse_spaces(trial := deepcopy(box))
    text, numbers = gutters.split_off_numbers(shown_text(trial))
    if code := syntax.indented_json(text):
        decisions.note(numbers, gutters.RULE, "a rising number before each line")
        set_text(box, code)
        box.set("data-language", "json")
        _make_block(box)


def _make_block(holder: Element) -> None:
    """Makes the holder's content a code block, and keeps the place that links to the holder or into it land on."""
    block = etree.Element("pre", {name: value for name, value in holder.items() if name != "id"})
    block.text, holder.text = holder.text, None
    block.extend(list(holder))
    holder.tag = "div" if holder.tag in ("p", "span", "code") else holder.tag
    holder.extend(etree.Element("a", id=name) for part in block.iter() if (name := part.get("id")))
    holder.append(block)
    blocks.tidy(block)
