"""Removes what is printed on page after page: headers, footers, page numbers, logos and watermarks."""

import re
from collections import Counter, defaultdict

from webtoskill.readers.pdf.model import Line, Sheet

MARGIN = 0.22  # of the page's height, at the top and at the bottom
MOST_ROWS = 3  # of a header or a footer
FEWEST_REPEATS = 3
RUNNING_SHARE = 0.5  # of the lines at one height that must repeat or count pages
USUAL_SHARE = 0.25  # of the pages that have a header, unless it counts them; "Note" may open a few
_CONTINUED = re.compile(r"\(continue[sd] (on next|from previous) page\)")  # Sphinx, within a block of code
_NUMBER = re.compile(r"\d{1,6}")
_ROMAN_NUMBER = re.compile(r"^[ivxlc]+\b|\b[ivxlc]+$", re.IGNORECASE)


def remove_running(sheets: list[Sheet]) -> None:
    fewest = max(min(FEWEST_REPEATS, len(sheets)), 2)
    for from_top in (True, False):
        for _ in range(MOST_ROWS):
            if not _remove_outer_rows(sheets, from_top, fewest):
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


def _remove_outer_rows(sheets: list[Sheet], from_top: bool, fewest: int) -> bool:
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
        if proven >= fewest and proven >= RUNNING_SHARE * heights[height] and not _is_content(found):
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
    """How many rows share their words with others, or have a number that keeps step with the pages."""
    traits = []
    for sheet, row in rows:
        text = " ".join(line.text for line in row)
        offsets = {int(number) - sheet.number for number in _NUMBER.findall(text)}
        words = _ROMAN_NUMBER.sub("0", text)
        traits.append({words, *offsets} if is_usual or words != text else {*offsets})
    counts = Counter(trait for found in traits for trait in found)
    return sum(any(counts[trait] >= fewest for trait in found) for found in traits)


def _is_content(rows: list[tuple[Sheet, list[Line]]]) -> bool:
    """Whether these are titles in large type, or the heads of a long table: either may open many pages."""
    titles = attached = 0
    for sheet, row in rows:
        others = [line for line in sheet.lines if line not in row]
        if others:
            size = sorted(line.size for line in others)[len(others) // 2]
            titles += row[0].size > 1.25 * size
            nearest = min(others, key=lambda line: abs(line.baseline - row[0].baseline))
            attached += _is_table_head(row, nearest)
    return 2 * titles > len(rows) or 2 * attached > len(rows)


def _is_table_head(row: list[Line], below: Line) -> bool:
    """Whether the next line follows closely, in the same columns."""
    starts = {round(span.left) for line in row for span in line.spans}
    is_close = 0 < below.baseline - row[0].baseline < 2.5 * below.size
    return is_close and len(starts & {round(span.left) for span in below.spans}) > 1
