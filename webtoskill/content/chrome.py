"""Removes a site's furniture from one page. No single sign is enough: a name needs a place or a shape as well."""

import re
from itertools import islice

from webtoskill.content.roles import Role, Survey, roles_of
from webtoskill.content.tree import (
    GONE,
    HEADINGS,
    Element,
    discard,
    holds,
    lineage,
    link_size,
    prose_size,
    raw_text,
    size,
    text_of,
    within,
)

_SENTENCE = 80  # characters outside links
_PARAGRAPH = 250
_NEIGHBOURS = 40
_STEP_WORDS = (
    r"next|prev(?:ious)?|up|上一[页頁篇节章步]|下一[页頁篇节章步]|前へ|次へ|前のページ|次のページ|이전|다음|zurück|weiter"
    r"|précédent|suivant|anterior|siguiente|назад|далее|пред|след"
)
_STEP = re.compile(rf"\W*(?:{_STEP_WORDS}|[<>«»←→])(?: (?:page|chapter|section|topic|article|post))?\W*", re.IGNORECASE)
_IMPRINT = re.compile(
    r"©|\(c\) \d{4}|copyright|all rights reserved|(generated|created|built|powered) (on|by|with|using|from)"
    r"|last (updated?|modified|edited|changed)|版权所有|最后更新",
    re.IGNORECASE,
)
_PROMPT = re.compile(
    r"\W*((was|is) this (page |article |\w+ )?(helpful|useful)|did (this|you find)\b.{0,40}\?|edit (this page|on git\w+)"
    r"|on this page\W*$|in this article\W*$|skip to (main )?content|(this page (was )?)?last (updated?|modified|edited)\b.{0,30}\d"
    r"|back to top\W*$|copy page\W*$|编辑此页|在 ?github ?上编辑|本页(目录|内容|总览)$|(最后|上次)更新|.{0,12}是否(对您)?有帮助)",
    re.IGNORECASE,
)


class Layout:
    """Where an element stands in relation to the page's title and its text."""

    def __init__(self, root: Element, heading: Element | None) -> None:
        self.root = root
        self.spine = [] if heading is None else list(lineage(heading, root))
        self.protected = {root, *self.spine}
        self.leading = [other for element in self.spine for other in element.itersiblings(preceding=True)]
        if any(_is_content(block) for block in self.leading if not _is_named(block)):
            self.leading = [block for block in self.leading if _is_named(block)]
        self._frames: dict[Element | None, bool] = {}
        self._before = {element for block in self.leading for element in block.iter()}

    def is_before(self, element: Element) -> bool:
        return element in self._before or (not self.spine and self._is_at_edge(element, preceding=True))

    def is_last(self, element: Element) -> bool:
        return self._is_at_edge(element, preceding=False)

    def is_beside(self, element: Element) -> bool:
        """Whether it is outside the wrapper that holds the title together with most of the text."""
        branch = next((e for e in lineage(element, self.root) if e.getparent() in self.protected), None)
        if branch is None or not self._is_frame(branch.getparent()):
            return False
        if branch is element:
            return True
        is_section = len(list(branch.iter(*HEADINGS))) > len(list(element.iter(*HEADINGS)))
        return not is_section and len(branch) < _NEIGHBOURS and prose_size(branch) - prose_size(element) < _SENTENCE

    def _is_frame(self, parent: Element | None) -> bool:
        """Whether this ancestor of the title arranges the page, and is not the author's text itself."""
        if parent not in self._frames:
            wrapper = next((e for e in self.spine[1:] if e.getparent() is parent), None)
            others = [] if parent is None else [child for child in parent if child is not wrapper]
            self._frames[parent] = (
                wrapper is not None
                and holds(wrapper, "p", "pre", "table", "li", "dd")
                and not any(other.tag in ("p", "pre", *HEADINGS) or _alike(other, wrapper) for other in others)
                and _outweighs(wrapper, [other for other in others if not _is_named(other)])
            )
        return self._frames[parent]

    def may_go(self, element: Element) -> bool:
        if element in self.protected or element.tag in (GONE, "pre") or holds(element, "pre"):
            return False
        return (
            bool(self.spine)
            or element.tag in ("nav", "footer")
            or not _is_content(element)
            or size(element) * 2 < size(self.root)
        )

    def _is_at_edge(self, element: Element, preceding: bool) -> bool:
        room = _PARAGRAPH
        for step in lineage(element, self.root):
            for count, other in enumerate(step.itersiblings(preceding=preceding)):
                room -= size(other) + len((other.tail or "").strip())
                if room < 0 or count > _NEIGHBOURS or other.tag == "pre" or holds(other, "pre"):
                    return False
        return True


