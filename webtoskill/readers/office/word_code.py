"""Marks the code in a Word file. Authors set it in a font such as Consolas; the parser knows it only by a style."""

from lxml import etree

from webtoskill.content.dom.tree import Element
from webtoskill.readers.typefaces import is_code_font

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STYLE_ID = "WebToSkillCode"
_NOT_IN_CODE = ("hyperlink", "drawing", "pict", "object", "footnoteReference", "numPr", "outlineLvl")


def mark_code(document: Element, styles: Element) -> bool:
    """Gives the style "Source Code" to each paragraph that is all in a code font. Returns whether there was any."""
    coded = {style.get(f"{_W}styleId", "") for style in styles.iter(f"{_W}style") if _has_code_font(style)}
    headings = {style.get(f"{_W}styleId") for style in styles.iter(f"{_W}style") if _is_heading_style(style)}
    found = False
    last: Element | None = None  # the line of code before, if there is one
    for paragraph in document.iter(f"{_W}p"):
        runs = [run for run in paragraph.iter(f"{_W}r") if (run.findtext(f"{_W}t") or "").strip()]
        is_code = all(_is_code(run, paragraph, coded) for run in runs) if runs else last is not None
        if not (is_code and _style_of(paragraph) not in headings and _may_be_block(paragraph)):
            last = None
            continue
        _restyle(paragraph)
        found = True
        if runs:
            last = paragraph
        elif last is not None:  # the parser drops an empty paragraph
            etree.SubElement(etree.SubElement(last, f"{_W}r"), f"{_W}br")
    style = etree.SubElement(styles, f"{_W}style", {f"{_W}type": "paragraph", f"{_W}styleId": _STYLE_ID})
    etree.SubElement(style, f"{_W}name", {f"{_W}val": "Source Code"})
    return found


def _is_heading_style(style: Element) -> bool:
    name = style.find(f"{_W}name")
    is_named = name is not None and name.get(f"{_W}val", "").lower().startswith("heading")
    return is_named or style.find(f"{_W}pPr/{_W}outlineLvl") is not None


def _style_of(element: Element) -> str:
    """The id of a paragraph's or a run's style."""
    style = element.find(f"{_W}pPr/{_W}pStyle" if element.tag == f"{_W}p" else f"{_W}rPr/{_W}rStyle")
    return "" if style is None else style.get(f"{_W}val", "")


def _has_code_font(element: Element) -> bool | None:
    """None if it names no font."""
    fonts = element.find(f"{_W}rPr/{_W}rFonts[@{_W}ascii]")
    return None if fonts is None else is_code_font(fonts.get(f"{_W}ascii", ""))


def _is_code(run: Element, paragraph: Element, coded: set[str]) -> bool:
    if (own := _has_code_font(run)) is not None:
        return own
    return _style_of(run) in coded or _style_of(paragraph) in coded


def _may_be_block(paragraph: Element) -> bool:
    """A code block would lose a link, a picture, a note, or its place in a list, a table or the outline."""
    if next(paragraph.iter(*(_W + tag for tag in _NOT_IN_CODE)), None) is not None:
        return False
    row = next(paragraph.iterancestors(f"{_W}tr"), None)
    return row is None or len(row.findall(f"{_W}tc")) == 1


def _restyle(paragraph: Element) -> None:
    for old in paragraph.findall(f"{_W}pPr"):
        paragraph.remove(old)
    paragraph.insert(0, properties := etree.Element(f"{_W}pPr"))
    etree.SubElement(properties, f"{_W}pStyle", {f"{_W}val": _STYLE_ID})
    for tab in paragraph.iterfind(f"{_W}r/{_W}tab"):  # the parser would make it one space
        tab.tag, tab.text = f"{_W}t", "    "
        tab.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
