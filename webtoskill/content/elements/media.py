"""Every kind of picture becomes an `img` with its real address; players and frames become links."""

import base64
import re

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.document import NOT_SAVED
from webtoskill.content.dom.tree import Element, first, rewrite, text_of, within
from webtoskill.content.elements import icons, images, outlines, svg

LONGEST_ALT = 1000  # characters of a drawing's labels, which are all that search can find of it
# A frame of the site's own has been replaced by its content, and a document is followed like a link.
_OTHER_PAGE = re.compile(r"(https?:)?//(?!.*\.(pdf|docx?|xlsx?|pptx?)\b)", re.IGNORECASE)


def tidy(root: Element) -> None:
    for drawing in [drawing for drawing in root.iter("svg") if not within(drawing, "svg")]:
        if drawing.get(icons.KEEP) is not None or outlines.is_figure(drawing):
            address = "data:image/svg+xml;base64," + base64.b64encode(svg.to_file(drawing)).decode()
            _make_image(drawing, address, _labels(drawing))
        else:
            decisions.remove(drawing, "icon", "a small drawing beside the text")
    images.tidy(root)
    for element in list(root.iter("object", "embed", "iframe", "video", "audio")):
        _tidy_embedded(element)
    for canvas in root.iter("canvas"):
        canvas.set(NOT_SAVED, "drawing on a canvas")


def _tidy_embedded(element: Element) -> None:
    source = first(element, "source")
    address = element.get("data-src") or element.get("src") or element.get("data") or ""
    address = address or ("" if source is None else source.get("src") or source.get("data-src", ""))
    title = element.get("title") or element.get("aria-label") or ""
    if element.tag == "embed":  # libxml2 nests the rest of the parent inside it
        element.addprevious(void := etree.Element("span"))
        element.tag, element = "span", void
    if images.PICTURE_FILE.search(address):
        _make_image(element, address, title or text_of(element))
    elif address and element.get("width") not in ("0", "1"):
        decisions.note(" ".join(element.itertext()), "fallback", "shown only where the embedded thing cannot be")
        is_elsewhere = element.tag == "iframe" and _OTHER_PAGE.match(address)
        rewrite(element, "a", title or (element.tag if element.tag in ("video", "audio") else "embedded page"))
        element.attrib.update({"href": address} | ({NOT_SAVED: "embedded page"} if is_elsewhere else {}))
    elif element.tag != "object":
        decisions.remove(element, "fallback", "shown only where the embedded thing cannot be")


def _make_image(element: Element, address: str, alt: str) -> None:
    decisions.note(" ".join(element.itertext()), "drawing", "it is saved as an image")
    rewrite(element, "img")
    element.attrib.update({"src": address, "alt": alt[:LONGEST_ALT]})


def _labels(drawing: Element) -> str:
    parts = (" ".join(part.itertext()) for part in drawing.iter("title", "desc", "text", "foreignobject"))
    return " ".join(" ".join([drawing.get("aria-label", ""), *parts]).split())