def remove(root: Element, heading: Element | None, found: Survey) -> None:
    layout = Layout(root, heading)
    for role, is_chrome in _RULES:
        for element in reversed(found[role]):
            if layout.may_go(element) and is_chrome(element, layout):
                discard(element)
    _remove_steps(layout)
    _remove_language_links(layout)
    for banner in layout.spine[1:] if root.tag == "body" else []:
        if banner.tag == "header" and not within(banner, "article"):
            for block in [block for block in banner if block not in layout.protected and is_menu(block)]:
                discard(block)
    for block in layout.leading:
        # Inside marked content, an author may put badges or a line of links above the title.
        is_authored = root.tag != "body" and (block.tag in ("p", "a") or len(block.findall(".//a[@href]")) < 2)
        is_furniture = (
            _is_logo(block) or (is_menu(block) and root.tag == "body") or (is_menu(block) and not holds(block, "img"))
        )
        if is_furniture and not is_authored and layout.may_go(block):
            discard(block)


def is_menu(element: Element) -> bool:
    return link_size(element) * 2 > size(element) and not _is_content(element)


def _is_logo(element: Element) -> bool:
    images = list(islice(element.iter("img"), 20))
    return bool(images) and all(within(image, "a") for image in images) and prose_size(element) < _SENTENCE / 4


def _is_content(element: Element) -> bool:
    return holds(element, "pre") or any(prose_size(block) > _SENTENCE for block in element.iter("p", "dd"))


def _outweighs(wrapper: Element, others: list[Element]) -> bool:
    prose = sum(prose_size(other) for other in others if _is_content(other))
    return not prose or prose < len(raw_text(wrapper))


def _is_named(element: Element) -> bool:
    return any(role in roles_of(element) for role, _ in _RULES)


def _alike(one: Element, other: Element) -> bool:
    is_typed = bool(one.get("class")) or one.tag == "section"
    return one is not other and is_typed and (one.tag, one.get("class")) == (other.tag, other.get("class"))


def _follows_heading(element: Element) -> bool:
    before = element.getprevious()
    return before is not None and before.tag in HEADINGS[1:]


def _is_own_contents(element: Element) -> bool:
    """Whether all its links point into one page, so that it only repeats that page's headings."""
    targets = [link.get("href", "").partition("#") for link in element.iter("a") if link.get("href")]
    return len({page for page, _, _ in targets}) == 1 and any(fragment for _, _, fragment in targets)


def _widget(element: Element, layout: Layout) -> bool:
    if element.tag in ("a", "span", "i"):
        return size(element) < _SENTENCE
    if within(element, "th", "dd") or element.tag in ("li", "td", "tr", "code", *HEADINGS):
        return False
    return (
        not _is_content(element)
        or layout.is_before(element)
        or layout.is_beside(element)
        or layout.is_last(element)
        and holds(element, "button", "form", "input")
    )


def _menu(element: Element, layout: Layout) -> bool:
    if layout.is_before(element) or layout.is_beside(element):
        return not _is_content(element) or is_menu(element) or element.tag == "nav"
    if _is_content(element) or prose_size(element) > max(_PARAGRAPH, link_size(element)):
        return False
    if _follows_heading(element) and not _is_own_contents(element) and not _steps(element):
        return False
    return holds(element, "a", "button", "label") or element.tag == "nav"


def _contents(element: Element, layout: Layout) -> bool:
    if _is_content(element) or _follows_heading(element) or element.tag in ("li", "dl", "td", "p"):
        return False
    return _is_own_contents(element) or (bool(layout.spine) and layout.is_before(element)) or layout.is_beside(element)


def _footer(element: Element, layout: Layout) -> bool:
    if within(element, "blockquote", "figure", "li", "dd") or element.tag in ("tr", "tfoot", "li"):
        return False
    if "footnote" in element.get("class", "") or element.find(".//*[@role='doc-endnotes']") is not None:
        return False
    if element.tag == "p" and element.getparent() is not layout.root:
        return False
    return layout.is_beside(element) or layout.is_last(element) or layout.is_before(element)


def _margin(element: Element, layout: Layout) -> bool:
    roles = roles_of(element)
    if Role.ADMONITION in roles or element.tag in ("tr", "th", "thead", "li") or "footnote" in element.get("class", ""):
        return False
    if layout.is_before(element):
        return holds(element, "a", "input", "img", "button") if not layout.spine else not _is_notice(element)
    return layout.is_beside(element) and (not _is_content(element) or link_size(element) * 3 > size(element))


def _is_notice(element: Element) -> bool:
    return element.tag != "header" and _is_content(element) and link_size(element) * 3 < size(element)


_RULES = (
    (Role.WIDGET, _widget),
    (Role.MENU, _menu),
    (Role.CONTENTS, _contents),
    (Role.FOOTER, _footer),
    (Role.MARGIN, _margin),
)


