"""Removes what is not there to be read: form controls, cookie notices and permalink marks."""

import re
from collections.abc import Iterator
from itertools import islice

from webtoskill.content.clean.hidden import is_disclosure
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.roles import Role, Survey
from webtoskill.content.dom.tree import (
    HEADINGS,
    Element,
    has_few,
    holds,
    raw_text,
    rewrite,
    size,
    text_of,
    within,
)

_SIGNS = frozenset({"", "#", "¶", "§", "🔗", "⚓", "↑", "◆", "∞"})
_WORDS = frozenset({"link", "permalink", "anchor"})
_PADDING = re.compile("[\\s\u200b\ue000-\uf8ff]")  # icon fonts draw private characters
_PERMALINK = re.compile(r"(?i)\W*(perma(nent )?link|(direct |copy )?link( to .*)?|anchor|section titled .*)\W*")
_CONSENT = re.compile(r"(?i)\W*(accept|allow|(i )?agree|got it|ok(ay)?\b|i understand|我?(全部)?(同意|接受|知道了))")
COOKIE_NOTICE = re.compile(r"(?i)\b(we|site|website) uses? (\w+ )?cookies|使用了?\s?cookie")
_LONGEST_NOTICE = 800
_MOST_LINKS = 200  # in one heading


def controls(root: Element, found: Survey) -> Iterator[Decision]:
    for button in [button for button in root.iter("button") if _CONSENT.match(text_of(button))]:
        yield from _cookie_notice(button, root)
    for control in list(root.iter("button", "input", "select", "textarea")):
        if control.get("type") == "checkbox" and _is_task(control):
            rewrite(control, "x-task", "[ ]" if control.get("checked") is None else "[x]")
        elif control.tag == "textarea" and "\n" in (control.text or "").strip():
            rewrite(control, "pre", (control.text or "").strip("\n"))
        elif control.tag == "input" and control.get("readonly") is not None and control.get("type", "text") == "text":
            rewrite(control, "code", control.get("value"))
        elif control.tag == "select" and _is_in_sentence(control):
            rewrite(control, "span", " / ".join(map(text_of, control.iter("option"))))
        elif control.tag != "button" or not _is_text(control):
            yield Decision(control, "control", "it is a form control")
    for label in list(root.iter("label")):
        if label.get("for") and re.search("button|btn", label.get("class", "")) and size(label) < 20:
            yield Decision(label, "control", "it is a label styled as a button")
    for mark in found[Role.PERMALINK]:
        if _is_mark(mark, _SIGNS | _WORDS):
            yield _permalink(mark)
    for line in list(root.iter(*HEADINGS, "dt")):
        yield from _permalinks(line)


def _cookie_notice(button: Element, root: Element) -> Iterator[Decision]:
    for box in [] if within(button, "p", "li", "td") else islice(button.iterancestors(), 4):
        if (
            box is root
            or not has_few(box, 100)
            or holds(box, "h1", "pre")
            or len(text := text_of(box)) > _LONGEST_NOTICE
        ):
            return
        if COOKIE_NOTICE.search(text):
            yield Decision(box, "cookie-notice", "it speaks of cookies and has a button to accept them")
            return


def _permalink(mark: Element) -> Decision:
    return Decision(mark, "permalink", "it only links to its own heading")


def _permalinks(line: Element) -> Iterator[Decision]:
    for link in list(line.iter("a"))[-_MOST_LINKS:] if len(line) else ():
        address = link.get("href", "")
        if "#" not in address:
            continue
        is_own = address[1:] == line.get("id") and not (link.tail or "").strip() and size(link) < size(line)
        is_toggle = address == "#" and "toggle" in link.get("class", "") and size(link) < size(line)
        if _is_mark(link, _SIGNS) or is_toggle or (is_own and _PERMALINK.fullmatch(text_of(link))):
            yield _permalink(link)
        elif len(link) and link[0].tag == "span" and not link.text and text_of(link[0]) in ("#", "¶"):
            yield _permalink(link[0])
    after = line.getnext()
    if after is not None and after.tag == "a" and after.get("href", "")[:1] == "#" and _is_mark(after, _SIGNS):
        yield _permalink(after)


def _is_task(box: Element) -> bool:
    parent = box.getparent()
    opens_item = parent is not None and parent.tag == "li" and bool((box.tail or "").strip())
    return opens_item or (within(box, "li", "td") and box.get("disabled") is not None)


def _is_in_sentence(control: Element) -> bool:
    parent, before = control.getparent(), control.getprevious()
    if parent is None or parent.tag not in ("p", "li", "td"):
        return False
    is_last_word = parent.tag == "p" and bool(((parent.text if before is None else before.tail) or "").strip())
    return bool((control.tail or "").strip()) or (is_last_word and "copy" not in text_of(control).lower())


def _is_text(button: Element) -> bool:
    """A button that titles a collapsed section, enlarges a picture, or is a word of its sentence."""
    if within(button, *HEADINGS, "summary", "th", "dt"):
        parent = button.getparent()
        return parent is not None and has_few(parent, 40) and len(parent) < 5 and size(button) + 2 > size(parent)
    if holds(button, *HEADINGS, "p", "pre") or (holds(button, "img") and not text_of(button) and _is_large(button)):
        return True
    after = button.getnext()
    has_section = bool(button.get("aria-controls")) or (after is not None and holds(after, "p", "pre"))
    is_summary = "summary" in button.get("class", "")
    return ((has_section or is_summary) and is_disclosure(button)) or _is_in_sentence(button)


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
