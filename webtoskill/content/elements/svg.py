"""Makes SVG safe to open: one cleaner for drawings that stand in a page and for downloaded files."""

import re
from copy import deepcopy

from lxml import etree

from webtoskill.content.dom.tree import Element

_MAY_RUN = re.compile(rb"script|\son[a-z]+\s*=|<!ENTITY|&#|foreignObject", re.IGNORECASE)
_ACTIVE_TAGS = ("{*}script", "{*}iframe", "{*}object", "{*}embed")
_XML_NAME = re.compile(r"[A-Za-z][A-Za-z\d-]*")
# The HTML parser lowers names that SVG spells in mixed case.
_MIXED_CASE = """viewBox preserveAspectRatio markerWidth markerHeight markerUnits refX refY gradientUnits
    gradientTransform patternUnits patternContentUnits patternTransform clipPathUnits maskUnits maskContentUnits
    filterUnits stdDeviation textLength lengthAdjust startOffset spreadMethod pathLength linearGradient radialGradient
    clipPath foreignObject textPath feBlend feColorMatrix feComposite feDropShadow feFlood feGaussianBlur feMerge
    feMergeNode feOffset"""
_SVG_NAMES = {name.lower(): name for name in _MIXED_CASE.split()}


def clean_file(data: bytes) -> bytes | None:
    """Returns a downloaded SVG file without its scripts, or None if the bytes are not SVG."""
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(recover=True, resolve_entities="internal"))
    except etree.XMLSyntaxError:
        return None
    if root is None or str(root.tag).rpartition("}")[2] != "svg":
        return None
    if not _MAY_RUN.search(data):
        return data
    _remove_scripts(root)
    return etree.tostring(root)


def to_file(inline: Element) -> bytes:
    """Returns an `svg` element of an HTML page as a file that stands alone and has no scripts."""
    root = deepcopy(inline)
    etree.strip_elements(root, "set", "animate", with_tail=False)
    for element in root.iter():
        _spell_as_xml(element)
    _remove_scripts(root)
    for label in root.iterfind(".//foreignObject/*"):
        label.set("xmlns", "http://www.w3.org/1999/xhtml")
    root.set("xmlns", "http://www.w3.org/2000/svg")
    return etree.tostring(root, with_tail=False)


def _spell_as_xml(element: Element) -> None:
    """Restores mixed-case names, and drops names that XML forbids and references to other files."""
    tag = str(element.tag)
    element.tag = _SVG_NAMES.get(tag, tag if _XML_NAME.fullmatch(tag) else "g")
    attributes = [(name.removeprefix("xlink:"), value) for name, value in element.items()]
    element.attrib.clear()
    for name, value in attributes:
        is_outside = name in ("href", "src") and not value.startswith(("#", "data:image/"))
        if _XML_NAME.fullmatch(name) and not name.startswith("xmlns") and not is_outside:
            element.set(_SVG_NAMES.get(name, name), value)


def _remove_scripts(root: Element) -> None:
    etree.strip_elements(root, *_ACTIVE_TAGS, with_tail=False)
    for element in root.iter(etree.Element):
        for name, value in element.items():
            if name.lower().startswith("on") or "javascript:" in "".join(value.lower().split()):
                del element.attrib[name]