def _steps(element: Element) -> list[Element]:
    """Links to the previous, next or parent page."""
    return [link for link in element.iter("a") if _is_step(link)]


def _is_declared_step(link: Element) -> bool:
    return link.get("rel") in ("prev", "next", "up", "previous") or link.get("accesskey") in ("n", "p", "u")


def _is_step(link: Element) -> bool:
    if link.get("href") is None:
        return False
    label = link.text or ""
    if len(link) and not label.strip() and link[0].tag != "code":
        label = link[0].get("alt") or next(filter(str.strip, link.itertext()), "")
    return _is_declared_step(link) or (len(label) < 24 and bool(_STEP.fullmatch(label)))


def _bar_around(link: Element, layout: Layout, most_prose: float, most_links: int) -> Element | None:
    """The largest block around a link that is still only a few links and their labels."""
    bar = None
    for block in lineage(link, layout.root):
        if block in layout.protected or len(block) > 3 * most_links or holds(block, "pre", *HEADINGS):
            break
        text = raw_text(block)
        if len(text) > 20 * _PARAGRAPH or len(block.findall(".//a[@href]")) > most_links:
            break
        if sum(map(str.isalnum, text)) - sum(sum(map(str.isalnum, raw_text(a))) for a in block.iter("a")) > most_prose:
            break
        bar = block
    if bar is None or bar.tag in ("li", "td", "tr", "dt", "code") or (bar is link and not _stands_alone(link)):
        return None
    return bar


def _remove_steps(layout: Layout) -> None:
    for link in _steps(layout.root):
        is_declared = _is_declared_step(link)
        bar = _bar_around(link, layout, _SENTENCE if is_declared else _SENTENCE / 4, 16)
        if bar is None or bar.tag in ("dl", "ol"):
            continue
        # A lone "next" may be the name of a function, or a word of the author's.
        is_at_edge = not link.get("href", "").startswith("#") and (layout.is_before(bar) or layout.is_last(bar))
        is_authored = _follows_heading(bar) or (bar.tag == "p" and layout.root.tag != "body")
        if is_declared or (not is_authored and (is_at_edge or len(_steps(bar)) > 2)):
            discard(bar)


def _remove_language_links(layout: Layout) -> None:
    for link in layout.root.findall(".//a[@hreflang]"):
        bar = _bar_around(link, layout, _SENTENCE / 2, 100)
        if bar is not None and bar is not link:
            languages = {other.get("hreflang") for other in bar.iter("a")}
            is_switcher = len(languages) > 1 and len(languages) + 1 >= len(bar.findall(".//a[@href]"))
            if is_switcher and (len(languages) > 2 or link.get("rel") == "alternate"):
                discard(bar)


def _stands_alone(link: Element) -> bool:
    parent = link.getparent()
    return (
        parent is not None and parent.tag in ("body", "div", "main", "article") and not (link.tail or "").strip(" \n|")
    )


def remove_edges(root: Element, heading: Element | None, is_bare: bool) -> None:
    """Short stock phrases at either end. A page that marks no content (`is_bare`) may end in an imprint too."""
    layout = Layout(root, heading)
    for block in [*layout.leading, *trailing_blocks(root)]:
        if block in layout.protected or block.tag in (GONE, "pre") or len(raw_text(block)) > 10 * _PARAGRAPH:
            continue
        text = text_of(block)
        is_prompt = len(text) < _SENTENCE * 1.5 and block.tag not in HEADINGS[:3] and _PROMPT.match(text)
        is_imprint = is_bare and len(text) < 2 * _PARAGRAPH and is_set_apart(block) and _IMPRINT.search(text)
        if (is_prompt or (is_imprint and not holds(block, *HEADINGS))) and layout.may_go(block):
            discard(block)


def is_set_apart(block: Element) -> bool:
    rules = (other.tag == "hr" for other in islice(block.itersiblings(preceding=True), 3))
    return (
        block.tag in ("address", "small", "center")
        or any(rules)
        or (len(block) > 0 and not (block.text or "").strip() and block[0].tag in ("hr", "small", "font"))
    )


def trailing_blocks(root: Element) -> list[Element]:
    """The last few blocks of each wrapper that the page ends in, outermost first."""
    found: list[Element] = []
    wrapper: Element | None = root
    while wrapper is not None and len(found) < _NEIGHBOURS:
        last = list(islice((child for child in reversed(wrapper) if child.tag != GONE and _has_text(child)), 4))
        found += last
        wrapper = next(
            (child for child in last if child.tag in ("div", "article", "main") and holds(child, *HEADINGS, "p")), None
        )
    return found


def _has_text(element: Element) -> bool:
    return any(map(str.strip, element.itertext()))
