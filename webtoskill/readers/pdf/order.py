"""Puts what a page holds into reading order."""

from webtoskill.readers.pdf.model import Item, Line, Sheet
from webtoskill.readers.pdf.tables import with_tables

SAME_COLUMN = 0.5  # of the narrower one's width, that two things share


def in_reading_order(sheet: Sheet) -> list[Item]:
    """The order of drawing, which follows columns, except that nothing comes after what is straight below it."""
    for figure in sheet.figures:
        if figure.is_drawn:
            figure.labels = [line for line in sheet.lines if figure.box.holds(line.box)]
            sheet.lines = [line for line in sheet.lines if line not in figure.labels]
    ordered: list[Item] = []
    turned: list[Item] = []
    lowest, place = 0.0, 0
    for item in [*with_tables(sheet), *sheet.figures]:
        if isinstance(item, Line) and item.is_turned:
            turned.append(item)
            continue
        place = len(ordered) if item.box.top >= lowest else _place(item, ordered, place)
        # A short heading may have been put after a figure that it does not reach over.
        above = [other for other in ordered[place:] if _is_above(other, item)]
        ordered[place:] = [*above, item, *(other for other in ordered[place:] if other not in above)]
        place += len(above)
        lowest = max(lowest, item.box.top)
    return _with_lines_joined(ordered) + turned


def _place(item: Item, ordered: list[Item], last: int) -> int:
    """Beside or under the line that it goes on from, or before the first thing below it in its column.

    `last` is the place of what was drawn before it.
    """
    if not ordered:
        return 0
    for index, other in enumerate(ordered):
        if _is_same_line(item, other):
            return index
        if _is_same_line(other, item):
            return index + 1
    place = next((index for index, other in enumerate(ordered) if _is_above(item, other)), len(ordered))
    before = ordered[last]
    goes_on = isinstance(before, Line) and _is_above(before, item) and item.box.top - before.box.bottom < before.size
    return min(place, last + 1) if goes_on else place


def _is_above(upper: Item, lower: Item) -> bool:
    """In the same column."""
    one, other = upper.box, lower.box
    is_higher = other.top > one.top + min(one.height, other.height) / 2
    return is_higher and one.shared_width(other) > SAME_COLUMN * min(one.width, other.width)


def _is_same_line(left: Item, right: Item) -> bool:
    """Browsers draw list markers and positioned words after the line that they are part of."""
    if not isinstance(left, Line) or not isinstance(right, Line):
        return False
    return (
        abs(left.baseline - right.baseline) < left.size / 4 and -1 < right.box.left - left.box.right < left.size * 0.7
    )


def _with_lines_joined(items: list[Item]) -> list[Item]:
    joined: list[Item] = []
    for item in items:
        before = joined[-1] if joined else None
        if isinstance(before, Line) and isinstance(item, Line) and _is_same_line(before, item):
            item.spans[0].follows_space = item.box.left - before.box.right > item.size / 8
            joined[-1] = Line(before.spans + item.spans, item.page)
        else:
            joined.append(item)
    return joined
