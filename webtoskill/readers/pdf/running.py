"""Removes what is printed on page after page: headers, footers, page numbers, logos and watermarks."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from webtoskill.readers.pdf.model import Line, Sheet

MARGIN = 0.22  # of the page's height, at the top and at the bottom
MOST_ROWS = 3  # of a header or a footer
FEWEST_REPEATS = 3
RUNNING_SHARE = 0.5  # of the lines at one height that must repeat or count pages
USUAL_SHARE = 0.25  # of the pages that have a header, unless it counts them; "Note" may open a few
TITLE_SIZE = 1.25  # times the body's size
SET_OFF = 1.7  # ems between baselines, which lines of one paragraph stay below
WIDE_GAP = 5  # ems
_CONTINUED = re.compile(r"\(continue[sd] (on next|from previous) page\)")  # Sphinx, within a block of code
_N = r"(\d{1,6}|[ivxlc]{1,8})"
# 7, - 7 -, Page 7 of 9, 7 / 9, 第 7 页, Title | 7, 7 | Title; but not "Step 7", which may open page after page.
_PAGE_LABEL = re.compile(
    rf"^[-–— ]*{_N}[-–— ]*$|(?:\bpage|[|·•–—-]) ?{_N}(?: of \d+)?$|\b{_N} ?/ ?\d+$|第 ?{_N} ?[页頁]|^{_N} [|·•]",
    re.IGNORECASE,
)


def remove_running(sheets: list[Sheet], body_size: float) -> None:
    fewest = max(min(FEWEST_REPEATS, len(sheets)), 2)
    for from_top in (True, False):
        for _ in range(MOST_ROWS):
            if not _remove_outer_rows(sheets, from_top, fewest, body_size):
                break
    usual = max(FEWEST_REPEATS, len(sheets) / 2)
    marks = Counter(text for sheet in sheets for text in {line.text for line in sheet.lines if line.is_turned})
    logos = Counter(tuple(map(round, figure.box)) for sheet in sheets for figure in sheet.figures)
    for sheet in sheets:
        sheet.lines = [line for line in sheet.lines if not (line.is_turned and marks[line.text] >= usual)]
        sheet.lines = [line for line in sheet.lines if not _CONTINUED.fullmatch(line.text)]
        sheet.figures = [
            figure
            for figure in sheet.figures
            if logos[tuple(map(round, figure.box))] < usual
            or (_depth(figure.box.bottom, sheet, True) > MARGIN and _depth(figure.box.top, sheet, False) > MARGIN)
        ]


def _depth(y: float, sheet: Sheet, from_top: bool) -> float:
    return (y if from_top else sheet.box.height - y) / sheet.box.height


def _remove_outer_rows(sheets: list[Sheet], from_top: bool, fewest: int, body_size: float) -> bool:
    """Looks at the first or last row of each page. Returns whether any was removed.

    A height is a header's if most of what stands there, on all pages, repeats or counts the pages.
    """
    rows: dict[tuple[int, float], list[tuple[Sheet, list[Line]]]] = defaultdict(list)
    for sheet in sheets:
        if row := _outer_row(sheet, from_top):
            rows[round(row[0].baseline / 2), round(row[0].size)].append((sheet, row))
    heights = Counter(height for sheet in sheets for height in {round(line.baseline / 2) for line in sheet.lines})
    removed = False
    for (height, _), found in rows.items():
        proven = _count_running(found, fewest, len(found) >= USUAL_SHARE * len(sheets))
        if proven >= fewest and proven >= RUNNING_SHARE * heights[height] and not _is_content(found, body_size):
            removed = True
            for sheet, row in found:
                sheet.lines = [line for line in sheet.lines if line not in row]
    return removed


def _outer_row(sheet: Sheet, from_top: bool) -> list[Line]:
    upright = [line for line in sheet.lines if not line.is_turned]
    outer = min(upright, key=lambda line: _depth(line.baseline, sheet, from_top), default=None)
    if outer is None or _depth(outer.baseline, sheet, from_top) > MARGIN:
        return []
    return [line for line in upright if abs(line.baseline - outer.baseline) < outer.size / 2]


def _count_running(rows: list[tuple[Sheet, list[Line]]], fewest: int, is_usual: bool) -> int:
    """How many rows have a page number that keeps step with the pages or, if `is_usual`, the words of other rows."""
    traits = []
    for sheet, row in rows:
        texts = [line.text for line in row] + [span.text for line in row for span in line.spans]
        labels = map(_PAGE_LABEL.search, texts)
        numbers = {number for label in labels if label for number in label.groups() if number}
        found: set[int | str] = {int(n) - sheet.number if n.isdecimal() else "roman" for n in numbers}
        traits.append(found | {_opening(row)} if is_usual else found)
    counts = Counter(trait for found in traits for trait in found)
    return sum(any(counts[trait] >= fewest for trait in found) for found in traits)


def _opening(row: list[Line]) -> str:
    """The row up to a wide gap: a header names the chapter on one side, and the changing section on the other."""
    spans = sorted((span for line in row for span in line.spans), key=lambda span: span.left)
    ends = (n for n, (a, b) in enumerate(pairwise(spans), 1) if b.left - a.right > WIDE_GAP * a.size)
    return " ".join(span.text for span in spans[: next(ends, None)])


def _is_content(rows: list[tuple[Sheet, list[Line]]], body_size: float) -> bool:
    """Whether most are titles in large type, the heads of a long table, or lines of the body that happen to repeat."""
    return 2 * sum(_belongs_to_body(row, sheet, body_size) for sheet, row in rows) > len(rows)


def _belongs_to_body(row: list[Line], sheet: Sheet, body_size: float) -> bool:
    first = row[0]
    others = sorted((line for line in sheet.lines if line not in row), key=lambda o: abs(o.baseline - first.baseline))
    if not others:
        return not _PAGE_LABEL.search(first.text)
    if first.size > TITLE_SIZE * body_size:
        return True
    distances = sorted({round(abs(line.baseline - first.baseline)) for line in (first, *others)})[: MOST_ROWS + 1]
    is_set_off = any(far - near > SET_OFF * first.size for near, far in pairwise(distances))
    return _is_table_head(row, others[0]) or not (is_set_off or _PAGE_LABEL.fullmatch(first.text))


def _is_table_head(row: list[Line], below: Line) -> bool:
    """Whether the next line follows closely, in the same columns."""
    starts = {round(span.left) for line in row for span in line.spans}
    is_close = 0 < below.baseline - row[0].baseline < 2.5 * below.size
    return is_close and len(starts & {round(span.left) for span in below.spans}) > 1
