"""Notes and warnings become quotes, so that they stay apart from the text around them."""

import re
from itertools import islice

from lxml import etree

from webtoskill.content.dom.roles import Role, RoleIndex, spelled_out
from webtoskill.content.dom.tree import HEADINGS, Element, has_few_children, holds, prepend, raw_text, text_of, within
from webtoskill.text import words

FEWEST_WORDS = 4  # beside an icon; fewer make a label, a badge or a file name
MOST_WRAPPERS = 3  # around a callout's icon
MOST_PARTS = 20  # children of a callout, and so the most that are looked at for each icon
_BOXES = ("div", "aside", "section", "p")
_KIND = "data-callout-kind"
_DANGERS = frozenset({"warning", "caution", "important"})
_WELL_KNOWN = _DANGERS | {"note", "tip", "admonition"}
_DANGER = re.compile(r"(?<![a-z])(warning|danger|caution|error)\b")
_LABEL = re.compile(
    r"(?i)\W*(note|tip|hint|info|important|warning|caution|danger|注意|警告|提示|说明|說明|重要|危险|危險|须知)\W*"
)
_KIND_NAME = re.compile(f"{_LABEL.pattern}|{_DANGER.pattern}")
_LONGEST_LABEL = len("⚠️ Important:")
_SIGN = re.compile(r"[ℹ⚠❗‼💡📘📝📌🚧🚨🚫🛑👍🔔]\ufe0f?")
_CALLOUT_ICON = re.compile(r"info|alert|warn|exclamation|bulb|callout", re.IGNORECASE)
_PAINTED = re.compile(r"(^|[\s:])(bg-|border(-[ls]\b|\s|$))|background|border(-left)?:")
_TITLES = etree.XPath("descendant::*[contains(@class, 'itle') or contains(@class, 'ead')]")


def find(root: Element, found: RoleIndex) -> None:
    """Adds the callouts that no name gives away to the survey: a box that opens with an icon, a sign or a label."""
    shaped = [box for icon in root.iter("svg", "i") if (box := _box_of_icon(icon)) is not None]
    for outer in root.iter("div", "aside", "section"):
        opener = _opener(outer) if outer.get("class") or outer.get("style") else None
        if opener is not None and (box := _box_of_label(opener, opener.text or "")) is not None:
            shaped.append(box)
    named = set(found[Role.ADMONITION])
    for box in shaped:
        if box is not root and named.isdisjoint((box, *box.iterancestors())):
            found[Role.ADMONITION].append(box)
            named.add(box)
    for box in found[Role.ADMONITION]:
        _note_kind(box)


def quote(box: Element) -> None:
    """A box of a well-known kind may have a heading as its label; any other box with headings holds sections."""
    is_footnote = re.search("footnote|citation", box.get("class", ""))  # Sphinx gives these the role of a note
    if box.tag not in _BOXES or is_footnote or within(box, "blockquote", "table"):
        return
    kinds = _WELL_KNOWN.intersection(box.get("class", "").split())
    if holds(box, "h1") or len(list(islice(box.iter(*HEADINGS), 2))) > bool(kinds):
        return
    box.tag = "blockquote"
    kind = box.get(_KIND, "")
    if kind and not holds(box, "strong", "b", *HEADINGS) and not _TITLES(box) and not _says_kind(box, kind):
        prepend(box, label := etree.Element("p"))
        etree.SubElement(label, "strong").text = kind.title()


def _opener(box: Element) -> Element | None:
    """The innermost element that a box starts with."""
    for _ in range(MOST_WRAPPERS):
        if (inner := next(iter(box), None)) is None:
            break
        box = inner
    return box if box.text and len(box.text.strip()) <= _LONGEST_LABEL else None


