"""Each tab's label moves to the top of its panel, so that all panels read in sequence."""

import re
from collections.abc import Iterable
from itertools import islice

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.roles import Role, RoleIndex, roles_of
from webtoskill.content.dom.tree import GONE, HEADINGS, Element, discard, holds, prepend, rewrite, size, text_of
from webtoskill.content.elements.code import languages

DEEPEST_STRIP = 3  # wrappers that may lie between a strip of tabs and the level of its panels
LONGEST_LABEL = 100  # characters
MOST_TEXT_BESIDE_LABELS = 19  # characters in a strip, such as "Copy"; more makes it content
_POINTERS = ("aria-controls", "data-bs-target", "data-target", "href", "data-tab", "onclick")
_PANEL_TITLES = ("data-title", "data-label", "data-tab-title", "data-tab-name")
_LABELLED = "data-labelled"


def unfold(root: Element, found: RoleIndex) -> None:
    tabs = dict.fromkeys(tab for tab in found[Role.TAB] if _is_label(tab))
    strips = found[Role.TAB_STRIP]
    by_id = {element.get("id", ""): element for element in root.iterfind(".//*[@id]")} if strips or tabs else {}
    for strip in reversed(strips):
        labels = [] if holds(strip, "pre", "table", *HEADINGS) else _labels(strip, tabs)
        if labels and _holds_only(strip, labels) and _unfold_strip(strip, labels, by_id):
            for label in labels:
                tabs.pop(label, None)
    for holder, labels in _group_by_holder(tabs).items():
        _unfold_loose(holder, labels, by_id)
    for row in dict.fromkeys(button.getparent() for button in root.iter("button")):
        if row is not None and len(row) > 1 and all(child.tag == "button" for child in row):
            _unfold_row(row, may_be_code=True)
    for row in _rows_above(found[Role.HIDDEN]):
        _unfold_row(row, may_be_code=False)
    for panel in found[Role.PANEL]:
        _label_from_attribute(panel)


def _group_by_holder(tabs: Iterable[Element]) -> dict[Element, list[Element]]:
    """Groups the tab buttons that are in no strip by the element that holds them."""
    groups: dict[Element, list[Element]] = {}
    for tab in tabs:
        holder = tab.getparent()
        if holder is not None and holder.tag == "li":
            holder = holder.getparent()
        if holder is not None and (tab.tag == "button" or tab.get("role") == "tab"):
            groups.setdefault(holder, []).append(tab)
    return groups


def _label_from_attribute(panel: Element) -> None:
    """Labels a panel whose tab a script would have made from one of the panel's attributes."""
    title = next(filter(None, map(panel.get, _PANEL_TITLES)), "")
    if title and not panel.get(_LABELLED) and holds(panel, "p", "pre") and not text_of(panel).startswith(title):
        _put_label(panel, title)


def _is_label(element: Element) -> bool:
    return not holds(element, "pre", "table", "ul", *HEADINGS) and size(element) <= LONGEST_LABEL


def _holds_only(strip: Element, labels: list[Element]) -> bool:
    if not all(map(_is_label, labels)) or (holds(strip, "p") and not holds(labels[0], "p")):
        return False
    return size(strip) <= sum(map(size, labels)) + len(labels) + MOST_TEXT_BESIDE_LABELS


def _unfold_strip(strip: Element, labels: list[Element], by_id: dict[str, Element]) -> bool:
    """Moves a strip's labels to their panels. Returns False if the strip is left as it was."""
    if len(labels) > 1 and len({label.get("aria-controls") or label for label in labels}) == 1:
        shown = text_of(labels[0])
        discard(labels[0])
        decisions.note(" ".join(strip.itertext()), "tabs", "buttons that only filter one panel")
        rewrite(strip, "p", shown)
        return True
    # Docsy puts a disabled tab first, as a caption.
    enabled = [label for label in labels if label.get("disabled") is None]
    for chosen in (labels, enabled):
        if panels := chosen and (_named_panels(chosen, by_id) or _following_panels(strip, len(chosen))):
            for label, panel in zip(chosen, panels, strict=True):
                _put_label(panel, text_of(label))
                discard(label)
            decisions.remove(strip, "tabs", "what a strip of tabs holds beside its labels")
            return True
    if strip.get("role") == "tablist":  # only the open panel is in the page
        for label in labels:
            label.tag, label.tail = "strong", " "
    return strip.get("role") == "tablist"


def _unfold_loose(holder: Element, labels: list[Element], by_id: dict[str, Element]) -> None:
    """Unfolds tabs without a strip. Their panels follow the holder, follow the last tab, or each follow their own."""
    own = set(labels)
    rest = [child for child in holder if child.tag not in (GONE, "input", "li") and child not in own]
    panels = _named_panels(labels, by_id) or rest or _following_panels(holder, len(labels))
    for index, label in enumerate(labels):
        if len(panels) == len(labels):
            _put_label(panels[index], text_of(label))
            discard(label)
        else:
            label.tag, label.tail = "strong", " " + (label.tail or "")


