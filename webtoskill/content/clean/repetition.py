"""Removes what repeats across a site's pages, which catches the boilerplate that no other rule knows.

`candidates` gives each block that could be boilerplate a key. `content.learning` counts the keys of a site's first
pages, and a block goes if its key is on most of them. A key is made of the block's words, or, for the shapes whose
words change from page to page, of its place.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from webtoskill import urls
from webtoskill.content.clean import controls
from webtoskill.content.clean.body import Body
from webtoskill.content.clean.phrases import IMPRINT, LONGEST_PROMPT, STATISTICS
from webtoskill.content.clean.template import Repeat
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.layout import (
    FEW_WORDS,
    FEWEST_SIDE_LINKS,
    Layout,
    follows_heading,
    is_alike,
    is_content,
    is_in_sentence,
    is_introduced,
    is_menu,
    is_named,
    is_set_apart,
)
from webtoskill.content.dom.roles import Role, roles_of
from webtoskill.content.dom.tree import HEADINGS, Element, holds, lineage, prose_size, short_text, text_of, within

LONGEST_BLOCK = 20_000  # characters; this only bounds the work
MOST_PAGER_LINKS = 3  # previous, up and next
_NUMBER = re.compile(r"\d+")


class Candidate(NamedTuple):
    block: Element
    repeat: Repeat
    identity: str  # equal for the same block on another page
    must_be_last: bool = False  # it goes only if no text of the page's own follows it

    @property
    def key(self) -> str:
        return urls.digest(f"{self.repeat.name} {self.identity}", 16)


def repeated_blocks(body: Body) -> Iterator[Decision]:
    if not (known := body.template.blocks):
        return
    found = [candidate for candidate in candidates(body) if candidate.key in known]
    gone = {part for candidate in found for part in candidate.block.iter()}
    title = set(() if body.heading is None else body.heading.iter())
    is_left_empty = bool(found) and not any(_has_own_text(part, gone) for part in body.root.iter() if part not in title)
    for block, repeat, _, must_be_last in found:
        # Where the same words are all that pages have below their titles, those are their text.
        if (is_left_empty and repeat in (Repeat.WORDS, Repeat.MENU)) or (
            must_be_last and not _is_last(block, body.root, gone)
        ):
            continue
        yield Decision(block, "repeated", repeat)


def candidates(body: Body) -> Iterator[Candidate]:
    layout = body.layout
    for cell in _side_cells(layout):
        yield Candidate(cell, Repeat.MENU, f"side {cell.get('width')}")
    for control in body.root.iter("button", controls.CHOICES):
        if controls.is_lone(control) and layout.may_go(control):
            yield Candidate(control, Repeat.CONTROL, f"{control.get('class')} {text_of(control)}")
    for side, blocks in (
        ("top", layout.leading or _banners(layout)),
        ("title", layout.below_title()),
        ("end", layout.trailing()),
    ):
        for block in blocks:
            if layout.may_go(block) and _may_be_boilerplate(block) and (text := short_text(block, LONGEST_BLOCK)):
                yield from _by_place(block, text, side, body)
                if side != "title":
                    yield from _by_words(block, text, side, layout)


def _by_place(block: Element, text: str, side: str, body: Body) -> Iterator[Candidate]:
    """The shapes whose words change from page to page."""
    parent = block.getparent()
    place = f"{side} {_kind(block)} in {'' if parent is None else _kind(parent)}"
    is_line = len(text) < LONGEST_PROMPT and not holds(block, "code", *HEADINGS)
    is_sentence = text.endswith((".", "。")) and not IMPRINT.search(text) and "to read" not in text
    if is_line and not is_sentence and STATISTICS.search(text):
        yield Candidate(block, Repeat.STATISTICS, place)
    if side == "top" and is_line and (body.repeats_menu_labels(block) or _ends_in_title(block, body)):
        yield Candidate(block, Repeat.TRAIL, place)
    if not (links := targets(block)) or _is_in_authors_list(block, body.layout):
        return
    outside_links = " ".join(" ".join(block.xpath("descendant::text()[not(ancestor::a[@href])]")).split())
    if side == "end" and len(outside_links) < 2 * FEW_WORDS and len(links) <= MOST_PAGER_LINKS:
        yield Candidate(block, Repeat.PAGER, f"{place} {outside_links}", must_be_last=True)
    if side != "title" and is_named(block) and Role.CONTENTS not in roles_of(block):  # a chapter's are the author's
        yield Candidate(block, Repeat.MENU, f"{place} {outside_links}")


def _ends_in_title(block: Element, body: Body) -> bool:
    """Whether it is a breadcrumb without links."""
    *crumbs, last = filter(str.strip, block.itertext())
    return bool(crumbs) and body.heading is not None and last.strip().lower() == text_of(body.heading).lower()


def _is_in_authors_list(block: Element, layout: Layout) -> bool:
    """Whether it is, or is in, a block that the author leads up to or one of more cards than a pager has."""
    for step in takewhile(lambda step: step not in layout.protected, lineage(block, layout.root)):
        earlier = islice(step.itersiblings(preceding=True), MOST_PAGER_LINKS)
        row = [other for other in (*earlier, *islice(step.itersiblings(), MOST_PAGER_LINKS)) if targets(other)]
        if is_introduced(step) or sum(_kind(other) == _kind(step) for other in row) >= MOST_PAGER_LINKS:
            return True
    return False


def targets(block: Element) -> set[str]:
    return {link.get("href", "") for link in block.iter("a")} - {""}


def _by_words(block: Element, text: str, side: str, layout: Layout) -> Iterator[Candidate]:
    if side == "top" and _belongs_to_title(block, layout):
        return
    is_outside = side == "top" or (layout.is_beside(block) and not _is_among_text(block))
    if holds(block, *HEADINGS) and not (is_outside and is_menu(block)) and not _is_boxed_off(block, layout):
        return
    # Only an imprint's dates and versions may vary. Elsewhere, other numbers make another text.
    is_imprint = (layout.is_whole_page or is_outside or is_named(block)) and bool(IMPRINT.search(text))
    words = f"{side} {_NUMBER.sub('0', text) if is_imprint else text}"
    is_nested = not (is_outside or layout.is_whole_page or block.getparent() in layout.protected)
    if is_nested and _is_in_authors_list(block, layout):
        return
    if is_outside:
        yield Candidate(block, Repeat.WORDS, words)
        if is_menu(block):
            yield Candidate(block, Repeat.MENU, f"{side} {_kind(block)} {text.split()[0]}")
    elif block.tag != "p" and (is_menu(block) or _is_row_of_links(block)):
        yield Candidate(block, Repeat.WORDS, words, must_be_last=len(block.findall(".//a[@href]")) in (1, 2))
    elif (is_imprint and block.tag != "p") or _is_small_print(block, text, layout) or _is_boxed_off(block, layout):
        yield Candidate(block, Repeat.WORDS, words, must_be_last=True)


def _kind(element: Element) -> str:
    """Its tag and its first class. Later classes often say how many links it has, or which page it is on."""
    return " ".join([str(element.tag), *element.get("class", "").split()[:1]])


def _banners(layout: Layout) -> list[Element]:
    """With no title to go by, the first blocks may be the text itself. Links or a name show that one is not."""
    firsts = [] if layout.title_path or not layout.is_whole_page else layout.root[:3]
    return [block for block in firsts if block.tag != "p" and (holds(block, "a") or is_named(block))]


def _belongs_to_title(block: Element, layout: Layout) -> bool:
    """Whether it is a label right above the title in marked content, such as the name of a class's package."""
    if layout.is_whole_page or is_named(block) or text_of(block).endswith((".", "!", "。", "！")):
        return False
    return block.getparent() is layout.title_path[0].getparent() and not holds(block, "button")


