"""Finds each image's real address, wherever a lazy loader keeps it."""

import re
from collections import Counter

from lxml import etree

from webtoskill.content.dom.tree import Element, discard, holds, raw_text, text_of

LONGEST_PLACEHOLDER = 400  # characters; a longer `data:` address is a picture in its own right
PICTURE_FILE = re.compile(r"\.(svg|png|jpe?g|gif|webp|avif|bmp)([?#!@]|$)", re.IGNORECASE)
# Loaders agree that these hold the real address, whatever `src` says.
_LAZY_ATTRIBUTE = re.compile(r"data-(src|original(-src)?|actualsrc|echo)|.*lazy.*")
_ADDRESS_ATTRIBUTE = re.compile(r"src|url|origin|image|img|file")
_OTHER_PICTURE = re.compile(
    r"dark|error|fallback|placeholder|hover|thumb|blur|srcset|^(alt|title|style|class|id|on.*)$"
)
_PLACEHOLDER = re.compile(r"(blank|load(ing|er)|placeholder|spacer|pixel|transparent|lazy)[^/]*$", re.IGNORECASE)
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?=\s|$)|\s+(\d+(?:\.\d+)?)[wx]|(?=\s|$))")
_BACKGROUND = re.compile(r"""background(?:-image)?:[^;]*?url\(\s*["']?([^"')]+)""")


def rescue_fallbacks(root: Element) -> None:
    """A lazy picture's only real address may be inside `noscript`."""
    for fallback in list(root.iter("noscript")):
        if holds(fallback, "img") and not text_of(fallback):
            before = fallback.getprevious()
            if before is not None and before.tag == "img":
                discard(before)
            fallback.tag = "span"


def rescue_referrer_policy(body: Element) -> None:
    """Authors paste `<meta name="referrer">` into their text to make images load. A copy outlives the cleaning."""
    for meta in list(body.iter("meta")):
        if meta.get("name", "").lower() == "referrer":
            etree.SubElement(body.getroottree().getroot(), "meta", name="referrer", content=meta.get("content", ""))


def convert_backgrounds(boxes: list[Element]) -> None:
    """Gives an `img` to each empty box that has the role of an image, or a picture's address for a lazy loader."""
    for box in boxes:
        if box.tag not in ("div", "span", "figure") or holds(box, "img", "svg") or raw_text(box).strip():
            continue
        painted = _BACKGROUND.search(box.get("style", ""))
        lazy = (value for name, value in box.items() if name.startswith("data-") and PICTURE_FILE.search(value))
        if address := next(lazy, painted and painted[1]):
            etree.SubElement(box, "img", src=address, alt=box.get("aria-label") or box.get("data-alt") or "")


def tidy(root: Element) -> None:
    for element in list(root.iter("picture", "amp-img", "mip-img")):
        if not holds(element, "img"):
            etree.SubElement(element, "img", {name: element.get(name, "") for name in ("src", "srcset", "alt")})
    images = list(root.iter("img"))
    # One `src` that stands for several other addresses is a placeholder, whatever it is called.
    pairs = {(image.get("src"), other) for image in images if (other := _other_address(image))}
    stands_for = Counter(source for source, _ in pairs)
    for image in images:
        address = _address(image, is_shared=stands_for[image.get("src")] > 1)
        if address == image.get("src") and {image.get("width"), image.get("height")} <= {"0", "1"}:  # a tracking pixel
            discard(image)
        else:
            image.attrib.update({"src": address, "alt": image.get("alt") or image.get("title", "")})


def _address(image: Element, is_shared: bool) -> str:
    source = image.get("src", "").strip()
    if lazy := next((value for name, value in _addresses(image) if _LAZY_ATTRIBUTE.fullmatch(name)), ""):
        return lazy
    is_waiting = is_shared or source.startswith("data:") or "lazy" in image.get("class", "").lower()
    is_placeholder = not source or bool(_PLACEHOLDER.search(source[-LONGEST_PLACEHOLDER:]) and source[:5] != "data:")
    is_placeholder = is_placeholder or (source.startswith("data:") and len(source) < LONGEST_PLACEHOLDER)
    if (is_waiting or is_placeholder) and (other := _other_address(image)):
        return other
    if is_placeholder or any(name.endswith("srcset") and name != "srcset" for name in image.attrib):
        return _largest_in_set(image) or source or image.get("data-src", "")
    return source


def _addresses(element: Element) -> list[tuple[str, str]]:
    """The attributes other than `src` that hold the address of a picture."""
    return [
        (name, value.strip())
        for name, value in element.items()
        if name != "src" and not _OTHER_PICTURE.search(name) and _is_address(name, value.strip())
    ]


def _is_address(name: str, value: str) -> bool:
    if value.startswith(("data:", "{", "[")):
        return False
    is_named = _ADDRESS_ATTRIBUTE.search(name) or _LAZY_ATTRIBUTE.fullmatch(name)
    return bool(PICTURE_FILE.search(value) or (is_named and re.search(r"[/?]", value) and not name.endswith("type")))


def _other_address(image: Element) -> str:
    """An address in another attribute of the image, or in the data of a wrapper that holds only it."""
    found = _addresses(image)
    parent = image.getparent()
    if not found and parent is not None and len(parent) == 1:
        found = [(name, value) for name, value in _addresses(parent) if name.startswith("data-")]
    return found[0][1] if found else ""


def _largest_in_set(image: Element) -> str:
    picture = next(image.iterancestors("picture"), image)
    sets = (
        value
        for element in (image, *picture.iter("source"))
        for name, value in sorted(element.items(), key=lambda pair: pair[0] == "srcset")
        if name.endswith("srcset") and not value.startswith("data:")
    )
    choices = _CANDIDATE.findall(next(filter(None, sets), "").strip(", \n\t"))
    return max(choices, key=lambda choice: float(choice[1] or 1))[0] if choices else ""
