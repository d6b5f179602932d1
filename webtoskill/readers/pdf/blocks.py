"""Groups a document's lines into paragraphs, list items and code blocks, across the ends of pages."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from webtoskill.readers.pdf import code
from webtoskill.readers.pdf.headings import is_contents_entry
from webtoskill.readers.pdf.lists import MARKER
from webtoskill.readers.pdf.model import Figure, Item, Line, Table
from webtoskill.readers.pdf.prose import has_category

PARAGRAPH_GAP = 1.18  # times the usual distance between baselines
CODE_GAP = 3.3  # times its type size: room for one or two blank lines
NARROWEST_COLUMN = 10  # ems; a shorter line was ended on purpose
DEEPEST_INDENT = 3.2  # ems, of the first line of a paragraph
FOOTNOTE_SIZE = 0.93  # times the body's
MOST_LINES = 500  # or rows, after which a block ends with its page, so that the document can be cut there
_SENTENCE_END = tuple(".!?:。！？：")


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    CODE = auto()


@dataclass
class Text:
    kind: Kind
    lines: list[Line] = field(default_factory=list)

    @property
    def page(self) -> int:
        return self.lines[0].page


Group = Text | Table | Figure


class Grouper:
    def __init__(self, pages: list[list[Item]], body_size: float) -> None:
        self._pages, self._body_size = pages, body_size
        steps = Counter(
            round((b.baseline - a.baseline) / a.size, 1)
            for page in pages
            for a, b in pairwise(page)
            if isinstance(a, Line) and isinstance(b, Line) and a.size == b.size == body_size and b.baseline > a.baseline
        )
        # The smallest common step, since a list of one-line paragraphs can outnumber the wrapped lines.
        common = [step for step, count in steps.items() if 0.9 < step < 2.3 and 5 * count >= max(steps.values())]
        self._leading = min(common, default=1.2)
        self._lines = defaultdict[tuple[int, float], list[Line]](list)  # by page and size
        for line in (item for page in pages for item in page if isinstance(item, Line)):
            self._lines[line.page, line.size].append(line)

    def groups(self) -> list[Group]:
        """Footnotes wait until the paragraph that runs on to the next page has ended."""
        groups: list[Group] = []
        notes: list[Group] = []
        for page in self._pages:
            end = self._start_of_footnotes(page)
            for item in page[:end]:
                if not (groups and self._extend(groups[-1], item)):
                    groups += [*notes, _started(item)]
                    notes = []
            for item in page[end:]:
                if not (notes and item is not page[end] and self._extend(notes[-1], item)):
                    notes.append(_started(item))
        return groups + notes

    def _start_of_footnotes(self, page: list[Item]) -> int:
        start = len(page)
        for index in range(len(page) - 1, 0, -1):
            line = page[index]
            if not isinstance(line, Line) or line.size > FOOTNOTE_SIZE * self._body_size:
                break
            if _opens_footnote(line):
                start = index
        return start

    def _extend(self, group: Group, item: Item) -> bool:
        """Adds the item to the group if it goes on from it."""
        if isinstance(group, Table) and isinstance(item, Table):
            return _extend_table(group, item)
        if not isinstance(group, Text) or not isinstance(item, Line) or item.level or group.kind is Kind.HEADING:
            return False
        if len(group.lines) > MOST_LINES and item.page != group.lines[-1].page:
            return False
        goes_on = self._continues_code if group.kind is Kind.CODE else self._continues_paragraph
        if goes_on(group.lines, item):
            group.lines.append(item)
            return True
        return False

    def _continues_code(self, lines: list[Line], line: Line) -> bool:
        last = lines[-1]
        step = line.baseline - last.baseline
        if line.page != last.page or step < -last.size:
            return code.is_code(line)
        if code.is_code(line):
            return step < CODE_GAP * last.size
        is_aligned = line.box.left > min(other.box.left for other in lines[-20:]) - 1
        is_close = step < PARAGRAPH_GAP * self._leading * last.size and abs(line.size - last.size) < 0.6
        return is_close and is_aligned and code.may_be_code(line)

    def _continues_paragraph(self, lines: list[Line], line: Line) -> bool:
        last = lines[-1]
        if _starts_item(line, lines) or _opens_footnote(line) or last.is_turned != line.is_turned:
            return False
        if is_contents_entry(last) or has_category(line):
            return False
        if abs(line.size - last.size) > 0.15 * last.size or not self._is_full(last, line):
            return False
        step = line.baseline - last.baseline
        if line.page != last.page or step < -last.size:
            return not last.text.endswith(_SENTENCE_END) and not code.is_code(line)
        is_indented = len(lines) > 1 and line.box.left > last.box.left + 0.8 * line.size
        is_outdented = last.box.left - line.box.left > (0.8 if len(lines) > 1 else DEEPEST_INDENT) * line.size
        is_centred = abs(line.box.left + line.box.right - last.box.left - last.box.right) < 2
        is_close = step < PARAGRAPH_GAP * self._leading * max(last.size, line.size)
        return is_close and (is_centred or not (is_indented or is_outdented))

    def _is_full(self, line: Line, following: Line) -> bool:
        """Whether the line was wrapped: the next word would not have fitted in its column."""
        if line.box.width < NARROWEST_COLUMN * line.size:
            return False
        beside = [
            other.box.right
            for other in self._lines[line.page, line.size]
            if abs(other.baseline - line.baseline) < 8 * line.size and other.box.shared_width(line.box) > 0
        ]
        edge = sorted(beside)[-2 if len(beside) > 4 else -1]  # one line may overrun the margin
        word = following.text.partition(" ")[0]
        letters = len(word) if word[0] < "\u2e80" else 2
        return edge - line.box.right < (letters + 4) * 0.6 * line.size


def _started(item: Item) -> Group:
    if not isinstance(item, Line):
        return item
    is_code = code.is_code(item) and not (MARKER.match(item.text) and not item.spans[0].font.is_code)
    return Text(Kind.HEADING if item.level else Kind.CODE if is_code else Kind.PARAGRAPH, [item])


def _opens_footnote(line: Line) -> bool:
    mark = line.spans[0]
    return len(line.spans) > 1 and len(mark.text) <= 3 and mark.size < line.size and mark.baseline < line.baseline - 1


def _starts_item(line: Line, paragraph: list[Line]) -> bool:
    """A dash or a number may also just happen to start a wrapped line."""
    if not (marker := MARKER.match(line.text)):
        return False
    is_bullet = not marker[1] and marker[0][0] not in "-–*"
    last = paragraph[-1]
    is_moved = abs(line.box.left - last.box.left) > 1
    return is_bullet or is_moved or bool(MARKER.match(paragraph[0].text)) or last.text.endswith(_SENTENCE_END)


def _extend_table(table: Table, more: Table) -> bool:
    """A table that goes on from the page before may repeat its head, and may finish a row."""
    last_page = max(line.page for cell in table.rows[-1] for line in cell)
    if more.page != last_page + 1 or len(more.rows[0]) != len(table.rows[0]):
        return False
    head, again = ([[line.text for line in cell] for cell in part.rows[0]] for part in (table, more))
    rows = more.rows[head == again :]
    if rows and not rows[0][0]:
        for cell, rest in zip(table.rows[-1], rows.pop(0), strict=True):
            cell += rest
    if len(table.rows) > MOST_LINES and rows:
        more.rows = [table.rows[0], *rows] if head == again else rows
        return False
    table.rows += rows
    return True
