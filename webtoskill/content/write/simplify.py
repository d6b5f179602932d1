"""Reduces a body to the few tags and attributes that both the snapshot and the Markdown writer use."""

import re
from collections.abc import Callable
from itertools import islice

from lxml import etree

from webtoskill.content.dom.roles import Role, Survey
from webtoskill.content.dom.tree import (
    GONE,
    HEADINGS,
    Element,
    discard,
    first,
    holds,
    prepend,
    raw_text,
    set_text,
    text_of,
    within,
    wrap_content,
)
from webtoskill.content.elements import counters, formulas, tables
from webtoskill.content.write import links

# lxml's HTML writer would re-escape `href` and `src`, which breaks signed addresses.
ADDRESS = "x-address"
BLOCKS = (*HEADINGS, "p", "div", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "table", "hr")
INLINES = ("a", "strong", "em", "del", "sup", "sub", "code", "span")
_SAME = (*BLOCKS, *INLINES, "tr", "td", "th", "img", "br", formulas.INLINE, "x-task")
_DIVISIONS = (
    "section article main header footer aside nav figure figcaption details summary address center form fieldset "
    "legend hgroup body"
)
_TAGS = {
    **{tag: tag for tag in _SAME},
    **dict.fromkeys(_DIVISIONS.split(), "div"),
    **dict.fromkeys(("i", "var", "cite", "dfn"), "em"),
    **dict.fromkeys(("tt", "kbd", "samp"), "code"),
    **dict.fromkeys(("s", "strike"), "del"),
    **dict.fromkeys(("menu", "dir"), "ul"),
    "b": "strong",
}
_DANGERS = frozenset({"warning", "caution", "important"})
_KINDS = _DANGERS | {"note", "tip", "admonition"}
_DANGER = re.compile(r"-(warning|danger|caution)\b")
_TITLES = etree.XPath("descendant::*[contains(@class, 'itle') or contains(@class, 'ead')]")
_KEPT = {"pre": ("lang",), "ol": ("start", "type"), "li": ("value",)}
_SAFE_LINK = re.compile(r"(?!(?:javascript|vbscript|data|blob|file|about):)[a-z][a-z\d+.-]*:", re.IGNORECASE)
_IMAGE = ("http://", "https://", "data:image/")


def simplify(root: Element, found: Survey, resolve: Callable[[str], str]) -> None:
    _apply_roles(root, found)
    _add_drawn_punctuation(root)
    tables.tidy(root, found[Role.TABLE])
    _reduce(root, resolve)
    _lift_blocks(root)
    etree.strip_tags(root, "span")
    _flatten_code(root)
    _tidy_lists(root)
    counters.keep_mentioned(root)
    etree.strip_tags(root, "span")


def _apply_roles(root: Element, found: Survey) -> None:
    for box in found[Role.ADMONITION]:
        if box.tag in ("div", "aside", "section", "p") and not within(box, "blockquote", "table"):
            _quote(box)
    for label in [*found[Role.LABEL], *root.iter("summary", "legend", "caption")]:
        _write_as_bold_line(label)
    for signature in found[Role.SIGNATURE]:
        if signature.tag == "dt" and not holds(signature, "br", formulas.INLINE):
            _write_as_code(signature)


def _write_as_bold_line(label: Element) -> None:
    if label.tag not in (GONE, *HEADINGS) and not holds(label, "pre", "p", *HEADINGS):
        wrap_content(label, "strong")
        label.tag = "caption" if label.tag == "caption" else "p"


def _add_drawn_punctuation(root: Element) -> None:
    """Writes the quotation marks that a browser draws around `q`, and parentheses around a ruby reading."""
    for reading in root.iter("rt"):
        if (before := reading.getprevious()) is None or before.tag != "rp":
            reading.text, reading.tail = "(" + (reading.text or ""), ")" + (reading.tail or "")
    for quotation in root.iter("q"):
        quotation.text, quotation.tail = "“" + (quotation.text or ""), "”" + (quotation.tail or "")


def _quote(box: Element) -> None:
    """A box of a well-known kind may have a heading as its label; any other box with headings holds sections."""
    kinds = _KINDS.intersection(box.get("class", "").split())
    if holds(box, "h1") or len(list(islice(box.iter(*HEADINGS), 2))) > bool(kinds):
        return
    box.tag = "blockquote"
    danger = _DANGER.search(f"{box.get('class')} -{box.get('data-callout-type')}")
    if (
        danger
        and not holds(box, "strong", "b", *HEADINGS)
        and not _TITLES(box)
        and danger[1] not in text_of(box).lower()
    ):
        prepend(box, label := etree.Element("p"))  # only a colour or an icon said so
        etree.SubElement(label, "strong").text = danger[1].title()
    # Asciidoctor names the kind only in an icon's tooltip. Of the kinds, only danger changes the meaning.
    for icon in box.iter("i"):
        if kinds & _DANGERS and icon.get("title", "").lower() in kinds and not text_of(icon):
            icon.tag, icon.text = "strong", icon.get("title")


def _write_as_code(signature: Element) -> None:
    """Sphinx spells a signature in dozens of spans, and may end it with a link to the source."""
    source = [link for link in signature.iterchildren("a") if text_of(link).startswith("[") and not link.tail]
    for link in source:
        signature.remove(link)
    set_text(signature, text_of(signature))
    wrap_content(signature, "code").tail = " "
    signature.extend(source)


