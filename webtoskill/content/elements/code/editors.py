"""Reads the code out of an editor that a page embeds."""

import re
from itertools import islice

from webtoskill.content import decisions
from webtoskill.content.dom.tree import Element, raw_text, rewrite, select
from webtoskill.content.elements.code import languages

# CodeMirror 6 and 5, Monaco, Ace, Crayon and SyntaxHighlighter.
_LINES = ".cm-line, .CodeMirror-code .CodeMirror-line, .view-line, .ace_line, .crayon-line, td.code div.line"
_TOP = re.compile(r"\btop:\s*(\d{1,9})")
_LANGUAGE_LEVELS = 3  # editors name the language on a wrapper just above their lines


def reduce_to_lines(box: Element) -> bool:
    """Makes an editor a `pre` with its code. Returns False, and changes nothing, if the box holds no editor."""
    lines = sorted(select(box, _LINES), key=_top)
    if not lines:
        return False
    language = languages.of([*islice(lines[0].iterancestors(), _LANGUAGE_LEVELS), box])
    # CodeMirror fills an empty line with a space of no width.
    code = "\n".join(raw_text(line).strip("\n\u200b") for line in lines)
    # An editor draws only the lines in view. The field that it was made from has them all.
    field = box.getprevious()
    if field is not None and field.tag == "textarea" and _squeezed(code) in _squeezed(field.text or ""):
        decisions.note(code, "editor", "lines that the editor's text field has too")
        code, field.text = field.text or "", None
    for line in lines:
        line.clear(keep_tail=True)
    decisions.note(" ".join(box.itertext()), "editor", "an editor's line numbers, tools and measuring text")
    rewrite(box, "pre", code)
    box.set("data-language", language)
    return True


def _top(line: Element) -> int:
    """Monaco places its lines by position, in any order."""
    found = _TOP.search(line.get("style", ""))
    return int(found[1]) if found else 0


def _squeezed(text: str) -> str:
    return "".join(text.split())
