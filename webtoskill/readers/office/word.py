"""Edits a Word file's XML so that the parser keeps its signs, superscripts, code, comments and embedded HTML."""

import re
from functools import partial

from lxml import etree

from webtoskill.content.dom.tree import Element
from webtoskill.readers.office.additions import Additions
from webtoskill.readers.office.code import mark_code_blocks
from webtoskill.readers.office.package import (
    KEEP_SPACES,
    Package,
    add_child,
    all_text,
    attribute,
    local_name,
    relation_id,
    text_in,
)
from webtoskill.readers.office.placeholders import Placeholders
from webtoskill.readers.office.web_page import html_in
from webtoskill.readers.office.word_headings import mark_headings
from webtoskill.readers.office.word_styles import Styles
from webtoskill.readers.typefaces import symbols_of

_POSITIONS = {"superscript": "sup", "subscript": "sub"}
_NOT_IN_CODE = tuple(
    f"{{*}}{name}"
    for name in (
        "drawing",
        "pict",
        "object",
        "oMath",
        "footnoteReference",
        "endnoteReference",
        "numPr",
        "moveFrom",
        "commentReference",
    )
)
# Samples of requests are often pasted in the font of the prose.
_JSON_LINE = re.compile(r"""\s*(?:[][{}][][{},\s]*$|[][{\s]*"[\w.@$-]+"\s*:)""")
_CHARACTER_CODE = re.compile(r"[0-9A-Fa-f]{2,4}")


def edit(package: Package, main: str, additions: Additions) -> None:
    styles = Styles(next(map(package.xml, package.related(main, "styles")), None))
    comments = {
        attribute(comment, "id"): " ".join(map(all_text, comment.iter("{*}p")))
        for name in package.related(main, "comments")
        for comment in package.xml(name).iter("{*}comment")
    }
    for name in (main, *package.related(main, "footnotes", "endnotes")):
        root = package.xml(name)
        _spell_out_signs(root, styles)
        printed_title = mark_headings(root, styles)
        additions.title = additions.title or printed_title
        mark_code_blocks(root.iter("{*}p"), partial(_is_code, styles=styles), additions.placeholders)
        _mark_runs(root, styles, additions.placeholders)
        for reference in root.findall(".//{*}commentReference"):
            if comment := comments.get(attribute(reference, "id"), "").strip():
                _replace_by_text(reference, f" (Comment: {comment})")
        for chunk in root.findall(".//{*}altChunk"):
            _embed(chunk, package, name, additions)
        package.save(name, root)


def _spell_out_signs(root: Element, styles: Styles) -> None:
    """The parser drops what is not in a `t` element, so that "-5 °C" would become "5 C"."""
    for element in list(root.iter("{*}noBreakHyphen", "{*}sym", "{*}ruby", "{*}checkBox")):
        match local_name(element):
            case "noBreakHyphen":
                _replace_by_text(element, "-")
            case "sym":
                _replace_by_text(element, _symbol(element))
            case "ruby":
                _replace_by_text(element, "".join(map(all_text, element.iterfind("{*}rubyBase"))))
            case "checkBox" if (run := next(element.iterancestors("{*}r"), None)) is not None:
                run.addprevious(box := run.makeelement(run.tag))
                add_child(box, "t", "☑" if _is_checked(element) else "☐")
    for run in root.iter("{*}r"):
        for piece in run.iterfind("{*}t"):
            if piece.text and max(piece.text) >= "\uf000":
                piece.text = piece.text.translate(symbols_of(styles.font(run)))


def _symbol(element: Element) -> str:
    if not _CHARACTER_CODE.fullmatch(code := attribute(element, "char")):
        return ""
    number = int(code, 16)
    is_unicode = 0xFF < number < 0xD800
    return chr(number) if is_unicode else symbols_of(attribute(element, "font")).get(number | 0xF000, "\ufffd")


def _is_checked(box: Element) -> bool:
    state = next((state for name in ("checked", "default") for state in box.iter(f"{{*}}{name}")), None)
    return state is not None and attribute(state, "val") not in ("0", "false")


def _is_code(paragraph: Element, styles: Styles) -> bool:
    runs = (run for run in paragraph.iter("{*}r") if text_in(run).strip())
    if not (all(map(styles.is_code, runs)) or _JSON_LINE.match(all_text(paragraph))) or styles.is_heading(paragraph):
        return False
    has_link = any(all_text(link).strip() == all_text(paragraph).strip() for link in paragraph.iter("{*}hyperlink"))
    return not has_link and next(paragraph.iter(*_NOT_IN_CODE), None) is None


def _mark_runs(root: Element, styles: Styles, placeholders: Placeholders) -> None:
    """Superscripts, subscripts, and code within a line."""
    for run in root.iter("{*}r"):
        if not (text := text_in(run)):
            continue
        is_code = text.isascii() and styles.is_code(run) and not any(map(styles.is_heading, run.iterancestors("{*}p")))
        if tag := _POSITIONS.get(styles.position(run), "code" * is_code):
            for piece in run.iterfind("{*}t"):
                piece.text = placeholders.tagged(tag, piece.text or "")


def _embed(chunk: Element, package: Package, part: str, additions: Additions) -> None:
    """Programs that export a web page as a Word file leave it inside as HTML, for Word to convert on opening."""
    relation = package.relations(part).get(relation_id(chunk))
    page = html_in(package.read(relation.target)) if relation and relation.target in package.names else None
    if page is None:
        additions.note_missing_object()
        return
    chunk.clear()
    chunk.tag = etree.QName(etree.QName(chunk).namespace, "p").text
    add_child(add_child(chunk, "r"), "t", additions.placeholders.add(page.html, page.text, is_block=True))


def _replace_by_text(element: Element, text: str) -> None:
    element.clear()
    element.tag, element.text = etree.QName(etree.QName(element).namespace, "t").text, text
    element.set(KEEP_SPACES, "preserve")