def _reduce(root: Element, resolve: Callable[[str], str]) -> None:
    """Gives every element one of the few known tags, and drops the attributes that no writer reads."""
    etree.strip_attributes(root, "class")  # most elements have no other, and this is far quicker than the loop
    for element in root.iter():
        old = str(element.tag)
        tag = _TAGS.get(old, "span")
        if pairs := element.items():
            _reduce_attributes(element, tag, dict(pairs), resolve)
            if tag == "span" and element.get("id"):
                tag = "a"  # spans are stripped later, and links may point here
        if tag != old:
            element.tag = tag
    for image in [image for image in root.iter("img") if not image.get(ADDRESS)]:
        discard(image)
        image.tag = "a"


def _reduce_attributes(element: Element, tag: str, attributes: dict[str, str], resolve: Callable[[str], str]) -> None:
    element.attrib.clear()
    if tag == "a":
        address = resolve(attributes["href"]) if "href" in attributes else ""
        if _SAFE_LINK.match(address):
            element.set(ADDRESS, links.escaped(address))
    elif tag == "img":
        element.set(ADDRESS, _image_address(attributes.get("src", "").strip(), resolve))
        element.set("alt", " ".join(attributes.get("alt", "").split()))
    elif tag in _KEPT:
        element.attrib.update({name: attributes[name] for name in _KEPT[tag] if name in attributes})
    if name := attributes.get("id"):
        element.set("id", name)
    if tag == "a" and (alias := attributes.get("name")) and alias != name:
        element.set("name" if name else "id", alias)


def _image_address(source: str, resolve: Callable[[str], str]) -> str:
    if source.startswith("data:"):
        address = "".join(source.split()) if source.partition(",")[0].endswith(";base64") else source
    else:
        address = source and resolve(source).partition("#")[0]
    return links.escaped(address) if address.startswith(_IMAGE) else ""


def _lift_blocks(root: Element) -> None:
    """Turns inline elements that hold blocks into blocks. A linked card keeps its link on its title."""
    for heading in list(root.iter(*HEADINGS)):
        for part in heading.iterdescendants("p", "div"):
            part.tag, part.text, part.tail = "span", " " + (part.text or ""), " " + (part.tail or "")
        for link in islice(heading.iter("a"), 3):
            if "#" in link.get(ADDRESS, "") and text_of(link) == text_of(heading):
                del link.attrib[ADDRESS]
    for block in list(root.iter(*BLOCKS)):
        parent = block.getparent()
        while parent is not None and parent.tag in INLINES and block is not root:
            parent.tag = "div"
            if address := parent.attrib.pop(ADDRESS, None):
                _link_title(parent, address)
            parent = parent.getparent()


def _link_title(card: Element, address: str) -> None:
    title = first(card, *HEADINGS)
    if title is None:
        leaves = (block for block in card.iter("p", "div") if not holds(block, *BLOCKS))
        title = next((leaf for leaf in leaves if text_of(leaf) or holds(leaf, "img")), None)
    if title is not None:
        wrap_content(title, "a").set(ADDRESS, address)


def _flatten_code(root: Element) -> None:
    """A code span holds only text; a link that fills one goes around it."""
    for code in [code for code in root.iter("code") if len(code) and not within(code, "code")]:
        if holds(code, "img", "br", formulas.INLINE):
            _split_code(code)
            continue
        for script in code.iter("sup", "sub"):
            script.text = ("^" if script.tag == "sup" else "_") + (script.text or "")
        text, link = raw_text(code), next((link for link in code.iter("a") if link.get(ADDRESS)), None)
        set_text(code, text)
        for husk in code:
            husk.tag = "a"
        if link is not None and raw_text(link).strip() == text.strip():
            wrap_content(code, "code")
            name = code.attrib.pop("id", None)
            code.tag = "a"
            code.attrib.update({ADDRESS: link.get(ADDRESS, "")} | ({"id": name} if name else {}))


def _split_code(code: Element) -> None:
    """Each run of text becomes a code span of its own, around the breaks and pictures."""
    etree.strip_tags(code, *INLINES)
    code.tag = "span"
    for holder in [None, *code]:
        piece = etree.Element("code")
        if holder is None:
            piece.text, code.text = code.text, None
            code.insert(0, piece)
        else:
            piece.text, holder.tail = holder.tail, None
            holder.addnext(piece)


def _tidy_lists(root: Element) -> None:
    # A bulleted list of whole sections, as Javadoc writes them, is layout.
    for heading in list(root.iter(*HEADINGS)):
        for holder in [] if within(heading, "blockquote", "table", "ol") else list(heading.iterancestors("ul", "dl")):
            for part in [holder, *holder.iterchildren("li", "dt", "dd")]:
                part.tag = "div"
    for nested in list(root.iter("ul", "ol")):
        before = nested.getprevious()
        if before is not None and before.tag == "li" and not (before.tail or "").strip():
            before.append(nested)
    for term in list(root.iter("dt")):
        if not holds(term, "code", "strong", "a", *BLOCKS):
            wrap_content(term, "strong")