def _may_be_boilerplate(block: Element) -> bool:
    """A repeated heading, what stands under one, a table of data or a warning is still content."""
    if block.tag in (*HEADINGS, "blockquote") or follows_heading(block) or (holds(block, "th") and not is_menu(block)):
        return False
    return Role.ADMONITION not in roles_of(block) and not is_in_sentence(block)


def _is_small_print(block: Element, text: str, layout: Layout) -> bool:
    return is_set_apart(block) and (layout.is_whole_page or bool(IMPRINT.search(text)))


def _is_boxed_off(block: Element, layout: Layout) -> bool:
    """Whether it is a box of its own kind that is named, invites a click, or follows the wrapper of the text."""
    parent, before = block.getparent(), block.getprevious()
    is_box = block.tag in ("footer", "aside", "form", "nav") or (block.tag == "div" and bool(block.attrib))
    if not is_box or parent is None or parent not in layout.protected:
        return False
    if any(is_alike(block, other) for other in parent if other is not block):
        return False
    follows_wrapper = parent.find("p") is None and before is not None and before.tag == "div" and is_content(before)
    return follows_wrapper or is_named(block) or holds(block, "a", "button")


def _side_cells(layout: Layout) -> Iterator[Element]:
    """Where a table lays out the page, a first column of links is its sidebar."""
    for cell in islice(layout.root.iter("td"), 20) if layout.is_whole_page else ():
        beside = cell.getnext()
        if beside is not None and holds(cell, "li", "br") and holds(beside, "p", "pre") and cell.getprevious() is None:
            is_column = len(cell.findall(".//a[@href]")) >= FEWEST_SIDE_LINKS
            if is_column and is_menu(cell) and layout.may_go(cell):
                yield cell
                return


def _is_row_of_links(block: Element) -> bool:
    """Its links may be shorter than its label, as in "Go to chapter 1 2 3"."""
    links = len(block.findall("a[@href]"))
    return links > MOST_PAGER_LINKS + 1 and prose_size(block) < FEW_WORDS + len(" | ") * links


def _is_among_text(block: Element) -> bool:
    neighbours = (block.getprevious(), block.getnext())
    is_among = any(other is not None and other.tag == "p" for other in neighbours) or within(block, "article")
    return is_among and not is_menu(block) and not IMPRINT.search(text_of(block))


def _has_own_text(part: Element, gone: set[Element]) -> bool:
    is_filled = part.tag == "img" or (part.text or "").strip() or any((child.tail or "").strip() for child in part)
    return bool(is_filled) and part not in gone


def _is_last(block: Element, root: Element, gone: set[Element]) -> bool:
    following = (other for step in lineage(block, root) for other in step.itersiblings())
    return not any(_has_own_text(part, gone) for other in following if not is_menu(other) for part in other.iter())
