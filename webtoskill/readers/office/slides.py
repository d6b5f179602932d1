"""Edits a PowerPoint file's XML so that the parser keeps its code and superscripts, and its slides apart."""

from lxml import etree

from webtoskill.content.dom.tree import Element
from webtoskill.readers.office.additions import Additions
from webtoskill.readers.office.code import mark_code_blocks
from webtoskill.readers.office.package import Package, add_child, attribute, relation_id, text_in
from webtoskill.readers.office.placeholders import Placeholders
from webtoskill.readers.typefaces import is_code_font, symbols_of

_TITLES = ("title", "ctrTitle")
_FOOTERS = ("ftr", "dt", "sldNum")


def edit(package: Package, main: str, additions: Additions) -> None:
    relations = package.relations(main)
    for number, entry in enumerate(package.xml(main).iterfind("{*}sldIdLst/{*}sldId"), 1):
        if not (relation := relations.get(relation_id(entry))) or relation.target not in package.names:
            additions.missing.append("slide that its file lacks")
            continue
        slide = package.xml(relation.target)
        if number > 1:
            _ensure_title(slide, f"Slide {number}")
        mark_code_blocks(slide.iter("{*}p"), _is_code, additions.placeholders)
        for run in slide.iter("{*}r"):
            _mark_run(run, additions.placeholders)
        package.save(relation.target, slide)


def _ensure_title(slide: Element, fallback: str) -> None:
    """Without a title, a slide's text would run on under that of the slide before."""
    written = [paragraph for paragraph in slide.iter("{*}p") if text_in(paragraph).strip()]
    roles = set(map(_role, written))
    shapes = slide.find("{*}cSld/{*}spTree")
    if shapes is None or roles.intersection(_TITLES) or not roles.difference(_FOOTERS):
        return
    shapes.insert(0, title := add_child(shapes, "sp"))
    add_child(add_child(add_child(title, "nvSpPr"), "nvPr"), "ph").set("type", "title")
    paragraph = etree.SubElement(add_child(title, "txBody"), written[0].tag)
    add_child(add_child(paragraph, "r"), "t", fallback)


def _role(text: Element) -> str:
    """The type of the placeholder shape that holds it, if any."""
    shape = next(text.iterancestors("{*}sp"), text)
    return attribute(shape.find("{*}nvSpPr/{*}nvPr/{*}ph"), "type")


def _has_code_font(run: Element) -> bool:
    return is_code_font(attribute(run.find("{*}rPr/{*}latin"), "typeface")) and _role(run) not in _TITLES


def _is_code(paragraph: Element) -> bool:
    runs = [run for run in paragraph.iterfind("{*}r") if text_in(run).strip()]
    return bool(runs) and all(map(_has_code_font, runs)) and paragraph.find(".//{*}oMath") is None


def _mark_run(run: Element, placeholders: Placeholders) -> None:
    piece = run.find("{*}t")
    if piece is None or not piece.text:
        return
    piece.text = piece.text.translate(symbols_of(attribute(run.find("{*}rPr/{*}sym"), "typeface")))
    if shift := attribute(run.find("{*}rPr"), "baseline").strip("0%"):
        piece.text = placeholders.tagged("sub" if shift.startswith("-") else "sup", piece.text)
    elif _has_code_font(run):
        piece.text = placeholders.tagged("code", piece.text)
