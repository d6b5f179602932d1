"""The one parse of a page, with its address and title, and without the tricks of its framework or CDN."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from webtoskill import urls
from webtoskill.content.dom.nesting import parse_tree
from webtoskill.content.dom.tree import Element, is_inside, make_printable, rewrite, text_of, within

FROM_SOURCE = "data-from-source"  # marks a platform's own text, which is a page whatever it says
NOT_SAVED = "data-not-saved"  # marks a link that stands in for something, and names it: "embedded sheet"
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
# What React shows in a slot until the streamed part arrives.
_STAND_IN = re.compile(rb'(<template id="B:\w+"></template>)(?:[^<]++|<(?!!--/?\$|template))*+<!--/\$-->')
_PLAIN_SELECTOR = re.compile(r"[\w.#> -]+", re.ASCII)
_CLASS_OR_ID = re.compile(r"[.#]([\w-]+)")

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
    data = _UNSTORABLE.sub(b"", data)
    if b'<div hidden id="S:' in data:
        data = _STAND_IN.sub(rb"\1", data)
    root = parse_tree(data, url)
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
    if b"data-cfemail" in data:
        _restore_addresses(document.body)
    _place_streamed_parts(document.body)
    return document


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
