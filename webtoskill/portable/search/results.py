"""One result of a reply: its excerpts, the URL to cite, and the lines to read."""

from __future__ import annotations

from ..text import clip_bytes, percent_encoded
from .library import Library
from .name_syntax import Kind
from .page import Block, Page
from .quoting import GAP, quote

LONG_SECTION = 200  # lines; of a longer one, only the part around the excerpt is given to read
MOST_RANGES = 4


class Result:
    """Excerpts from one page. Those of a definition come first, and the others follow in page order."""

    def __init__(self, library: Library, number: int, page: Page, lines: range | None = None) -> None:
        self.number, self.page = number, page
        self.lines = lines  # the one section that this result is for, if its page has another result too
        self.definition: list[Block] = []
        self.definition_lines = (0, 0)
        self.blocks: list[Block] = []  # the best first
        self._row = library.row(number)
        sql = "SELECT line, anchor FROM definitions WHERE page = ? AND anchor != '' AND kind < ?"
        self._anchors: dict[int, str] = dict(library.database.execute(sql, [number, int(Kind.HEADING)]))
        self._ranges: dict[int, tuple[int, int]] = {}

    def lacks(self, block: Block) -> bool:
        """Whether nothing of the block is quoted yet."""
        return not any(
            block.first < other.end and other.first < block.end and (block == other or not block.piece * other.piece)
            for other in (*self.definition, *self.blocks)
        )

    def add(self, blocks: list[Block]) -> None:
        """Adds the blocks that are new. Earlier ones that lie inside them give way, and pass on their place."""
        covered = {line for block in blocks if not block.piece for line in range(block.first, block.end)}
        inside = [old for old in self.blocks if old.first in covered and _last_text_line(self.page, old) in covered]
        place = self.blocks.index(inside[0]) if inside else len(self.blocks)
        self.blocks = [old for old in self.blocks if old not in inside]
        self.blocks[place:place] = [block for block in blocks if self.lacks(block)]

    def fields(self) -> dict[str, str]:
        row, offset = self._row, self._row.get("first_line", 1)
        parts = [quote(self.page, blocks) for blocks in (self.definition, self.blocks) if blocks]
        last = max(self.blocks or self.definition)
        whole = self._range(last.first) if self.blocks else self.definition_lines
        if self.page.next_text(last.end) < whole[1]:
            parts.append("")  # which ends the passage with a gap mark
        return {
            "title": clip_bytes(row["title"], 150),
            "url": row["url"],
            "source_url": _with_anchor(row["url"], self._anchor((self.definition or self.blocks)[0])),
            "markdown_path": row["markdown_path"],
            "lines": ",".join(f"{first + offset}-{end + offset - 1}" for first, end in self._ranges_to_read()),
            "passage": f"\n\n{GAP}\n\n".join(parts).rstrip("\n"),
        }

    def _term(self, line: int) -> int:
        """The line of the nearest term with an anchor that this line belongs to, or -1."""
        while line >= 0 and line not in self._anchors:
            line = self.page.parent_item(line)
        return line

    def _anchor(self, block: Block) -> str:
        line = next((line for line in range(block.first, block.end) if line in self._anchors), block.first)
        if (term := self._term(block.first if self.page.lines[block.first].startswith("#") else line)) >= 0:
            return self._anchors[term]
        ids = self._row.get("heading_ids", {})
        above = [heading for heading in self.page.headings_above(block.first) if heading.level > 1]
        return next((ids[heading.slug] for heading in reversed(above) if ids.get(heading.slug)), "")

    def _range(self, line: int) -> tuple[int, int]:
        """The lines to read for an excerpt: its section, or in a long one the subsection or the term."""
        if line not in self._ranges:
            page = self.page
            first, end = page.section(line)
            if end - first > LONG_SECTION:
                end = min(end, next((each.line for each in page.headings if each.line > line), end))
            if end - first > LONG_SECTION and (term := self._outer_term(line)) >= 0:
                first, end = term, page.item_end(term)
            self._ranges[line] = first, end
        return self._ranges[line]

    def _outer_term(self, line: int) -> int:
        """The line of the nearest list item above that has an anchor, else of the outermost one, else -1."""
        term = line if self.page.lines[line].lstrip(" >").startswith("- ") else -1
        while term not in self._anchors and (line := self.page.parent_item(line)) >= 0:
            term = line
        return term

    def _ranges_to_read(self) -> list[tuple[int, int]]:
        """The lines of the best excerpt's whole section, then those of a few other excerpts that lie outside it."""
        first, end = self.definition_lines
        ranges = [(first, end) if end - first > 1 else self._range(first)] if self.definition else []
        for block in self.blocks:
            first, end = self._range(block.first)[0], self._range(_last_text_line(self.page, block))[1]
            if len(ranges) < MOST_RANGES and all(end <= start or stop <= first for start, stop in ranges):
                ranges.append((first, end))
        last = len(self.page.lines) - (not self.page.lines[-1])  # a file's last line break starts no line
        return [(first, min(end, last)) for first, end in ranges]


def _last_text_line(page: Page, block: Block) -> int:
    return next((at for at in range(block.end - 1, block.first, -1) if page.lines[at].strip(" >")), int(block.first))


def _with_anchor(url: str, anchor: str) -> str:
    """Where the fragment is a route to the page, `id` names the heading. A PDF's page number is replaced."""
    address, _, fragment = url.partition("#")
    if anchor and fragment.startswith(("/", "!")):
        mark = "&id=" if "?" in fragment else "?id="
    elif anchor and (not fragment or fragment.startswith("page=")):
        url, mark = address, "#"
    else:  # any other fragment is the closest that a URL can point, as at an operation in an API's viewer
        return url
    return url + mark + percent_encoded(anchor, ' \t\n\r"#&()<>?[\\]^`{|}')
