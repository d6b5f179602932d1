"""What a drawing's geometry tells: whether it is a figure or an icon, and whether an icon is a tick or a cross."""

import re
from itertools import pairwise

from webtoskill.content.dom.tree import HEADINGS, Element, holds, within

TICK, CROSS = "✓", "✗"
LARGEST_ICON = 64  # pixels
MOST_ICON_PARTS = 10  # elements
WIDEST_ICON = 1.3  # times its height; icon sets draw on a nearly square canvas
MOST_LINES = 4  # in a sign: two strokes, and both edges of a ring around them
TOLERANCE = 0.23  # of an outline's size, since a filled sign's corners lie beside its centre line
# The strokes of each sign, in a box from 0 to 1. A point is x + yj, and y grows downwards.
_STROKES = {TICK: [(0.55j, 0.35 + 1j), (0.35 + 1j, 1 + 0j)], CROSS: [(0j, 1 + 1j), (1j, 1 + 0j)]}
_ARGUMENTS = {"m": 2, "l": 2, "t": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "a": 7}
_COMMAND = re.compile(r"([mlthvcsqaz])([^mlthvcsqaz]*)", re.IGNORECASE)
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)"
# An arc's two flags are single digits, which need no separator.
_ARC = re.compile(r"[\s,]*".join([*[f"({_NUMBER})"] * 3, "([01])", "([01])", *[f"({_NUMBER})"] * 2]))
_SHAPES = ("path", "rect", "circle", "line", "polygon", "polyline", "ellipse", "text", "image")


def is_large(svg: Element) -> bool:
    return (_pixels(svg) or 0) > LARGEST_ICON


def is_figure(svg: Element) -> bool:
    """Whether a drawing is content, and not an icon or a sheet of symbols."""
    if not holds(svg, *_SHAPES) or (holds(svg, "symbol") and not holds(svg, "use")):
        return False
    if within(svg, "summary", *HEADINGS) or (within(svg, "button") and not is_large(svg)):
        return False
    if holds(svg, "text", "foreignobject"):
        return True
    is_decoration = any(part.get("aria-hidden") == "true" for part in (svg, *svg.iterancestors("span")))
    if is_decoration or re.search("icon|logo", svg.get("class", ""), re.IGNORECASE):
        return False
    if (pixels := _pixels(svg)) is not None:
        return pixels > LARGEST_ICON
    return _has_canvas_of_figure(svg)


def _pixels(svg: Element) -> float | None:
    size = re.fullmatch(r"(\d+(?:\.\d+)?)(px|pt|r?em)?", svg.get("width") or svg.get("height") or "")
    return None if size is None else float(size[1]) * (16 if "em" in (size[2] or "") else 1)


def _has_canvas_of_figure(svg: Element) -> bool:
    """For a drawing whose size a style sheet sets."""
    canvas = [float(number) for number in re.findall(_NUMBER, svg.get("viewbox", ""))]
    width, height = canvas[2:] if len(canvas) == 4 else (0, 0)
    if 0 < width <= LARGEST_ICON:
        return False
    if width > WIDEST_ICON * height and len(svg) > 1 and not within(svg, "a"):
        return True
    figure = next(svg.iterancestors("figure"), None)
    if (figure is not None and not holds(figure, "pre")) or (svg.get("role") == "img" and holds(svg, "title")):
        return True
    return len(list(svg.iter())) > MOST_ICON_PARTS


def sign(icon: Element) -> str:
    """TICK or CROSS if the icon draws one, also inside a ring or a box, and otherwise ""."""
    lines = [line for shape in icon.iter("path", "polyline", "line") for line in _lines(shape)]
    by_size = sorted(lines, key=lambda line: abs(_extent(line)[1]))
    for chosen in (by_size[:-2], by_size[:-1], by_size) if len(lines) <= MOST_LINES else ():
        for mark, strokes in _STROKES.items():
            if chosen and _follows(chosen, strokes):
                return mark
    return ""


def _lines(shape: Element) -> list[list[complex]]:
    """The corners of each unbroken line. A curve counts as a straight line to its end."""
    ends = " ".join(shape.get(name, "") for name in ("points", "x1", "y1", "x2", "y2"))
    lines: list[list[complex]] = []
    at = 0j
    for letter, rest in _COMMAND.findall(shape.get("d") or f"M{ends}"):
        command = letter.lower()
        if command == "z":
            at = lines[-1][0] if lines else at
            continue
        found = [n for arc in _ARC.findall(rest) for n in arc] if command == "a" else re.findall(_NUMBER, rest)
        count = _ARGUMENTS[command]
        for index in range(count, len(found) + 1, count):
            origin, last = at if letter.islower() else 0j, float(found[index - 1])
            if command in "hv":
                at = complex(origin.real + last, at.imag) if command == "h" else complex(at.real, origin.imag + last)
            else:
                at = origin + complex(float(found[index - 2]), last)
            if not lines or (command == "m" and index == count):
                lines.append([])
            lines[-1].append(at)
    return lines


def _extent(points: list[complex]) -> tuple[complex, complex]:
    """The top left corner and the size of the box around the points."""
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs) - min(xs), max(ys) - min(ys))


def _follows(lines: list[list[complex]], strokes: list[tuple[complex, complex]]) -> bool:
    """Whether the lines stay near the strokes, and pass both ends and the middle of each."""
    points = [point for line in lines for point in (*line, *((a + b) / 2 for a, b in pairwise(line)))]
    corner, size = _extent(points)
    if not (size.real and size.imag):
        return False
    points = [complex((point - corner).real / size.real, (point - corner).imag / size.imag) for point in points]
    if any(min(_distance(point, *stroke) for stroke in strokes) > TOLERANCE for point in points):
        return False
    marks = [mark for start, end in strokes for mark in (start, end, (start + end) / 2)]
    return all(any(abs(point - mark) <= TOLERANCE for point in points) for mark in marks)


def _distance(point: complex, start: complex, end: complex) -> float:
    share = min(max(((point - start) / (end - start)).real, 0), 1)
    return abs(point - start - share * (end - start))
