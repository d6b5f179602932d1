"""Removes what is not there to be read: hidden text, form controls and permalink marks."""

import re
from itertools import islice

from webtoskill.content.roles import OPENING_ATTRIBUTES, Role, Survey, roles_of
from webtoskill.content.tree import HEADINGS, Element, discard, holds, raw_text, rewrite, size, text_of, within

_SIGNS = frozenset({"", "#", "¶", "§", "🔗", "⚓", "↑", "◆", "∞"})
_WORDS = frozenset({"link", "permalink", "anchor"})
_PADDING = re.compile("[\\s\u200b\ue000-\uf8ff]")  # icon fonts draw private characters


def remove_hidden(root: Element, found: Survey) -> None:
    for element in found[Role.SPOKEN]:
        if not holds(element, "pre") and element.tag != "h1":
            discard(element)
    if not found[Role.HIDDEN]:
        return
    mentions = " ".join(opener.get(name, "") for opener in found[Role.OPENER] for name in OPENING_ATTRIBUTES)
    opened = set(re.findall(r"[^\s#'\"(),;]+", mentions))
    whole = len(raw_text(root))
    for element in found[Role.HIDDEN]:
        # Streamed and faded-in pages arrive with all their content hidden.
        is_page = len(raw_text(element)) > whole / 2 and holds(element, *HEADINGS)
        if not (is_page or element.get("id") in opened or _is_panel(element)):
            discard(element)


def _is_panel(element: Element) -> bool:
    if element.tag in ("span", "a", "textarea"):
        return False
    parent = element.getparent()
    if Role.PANEL in roles_of(element) or element.get("data-state") in ("closed", "inactive"):
        return True
    if any(other.get("onclick") for other in islice(element.itersiblings(preceding=True), 2)):
        return True
    is_substantial = element.tag == "pre" or holds(element, "pre", "p", "table", "li")
    return is_substantial and parent is not None and (parent.tag == "details" or Role.PANEL in roles_of(parent))


def remove_controls(root: Element, found: Survey) -> None:
    for control in list(root.iter("button", "input", "select", "textarea")):
        if control.get("type") == "checkbox" and within(control, "li") and control.get("disabled") is not None:
            box = "[ ]" if control.get("checked") is None else "[x]"
            rewrite(control, "x-task", box)
        elif control.tag == "textarea" and "\n" in (control.text or "").strip():
            rewrite(control, "pre", (control.text or "").strip("\n"))
        elif control.tag != "button" or not _is_text(control):
            discard(control)
    for mark in found[Role.PERMALINK]:
        if _is_mark(mark, _SIGNS | _WORDS):
            discard(mark)
    for link in [link for heading in root.iter(*HEADINGS, "dt") for link in heading.iter("a")]:
        if "#" in link.get("href", "") and _is_mark(link, _SIGNS):
            discard(link)


def _is_text(button: Element) -> bool:
    """A button that titles a collapsed section, enlarges a picture, or is a word of its sentence."""
    if within(button, *HEADINGS, "summary", "th", "dt"):
        parent = button.getparent()
        return parent is not None and len(parent) < 5 and size(button) + 2 > size(parent)
    if holds(button, *HEADINGS, "p", "pre") or (holds(button, "img") and not text_of(button) and _is_large(button)):
        return True
    if button.get("aria-expanded") and button.get("aria-haspopup", "false") == "false" and button.get("aria-controls"):
        return True
    parent = button.getparent()
    return parent is not None and parent.tag in ("p", "li", "td") and bool((button.tail or "").strip())


def _is_large(button: Element) -> bool:
    return not any(re.search(r"\.svg|icon", image.get("src", "")) for image in button.iter("img"))


def _is_mark(element: Element, marks: frozenset[str]) -> bool:
    if len(element) and any(image.get("alt", "").lower() not in _SIGNS | _WORDS for image in element.iter("img")):
        return False
    text = _PADDING.sub("", raw_text(element)).lower()
    if text not in marks or holds(element, "pre", "code", *HEADINGS):
        return False
    # A heading may be nothing but a link that reads "Link".
    line = next(element.iterancestors(*HEADINGS, "dt"), None)
    return not text or line is None or sum(1 for _ in islice(filter(str.strip, line.itertext()), 2)) > 1
