"""Marks the lines that are headings: those that the bookmarks name, and those set in a heading's type."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

from webtoskill.readers.chapters import CAPTION
from webtoskill.readers.pdf.model import Bookmark, Item, Line

LARGER = 1.12  # times the body's size, from which type alone makes a heading
LONGEST_HEADING = 160  # characters
MOST_LINES = 3
_LABEL = (
    r"(?:(?:chapter|appendix|part|section|annex)\s*(?:\d+|[a-z]|[ivxl]+)\b"
    r"|第\s*\S{1,4}\s*[章部篇节節]|附[录錄]\s*\w|付録\s*\w)"
)
# Sphinx prints CHAPTER and FOUR, or APPENDIX and A, each on a line of its own.
_ONLY_LABEL = re.compile(rf"(?:{_LABEL}|\d+|chapter|appendix|[a-z])[.:]?", re.IGNORECASE)
_UNITS = "ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE"
_TEENS = "TEN ELEVEN TWELVE THIRTEEN FOURTEEN FIFTEEN SIXTEEN SEVENTEEN EIGHTEEN NINETEEN"
_NUMBER_WORDS = [*_UNITS.split(), *_TEENS.split(), "TWENTY", *(f"TWENTY{unit}" for unit in _UNITS.split())]
_NUMBERING = re.compile(rf"(?:{_LABEL}|(?:\d+|[A-Z](?=[. ]))(?:\.\d+)*)[.:\s]*", re.IGNORECASE)
_SECTION_NUMBER = re.compile(r"(?:\d+|[A-Z])((?:\.\d+)+)\.?\s")
_CONTENTS_ENTRY = re.compile(r"[.…] ?[.…] ?[\divx][\divx, ]*$")
_CALLOUT = re.compile(r"note|tip|caution|warning|important|注意|提示|警告|说明|小心", re.IGNORECASE)
_SENTENCE_END = tuple(".,;:。，；：")

Style = tuple[float, bool]  # size, and whether it is bold


def with_headings(pages: list[list[Item]], bookmarks: list[Bookmark], body_size: float) -> list[list[Item]]:
    """Each heading becomes one line with its `level` set."""
    for bookmark in bookmarks:
        _mark_bookmarked(pages[bookmark.page - 1], bookmark)
    seen: dict[Style, Counter[int]] = defaultdict(Counter)
    for line in (item for page in pages for item in page if isinstance(item, Line) and item.level):
        seen[_style(line)][line.level] += 1
    known = {style: levels.most_common(1)[0][0] for style, levels in seen.items()}
    found = [line for page in pages for line in _set_as_headings(page, body_size)]
    levels = _levels(Counter(map(_style, found)), known)
    for line in found:
        number = _SECTION_NUMBER.match(line.text)
        line.level = max(levels[_style(line)], number[1].count(".") + 1 if number else 1)
    return [_with_labels_joined(page) for page in pages]


def _style(line: Line) -> Style:
    return round(line.size * 2) / 2, line.is_bold


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def _spellings(text: str) -> set[str]:
    """With and without its number, since either the bookmark or the page may lack it."""
    number = _NUMBERING.match(text)
    return {_letters(text), _letters(text[number.end() :] if number else "")} - {""}


def _mark_bookmarked(page: list[Item], bookmark: Bookmark) -> None:
    wanted = _spellings(bookmark.title)
    matches = []
    for start in range(len(page)):
        lines: list[Line] = []
        for line in page[start : start + MOST_LINES]:
            if not isinstance(line, Line) or line.level or (lines and abs(line.size - lines[0].size) > 1):
                break
            lines.append(line)
            text = " ".join(line.text for line in lines)
            if len(text) > 2 * len(bookmark.title) + 20:
                break
            if wanted & _spellings(text):
                matches.append((lines[0].size, lines[0].is_bold, -start, len(lines)))
                break
    if matches:
        *_, back, count = max(matches)
        _join(page, -back, count).level = bookmark.level


def _join(page: list[Item], start: int, count: int) -> Line:
    lines = [line for line in page[start : start + count] if isinstance(line, Line)]
    for before, line in pairwise(lines):
        last = before.spans[-1]
        is_hyphenated = last.text.endswith("-") and line.text[0].islower()
        last.text = last.text.removesuffix("-") if is_hyphenated else last.text
        line.spans[0].follows_space = not is_hyphenated and min(last.text[-1], line.text[0]) < "\u2e80"
    page[start : start + count] = [joined := Line([span for line in lines for span in line.spans], lines[0].page)]
    return joined


def _set_as_headings(page: list[Item], body_size: float) -> list[Line]:
    found = []
    index = 0
    while index < len(page):
        run = _run_of_one_style(page, index)
        if run and _is_heading(run, page[index - 1] if index else None, page[index + len(run) :][:1], body_size):
            found.append(_join(page, index, len(run)))
            index += 1
        else:
            index += len(run) or 1
    return found


def _run_of_one_style(page: list[Item], start: int) -> list[Line]:
    """The lines from `start` that are set alike and close together."""
    run: list[Line] = []
    for line in page[start:]:
        if not isinstance(line, Line) or line.level or line.is_turned:
            break
        if run and (_style(line) != _style(run[0]) or not 0 < line.baseline - run[-1].baseline < 1.6 * line.size):
            break
        if run and _SECTION_NUMBER.match(line.text):
            break
        run.append(line)
    return run


def _is_heading(run: list[Line], before: Item | None, after: list[Item], body_size: float) -> bool:
    first, text = run[0], " ".join(line.text for line in run)
    if len(run) > MOST_LINES or len(text) > LONGEST_HEADING or not _letters(text) or is_contents_entry(run[-1]):
        return False
    if CAPTION.match(text) or (text.endswith((":", "：")) and _CALLOUT.fullmatch(text[:-1])):
        return False
    if first.size >= LARGER * body_size:
        return first.is_bold or not all(span.font.is_code for span in first.spans)
    if not first.is_bold or first.size < 0.95 * body_size or first.spans[0].font.is_code or _CALLOUT.fullmatch(text):
        return False
    # Bold type of the body's size is also used for terms and warnings.
    is_set_off = before is None or not 0 < first.box.top - before.box.bottom < 0.5 * first.size
    if _SECTION_NUMBER.match(text):
        return is_set_off
    is_term = first.size <= body_size and any(item.box.left > first.box.left + 2 * first.size for item in after)
    return is_set_off and len(run) == 1 and not is_term and not text.endswith(_SENTENCE_END)


def is_contents_entry(line: Line) -> bool:
    """Whether dots or a wide gap lead to a page's number."""
    last = line.spans[-1]
    ends_in_page = len(line.spans) > 1 and last.text.isdigit() and last.left - line.spans[-2].right > 2 * line.size
    return ends_in_page or bool(_CONTENTS_ENTRY.search(line.text))


def _levels(styles: Counter[Style], known: dict[Style, int]) -> dict[Style, int]:
    """A style that bookmarked headings have takes their level. Any other ranks below the next larger style."""
    levels: dict[Style, int] = {}
    level = 0
    for style in sorted(styles.keys() | known.keys(), reverse=True):
        level = known.get(style, level + 1)
        levels[style] = level
    return levels


def _with_labels_joined(page: list[Item]) -> list[Item]:
    """Books print "Chapter 3" on a line of its own, above the chapter's name."""
    for index in range(len(page) - 2, -1, -1):
        label, name = page[index : index + 2]
        if not (isinstance(label, Line) and isinstance(name, Line) and label.level and name.level):
            continue
        if label.text in _NUMBER_WORDS:  # as cross-references spell it
            page[index] = label = Line(
                [replace(label.spans[0], text=str(_NUMBER_WORDS.index(label.text) + 1))], label.page, level=label.level
            )
        if _ONLY_LABEL.fullmatch(label.text) and not _SECTION_NUMBER.match(name.text):
            _join(page, index, 2).level = min(label.level, name.level)
    return page
