"""Removes controls that say nothing about the page's subject. Any other control's text is content."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from webtoskill.content.clean.phrases import COOKIE_NOTICE, LONGEST_NOTICE
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.layout import Layout
from webtoskill.content.dom.tree import (
    HEADINGS,
    INLINE_TAGS,
    Element,
    holds,
    raw_text,
    rewrite,
    size,
    text_of,
    within,
)

FEWEST_REPEATS = 3  # of one label on a page, for it to be the theme's
_CONSENT = re.compile(r"(?i)\W*(accept|allow|(i )?agree|got it|ok(ay)?\b|i understand|我?(全部)?(同意|接受|知道了))")
_LETTER = re.compile(r"[^\W_]")
_ADDRESS = re.compile(r"(https?:)?/|\.\./|[^?#]*\.html?($|[?#])")
_NAMES = INLINE_TAGS - {"a", "label"}
_ALSO_NAMES = frozenset({"close", "edit", "expand", "print", "run", "share", "wrap"})  # of fields and methods
CHOICES = "x-choices"  # what a `select` becomes


def cookie_notices(root: Element) -> Iterator[Decision]:
    for button in [button for button in root.iter("button") if _CONSENT.match(text_of(button))]:
        for box in [] if within(button, "p", "li", "td") else islice(button.iterancestors(), 4):
            if box is root or holds(box, "h1", "pre") or len(text := text_of(box)) > LONGEST_NOTICE:
                break
            if COOKIE_NOTICE.search(text):
                yield Decision(box, "cookie-notice", "it speaks of cookies and has a button to accept them")
                break


def actions(root: Element) -> Iterator[Decision]:
    """Removes the controls that have no words or only an action's, and turns form fields into text."""
    for control in list(root.iter("button", "label", "input", "select", "textarea")):
        judge = _why_it_says_nothing if control.tag in ("button", "label") else _write_as_text
        if evidence := judge(control):
            yield Decision(control, "action", evidence)


def _why_it_says_nothing(control: Element) -> str:
    if control.tag == "label" and (not control.get("for") or holds(control, "input", "select", "textarea")):
        return ""
    if not _LETTER.search(raw_text(control)):
        is_sign = is_in_text(control) and size(control) > 0
        return "" if is_sign or _has_picture(control) or holds(control, "pre", "code") else "it has no words"
    is_name = holds(control, "code") or (text_of(control) in _ALSO_NAMES and within(control, "li", "td", "dt"))
    return "its label is a known action" if is_action(control) and not is_name and not is_in_text(control) else ""


def _write_as_text(field: Element) -> str:
    """Rewrites a field that shows something worth reading. For any other, returns why it goes."""
    if field.tag == "select":
        options = list(field.iter("option"))
        if any(_ADDRESS.match(option.get("value", "")) for option in options) and not is_in_text(field):
            return "its choices lead to other pages"
        rewrite(field, CHOICES, " / ".join(filter(None, map(text_of, options))))
    elif field.tag == "textarea" and (text := (field.text or "").strip("\n")).strip():
        rewrite(field, "pre" if "\n" in text.strip() else "code", text)
    elif field.get("type") == "checkbox" and _is_task(field):
        rewrite(field, "x-task", "[ ]" if field.get("checked") is None else "[x]")
    elif field.get("type") in ("button", "submit", "reset") and field.get("value") and is_in_text(field):
        rewrite(field, "span", field.get("value"))
    elif field.get("readonly") is not None and field.get("type", "text") == "text":
        rewrite(field, "code", field.get("value"))
    else:
        return "it is a field for the reader to fill"
    return ""


def lone_controls(layout: Layout) -> Iterator[Decision]:
    """Controls that stand outside the text, or again and again in it, work the site."""
    lone = [control for control in layout.root.iter("button", CHOICES) if is_lone(control) and layout.may_go(control)]
    labels = Counter(map(text_of, lone))
    for control in lone:
        if layout.title_path and (layout.is_before(control) or layout.is_beside(control)):
            yield Decision(control, "action", "it is a control outside the text")
        elif labels[text_of(control)] >= FEWEST_REPEATS:
            yield Decision(control, "action", "the page has the same control again and again")


def space_out(root: Element) -> None:
    """A browser draws a box around each control, which keeps its words from running into those beside it."""
    for control in root.iter("button", CHOICES):
        is_in_row = (after := control.getnext()) is not None and after.tag == "button"
        if not within(control, "code") and (is_in_row or not is_in_text(control)):
            control.text, control.tail = " " + (control.text or ""), " " + (control.tail or "")


def is_lone(control: Element) -> bool:
    """Whether it stands by itself or among other controls. Beside a name, it may be that name's type or value."""
    unfolds = bool(control.get("aria-expanded")) and control.get("aria-haspopup", "false") == "false"
    if unfolds or is_in_text(control) or holds(control, *HEADINGS, "p", "img") or within(control, "td", "dt"):
        return False
    neighbours = (control.getprevious(), control.getnext())
    return not any(other is not None and other.tag in _NAMES and text_of(other) for other in neighbours)


def is_in_text(control: Element) -> bool:
    """Whether it is a word of a sentence or of code, or all that a heading, a term or a cell says."""
    if within(control, "code"):
        return True
    holder = next((e for e in islice(control.iterancestors(), 3) if e.tag in (*HEADINGS, "summary", "dt", "th")), None)
    if holder is not None:
        return size(control) + 2 > size(holder)
    parent, before = control.getparent(), control.getprevious()
    if parent is None:
        return False
    if _LETTER.search(control.tail or "") or (parent.tag == "td" and parent.getprevious() is None and len(parent) == 1):
        return True
    follows_words = _LETTER.search((parent.text if before is None else before.tail) or "")
    return parent.tag == "p" and bool(follows_words) and "copy" not in text_of(control).lower()


def _is_task(box: Element) -> bool:
    parent = box.getparent()
    opens_item = parent is not None and parent.tag == "li" and bool((box.tail or "").strip())
    return opens_item or (within(box, "li", "td") and box.get("disabled") is not None)


def _has_picture(button: Element) -> bool:
    """A button around a picture enlarges it."""
    return holds(button, "img") and not any(re.search(r"\.svg|icon", img.get("src", "")) for img in button.iter("img"))
