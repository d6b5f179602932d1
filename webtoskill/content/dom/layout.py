"""Where an element stands in relation to a page's title and its text, and what shape it has."""

from functools import cached_property
from itertools import islice, takewhile

from webtoskill.content.clean.title import overline_of
from webtoskill.content.dom.roles import BOILERPLATE, roles_of
from webtoskill.content.dom.tree import (
    GONE,
    HEADINGS,
    Element,
    has_few,
    holds,
    lineage,
    link_size,
    prose_size,
    raw_text,
    size,
    within,
)

# Lengths of text outside links, in characters.
FEW_WORDS = 20  # a label, or what separates the links of a menu
SENTENCE = 80  # a paragraph with more is taken for the author's text
PARAGRAPH = 250  # with no more than this between it and an end of the page, a block is at that end
LONGEST_LABEL = 10  # letters beside a link that do not make it part of a sentence
FEWEST_SIDE_LINKS = 8  # in a column that is taken for a sidebar
LAST_BLOCKS = 4  # of each wrapper, which may be boilerplate
_NEIGHBOURS = 40  # bounds the work of looking along siblings
_PHRASES = frozenset({"a", "b", "i", "em", "strong", "code", "tt", "span"})


class Layout:
    """The parts of `root` in relation to its title.

    `title_path` is the title and its ancestors below `root`, innermost first; it is empty if the title is unknown.
    `leading` are the blocks above the title, unless those are the author's text.
    """

    def __init__(self, root: Element, heading: Element | None) -> None:
        """A `heading` outside `root` counts as none."""
        self.root = root
        self.is_whole_page = root.tag == "body"  # so its menus and footer are in it too
        title_path = [] if heading is None else list(lineage(heading, root))
        self.title_path = title_path if title_path and title_path[-1].getparent() is root else []
        self.protected = {root, *self.title_path}
        self.leading = [other for element in self.title_path for other in element.itersiblings(preceding=True)]
        if self.title_path and overline_of(self.title_path[0]) is not None:
            del self.leading[0]
        if any(is_content(block) for block in self.leading if not is_named(block)):
            self.leading = [block for block in self.leading if is_named(block)]
        self._before = {element for block in self.leading for element in block.iter()}
        self._frames: dict[Element, bool] = {}
        self._length = 0 if self.title_path else size(root)  # before any of it is removed

    def may_go(self, element: Element) -> bool:
        """Nothing goes that holds the title or code, or, where the title is unknown, most of the text."""
        if element in self.protected or element.tag in (GONE, "pre") or holds(element, "pre"):
            return False
        if self.title_path or element.tag in ("nav", "footer"):
            return True
        return not is_content(element) or size(element) * 2 < self._length

    def is_before(self, element: Element) -> bool:
        """Whether it is above the title or, with no title, at the top."""
        return element in self._before or (not self.title_path and self._is_at_edge(element, preceding=True))

    def is_last(self, element: Element) -> bool:
        """Whether little text follows it."""
        return self._is_at_edge(element, preceding=False)

    def ends_text(self, element: Element) -> bool:
        """Whether it closes the wrapper that holds the title and several more blocks, whatever columns follow."""
        parent = element.getparent()
        is_last = element.getnext() is None and not (element.tail or "").strip()
        return is_last and parent is not None and parent in self.protected and len(parent) > 3

    def is_beside(self, element: Element) -> bool:
        """Whether it is outside the wrapper that holds the title together with most of the text."""
        for branch in lineage(element, self.root):
            if (parent := branch.getparent()) is not None and parent in self.protected:
                return self._is_frame(parent) and (branch is element or _is_only_part(element, branch))
        return False

    def is_in_side_column(self, element: Element) -> bool:
        """Whether it is in a box with no sentence, next to a box with most of the text, wherever the title is."""
        for branch in lineage(element, self.root):
            parent = branch.getparent()
            if parent is None or branch in self.protected or is_content(branch) or within(branch, "article"):
                return False
            others = [other for other in islice(parent, _NEIGHBOURS) if other is not branch]
            is_in_flow = any(other.tag in ("p", "pre", "section", *HEADINGS) for other in others)
            if is_in_flow and is_content(parent):
                return False
            if any(is_content(other) and 2 * len(raw_text(other)) > self._raw_length for other in others):
                return True
        return False

    @cached_property
    def _raw_length(self) -> int:
        return len(raw_text(self.root))

    def below_title(self) -> list[Element]:
        """The first blocks after the title, where a theme puts a reading time or a date."""
        following = (other for step in self.title_path for other in step.itersiblings() if _has_text(other))
        return list(islice(following, 2))

    def trailing(self) -> list[Element]:
        """The last few blocks of each wrapper that the page ends in, outermost first."""
        found: list[Element] = []
        wrappers = [self.root]
        while wrappers and len(found) < _NEIGHBOURS:
            last = list(islice(filter(_has_text, reversed(wrappers[0])), LAST_BLOCKS))
            found += last
            boxes = (e for e in last if e.tag in ("div", "article", "main") or e in self.title_path[1:])
            wrappers = [box for box in boxes if holds(box, *HEADINGS, "p")]
            wrappers = [wrapper for wrapper in wrappers if "footnote" not in wrapper.get("class", "")]
        return found

    def _is_frame(self, parent: Element) -> bool:
        """Whether this ancestor of the title arranges the page, and is not the author's text itself."""
        if parent not in self._frames:
            wrapper = next((element for element in self.title_path[1:] if element.getparent() is parent), None)
            others = [child for child in parent if child is not wrapper]
            self._frames[parent] = (
                wrapper is not None
                and wrapper.tag not in ("header", "hgroup")
                and holds(wrapper, "p", "pre", "table", "li", "dd")
                and not any(other.tag in ("p", "pre", *HEADINGS) or is_alike(other, wrapper) for other in others)
                and sum(prose_size(e) for e in others if not is_named(e) and is_content(e)) < len(raw_text(wrapper))
            )
        return self._frames[parent]

    def _is_at_edge(self, element: Element, preceding: bool) -> bool:
        room = PARAGRAPH
        for step in lineage(element, self.root):
            for count, other in enumerate(step.itersiblings(preceding=preceding)):
                if count > _NEIGHBOURS or other.tag == "pre" or holds(other, "pre"):
                    return False
                room -= len((other.tail or "").strip())
                for text in () if preceding and is_menu(other) else other.itertext():
                    if (room := room - len(text.strip())) < 0:
                        return False
        return room >= 0