def _rows_above(hidden: list[Element]) -> list[Element]:
    """The rows of short, alike boxes that stand just before hidden blocks and their siblings."""
    rows = []
    for group in dict.fromkeys(panel.getparent() for panel in hidden if panel.tag in ("div", "section", "pre")):
        for row in (group[0], group.getprevious()) if group is not None else ():
            while row is not None and len(row) == 1:
                row = row[0]
            if row is not None and len({child.tag for child in row}) == 1 and row[0].tag in ("div", "span", "li"):
                rows.append(row)
    # A box with a hidden part is no row of labels, but a question with its answer.
    shown = (row for row in dict.fromkeys(rows) if not any(Role.HIDDEN in roles_of(label) for label in row))
    return [row for row in shown if _holds_only(row, list(row)) and not holds(row, "p", "a", "img")]


def _unfold_row(holder: Element, may_be_code: bool) -> None:
    """Unfolds a row of nameless labels if as many boxes follow it, and all but one are hidden or all are code."""
    if len(holder) < 2 or not all(text_of(label) and not is_action(label) for label in holder):
        return
    panels = _following_panels(holder, len(holder))
    is_code = may_be_code and bool(panels) and all(panel.tag == "pre" or holds(panel, "pre") for panel in panels)
    shows_one = sum(Role.HIDDEN in roles_of(panel) for panel in panels) == len(holder) - 1
    if is_code or (shows_one and _are_of_one_kind(panels)):
        for label, panel in zip(holder, panels, strict=True):
            _put_label(panel, text_of(label))
            discard(label)
        decisions.remove(holder, "tabs", "what a strip of tabs holds beside its labels")


def _are_of_one_kind(panels: list[Element]) -> bool:
    """Panels share a tag, and a class if all have any. A control and the block that it opens do not."""
    classes = [set(panel.get("class", "").split()) for panel in panels]
    return len({panel.tag for panel in panels}) == 1 and (not all(classes) or bool(set.intersection(*classes)))


def _labels(strip: Element, tabs: dict[Element, None]) -> list[Element]:
    kinds = (list(strip.iter(tag)) for tag in ("label", "button", "li"))
    return strip.findall(".//*[@role='tab']") or next(filter(None, kinds), [child for child in strip if child in tabs])


def _named_panels(labels: list[Element], by_id: dict[str, Element]) -> list[Element]:
    """The panel whose id each label mentions, or nothing unless every label has its own."""
    panels: dict[Element, None] = {}
    for label in labels:
        values = (part.get(name, "") for part in label.iter() for name in _POINTERS)
        names = (name for value in values if "/" not in value for name in re.findall(r"[^\s#'\"(),;]+", value))
        if name := next((name for name in names if name in by_id and by_id[name] is not label), None):
            panels[by_id[name]] = None
    return list(panels) if len(panels) == len(labels) and all(panel.tag not in HEADINGS for panel in panels) else []


def _following_panels(strip: Element, count: int) -> list[Element]:
    """The `count` boxes that come next after the strip, side by side or in one wrapper."""
    if any(not link.get("href", "#").startswith(("#", "javascript")) for link in strip.iter("a")):
        return []  # a menu that looks like tabs
    for holder in (strip, *islice(strip.iterancestors(), DEEPEST_STRIP)):
        following = [
            other for other in islice(holder.itersiblings(), 2 * count + 2) if other.tag not in (GONE, "input")
        ]
        marked = [panel for other in following for panel in _outermost_panels(other)]
        children = list(following[0]) if following else []
        for panels in (marked, following if count > 1 else [], children, following):
            if len(panels) == count and all(panel.tag not in ("p", *HEADINGS) for panel in panels):
                return panels
        if following:
            break
    return []


def _outermost_panels(element: Element) -> list[Element]:
    if element.get("role") == "tabpanel":
        return [element]
    first = element.find(".//*[@role='tabpanel']")
    if first is not None and first.get(_LABELLED):  # it belongs to an inner strip, which was unfolded before
        return []
    return (
        [] if first is None else [first, *(other for other in first.itersiblings() if other.get("role") == "tabpanel")]
    )


def _put_label(panel: Element, label: str) -> None:
    if len(panel) > 1 and panel[0].tag == "div" and not holds(panel[0], "pre", "p") and text_of(panel[0]) == label:
        decisions.remove(panel[0], "tabs", "a copy of the tab's label, for print")
    samples = list(islice(panel.iter("pre"), 2))
    if len(samples) == 1 and not samples[0].get("lang") and (language := languages.of_label(label)):
        samples[0].set("lang", language)
    title = etree.Element("p")
    etree.SubElement(title, "strong").text = label
    if panel.tag == "pre":
        panel.addprevious(title)
    else:
        prepend(panel, title)
    panel.attrib.update({"role": "tabpanel", _LABELLED: "yes"})
