"""Removes text that a site hides from every reader, and keeps what a click would show."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from webtoskill.content.decisions import Decision
from webtoskill.content.dom.roles import OPENING_ATTRIBUTES, Role, Survey, roles_of
from webtoskill.content.dom.tree import (
    HEADINGS,
    Element,
    has_few,
    holds,
    is_inside,
    raw_text,
    set_text,
    text_of,
)

_LONGEST_SHEET = 20_000  # a longer one is a theme's, whose scripts switch its rules
_MOST_NAMES = 50
_NAME = re.compile(r"[.#][A-Za-z_][\w-]*")


def apply_style_sheets(root: Element) -> None:
    """Marks what the page's own style hides by a class or an id that no other rule mentions."""
    sheet = " ".join(style.text or "" for style in root.iter("style") if style.get("media") in (None, "all", "screen"))
    if "none" not in sheet or len(sheet) > _LONGEST_SHEET:
        return
    mentions, names, depth = Counter(_NAME.findall(sheet)), [], 0
    for rule in sheet.split("}"):
        selectors, _, declarations = rule.partition("{")
        if not depth and "{" not in declarations and "display:none" in "".join(declarations.split()):
            names += [name for name in map(str.strip, selectors.rpartition("*/")[2].split(",")) if mentions[name] == 1]
        depth = max(depth + rule.count("{") - 1, 0)
    for name in names[:_MOST_NAMES]:
        test = "@id = $name" if name[0] == "#" else "contains(concat(' ', @class, ' '), concat(' ', $name, ' '))"
        for element in root.xpath(f"body//*[{test}][not(descendant-or-self::pre)]", name=name[1:]):
            element.set("hidden", "")


def hidden_text(root: Element, found: Survey) -> Iterator[Decision]:
    for element in found[Role.SPOKEN]:
        if not holds(element, "pre") and element.tag not in ("h1", "pre", "x-tex") and not _speaks_for_cell(element):
            yield Decision(element, "screen-reader", "it is not shown on a screen")
    if not found[Role.HIDDEN]:
        return
    mentions = " ".join(opener.get(name, "") for opener in found[Role.OPENER] for name in OPENING_ATTRIBUTES)
    opened = set(re.findall(r"[^\s#'\"(),;]+", mentions))
    whole = len(raw_text(root))
    for element in found[Role.HIDDEN]:
        if element.tag in ("td", "th") and "visibility" in element.get("style", ""):
            set_text(element, "")  # it still takes up its column
        elif not (_is_page(element, root, whole) or element.get("id") in opened or _is_panel(element)):
            yield Decision(element, "hidden", "it is hidden, and no control opens it")


def _speaks_for_cell(element: Element) -> bool:
    """Beside an icon, the words for screen readers may be all that a cell says."""
    cell = next((e for e in islice(element.iterancestors(), 3) if e.tag in ("td", "th")), None)
    return cell is not None and has_few(cell, 20) and text_of(cell) == text_of(element)


def _is_page(element: Element, root: Element, whole: int) -> bool:
    """Streamed and faded-in pages arrive with all their content hidden."""
    if len(raw_text(element)) <= whole / 2:
        return False
    if holds(element, "h1") or (holds(element, *HEADINGS) and not holds(root, "h1")):
        return True
    return holds(element, *HEADINGS) and all(is_inside(block, element) for block in root.iter("p"))


def _is_panel(element: Element) -> bool:
    if element.tag in ("span", "a", "textarea"):
        return False
    if Role.PANEL in roles_of(element) or element.get("data-state") in ("closed", "inactive"):
        return True
    before = list(islice(element.itersiblings(preceding=True), 2))
    if any(other.get("onclick") for other in before) or (before and is_disclosure(before[0])):
        return True
    parent = element.getparent()
    if parent is None or not (parent.tag == "details" or Role.PANEL in roles_of(parent)):
        return False
    # Among the paragraphs of an open panel, it is no panel itself.
    is_among_text = any(other.tag == "p" for other in [*before, *islice(element.itersiblings(), 2)])
    return (element.tag == "pre" or holds(element, "pre", "p", "table", "li")) and not is_among_text


def is_disclosure(element: Element) -> bool:
    """Whether it is, or is a heading with, a button that unfolds a section."""
    button = element[0] if element.tag in HEADINGS and len(element) else element
    if button.get("aria-haspopup", "false") != "false":
        return False
    is_named = button.tag == "button" and re.search("accordion|collapsible|spoiler", button.get("class", ""))
    return bool(button.get("aria-expanded") or is_named)
