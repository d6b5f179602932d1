"""Makes SVG safe to open: one cleaner for drawings that stand in a page and for downloaded files."""

import re
from copy import deepcopy

from lxml import etree

from webtoskill.content.dom.tree import Element, make_printable

# Beside scripts: what embeds another document, and what changes the base of addresses or loads a page.
_ACTIVE_TAGS = frozenset(
    {"script", "handler", "listener", "iframe", "frame", "object", "embed", "base", "meta", "link"}
)
_ANIMATIONS = frozenset({"set", "animate"})
_ADDRESSES = frozenset({"href", "src", "srcset", "action", "formaction", "poster", "background", "base"})
_SAFE_DATA = re.compile(r"data:(image/(png|jpe?g|gif|webp|avif|bmp)|font/|application/(x-)?font)", re.IGNORECASE)
_NESTED_SVG = re.compile(r"data:image/svg\+xml", re.IGNORECASE)
_SAFE_LINK = re.compile(r"(https?:|mailto:|[^:]*([/?#]|$))", re.IGNORECASE)
_CSS_ADDRESS = re.compile(r"""@import[^;]*;?|url\(\s*(?!["']?\s*(?:#|data:))[^)]*\)?""", re.IGNORECASE)
_REMOVED = "removed"
_XML_NAME = re.compile(r"[A-Za-z][A-Za-z\d-]*")
# The HTML parser lowers names that SVG spells in mixed case.
_MIXED_CASE = """viewBox preserveAspectRatio markerWidth markerHeight markerUnits refX refY gradientUnits
    gradientTransform patternUnits patternContentUnits patternTransform clipPathUnits maskUnits maskContentUnits
    filterUnits attributeName stdDeviation textLength lengthAdjust startOffset spreadMethod pathLength
    linearGradient radialGradient
    clipPath foreignObject textPath feBlend feColorMatrix feComposite feDropShadow feFlood feGaussianBlur feMerge
    feMergeNode feOffset"""
_SVG_NAMES = {name.lower(): name for name in _MIXED_CASE.split()}


def clean_file(data: bytes) -> bytes | None:
    """Returns a downloaded SVG file as UTF-8 without anything that runs or loads, or None if the bytes are not SVG.

    The file is always written anew from its parsed tree, so what a viewer reads is what was checked.
    """
    parser = etree.XMLParser(
        recover=True, resolve_entities="internal", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError:
        return None
    if root is None or _local_name(root.tag) != "svg":
        return None
    etree.strip_tags(root, etree.Entity)
    make_printable(root)
    _remove_active_parts(root)
    return etree.tostring(root, encoding="utf-8")


def to_file(inline: Element) -> bytes:
    """Returns an `svg` element of an HTML page as a file that stands alone and has no scripts."""
    root = deepcopy(inline)
    _remove_active_parts(root)
    for element in root.iter():
        _spell_as_xml(element)
    for label in root.iterfind(".//foreignObject/*"):
        label.set("xmlns", "http://www.w3.org/1999/xhtml")
    root.set("xmlns", "http://www.w3.org/2000/svg")
    return etree.tostring(root, with_tail=False)


def _spell_as_xml(element: Element) -> None:
    """Restores mixed-case names, and drops names that XML forbids."""
    tag = str(element.tag)
    element.tag = _SVG_NAMES.get(tag, tag if _XML_NAME.fullmatch(tag) else "g")
    attributes = [(name.removeprefix("xlink:"), value) for name, value in element.items()]
    element.attrib.clear()
    for name, value in attributes:
        if _XML_NAME.fullmatch(name) and not name.startswith("xmlns"):
            element.set(_SVG_NAMES.get(name, name), value)


def _remove_active_parts(root: Element) -> None:
    for element in list(root.iter(etree.Element)):
        tag = _local_name(element.tag)
        if tag in _ACTIVE_TAGS or (tag in _ANIMATIONS and _animates_address(element)):
            element.clear(keep_tail=True)
            element.tag = _REMOVED
        elif tag == "style":
            element.text = _CSS_ADDRESS.sub("", "".join(element.itertext()))
            del element[:]
        for name, value in element.items():
            if not _is_safe(tag, _local_name(name), value):
                del element.attrib[name]
    etree.strip_elements(root, _REMOVED, with_tail=False)


def _animates_address(animation: Element) -> bool:
    targets = [_local_name(value.strip()) for name, value in animation.items() if _local_name(name) == "attributename"]
    return any(target in _ADDRESSES or target.startswith("on") for target in targets)


def _is_safe(tag: str, name: str, value: str) -> bool:
    """A link may lead to a web page. Any other address stays inside the file."""
    if name not in _ADDRESSES:
        return not name.startswith("on") and not _CSS_ADDRESS.search(value)
    address = "".join(value.split())
    if tag == "a" and name == "href":
        return bool(_SAFE_LINK.match(address))
    # No viewer runs the scripts of an SVG that is shown as an image.
    is_image = tag in ("image", "img") and _NESTED_SVG.match(address)
    return address.startswith("#") or bool(_SAFE_DATA.match(address) or is_image)


def _local_name(name: object) -> str:
    """A tag or attribute name in lower case, without its namespace or prefix."""
    return re.sub(r".*[}:]", "", str(name)).lower()
