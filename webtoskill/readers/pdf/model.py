"""What a PDF page holds. Lengths are in points, from the top left corner of the page as it is read."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from webtoskill.readers.pdf.fonts import Font


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    def holds(self, other: "Box") -> bool:
        """Whether the middle of `other` is inside."""
        x, y = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def touches(self, other: "Box", reach: float) -> bool:
        across = self.left - reach <= other.right and other.left - reach <= self.right
        return across and self.top - reach <= other.bottom and other.top - reach <= self.bottom

    def widened(self, margin: float, limit: "Box") -> "Box":
        left, top = max(self.left - margin, limit.left), max(self.top - margin, limit.top)
        return Box(left, top, min(self.right + margin, limit.right), min(self.bottom + margin, limit.bottom))

    def shared_width(self, other: "Box") -> float:
        """Negative for boxes that stand side by side."""
        return min(self.right, other.right) - max(self.left, other.left)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def clusters(boxes: Iterable[Box], reach: float) -> list[tuple[Box, list[Box]]]:
    """Groups boxes that lie within `reach` of each other. Returns each group's outline and members."""
    groups: list[tuple[Box, list[Box]]] = []
    finished = []
    for box in sorted(boxes, key=lambda box: box.top):
        outline, members, others = box, [box], []
        for group in groups:
            if group[0].touches(outline, reach):
                group[1].extend(members)
                outline, members = around((outline, group[0])), group[1]
            elif group[0].bottom + reach < box.top:
                finished.append(group)
            else:
                others.append(group)
        groups = [*others, (outline, members)]
    return finished + groups


@dataclass(slots=True)
class Span:
    """Words in one font on one baseline, a single space apart."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: Font
    link: str = ""
    follows_space: bool = False
    is_spread: bool = False  # its letters stand further apart than its font sets them


@dataclass(slots=True, eq=False)
class Line:
    """Spans that follow each other along a baseline."""

    spans: list[Span]
    page: int  # counted from 1
    is_turned: bool = False  # runs in another direction than the rest of its page
    level: int = 0  # of the heading that it is
    fills_cell: bool = False  # no further letter would fit beside it
    text: str = field(init=False)
    size: float = field(init=False)  # of most of its text
    baseline: float = field(init=False)
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        spans = self.spans
        main = max(spans, key=lambda span: len(span.text))
        self.text = "".join(" " * span.follows_space + span.text for span in spans).strip()
        self.size, self.baseline = main.size, main.baseline
        self.box = Box(spans[0].left, main.baseline - 0.8 * main.size, spans[-1].right, main.baseline + 0.2 * main.size)

    @property
    def is_bold(self) -> bool:
        """Code in a bold line often has no bold face."""
        return all(span.font.is_bold for span in [s for s in self.spans if not s.font.is_code] or self.spans)


@dataclass(eq=False)
class Table:
    rows: list[list[list[Line]]]  # the lines of each cell
    page: int
    box: Box


@dataclass(eq=False)
class Figure:
    page: int
    box: Box
    is_drawn: bool  # of lines and curves, not pixels
    labels: list[Line] = field(default_factory=list)


Item = Line | Table | Figure


@dataclass
class Sheet:
    """One page of the PDF."""

    number: int
    box: Box
    turns: int  # clockwise quarter turns that make its text upright
    lines: list[Line]  # in the order drawn
    rules: list[Box]  # horizontal and vertical strokes
    figures: list[Figure]


class Bookmark(NamedTuple):
    level: int
    title: str
    page: int
