"""What belongs with a block: the example or the steps that it introduces, or the rest of its definition."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .name_syntax import Kind
from .page import SMALL, Block, Page, indent_of

LONGEST_AFTER_SIGNATURE = 40  # lines that are taken to explain a signature which is neither a heading nor a term
_LABEL = re.compile(r"#.*|.*[:：]|[ >]*\*\*[^*]+\*\*")  # a heading, a lead-in, or a caption in bold


def with_context(page: Page, block: Block, room: int) -> list[Block]:
    """The block, then as much as fits in `room` bytes of its procedure, its lead-in or what it introduces."""
    if steps := page.procedure(block.first):
        whole = [*_lead_in(page, steps[0]), *page.blocks(*steps)]
        rest = [block, *page.blocks(block.end, steps[1])]
        return whole if _size(whole) <= room else within(rest, room)
    if page.code_block(block.first):
        return within([block, *_lead_in(page, block.first)], room)
    return within([block, *_introduced(page, block)], room)


def leads_on(page: Page, block: Block) -> bool:
    """Whether the block would dangle without what follows it: it ends with a lead-in, a label or a term."""
    last = block.text.rstrip("\n >").rpartition("\n")[2]
    if page.code_block(block.end - 1):
        return False
    if _LABEL.fullmatch(last):
        return True
    following = page.next_text(block.end)
    is_item = last.lstrip(" >").startswith("- ") and following < len(page.lines)
    return is_item and indent_of(page.lines[following]) > indent_of(last)


def definition(page: Page, line: int, kind: Kind, next_line: int) -> tuple[int, int]:
    """The first and end line of the definition at `line`. The page's next name is defined at `next_line`."""
    text = page.lines[line].lstrip(" >")
    if kind == Kind.TITLE:
        return line, len(page.lines)
    if text.startswith("- "):
        return line, page.item_end(line)
    if text.startswith("|"):
        return line, line + 1
    first, end = page.section(line)
    if kind == Kind.HEADING:
        return first, end
    if line - first <= 4 and "(" not in text:  # an endpoint or an id right below a heading names that section
        return first, len(page.lines) if page.lines[first].startswith("# ") else end
    return line, min(end, next_line, line + LONGEST_AFTER_SIGNATURE)


def within(blocks: Iterable[Block], room: int) -> list[Block]:
    """The first block, and those after it until one does not fit."""
    taken: list[Block] = []
    for block in blocks:
        room -= len(block.text.encode())
        if taken and room < 0:
            break
        taken.append(block)
    return taken


def _size(blocks: list[Block]) -> int:
    return sum(len(block.text.encode()) for block in blocks)


def _lead_in(page: Page, line: int) -> list[Block]:
    """The short paragraph just before a code block or a list."""
    above = line - 2
    if above < 0 or page.code_block(above) or page.lines[line - 1].strip(" >") or page.lines[above].startswith("#"):
        return []
    blocks = list(page.blocks(above, line))
    return blocks if _size(blocks) <= SMALL else []


def _introduced(page: Page, block: Block) -> list[Block]:
    """The code or the steps after a block, with the words that lead to them; after a colon, a list or a table too."""
    end = page.section(block.first)[1]
    following = list(page.blocks(block.first if block.piece else block.end, min(end, block.end + 30)))
    following = [each for each in following if each > block]
    between: list[Block] = []
    for each in following:
        if whole := page.code_block(each.first) or page.procedure(each.end - 1) or page.procedure(each.first):
            return [*between, *page.blocks(each.first, whole[1])]
        between.append(each)
        if each.text.startswith("#") or _size(between) > SMALL:
            break
    return following[:1] if leads_on(page, block) else []