def _note_kind(box: Element) -> None:
    """Notes a danger that only a colour or an icon tells. Of a callout's kinds, only that changes the meaning."""
    kinds = _WELL_KNOWN.intersection(box.get("class", "").split())
    for icon in box.iter("i") if kinds else ():  # Asciidoctor names the kind in an icon's tooltip
        if icon.get("title", "").lower() in kinds and not text_of(icon):
            title = icon.attrib.pop("title")
            if title.lower() in _DANGERS:
                icon.tag, icon.text = "strong", title
    names = [value for name, value in box.items() if name != "class" and name != "id"]
    names += [spelled_out(name) for name in box.get("class", "").split() if "-" in name or "_" in name]
    if danger := _DANGER.search(" ".join(names).lower().replace("_", "-")):
        box.set(_KIND, danger[1])


def _says_kind(box: Element, kind: str) -> bool:
    opening = next(filter(None, map(str.strip, box.itertext())), "")
    return kind in text_of(box).lower() or bool(_LABEL.fullmatch(opening))


def _opened_boxes(opener: Element) -> list[Element]:
    """The ancestors that start with the opener, up to the first that holds something after it too."""
    boxes: list[Element] = []
    inner = opener
    for box in islice(opener.iterancestors(), MOST_WRAPPERS):
        if not has_few_children(box, MOST_PARTS):
            return []
        before = (raw_text(other) + (other.tail or "") for other in inner.itersiblings(preceding=True))
        if (box.text or "").strip() or any(map(str.strip, before)) or box.tag not in (*_BOXES, "span"):
            return []
        boxes.append(box)
        if (inner.tail or "").strip() or any(raw_text(other).strip() for other in inner.itersiblings()):
            return boxes
        inner = box
    return []


def _is_box_of_text(box: Element) -> bool:
    if box.tag not in _BOXES or box.get("role") == "tabpanel" or holds(box, "button", "input", "table", *HEADINGS):
        return False
    return not within(box, "a", "button", "summary", "nav", "td") and len(words(raw_text(box))) >= FEWEST_WORDS


def _painted_wrapper(box: Element) -> Element | None:
    """The box, or the wrapper that holds only it, if that has a background or a border."""
    parent = box.getparent()
    for part in (box, parent) if parent is not None and len(parent) == 1 else (box,):
        if part.tag in _BOXES and _PAINTED.search(f"{part.get('class', '')} {part.get('style', '')}"):
            return part
    return None


def _box_of_icon(icon: Element) -> Element | None:
    if (icon.tag == "i" and raw_text(icon).strip()) or not (boxes := _opened_boxes(icon)):
        return None
    box = boxes[-1]
    if _LABEL.fullmatch(text_of(box)):  # the icon is in the callout's title
        return _box_of_label(box, text_of(box))
    if not _is_box_of_text(box) or (box.find(".//a[@href]") is not None and _is_card(box)):
        return None
    names = " ".join(f"{part.get('class', '')} {part.get('data-icon', '')}" for part in (icon, *boxes[:-1]))
    # The kind may also be the value of one of the box's own attributes, as in `data-panel-type="error"`.
    is_typed = any(name.startswith("data-") and _KIND_NAME.fullmatch(value) for name, value in box.items())
    painted = _painted_wrapper(box)
    return box if painted is None and box.tag != "p" and (is_typed or _CALLOUT_ICON.search(names)) else painted


def _is_card(box: Element) -> bool:
    """Whether a link is all that its first line says."""
    opening = next(filter(None, map(str.strip, box.itertext())), "")
    return any(text_of(link) == opening for link in islice(box.iter("a"), 1))


def _box_of_label(opener: Element, text: str) -> Element | None:
    is_sign = bool(_SIGN.fullmatch(text.strip()))
    if not (is_sign or _LABEL.fullmatch(text)) or not (boxes := _opened_boxes(opener)):
        return None
    box = boxes[-1]
    if not _is_box_of_text(box):
        return None
    # A paragraph that starts with "Note:" is set apart enough, and a wrapper of many blocks is a section.
    has_loose_text = any((child.tail or "").strip() for child in box)
    is_titled_box = box.tag != "p" and not has_loose_text and len(box) <= MOST_WRAPPERS
    painted = _painted_wrapper(box)
    return box if painted is None and is_titled_box and box.get("class") else painted
