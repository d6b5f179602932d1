"""Finds, in a page as the server sent it, the controls whose content is not there yet."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from webtoskill.content.dom.roles import Role, roles_of
from webtoskill.content.dom.tree import HEADINGS, Element, has_few, holds, text_of, within

LARGEST_CONTROL = 30  # elements in a button or tab; more is a wrapper
_SHOWS_MORE = re.compile(
    r"\W*((load|show|see|view) (\d+ )?(more|all|older)\b.{0,30}"
    r"|(点击)?(加载|查看|显示|展开)(更多|全部).{0,8}|(more|更多)\W*)",
    re.I,
)
_NEXT = re.compile(r"((go to )?next( page)?|older|下一?页|后一?页)[\s›»>→]*|[›→❯]", re.I)
_PAGES = re.compile(r"page|页|\d", re.I)
_PANEL_NAME = re.compile(r"collaps|panel|content|body|hid|clos|fold|answer|detail|children|sub", re.I)
_SHOWN_TAGS = ("img", "iframe", "svg", "input", "video")
_IDS = etree.XPath("//@id")
_TARGET_ATTRIBUTES = ("aria-controls", "data-bs-target", "data-target", "href")


class Panels:
    """Looks up the element that a control names as its own."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._by_id: dict[str, Element] | None = None

    def name_in(self, control: Element) -> str:
        values = (control.get(name, "") for name in _TARGET_ATTRIBUTES)
        return next((name for value in values if (name := _id_in(value, control))), "")

    def is_filled(self, name: str) -> bool:
        if self._by_id is None:
            self._by_id = {str(name): name.getparent() for name in _IDS(self._root)}
        return any(has_content(self._by_id.get(one)) for one in name.split())


def _id_in(value: str, control: Element) -> str:
    if value == control.get("aria-controls"):
        return value
    return value[1:] if re.fullmatch(r"#[\w:.-]+", value) else ""


def has_content(element: Element | None) -> bool:
    if element is None:
        return False
    return any(piece.strip() for piece in element.itertext()) or next(element.iter(*_SHOWN_TAGS), None) is not None


def label_of(control: Element) -> str:
    text = text_of(control) if has_few(control, LARGEST_CONTROL) else ""
    return text or control.get("aria-label") or control.get("title") or ""


def leads_elsewhere(control: Element) -> bool:
    """Whether it is, holds or lies in a link to another page."""
    links = (*control.iterancestors("a"), *islice(control.iter("a"), 2))
    return any(not re.match(r"$|#(?![!/])|javascript:", link.get("href", "")) for link in links)


def is_usable(control: Element) -> bool:
    """Whether a reader could click it without sending a form or leaving the page."""
    is_off = (
        "disabled" in control.attrib or "disabled" in control.get("class", "") or control.get("aria-disabled") == "true"
    )
    submits = control.tag == "button" and control.get("type") != "button" and within(control, "form")
    return not (is_off or submits or leads_elsewhere(control) or within(control, "pre", "template", "noscript"))


def element_after(control: Element) -> Element | None:
    """The element after the control and the wrappers that hold no other text."""
    head, text = control, text_of(control)
    while (after := head.getnext()) is None or after.tag in ("svg", "i", "a"):
        parent = head.getparent()
        if parent is None or not has_few(parent, LARGEST_CONTROL) or text_of(parent) != text:
            break
        head = parent
    return head.getnext()


def holds_back(control: Element, panels: Panels) -> bool:
    """Whether a control that says it is closed has no content waiting for it."""
    opens_popup = control.get("aria-haspopup", "false") != "false" or control.get("role") == "combobox"
    if opens_popup or control.tag in ("input", "select") or not is_usable(control):
        return False
    if not has_few(control, LARGEST_CONTROL) or holds(control, "ul", "nav"):
        return False  # a wrapper, with its content inside
    if name := panels.name_in(control):
        return not panels.is_filled(name)
    if not text_of(control) and not within(control, "td", "li", "dt", *HEADINGS):
        return False  # an icon that heads nothing
    return not is_closed_panel(element_after(control), control)


def is_closed_panel(element: Element | None, control: Element) -> bool:
    """Whether the element after a control is its content, and neither the next section nor what follows them all."""
    if element is None or not has_content(element):
        return False
    if Role.HIDDEN in roles_of(element) or element.get("aria-hidden") == "true" or element.get("role") == "region":
        return True
    starts = islice(element.iter(str(control.tag)), 3)
    is_next_section = any(one.get("aria-expanded") and one.get("class") == control.get("class") for one in starts)
    return not is_next_section and (element.tag in ("ul", "dd") or bool(_PANEL_NAME.search(element.get("class", ""))))


def is_empty_details(summary: Element) -> bool:
    details = summary.getparent()
    if details is None or "open" in details.attrib or (summary.tail or "").strip() or (details.text or "").strip():
        return False
    return not any(has_content(other) for other in details if other is not summary)


def lacks_panels(tabs: list[Element], panels: Panels) -> bool:
    """Whether a row of tabs has fewer filled panels than tabs."""
    if all(names := [panels.name_in(tab) for tab in tabs]):
        return not all(map(panels.is_filled, names))
    return not any(len(group) >= len(tabs) for group in _possible_panels(tabs))


def _possible_panels(tabs: list[Element]) -> Iterator[list[Element]]:
    """Groups of filled elements that follow the row and could be its panels."""
    for holder in (tabs[-1], *islice(tabs[-1].iterancestors(), 4)):
        after = [one for one in islice(holder.itersiblings(), 2 * len(tabs)) if has_content(one)]
        if not after:
            continue
        declared = [panel for one in after for panel in one.xpath("descendant-or-self::*[@role='tabpanel']")]
        if declared:
            # Further on, the next row's panels begin.
            yield [one for one in declared if one.getparent() is declared[0].getparent() and has_content(one)]
            return
        for group in (after, [one for one in after[0] if has_content(one)]):
            yield [one for one in group if _look(one) == _look(group[0]) and one.tag != "p"]
        return


def _look(element: Element) -> tuple[object, ...]:
    return (element.tag, *element.get("class", "").split()[:1])


def asks_for_rows(label: str) -> bool:
    return bool(_SHOWS_MORE.fullmatch(label) or _NEXT.fullmatch(label)) or label == "2"


def loads_more(control: Element) -> bool:
    return bool(_SHOWS_MORE.fullmatch(label_of(control))) and is_usable(control)


def turns_page(control: Element) -> bool:
    """Whether it is a pager's "Next", or the 2 after its 1."""
    label = label_of(control)
    if label == "2":
        earlier = (one.getprevious() for one in (control, *islice(control.iterancestors(), 1)))
        first = next((one for one in earlier if one is not None), None)
        return first is not None and label_of(first) == "1" and is_usable(control) and not _is_scale(first.getparent())
    return bool(_NEXT.fullmatch(label)) and is_usable(control) and "disabled" not in _parent_class(control)


def _is_scale(numbers: Element | None) -> bool:
    """Whether labelled numbers head what they act on, as "Detail level 1 2" does. A pager follows its rows."""
    if numbers is None or numbers.getprevious() is not None:
        return False
    label = numbers.text or ""
    return any(map(str.isalpha, label)) and not _PAGES.search(label)


def _parent_class(element: Element) -> str:
    return next((parent.get("class", "") for parent in element.iterancestors()), "")
