"""Reduces a body to the few tags and attributes that both the snapshot and the Markdown writer use."""

import re
from collections.abc import Callable
from functools import cache

from lxml import etree

from webtoskill.content.dom.roles import Role, RoleIndex
from webtoskill.content.dom.tree import (
    GONE,
    HEADINGS,
    Element,
    discard,
    first,
    holds,
    raw_text,
    set_text,
    text_of,
    within,
    wrap_content,
)
from webtoskill.content.elements import callouts, counters, formulas, tables, tooltips
from webtoskill.content.write import links

# lxml's HTML writer would re-escape `href` and `src`, which breaks signed addresses.
ADDRESS = "x-address"
BLOCKS = (*HEADINGS, "p", "div", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd", "table", "hr")
INLINES = ("a", "strong", "em", "del", "sup", "sub", "code", "span", "abbr")
_SAME = (*BLOCKS, *INLINES, "tr", "td", "th", "img", "br", formulas.INLINE, "x-task")
_DIVISIONS = (
    "section article main header footer aside nav figure figcaption details summary address center form fieldset "
    "legend hgroup body"
)
_TAGS: dict[object, str] = {
    **{tag: tag for tag in _SAME},
    **dict.fromkeys(_DIVISIONS.split(), "div"),
    **dict.fromkeys(("i", "var", "cite", "dfn"), "em"),
    **dict.fromkeys(("tt", "kbd", "samp"), "code"),
    **dict.fromkeys(("s", "strike"), "del"),
    **dict.fromkeys(("menu", "dir"), "ul"),
    "b": "strong",
    "abbr": "span",
    tooltips.TAG: "abbr",
}
_SPANS_WITH_IDS = etree.XPath("descendant::span/@id/..")
_BULLETED = ("ul", "dl", "li")  # an item may stand in no list
_SET_APART = frozenset({"code", "strong", "a", *BLOCKS})  # a term with none of these is made bold
_KEPT = {"pre": ("lang",), "ol": ("start", "type"), "li": ("value",), "abbr": ("title",), "img": ("referrerpolicy",)}
_SAFE_LINK = re.compile(r"(?!(?:javascript|vbscript|data|blob|file|about):)[a-z][a-z\d+.-]*:", re.IGNORECASE)
_IMAGE = ("http://", "https://", "data:image/")


def simplify(root: Element, found: RoleIndex, resolve: Callable[[str], str]) -> None:
    _apply_roles(root, found)
    _add_drawn_punctuation(root)
    tables.tidy(root)
    _reduce(root, resolve)
    for heading in list(root.iter(*HEADINGS)):
        _make_one_line(heading)
    _lift_blocks(root)
    etree.strip_tags(root, "span")
    _flatten_code(root)
    _tidy_lists(root)
    counters.keep_mentioned(root)
    etree.strip_tags(root, "span")


def _apply_roles(root: Element, found: RoleIndex) -> None:
    for box in found[Role.ADMONITION]:
        callouts.quote(box)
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
    # These loops over the whole tree run in C, and leave most elements with nothing to be done in Python.
    etree.strip_attributes(root, "class", "style", "align", "valign", "translate", "dir")
    for element in _SPANS_WITH_IDS(root):
        element.tag = "a"  # links may point here
    etree.strip_tags(root, "span")
    link_address = cache(lambda href: links.escaped(address) if _SAFE_LINK.match(address := resolve(href)) else "")
    for element in root.iter():
        old = element.tag
        tag = _TAGS.get(old, "span")
        if pairs := element.items():
            _reduce_attributes(element, tag, dict(pairs), link_address, resolve)
            if tag == "span" and element.get("id"):
                tag = "a"
        if tag != old:
            element.tag = tag
    for image in [image for image in root.iter("img") if not image.get(ADDRESS)]:
        discard(image)
        image.tag = "a"


def _reduce_attributes(
    element: Element, tag: str, attributes: dict[str, str], link_address: links.Rewrite, resolve: links.Rewrite
) -> None:
    element.attrib.clear()
    if tag == "a":
        if "href" in attributes and (address := link_address(attributes["href"])):
            element.set(ADDRESS, address)
    elif tag == "img":
        element.set(ADDRESS, _image_address(attributes.get("src", "").strip(), resolve))
        element.set("alt", " ".join(attributes.get("alt", "").split()))
    if tag in _KEPT:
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


def _make_one_line(heading: Element) -> None:
    """A Markdown heading is one line. A fence in it would turn the rest of the page's text into code."""
    for part in list(heading.iterdescendants(*BLOCKS, "tr", "td", "th")):
        if part.tag == "pre":
            part.tag, part.text = "code", text_of(part)
            part.attrib.pop("lang", None)
        else:
            part.tag = "a" if part.get("id") else "span"
        part.text, part.tail = " " + (part.text or ""), " " + (part.tail or "")
    own = [link for link in heading.iter("a") if "#" in link.get(ADDRESS, "")]
    title = text_of(heading) if own else ""
    for link in own:
        if text_of(link) == title:  # a heading that links to itself
            del link.attrib[ADDRESS]


def _lift_blocks(root: Element) -> None:
    """Turns inline elements that hold blocks into blocks. A linked card keeps its link on its title."""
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
        for holder in [] if within(heading, "blockquote", "table", "ol") else list(heading.iterancestors(*_BULLETED)):
            for part in [holder, *holder.iterchildren("li", "dt", "dd")]:
                part.tag = "div"
    for nested in list(root.iter("ul", "ol")):
        before = nested.getprevious()
        if before is not None and before.tag == "li" and not (before.tail or "").strip():
            before.append(nested)
    for term in list(root.iter("dt")):
        if not any(part.tag in _SET_APART for part in term.iterdescendants()):
            wrap_content(term, "strong")
