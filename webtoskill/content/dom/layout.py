"""Where an element stands in relation to a page's title and its text, and what shape it has."""

from itertools import islice, takewhile

from webtoskill.content.clean.title import overline_of
from webtoskill.content.dom.roles import FURNITURE, roles_of
from webtoskill.content.dom.tree import GONE, HEADINGS, Element, holds, lineage, link_size, prose_size, raw_text, size

SENTENCE = 80  # characters outside links
PARAGRAPH = 250
_NEIGHBOURS = 40
_LONGEST_LABEL = 10
_PHRASES = frozenset({"a", "b", "i", "em", "strong", "code", "tt", "span"})


class Layout:
    def __init__(self, root: Element, heading: Element | None) -> None:
        """A `heading` outside `root` counts as none."""
        self.root = root
        # With no landmark, the whole page is here, furniture included.
        self.is_bare = root.tag == "body"
        spine = [] if heading is None else list(lineage(heading, root))
        self.spine = spine if spine and spine[-1].getparent() is root else []
        self.protected = {root, *self.spine}
        self.leading = [other for element in self.spine for other in element.itersiblings(preceding=True)]
        if self.spine and overline_of(self.spine[0]) is not None:
            del self.leading[0]
        if any(is_content(block) for block in self.leading if not is_named(block)):
            self.leading = [block for block in self.leading if is_named(block)]
        self._before = {element for block in self.leading for element in block.iter()}
        self._frames: dict[Element, bool] = {}
        self._size = 0 if self.spine else size(root)

    def may_go(self, element: Element) -> bool:
        """Nothing goes that holds the title or code, or, where the title is unknown, most of the text."""
        if element in self.protected or element.tag in (GONE, "pre") or holds(element, "pre"):
            return False
        if self.spine or element.tag in ("nav", "footer"):
            return True
        return not is_content(element) or size(element) * 2 < self._size

    def is_before(self, element: Element) -> bool:
        return element in self._before or (not self.spine and self._is_at_edge(element, preceding=True))

    def is_last(self, element: Element) -> bool:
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

    def trailing(self) -> list[Element]:
        """The last few blocks of each wrapper that the page ends in, outermost first."""
        found: list[Element] = []
        wrappers = [self.root]
        while wrappers and len(found) < _NEIGHBOURS:
            last = list(islice(filter(_has_text, reversed(wrappers[0])), 4))
            found += last
            wrappers = [e for e in last if e.tag in ("div", "article", "main") and holds(e, *HEADINGS, "p")]
            wrappers = [wrapper for wrapper in wrappers if "footnote" not in wrapper.get("class", "")]
        return found

    def _is_frame(self, parent: Element) -> bool:
        """Whether this ancestor of the title arranges the page, and is not the author's text itself."""
        if parent not in self._frames:
            wrapper = next((element for element in self.spine[1:] if element.getparent() is parent), None)
            others = [child for child in parent if child is not wrapper]
            self._frames[parent] = (
                wrapper is not None
                and wrapper.tag not in ("header", "hgroup")
                and holds(wrapper, "p", "pre", "table", "li", "dd")
                and not any(other.tag in ("p", "pre", *HEADINGS) or _alike(other, wrapper) for other in others)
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
                for text in other.itertext():
                    if (room := room - len(text.strip())) < 0:
                        return False
        return room >= 0


def is_content(element: Element) -> bool:
    return holds(element, "pre") or any(prose_size(block) > SENTENCE for block in element.iter("p", "dd"))


def is_menu(element: Element) -> bool:
    return link_size(element) * 2 > size(element) and not is_content(element)


def follows_heading(element: Element) -> bool:
    before = element.getprevious()
    return before is not None and before.tag in HEADINGS[1:]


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
    return sum(map(str.isalpha, "".join(filter(None, texts)))) > _LONGEST_LABEL


def is_set_apart(block: Element) -> bool:
    """Whether it is in small print or below a rule."""
    opener = block[0].tag if len(block) and not (block.text or "").strip() else None
    before = list(islice(block.itersiblings(preceding=True), 4))
    # A rule below the title opens the text, and so does one above a heading.
    nearest = takewhile(lambda other: other.tag not in HEADINGS, before[:3])
    rules = (one.tag == "hr" and other.tag != "h1" for one, other in zip(nearest, [*before[1:], block], strict=False))
    return block.tag in ("address", "small", "center") or opener in ("hr", "small", "font") or any(rules)


def _is_only_part(element: Element, branch: Element) -> bool:
    if len(list(islice(branch.iter(), 1000))) == 1000:
        return False
    is_section = len(list(branch.iter(*HEADINGS))) > len(list(element.iter(*HEADINGS)))
    return not is_section and prose_size(branch) - prose_size(element) < SENTENCE


def is_named(element: Element) -> bool:
    return not FURNITURE.isdisjoint(roles_of(element))


def _alike(one: Element, other: Element) -> bool:
    is_typed = bool(one.get("class")) or one.tag == "section"
    return is_typed and (one.tag, one.get("class")) == (other.tag, other.get("class"))


def _has_text(element: Element) -> bool:
    return any(map(str.strip, element.itertext()))
