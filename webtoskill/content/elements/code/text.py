"""The text of a code block: its lines as a browser shows them, without line numbers, controls and pop-ups."""

import re

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.tree import Element, holds, raw_text, style_of, text_of, within
from webtoskill.content.elements.code import gutters, syntax
from webtoskill.content.elements.code.hints import LINE_TAGS, Part, part_named, part_of
from webtoskill.content.elements.code.lines import shown_text

_CLASS = re.compile(r' class="([^"]*)"')
_TEXT_BESIDE_CODE = etree.XPath(
    "descendant::text()[normalize-space()][not(ancestor::code or ancestor::button or ancestor::a)]"
)
_MAYBE_UNSEEN = etree.XPath(
    "descendant::*/@*[name() = 'hidden' or name() = 'aria-hidden' or name() = 'role' or contains(., 'none')]/.."
)


def read(block: Element) -> str:
    """Returns the code without blank lines at either end. Changes the block."""
    text = _text(block).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    end = text.find("\n", len(text.rstrip()))
    return text[start : end if end >= 0 else None] if text.strip() else ""


def _text(block: Element) -> str:
    if not len(block):
        return block.text or ""
    # A block has thousands of tokens. Searching its markup is far quicker than looking at each of them.
    markup = etree.tostring(block, encoding=str, with_tail=False).partition(">")[2]
    classes = set(_CLASS.findall(markup))
    parts = set(map(part_named, classes))
    if parts - {None, Part.LINE}:
        _remove_named_parts(block)
    if holds(block, "button", "svg") or (Part.LINE in parts and holds(block, "a")):
        _remove_controls(block)
    for element in _MAYBE_UNSEEN(block) if any(word in markup for word in ("none", "hidden", "tooltip")) else ():
        _remove_unseen(element)
    gutters.remove_unmarked(block)
    if Part.LINE in parts and any(map(_diff_sign, classes)):
        _write_diff_signs(block)
    if not (Part.LINE in parts or holds(block, "br", *LINE_TAGS) or _has_line_elements(block)):
        return raw_text(block)
    text = shown_text(block)
    is_flat_tree = holds(block, "li") and not syntax.has_indents(text.split("\n"))
    return (is_flat_tree and syntax.indented_json(text)) or text


def _has_line_elements(block: Element) -> bool:
    if len(block.findall("code")) > 1:
        return True
    first = next(block.iter("span"), None)
    return first is not None and (first.get("data-line") is not None or style_of(first).get("display") == "block")


def _remove_named_parts(block: Element) -> None:
    messages = []
    for element in [element for element in block.iterdescendants() if part_of(element)]:
        part = part_of(element)
        if part is Part.GUTTER and gutters.is_marked_gutter(element):
            decisions.remove(element, gutters.RULE, "named like a gutter, and only numbers")
        elif part is Part.CONTROL and element.tag != "code" and _is_command(element):
            decisions.remove(element, "control", "a known action in a code block")
        elif part in (Part.POPUP, Part.SPOKEN):
            decisions.remove(element, "hidden", "not shown among the lines of a code block")
        elif part is Part.MESSAGE:
            messages.append(text_of(element))
            element[:], element.text = [], None  # it still ends the line before
            element.set("class", "emptied")
    for message in reversed(list(filter(None, messages))) if block.getparent() is not None else ():
        block.addnext(paragraph := etree.Element("p"))
        paragraph.text = message


def _remove_controls(block: Element) -> None:
    """A button among the tokens stays: it is a word of the code, such as a name that shows its type when pressed."""
    for drawing in list(block.iter("svg")):
        decisions.remove(drawing, "icon", "a drawing in a code block")
    beside = [control for control in block.iter("button", "a") if not within(control, "code")]
    if beside and holds(block, "code") and not _TEXT_BESIDE_CODE(block):
        for control in beside:
            decisions.remove(control, "control", "it stands beside the block's code")
    code = raw_text(block).strip()
    for button in list(block.iter("button")):
        if _is_command(button) and _is_at_edge(button, code):
            decisions.remove(button, "control", "a known action in a code block")


def _is_command(element: Element) -> bool:
    return not raw_text(element).strip() or is_action(element)


def _is_at_edge(button: Element, code: str) -> bool:
    """Whether it stands before or after all the code, outside any line or token."""
    parent = button.getparent()
    if parent is None or part_of(parent) is Part.LINE or parent.tag == "span":
        return False
    label = raw_text(button).strip()
    before = parent.text if (previous := button.getprevious()) is None else previous.tail
    is_first, is_last = not (before or "").strip(), not (button.tail or "").strip()
    return (is_first and code.startswith(label)) or (is_last and code.endswith(label))


def _remove_unseen(element: Element) -> None:
    is_hidden = element.get("hidden") is not None or "display:none" in element.get("style", "").replace(" ", "")
    # A whole line that is hidden is folded away, and part of the program.
    is_folded = element.tag in ("code", "ul") or part_of(element) is Part.LINE
    if (is_hidden and not is_folded) or element.get("role") == "tooltip":
        decisions.remove(element, "hidden", "not shown among the lines of a code block")
    elif gutters.is_marked_gutter(element):
        decisions.remove(element, gutters.RULE, "numbers that cannot be selected")


def _diff_sign(classes: str | None) -> str:
    names = set((classes or "").split()) if part_named(classes) is Part.LINE else set()
    return "+" if names & {"add", "ins"} else "-" if names & {"remove", "del"} else ""


def _write_diff_signs(block: Element) -> None:
    """Shiki and Expressive Code draw a diff's signs by style. Without them, old and new lines read as one program."""
    lines = [(part, _diff_sign(part.get("class"))) for part in block.iterdescendants() if part_of(part) is Part.LINE]
    if all(raw_text(line).startswith(sign) for line, sign in lines):
        return
    for line, sign in lines:
        if sign or raw_text(line).strip():
            opener = next((part for part in line.iter() if part.text), line)
            opener.text = f"{sign:2}{opener.text or ''}"
