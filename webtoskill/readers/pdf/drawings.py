"""Finds a page's rules and figures, and turns a figure into a PNG."""

import ctypes
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from webtoskill.readers.pdf.fonts import Font
from webtoskill.readers.pdf.model import Box, Figure, Line, Sheet, clusters
from webtoskill.readers.pdf.text import Frame

THICKEST_RULE = 3.0  # points
SMALLEST_BULLET, LARGEST_BULLET = 2.0, 6.5  # points, both ways
SMALLEST_FIGURE = 30.0  # points, both ways; icons and bullets are smaller
FIGURE_REACH = 12.0  # points between the strokes of one drawing
FEWEST_SHAPES = 3  # a frame with round corners is one or two
MOST_TEXT_IN_DRAWING = 0.15  # of its area; with more it is a decorated box of text
FEWEST_RULES_IN_CHART, MOST_TEXT_IN_CHART = 12, 0.02  # axes, ticks and bars, which a table's text outweighs
PIXELS_PER_POINT = 2
LONGEST_SIDE = 1600  # pixels
_MOST_SEGMENTS = 40  # a longer path is a shape, whatever its segments are
_DEEPEST_FORM = 8


@dataclass
class Drawings:
    rules: list[Box] = field(default_factory=list)
    shapes: list[Box] = field(default_factory=list)  # paths with curves or slopes
    images: list[Box] = field(default_factory=list)
    dots: list[Box] = field(default_factory=list)

    def with_bullets(self, lines: list[Line]) -> list[Line]:
        """Browsers draw a list's bullets as small shapes; these become characters."""
        if len(self.dots) > len(lines):  # a scatter plot
            return lines
        return [_with_bullet(line, self.dots) for line in lines]

    def figures(self, number: int, lines: list[Line]) -> list[Figure]:
        """Images, whose tiles are joined, and groups of shapes with little text among them."""
        found = [Figure(number, box, False) for box, _ in clusters(self.images, 0.5)]
        shapes = {*self.shapes, *self.dots}
        for box, members in clusters([*shapes, *self.rules], FIGURE_REACH):
            if min(box.width, box.height) < SMALLEST_FIGURE:
                continue
            text = sum(line.box.area for line in lines if box.holds(line.box)) / box.area
            is_chart = len(members) >= FEWEST_RULES_IN_CHART and text < MOST_TEXT_IN_CHART
            if is_chart or (len(shapes.intersection(members)) >= FEWEST_SHAPES and text < MOST_TEXT_IN_DRAWING):
                found = [*(other for other in found if not box.holds(other.box)), Figure(number, box, True)]
        return [figure for figure in found if min(figure.box.width, figure.box.height) >= SMALLEST_FIGURE]


def _with_bullet(line: Line, dots: list[Box]) -> Line:
    margin = line.box._replace(left=line.box.left - 2 * line.size, right=line.box.left)
    if not (dot := next(filter(margin.holds, dots), None)):
        return line
    first, *others = line.spans
    bullet = replace(first, text="•", left=dot.left, right=dot.right, link="", font=Font(False, False, False))
    return Line([bullet, replace(first, follows_space=True), *others], line.page, line.is_turned)


def read_drawings(page: pdfium.PdfPage, frame: Frame) -> Drawings:
    drawings = Drawings()
    objects = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
    edges = [ctypes.c_float() for _ in range(4)]
    for thing, kind, matrix in _flattened(objects, pdfium.PdfMatrix(), 0):
        raw.FPDFPageObj_GetBounds(thing, *edges)
        box = frame.box(*matrix.on_rect(*(edge.value for edge in edges)))
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawings.images.append(box)
        elif SMALLEST_BULLET < min(box.width, box.height) <= max(box.width, box.height) < LARGEST_BULLET:
            drawings.dots.append(box)
        elif min(box.width, box.height) <= THICKEST_RULE:
            drawings.rules.append(box)
        elif (rules := _straight_sides(thing, matrix, frame)) is None:
            drawings.shapes.append(box)
        else:
            drawings.rules += rules
    return drawings


def _flattened(
    objects: Iterator[object], matrix: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[object, int, pdfium.PdfMatrix]]:
    """Paths and images, also inside forms, each with the matrix that places it on the page."""
    for thing in objects:
        kind = raw.FPDFPageObj_GetType(thing)
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield thing, kind, matrix
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            inner = [raw.FPDFFormObj_GetObject(thing, index) for index in range(raw.FPDFFormObj_CountObjects(thing))]
            yield from _flattened(iter(inner), _matrix(thing).multiply(matrix), depth + 1)


def _matrix(thing: object) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(thing, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _straight_sides(path: object, outer: pdfium.PdfMatrix, frame: Frame) -> list[Box] | None:
    """The stroked sides of a path that has only horizontal and vertical ones. None for any other path."""
    count = raw.FPDFPath_CountSegments(path)
    if count > _MOST_SEGMENTS:
        return None
    matrix, x, y = _matrix(path).multiply(outer), ctypes.c_float(), ctypes.c_float()
    points = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((raw.FPDFPathSegment_GetType(segment), *matrix.on_point(x.value, y.value)))
    sides = [
        frame.box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
        for (_, x0, y0), (kind, x1, y1) in pairwise(points)
        if kind != raw.FPDF_SEGMENT_MOVETO
    ]
    if any(kind == raw.FPDF_SEGMENT_BEZIERTO for kind, *_ in points) or any(min(s.width, s.height) > 1 for s in sides):
        return None
    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    return sides if is_stroked.value else []


def render(page: pdfium.PdfPage, sheet: Sheet, box: Box) -> bytes:
    """That part of the page as a PNG, so that masks, colour spaces and labels come out as a viewer shows them."""
    scale = min(PIXELS_PER_POINT, LONGEST_SIDE / max(box.width, box.height))
    width, height = max(round(box.width * scale), 1), max(round(box.height * scale), 1)
    bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, rev_byteorder=True)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    place = (round(length * scale) for length in (-box.left, -box.top, sheet.box.width, sheet.box.height))
    turns = (sheet.turns - page.get_rotation() // 90) % 4
    raw.FPDF_RenderPageBitmap(bitmap, page, *place, turns, raw.FPDF_REVERSE_BYTE_ORDER)
    pixels = bytes(bitmap.buffer)
    rows = b"".join(b"\0" + pixels[start : start + 3 * width] for start in range(0, len(pixels), bitmap.stride))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows, 4),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
