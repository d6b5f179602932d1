"""Joins the lines of a paragraph as HTML, and mends the words that were broken at their ends."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from itertools import groupby, pairwise

from webtoskill.readers.pdf.code import ascii_quotes
from webtoskill.readers.pdf.model import Line, Span

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_PIECE, _FIRST_PIECE = re.compile(r"([^\W\d_]{1,40})-$"), re.compile(r"[^\W\d_]+")
_NAME, _LOOKS_LIKE_CODE = re.compile(r"[\w./]+", re.ASCII), re.compile(r"_|[a-z][A-Z]|\w/\w")
_LEADER = re.compile(r"(?: ?[.·…]){5,} ?")
CATEGORY = re.compile(r"\[[A-Za-z][A-Za-z ]+\]")
_OPTION_DASH = re.compile(r"−(?=[−A-Za-z])")  # manual pages print a minus sign, which no search would find
RAISED = 0.1  # ems above or below the baseline, for a superscript or a subscript


class Hyphenation:
    """Tells a hyphen that only breaks a word from one that belongs to it, by how the document spells it elsewhere."""

    def __init__(self, lines: list[Line]) -> None:
        self._words = Counter[str]()
        breaks = []
        for before, line in pairwise(["", *(line.text for line in lines)]):
            words = _WORD.findall(line.lower())
            is_broken = before.endswith("-")
            self._words.update(words[is_broken : len(words) - line.endswith("-")])
            if is_broken and (halves := _halves(before, line)):
                breaks.append(halves)
        # Browsers and word processors break lines only at real hyphens.
        whole, compound = (sum(joint.join(halves) in self._words for halves in breaks) for joint in ("", "-"))
        self._breaks_words = whole >= max(compound, 1)

    def is_break(self, before: str, after: str) -> bool:
        if not (halves := _halves(before, after)):
            return False
        head, tail = halves
        whole, compound = self._words[head + tail], self._words[f"{head}-{tail}"]
        if whole or compound:
            return whole > compound
        are_words = len(head) > 2 and len(tail) > 3 and head in self._words and tail in self._words
        return self._breaks_words and not are_words and after[0].islower() == before[-2].islower()

    def is_cut_name(self, before: str, after: str) -> bool:
        """Whether two lines of a narrow cell are one name, which a word processor cuts anywhere, without a hyphen."""
        name = before + after.partition(" ")[0]
        if not _NAME.fullmatch(name):
            return False
        # The second line may be a name of its own, in a list of them.
        is_rest = " " not in after and len(after) <= len(before) and after[:3] != before[:3]
        return bool(is_rest and _LOOKS_LIKE_CODE.search(before)) or name.lower() in self._words


def _halves(before: str, after: str) -> tuple[str, str] | None:
    head, tail = _LAST_PIECE.search(before[-41:]), _FIRST_PIECE.match(after)
    return (head[1].lower(), tail[0].lower()) if head and tail else None


def inline_html(lines: Iterable[Line], hyphenation: Hyphenation, skip: int = 0) -> str:
    """`skip` is the length of a list marker at the start."""
    pieces: list[tuple[str, str, str]] = []  # link, tag, text
    previous: Line | None = None
    for line in lines:
        spans = line.spans
        if has_category(line):
            spans = [replace(spans[-1], text=f"{spans[-1].text} "), *spans[:-1]]
        for span in spans:
            text, space = span.text, " " * span.follows_space
            if skip > 0:
                text, space, skip = text[skip:], "", skip - len(text) - 1
            if span is spans[0] and previous and pieces:
                before = previous.spans[-1]
                is_cut = previous.fills_cell and hyphenation.is_cut_name(previous.text, line.text)
                space = "" if is_cut else _joint(before, span, "".join(piece[2] for piece in pieces[-3:]))
                if before.text.endswith("-") and hyphenation.is_break(before.text, text):
                    pieces[-1] = (*pieces[-1][:2], pieces[-1][2].removesuffix("-"))
            pieces.append((span.link, _tag(span, line), space + text))
        previous = line
    html = ""
    for link, linked in groupby(pieces, key=lambda piece: piece[0]):
        inner = "".join(_wrapped(tag, "".join(p[2] for p in run)) for tag, run in groupby(linked, key=lambda p: p[1]))
        html += f'<a href="{escape(link)}">{inner}</a>' if link else inner
    return html


def has_category(line: Line) -> bool:
    """Whether it ends in a tag such as [Function], which Texinfo sets at the margin, in the midst of a signature."""
    *others, last = line.spans
    return bool(others) and bool(CATEGORY.fullmatch(last.text)) and last.left - others[-1].right > last.size


def _joint(before: Span, after: Span, written: str) -> str:
    """What stands for a line break: nothing after a hyphen, within Chinese text or within a path, else a space."""
    last, first = before.text[-1], after.text[0]
    is_hyphen = last in "-–—" and before.text[-2:-1] not in ("", " ")
    is_url = "://" in written.rpartition(" ")[2]
    is_address = (before.font.is_code and after.font.is_code and last in "/_") or (is_url and last in "/_?&=")
    is_unspaced = all("\u2e80" <= letter < "\uac00" or letter >= "\uf900" for letter in (last, first))
    return "" if is_hyphen or is_unspaced or is_address else " "


def _tag(span: Span, line: Line) -> str:
    shift = (line.baseline - span.baseline) / line.size
    if span.size < line.size and not line.level and abs(shift) > RAISED:
        return "sup" if shift > 0 else "sub"
    if span.font.is_code:
        return "code"
    if line.level:
        return ""
    return "strong" if span.font.is_bold else "em" if span.font.is_italic else ""


def _wrapped(tag: str, text: str) -> str:
    text = escape(ascii_quotes(text) if tag == "code" else _OPTION_DASH.sub("-", _LEADER.sub(" … ", text)), quote=False)
    return f"<{tag}>{text}</{tag}>" if tag else text
