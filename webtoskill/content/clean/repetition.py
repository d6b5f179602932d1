"""Removes what repeats around the content of a site's pages, which catches boilerplate that no other rule knows."""

import re
from collections.abc import Iterator
from itertools import islice

from webtoskill import urls
from webtoskill.content.clean.body import Body
from webtoskill.content.clean.boilerplate import IMPRINT
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.layout import Layout, follows_heading, is_in_sentence, is_menu, is_named, is_set_apart
from webtoskill.content.dom.roles import Role, roles_of
from webtoskill.content.dom.tree import (
    HEADINGS,
    Element,
    holds,
    lineage,
    prose_size,
    raw_text,
    text_of,
    within,
)

_LONGEST_BLOCK = 20_000
_CELLS_TRIED = 20
_FEWEST_SIDE_LINKS = 8
_NUMBER = re.compile(r"\d+")


def repeated_blocks(body: Body) -> Iterator[Decision]:
    """Blocks around the content that the site's template knows from other pages."""
    if not (known := body.template.blocks):
        return
    found = {block: must_end for block, key, must_end in candidates(body) if key in known}
    gone = {part for block in found for part in block.iter()}
    title = set(() if body.heading is None else body.heading.iter())
    # A page is never reduced to its title.
    if found and any(_has_own_text(part, gone) for part in body.root.iter() if part not in title):
        for block in [e for e, must_end in found.items() if not must_end or _ends_page(e, body.root, gone)]:
            yield Decision(block, "repeated", "most pages of the site have it in this place")


def candidates(body: Body) -> Iterator[tuple[Element, str, bool]]:
    """The blocks that may go if they recur: each with a key that tells it on another page, and whether it goes only
    when no other text follows it."""
    layout = Layout(body.root, body.heading)
    if not layout.spine:
        # With no title to go by, the first blocks may be the text itself; a banner shows that it is one.
        firsts = [block for block in body.root[:3] if layout.is_bare and block.tag != "p"]
        leading = [block for block in firsts if holds(block, "a") or is_named(block)]
    elif layout.is_bare:
        leading = layout.leading
    else:  # a line such as the package's name belongs to the title
        leading = [block for block in layout.leading if block.getparent() is not layout.spine[0].getparent()]
    for cell in _side_cells(layout):
        yield cell, urls.digest(f"side {cell.get('width')}", 16), False
    for side, blocks in (("top", leading), ("end", layout.trailing())):
        for block in blocks:
            if len(raw_text(block)) > _LONGEST_BLOCK or not layout.may_go(block) or not _is_plain(block):
                continue
            text = text_of(block)
            is_outside = side == "top" or (layout.is_beside(block) and not _is_among_text(block))
            if not text or (holds(block, *HEADINGS) and not (is_outside and is_menu(block))):
                continue
            # Only an imprint's dates and versions may vary; elsewhere, other numbers make another text.
            is_imprint = bool(IMPRINT.search(text)) and (layout.is_bare or is_outside)
            key = urls.digest(f"{side} {re.sub(_NUMBER, '0', text) if is_imprint else text}", 16)
            # Inside the content only menus go, never sentences.
            if is_outside or (block.tag != "p" and (is_menu(block) or _is_row_of_links(block))):
                yield block, key, not is_outside and len(block.findall(".//a[@href]")) in (1, 2)
            elif (is_set_apart(block) and (layout.is_bare or IMPRINT.search(text))) or (
                is_imprint and block.tag != "p"
            ):
                yield block, key, True
            if is_outside and is_menu(block):
                yield block, urls.digest(f"{side} {block.tag!s} {block.get('class')} {text.split()[0]}", 16), False


def _side_cells(layout: Layout) -> Iterator[Element]:
    """Where a table lays out the page, a first column of links is its sidebar."""
    for cell in islice(layout.root.iter("td"), _CELLS_TRIED) if layout.is_bare else ():
        beside = cell.getnext()
        if beside is not None and holds(cell, "li", "br") and holds(beside, "p", "pre") and cell.getprevious() is None:
            is_column = len(cell.findall(".//a[@href]")) >= _FEWEST_SIDE_LINKS
            if is_column and is_menu(cell) and layout.may_go(cell):
                yield cell
                return


def _is_row_of_links(block: Element) -> bool:
    """Its links may be shorter than its label, as in "Go to chapter 1 2 3"."""
    links = len(block.findall("a[@href]"))
    return links > 4 and prose_size(block) < 20 + 3 * links


def _is_among_text(block: Element) -> bool:
    neighbours = (block.getprevious(), block.getnext())
    is_among = any(other is not None and other.tag == "p" for other in neighbours) or within(block, "article")
    return is_among and not is_menu(block) and not IMPRINT.search(text_of(block))


def _has_own_text(part: Element, gone: set[Element]) -> bool:
    is_filled = part.tag == "img" or (part.text or "").strip() or any((child.tail or "").strip() for child in part)
    return bool(is_filled) and part not in gone


def _ends_page(block: Element, root: Element, gone: set[Element]) -> bool:
    following = (other for step in lineage(block, root) for other in step.itersiblings())
    return not any(_has_own_text(part, gone) for other in following if not is_menu(other) for part in other.iter())


def _is_plain(block: Element) -> bool:
    """A repeated heading, what stands under one, a table of data or a warning is still content."""
    if block.tag in (*HEADINGS, "blockquote") or follows_heading(block) or (holds(block, "th") and not is_menu(block)):
        return False
    return Role.ADMONITION not in roles_of(block) and not is_in_sentence(block)
