"""The one parse of a page, nested as a browser would nest it."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeAlias

from lxml import etree

from webtoskill import urls
from webtoskill.content.dom.tree import HEADINGS, Element, holds, is_inside, make_printable, rewrite, text_of, within
from webtoskill.errors import WebToSkillError

FROM_SOURCE = "data-from-source"  # marks a platform's own text, which is a page whatever it says
NOT_SAVED = "data-not-saved"  # marks a link that stands in for something, and names it: "embedded sheet"
DEEPEST_NESTING = 2048  # libxml2's own limit
_CONTROLS = bytes([*range(9), 11, *range(14, 32), 127])
_FORM_FEED_AS_SPACE = bytes.maketrans(b"\x0c", b" ")
# lxml refuses to store these characters, so a tree that holds one cannot be edited.
_UNSTORABLE = re.compile(
    rb"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|[xX]0*(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-fA-F]));?"
)
# What `printable` removes beside those, as UTF-8 or as a character reference. A fixed start makes each search quick.
_MAYBE_UNPRINTABLE = tuple(
    map(
        re.compile,
        (
            rb"\xc2[\x80-\x9f]",
            rb"\xf3\xa0",
            rb"&#(?:0*(?:(?:12[7-9]|1[3-5]\d)(?!\d)|917)|[xX]0*(?i:(?:7f|[89][\da-f])(?![\da-f])|e00))",
        ),
    )
)
# libxml2 drops what follows the end of the body, and nests what follows a `wbr` inside it.
_MISREAD = re.compile(rb"<(?:/body|/html|/?wbr|/BODY|/HTML|WBR)\s*/?>")
# libxml2 ends these at the first block inside them, and then reports their real end tag.
_CUT_SHORT = re.compile(r"Unexpected end tag : (h[1-6]|pre|a|b|i|u|tt|font|span|small|big|address)$")
# What React shows in a slot until the streamed part arrives.
_STAND_IN = re.compile(rb'(<template id="B:\w+"></template>)(?:[^<]++|<(?!!--/?\$|template))*+<!--/\$-->')
_PLAIN_SELECTOR = re.compile(r"[\w.#> -]+", re.ASCII)
_CLASS_OR_ID = re.compile(r"[.#]([\w-]+)")
_DISGUISE = "webtoskill-"
_NOT_IN_HEADINGS = ("pre", "table", "tr", "td", "th", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", *HEADINGS)
_IN_HEAD = frozenset({"title", "meta", "link", "base", "style", "script", "noscript", "template"})

# The style sheets that a page links, each condensed by `css.sheets`, or None if it could not be read.
Sheets: TypeAlias = tuple[str | None, ...]


@dataclass
class Document:
    root: Element
    url: str
    base_url: str
    title: str
    sheets: Sheets = ()
    source: str = ""  # HTML that has every class and id of the tree

    @property
    def has_computed_styles(self) -> bool:
        """Whether a browser rendered it, and wrote on each element what the style sheets do to it."""
        return self.root.get("data-computed-styles") is not None

    @property
    def body(self) -> Element:
        body = self.root.find("body")
        return etree.SubElement(self.root, "body") if body is None else body

    def may_match(self, css: str) -> bool:
        """False if the source lacks a class or id that the selector needs, which is far quicker than selecting."""
        names = _CLASS_OR_ID.findall(css) if _PLAIN_SELECTOR.fullmatch(css) else ()
        return all(name in self.source for name in names)

    def meta(self, *names: str) -> str:
        """The content of the first of these meta tags that has any."""
        found = {(tag.get("name") or tag.get("property") or "").lower(): tag for tag in self.root.iter("meta")}
        contents = (" ".join(found[name].get("content", "").split()) for name in names if name in found)
        return next(filter(None, contents), "")


def parse(html: str, url: str, sheets: Sheets = ()) -> Document:
    text = html.lstrip("\ufeff").replace("\ufffe", "").replace("\uffff", "")
    data = text.encode(errors="replace").translate(_FORM_FEED_AS_SPACE, _CONTROLS)
    data = _MISREAD.sub(b"", _UNSTORABLE.sub(b"", data))
    if b'<div hidden id="S:' in data:
        data = _STAND_IN.sub(rb"\1", data)
    root, cut_short = _parse(data, url)
    if cut_short:
        names = "|".join(cut_short).encode()
        root, _ = _parse(re.sub(rb"(?i)<(/?)(?=(?:%s)[\s>])" % names, rb"<\1" + _DISGUISE.encode(), data), url)
        _undisguise(root, cut_short)
    if any(pattern.search(data) for pattern in _MAYBE_UNPRINTABLE):
        make_printable(root)

    base = root.find("head/base[@href]")
    title = next((tag for tag in root.iter("title") if not within(tag, "svg")), None)
    document = Document(
        root=root,
        url=url,
        base_url=(base is not None and urls.resolver(url)(base.get("href", ""))) or url,
        title="" if title is None else text_of(title),
        sheets=sheets,
        source=html,
    )
    _repair(document)
    if b"data-cfemail" in data:
        _restore_addresses(document.body)
    _place_streamed_parts(document.body)
    return document


def _parse(data: bytes, url: str) -> tuple[Element, list[str]]:
    """The tree, and the names of the elements that libxml2 closed too early."""
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root: Element | None = etree.fromstring(data or b" ", parser)
    errors = [error.message.strip() for error in parser.error_log]
    if any("Excessive depth" in error for error in errors):
        raise WebToSkillError(f"{url} nests elements more than {DEEPEST_NESTING} deep; leave it out with --exclude.")
    cut_short = sorted({found[1] for error in errors if (found := _CUT_SHORT.match(error))})
    return etree.Element("html") if root is None else root, cut_short


def _undisguise(root: Element, names: list[str]) -> None:
    for name in names:
        for element in list(root.iter(_DISGUISE + name)):
            element.tag = name
    # These hold their markup as text.
    for element in root.iter("script", "textarea", "xmp", "title"):
        element.text = (element.text or "").replace(f"<{_DISGUISE}", "<").replace(f"</{_DISGUISE}", "</")


def _repair(document: Document) -> None:
    body = document.body
    # libxml2 leaves newer elements in the head.
    strays = [child for child in document.root.iterfind("head/*") if child.tag not in _IN_HEAD]
    if strays:
        strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), None
        body[:0] = strays
    for heading in [heading for heading in body.iter(*HEADINGS) if len(heading) and holds(heading, *_NOT_IN_HEADINGS)]:
        for badge in heading.iterfind(".//small/pre"):  # a version beside the title
            badge.tag, badge.text = "span", f" {badge.text or ''}"
        if holds(heading, *_NOT_IN_HEADINGS):
            _close_early(heading)
    # It also nests an item in the one before, when that one's end tag is left out.
    for item in reversed([item for item in body.iter("li", "dt", "dd") if _parent_tag(item) not in ("ul", "ol", "dl")]):
        holder = next(item.iterancestors("li", "dt", "dd", "ul", "ol", "dl", "menu", "td", "blockquote"), None)
        if holder is not None and holder.tag in ("li", "dt", "dd") and (holder.tag == "li") == (item.tag == "li"):
            for moved in reversed([item, *item.itersiblings()]):
                holder.addnext(moved)


def _parent_tag(element: Element) -> object:
    return None if (parent := element.getparent()) is None else parent.tag


def _close_early(heading: Element) -> None:
    """A heading without an end tag ends at its first block."""
    inner = etree.Element(heading.tag)
    inner.text, heading.text, heading.tag = heading.text, None, "div"
    blocks = ("p", "div", *_NOT_IN_HEADINGS)
    inner.extend(list(takewhile(lambda child: next(child.iter(*blocks), None) is None, heading)))
    heading.insert(0, inner)


def _restore_addresses(body: Element) -> None:
    """Cloudflare masks all that looks like an e-mail address, even `user@host` in code; the first byte is the key."""
    for mask in body.findall(".//*[@data-cfemail]"):
        if re.fullmatch(r"([\da-f]{2})+", spelled := mask.get("data-cfemail", "")):
            key, *masked = bytes.fromhex(spelled)
            if (address := bytes(byte ^ key for byte in masked).decode(errors="replace")).isprintable():
                rewrite(mask, "span", address)


def _place_streamed_parts(body: Element) -> None:
    """React sends slow parts hidden at the end of the page, and a script moves each to its slot."""
    slots = {slot.get("id", "")[2:]: slot for slot in body.iter("template") if slot.get("id", "")[:2] in ("B:", "P:")}
    for part in body.findall(".//*[@hidden]") if slots else []:
        name = part.get("id", "")
        if name.startswith("S:") and (slot := slots.pop(name[2:], None)) is not None and not is_inside(slot, part):
            slot.tag, slot.text = "span", part.text
            slot.attrib.clear()
            slot.extend(list(part))
            part.text = None
