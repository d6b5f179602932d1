"""Every kind of picture becomes an `img` with its real address; players and frames become links."""

import base64
import re

from lxml import etree

from webtoskill.content.dom.tree import Element, discard, first, holds, rewrite, text_of, within
from webtoskill.content.elements.svg import to_file

_LAZY = ("data-src", "data-original", "data-lazy-src", "data-actualsrc", "data-original-src", "data-lazy", "data-echo")
_STAND_IN = re.compile(r"(blank|loading|placeholder|spacer|pixel|transparent|lazy)[^/]*$", re.IGNORECASE)
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s+(\d+(?:\.\d+)?)[wx]|(?=\s|$))")
_PICTURE_FILE = re.compile(r"\.(svg|png|jpe?g|gif|webp)([?#]|$)", re.IGNORECASE)
_PLACEHOLDER_LENGTH = 400
_LARGEST_ICON = 64
_LONGEST_ALT = 300


def rescue_fallbacks(root: Element) -> None:
    """A lazy picture's only real address may be inside `noscript`."""
    for fallback in list(root.iter("noscript")):
        if holds(fallback, "img") and not text_of(fallback):
            before = fallback.getprevious()
            if before is not None and before.tag == "img":
                discard(before)
            fallback.tag = "span"


def tidy(root: Element) -> None:
    for icon in list(root.iter("svg", "i")):
        _spell_out(icon)
    for element in list(root.iter("picture", "amp-img")):
        if not holds(element, "img"):
            etree.SubElement(element, "img", {name: element.get(name, "") for name in ("src", "srcset", "alt")})
    for svg in [svg for svg in root.iter("svg") if not within(svg, "svg")]:
        if _is_figure(svg):
            _make_image(svg, _as_data(svg), svg.get("aria-label") or _labels(svg))
        else:
            discard(svg)
    for image in list(root.iter("img")):
        if {image.get("width"), image.get("height")} <= {"0", "1"}:  # a tracking pixel
            discard(image)
        else:
            image.set("src", _address(image))
    for element in list(root.iter("object", "embed", "iframe", "video", "audio")):
        _tidy_embedded(element)


def _spell_out(icon: Element) -> None:
    """A tick or a cross that is all a cell holds gives way to its name."""
    cell = icon.getparent()
    is_alone = (
        cell is not None
        and cell.tag == "td"
        and icon.getnext() is None
        and icon.getprevious() is None
        and cell.get("class") != "icon"
    )
    name = icon.get("aria-label") or icon.get("title")
    if cell is not None and is_alone and name and not text_of(cell) and not _is_figure(icon):
        icon.tag, icon.text = "span", name


def _is_stand_in(address: str) -> bool:
    return len(address) < _PLACEHOLDER_LENGTH and (address.startswith("data:") or bool(_STAND_IN.search(address)))


def _address(image: Element) -> str:
    if lazy := next((value for value in map(image.get, _LAZY) if value and not value.startswith("data:")), None):
        return lazy
    source = image.get("src", "").strip() or image.get("data-src", "")
    if source and not _is_stand_in(source) and not image.get("data-srcset"):
        return source
    picture = next(image.iterancestors("picture"), image)
    sets = (tag.get(name) for tag in (image, *picture.iter("source")) for name in ("data-srcset", "srcset"))
    choices = _CANDIDATE.findall(next(filter(None, sets), "").strip(", \n\t"))
    return max(choices, key=lambda choice: float(choice[1] or 1))[0] if choices else source


def _tidy_embedded(element: Element) -> None:
    source = first(element, "source")
    address = element.get("src") or element.get("data") or element.get("data-src") or ""
    address = address or ("" if source is None else source.get("src", ""))
    title = element.get("title") or element.get("aria-label") or ""
    if element.tag == "embed":  # libxml2 nests the rest of the parent inside it
        element.addprevious(void := etree.Element("span"))
        element.tag, element = "span", void
    if _PICTURE_FILE.search(address):
        _make_image(element, address, title or text_of(element))
    elif address and element.get("width") not in ("0", "1"):
        label = title or (element.tag if element.tag in ("video", "audio") else "embedded page")
        rewrite(element, "a", label)
        element.set("href", address)
    elif element.tag != "object":
        discard(element)


def _make_image(element: Element, address: str, alt: str) -> None:
    rewrite(element, "img")
    element.attrib.update({"src": address, "alt": alt[:_LONGEST_ALT]})


def _labels(svg: Element) -> str:
    return " ".join(filter(None, map(text_of, svg.iter("title", "text", "foreignobject"))))


def _is_figure(svg: Element) -> bool:
    if not holds(svg, "path", "rect", "circle", "line", "polygon", "polyline", "ellipse", "text", "image"):
        return False
    if within(svg, "button", "summary", "h1", "h2", "h3", "h4") or (holds(svg, "symbol") and not holds(svg, "use")):
        return False
    if holds(svg, "text", "foreignobject"):
        return True
    if svg.get("aria-hidden") == "true" or re.search("icon|logo", svg.get("class", ""), re.IGNORECASE):
        return False
    if drawn := re.fullmatch(r"(\d{1,6})[.\d]*(px|pt)?", svg.get("width") or svg.get("height") or ""):
        return int(drawn[1]) > _LARGEST_ICON
    # Icon sets draw one or two shapes on a large, nearly square canvas.
    canvas = re.fullmatch(r"(?:\S+[ ,]+){2}(\d{3,6})\S*[ ,]+(\d{2,6})\S*", svg.get("viewbox", "")[:80])
    if canvas and int(canvas[1]) > 1.3 * int(canvas[2]) and len(svg) > 1 and not within(svg, "a"):
        return True
    return within(svg, "figure") or (svg.get("role") == "img" and holds(svg, "title")) or len(list(svg.iter())) > 10


def _as_data(drawing: Element) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(to_file(drawing)).decode()
