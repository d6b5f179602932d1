"""Reads the lines of a page from PDFium, with their fonts and links."""

import ctypes
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from webtoskill.readers.pdf.fonts import Font, is_monospaced
from webtoskill.readers.pdf.model import Box, Line, Span

# All in ems. A space of a code font is 0.6 at most, so a wider gap is layout.
WIDEST_SPACE = 0.75
NARROWEST_SPACE = 0.18
NARROWEST_CODE_SPACE = 0.35  # LaTeX spreads the letters of a listing, which leaves narrower gaps inside words
SPREAD = 0.02  # added between all letters
LINE_SHIFT = 0.55  # a superscript stays nearer to the baseline than this
WIDEST_UNDERSCORE = 12.0  # points
# PDFium writes a hyphen at the end of a line as \x02, with no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
_SPELLINGS = {
    **dict.fromkeys([*range(32), 0xFFFE, 0xFFFF], "\ufffd"),
    **{2: "-", 0xAD: "-", 0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl", 0xFB03: "ffi", 0xFB04: "ffl"},
}
_SURROGATE = re.compile("[\ud800-\udfff]")
_text_object = ctypes.CFUNCTYPE(ctypes.c_void_p, raw.FPDF_TEXTPAGE, ctypes.c_int)(
    ctypes.cast(raw.FPDFText_GetTextObject, ctypes.c_void_p).value or 0
)  # returns a plain number, which can be compared


class Frame(NamedTuple):
    """Turns PDF coordinates into those of the page as it is read."""

    bounds: tuple[float, float, float, float]  # left, bottom, right, top
    turns: int

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        x0, y0, x1, y1 = self.bounds
        if self.turns == 0:
            return Box(left - x0, y1 - top, right - x0, y1 - bottom)
        if self.turns == 1:
            return Box(bottom - y0, left - x0, top - y0, right - x0)
        if self.turns == 2:
            return Box(x1 - right, bottom - y0, x1 - left, top - y0)
        return Box(y1 - top, x1 - right, y1 - bottom, x1 - left)


class _Style(NamedTuple):
    font: Font
    size: float
    turns: int  # -1 for slanting text, such as a watermark
    handle: object  # PDFium's font


class TextReader:
    """Asks PDFium about the ends of each word only: a call for every character would take several times as long."""

    def __init__(self, page: pdfium.PdfPage, fonts: dict[str, Font]) -> None:
        self._page = page.get_textpage()
        self._handle = self._page.raw
        self._fonts = fonts
        self._styles: dict[int, _Style] = {}
        self._rect, self._x, self._y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        codes = map(partial(raw.FPDFText_GetUnicode, self._handle), range(self._page.count_chars()))
        self._text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
        self._runs = [run for word in _WORD.finditer(self._text) for run in self._split(word.start(), word.end() - 1)]
        directions = Counter(style.turns for *_, style in self._runs if style.turns >= 0)
        self.frame = Frame(
            page.get_bbox(), max(directions, key=directions.__getitem__, default=page.get_rotation() // 90)
        )

    def lines(self, number: int, links: list[tuple[Box, str]], rules: list[Box]) -> list[Line]:
        """In the order drawn. A span ends at a vertical rule, so that table cells stay apart."""
        walls = [rule for rule in rules if rule.height > rule.width]
        dashes = [rule for rule in rules if rule.height < 1.5 and 1.5 < rule.width < WIDEST_UNDERSCORE]
        crossing: list[Box] = []  # the walls that the current line meets
        rows: list[tuple[int, list[Span]]] = []
        for span, style in self._spans():
            if links:
                middle, y = (span.left + span.right) / 2, span.baseline - span.size / 4
                span.link = next((to for b, to in links if b.top <= y <= b.bottom and b.left <= middle <= b.right), "")
            if rows and rows[-1][0] == style.turns and _is_on_line(rows[-1][1][-1], span):
                if dashes:
                    _restore_underscores(rows[-1][1][-1], span, dashes)
                _append(rows[-1][1], span, crossing)
            else:
                crossing = [wall for wall in walls if wall.top <= span.baseline <= wall.bottom + span.size]
                rows.append((style.turns, [span]))
        return [Line(spans, number, turns != self.frame.turns) for turns, spans in rows]

    def _spans(self) -> Iterator[tuple[Span, _Style]]:
        """Ghostscript and Distiller may write a space as wide spacing of two letters, which PDFium overlooks."""
        for first, last, style in self._runs:
            span = self._span(first, last, style)
            spare = (span.right - span.left) / span.size - self._natural_width(span.text, style) if last > first else 0
            span.is_spread = spare > SPREAD * (last - first)
            starts = self._hidden_spaces(first, last, style) if spare > NARROWEST_SPACE else []
            if not starts:
                yield span, style
                continue
            for start, end in pairwise([first, *starts, last + 1]):
                piece = self._span(start, end - 1, style)
                piece.follows_space |= start > first
                yield piece, style

    def _natural_width(self, word: str, style: _Style) -> float:
        """In ems. Infinite if the font does not tell."""
        advances = style.font.advances
        if not word.isascii():
            return math.inf
        for letter in set(word).difference(advances):
            width = ctypes.c_float()
            raw.FPDFFont_GetGlyphWidth(style.handle, ord(letter), 1, width)
            advances[letter] = width.value or math.inf
        return sum(map(advances.__getitem__, word))

    def _hidden_spaces(self, first: int, last: int, style: _Style) -> list[int]:
        """The letters of a word that follow a gap. None if all do, as in a spaced-out title."""
        lefts = [self._origin(index, self.frame).left / style.size for index in range(first, last + 1)]
        starts = [
            index
            for index, (left, following) in enumerate(pairwise(lefts), first + 1)
            if following - left - style.font.advances.get(self._text[index - 1], math.inf) > NARROWEST_SPACE
        ]
        return [] if 1 < len(starts) == last - first else starts

    def _split(self, first: int, last: int) -> Iterator[tuple[int, int, _Style]]:
        """The pieces of a word that have one style and one baseline."""
        owner = _text_object(self._handle, first)
        if first == last or owner == _text_object(self._handle, last):
            yield first, last, self._style(owner, first)
            return
        for index in range(first + 1, last + 1):
            if (following := _text_object(self._handle, index)) != owner:
                yield first, index - 1, self._style(owner, first)
                first, owner = index, following
        yield first, last, self._style(owner, first)

    def _style(self, owner: int, index: int) -> _Style:
        if owner not in self._styles:
            matrix = raw.FS_MATRIX()
            raw.FPDFText_GetMatrix(self._handle, index, matrix)
            scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
            size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * scale
            turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
            text_object = raw.FPDFText_GetTextObject(self._handle, index)
            is_straight = abs(turns - round(turns)) < 0.05
            self._styles[owner] = _Style(
                self._font(text_object, index),
                round(size, 1) or 1,
                round(turns) % 4 if is_straight else -1,
                raw.FPDFTextObj_GetFont(text_object),
            )
        return self._styles[owner]

    def _font(self, text_object: object, index: int) -> Font:
        buffer, flags = ctypes.create_string_buffer(256), ctypes.c_int()
        raw.FPDFText_GetFontInfo(self._handle, index, buffer, len(buffer), flags)
        name, widths = buffer.value.decode("latin-1"), {}
        if not name and (widths := self._unnamed_code_fonts.get(_font_number(text_object), {})):
            name = "Monospaced"
        # Word makes a font that has no bold face, as most Chinese ones have not, bold by stroking its outline.
        if raw.FPDFTextObj_GetTextRenderMode(text_object) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE:
            name += "-Bold"
        if name not in self._fonts:
            self._fonts[name] = Font.named(name, flags.value)
        self._fonts[name].advances |= widths
        return self._fonts[name]

    @cached_property
    def _unnamed_code_fonts(self) -> dict[int, dict[str, float]]:
        """Type 3 fonts have no name, so their letters are measured. Gives the widths of those that are monospaced."""
        found = defaultdict[int, dict[str, float]](dict)
        for index in (word.start() for word in _WORD.finditer(self._text)):
            if text_object := raw.FPDFText_GetTextObject(self._handle, index):
                raw.FPDFText_GetLooseCharBox(self._handle, index, self._rect)
                size = raw.FPDFText_GetFontSize(self._handle, index) or 1
                found[_font_number(text_object)][self._text[index]] = (self._rect.right - self._rect.left) / size
        return {font: widths for font, widths in found.items() if is_monospaced(widths)}

    def _span(self, first: int, last: int, style: _Style) -> Span:
        frame = self.frame if style.turns == self.frame.turns else Frame(self.frame.bounds, max(style.turns, 0))
        rect, text = self._rect, self._text[first : last + 1]
        origin = self._origin(first, frame)
        raw.FPDFText_GetLooseCharBox(self._handle, last, rect)
        end = frame.box(rect.left, rect.bottom, rect.right, rect.top)
        if last > first and text[0] not in style.font.widths:
            style.font.widths[text[0]] = (self._origin(first + 1, frame).left - origin.left) / style.size
        if not text.isascii() and _SURROGATE.search(text):
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if style.font.symbols:
            text = text.translate(style.font.symbols)
        follows_space = self._text[first - 1 : first].isspace()
        return Span(
            text.translate(_SPELLINGS), origin.left, end.right, origin.top, style.size, style.font, "", follows_space
        )

    def _origin(self, index: int, frame: Frame) -> Box:
        x, y = self._x, self._y
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return frame.box(x.value, y.value, x.value, y.value)


def _font_number(text_object: object) -> int:
    """Tells the fonts of one page apart."""
    return ctypes.cast(raw.FPDFTextObj_GetFont(text_object), ctypes.c_void_p).value or 0


def _is_on_line(before: Span, span: Span) -> bool:
    size = max(before.size, span.size)
    return abs(span.baseline - before.baseline) < LINE_SHIFT * size and span.left > before.right - 0.6 * size


def _restore_underscores(before: Span, span: Span, dashes: list[Box]) -> None:
    """TeX's text fonts have no underscore, so `size_t` is two words with a short rule between them."""
    between = [
        dash
        for dash in dashes
        if before.right - 1 < dash.left and dash.right < span.left + 1 and abs(dash.top - span.baseline) < span.size / 5
    ]
    if between and not span.link and span.left - before.right > between[0].width:
        is_spaced = between[0].left - before.right > span.size / 4
        span.text, span.left, span.follows_space = "_" * len(between) + span.text, between[0].left, is_spaced


def _append(spans: list[Span], span: Span, walls: list[Box]) -> None:
    before = spans[-1]
    gap = (span.left - before.right) / span.size
    if span.font.is_code and before.font.is_code and (span.is_spread or before.is_spread):
        span.follows_space = gap > NARROWEST_CODE_SPACE
    elif span.follows_space:
        span.follows_space = gap > NARROWEST_SPACE / 2
    else:  # Chinese is justified by spacing its characters
        span.follows_space = gap > (NARROWEST_SPACE if (before.text[-1] + span.text[0]).isascii() else WIDEST_SPACE)
    is_alike = before.font is span.font and before.size == span.size and before.link == span.link
    if is_alike and gap < WIDEST_SPACE and not (walls and is_walled(before, span, walls)):
        before.text += " " * span.follows_space + span.text
        before.right, before.is_spread = span.right, span.is_spread or before.is_spread
    else:
        spans.append(span)


def is_walled(before: Span, after: Span, walls: list[Box]) -> bool:
    """Whether a vertical rule runs between two spans. The first may overflow its cell."""
    y, start = after.baseline - after.size / 4, max(before.left + 1, min(before.right - 1, after.left - after.size))
    return any(start <= wall.left <= after.left + 1 and wall.top <= y <= wall.bottom for wall in walls)