def is_content(element: Element) -> bool:
    """Whether it has code or a full sentence."""
    return holds(element, "pre") or any(prose_size(block) > SENTENCE for block in element.iter("p", "dd"))


def is_menu(element: Element) -> bool:
    return link_size(element) * 2 > size(element) and not is_content(element)


def follows_heading(element: Element) -> bool:
    before = element.getprevious()
    return before is not None and before.tag in HEADINGS[1:]


def is_introduced(element: Element) -> bool:
    """Whether the author leads up to it, with a heading or with a sentence that ends in a colon."""
    before = element.getprevious()
    is_announced = before is not None and before.tag == "p" and raw_text(before).rstrip().endswith((":", "："))
    return is_announced or follows_heading(element)


def has_footnotes(element: Element) -> bool:
    if "footnote" in element.get("class", "") or element.find(".//*[@role='doc-endnotes']") is not None:
        return True
    return any(item.get("id", "").startswith(("fn", "footnote")) for item in element.iter("li", "p"))


def is_in_sentence(element: Element) -> bool:
    """Whether it is one piece of a run of text that no paragraph wraps."""
    if element.tag not in _PHRASES:
        return False
    parent = element.getparent()
    texts = [element.tail, None if parent is None or element.getprevious() is not None else parent.text]
    for preceding in (True, False):
        for other in islice(element.itersiblings(preceding=preceding), _NEIGHBOURS):
            if preceding or other.tag in _PHRASES:
                texts.append(other.tail)
            if other.tag not in _PHRASES:
                break
    return sum(map(str.isalpha, "".join(filter(None, texts)))) > LONGEST_LABEL


def is_set_apart(block: Element) -> bool:
    """Whether it is in small print or below a rule."""
    opener = block[0].tag if len(block) and not (block.text or "").strip() else None
    before = list(islice(block.itersiblings(preceding=True), 4))
    # A rule below the title opens the text, and so does one above a heading.
    nearest = takewhile(lambda other: other.tag not in HEADINGS, before[:3])
    rules = (one.tag == "hr" and other.tag != "h1" for one, other in zip(nearest, [*before[1:], block], strict=False))
    return block.tag in ("address", "small", "center") or opener in ("hr", "small", "font") or any(rules)


def _is_only_part(element: Element, branch: Element) -> bool:
    """Whether `branch` has nothing of note besides `element`."""
    if not has_few(branch, 1000):
        return False
    is_section = len(list(branch.iter(*HEADINGS))) > len(list(element.iter(*HEADINGS)))
    return not is_section and prose_size(branch) - prose_size(element) < SENTENCE


def is_named(element: Element) -> bool:
    """Whether its tag, class or id suggests boilerplate."""
    return not BOILERPLATE.isdisjoint(roles_of(element))


def is_alike(one: Element, other: Element) -> bool:
    is_typed = bool(one.get("class")) or one.tag == "section"
    return is_typed and (one.tag, one.get("class")) == (other.tag, other.get("class"))


def _has_text(element: Element) -> bool:
    return any(map(str.strip, element.itertext()))
