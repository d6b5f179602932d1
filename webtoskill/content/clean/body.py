"""Finds the part of a page that its author wrote, and its title."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.clean import title
from webtoskill.content.clean.template import Template
from webtoskill.content.css.cascade import Cascade
from webtoskill.content.decisions import KEEP, Decision
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.kinds import Kinds
from webtoskill.content.dom.layout import Layout
from webtoskill.content.dom.roles import RoleIndex, index_roles
from webtoskill.content.dom.tree import (
    GONE,
    Element,
    discard,
    holds,
    is_inside,
    lineage,
    link_size,
    prose_size,
    raw_text,
    select,
    size,
    within,
)
from webtoskill.content.self_check import received_text
from webtoskill.profiles import Profile

# A `main` with no title and no more than this share of the prose is not where the content is. Nor is one that has a
# second `main` beside it with more than this share of its own text.
MINOR_SHARE = 0.25
_MAIN_ROLE = etree.XPath("descendant::*/@role[. = 'main']/..")


@dataclass
class Body:
    """A page while it is being cleaned: what the passes read and change."""

    document: Document
    profile: Profile
    template: Template
    root: Element  # starts as the whole `body`, and narrows to the content
    heading: Element | None = None  # the page's title, which may stand outside `root`
    found: RoleIndex = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)  # for the log
    wrappers: list[tuple[Element, Element]] = field(default_factory=list)  # each narrowed to, with the one around it
    other_wrappers: list[str] = field(default_factory=list)  # the names of those that were not entered
    is_selected: bool = False  # a profile's selector chose `root`
    received: list[str] = field(default_factory=list)  # the pieces of the page's text before any pass
    cascade: Cascade | None = None
    has_no_landmark: bool = False  # the content had to be looked for in the whole page
    has_scripts: bool = False
    has_typesetter: bool = False
    has_unread_sheets: bool = False
    layout: Layout = field(init=False)  # of the main content, once its title is known

    def repeats_menu(self, block: Element) -> bool:
        """Whether the page has each of the block's words, piece by piece, outside the block as well."""
        return self._is_repeated(block, Counter(_pieces(block)))

    def repeats_menu_labels(self, block: Element) -> bool:
        """Whether each piece of its text stands outside the content as well, as the labels of a breadcrumb do."""
        return self._is_repeated(block, Counter(_pieces(self.root)))

    def _is_repeated(self, block: Element, inside: Counter[str]) -> bool:
        labels = [piece for piece in _pieces(block) if any(map(str.isalnum, piece))]
        return bool(labels) and all(self._on_page[label] > inside[label] for label in labels)

    @cached_property
    def _on_page(self) -> Counter[str]:
        return Counter(map(str.strip, self.received))


def _pieces(element: Element) -> Iterator[str]:
    return map(str.strip, received_text(element))


def mark_kept(body: Body) -> None:
    decisions.keep(element for css in body.profile.keep for element in select(body.root, css))


def site_name(body: Body) -> None:
    if body.template.site_name:
        body.document.title = title.remove_site_name(body.root, body.document.title, body.template.site_name)


def choose_root(body: Body) -> None:
    """Narrows the page to what the profile selects, else to its `main` landmark."""
    profile = body.profile
    body.heading = _first_match(body.document.root, profile.title)
    chosen = _first_match(body.root, profile.body)
    if profile.body and chosen is None:
        body.notes.append(f"no content matches {', '.join(profile.body)!r}, so the body was found without it")
    body.root, body.is_selected = (_landmark(body.root), False) if chosen is None else (chosen, True)


def dropped(body: Body) -> Iterator[Decision]:
    for css in filter(body.document.may_match, body.profile.drop):
        for element in select(body.document.body, css):
            if element is not body.root and not is_inside(body.root, element):
                yield Decision(element, "drop", f"it matches {css}")


def find_roles(body: Body) -> None:
    """Applies the style sheets, and notes which elements have which role."""
    kinds = Kinds(body.root)
    if body.cascade:
        body.cascade.apply(kinds)
    body.found = index_roles(body.root, kinds)


def find_title(body: Body) -> None:
    if body.heading is None:
        body.heading = title.find_heading(body.root, body.document)
    body.layout = Layout(body.root, body.heading)
    body.has_no_landmark = body.layout.is_whole_page


def find_title_outside(body: Body) -> None:
    """Where the content has no title, an H1 elsewhere on the page may be it."""
    document, root = body.document, body.root
    if body.heading is not None or root is document.body:
        return
    heading = title.find_heading(document.body, document)
    if heading is None or heading.tag != "h1" or is_inside(heading, root) or is_inside(root, heading):
        return
    if document.title and not title.agrees(heading, document.title) and heading.getnext() is not root:
        return
    body.heading = heading


def surroundings(body: Body) -> Iterator[Decision]:
    """All that is outside the content, except what the user keeps, which moves into it."""
    root = body.root
    kept = [e for e in select(body.document.body, f"[{KEEP}]") if e is not root] if body.profile.keep else []
    for element in kept:
        if not is_inside(element, root) and not is_inside(root, element):
            moved = etree.SubElement(root, element.tag, dict(element.attrib))
            moved.text, element.text = element.text, None
            moved.extend(list(element))
    evidence = "it is outside what the profile selects" if body.is_selected else "it is outside the main content"
    for step in list(lineage(root, body.document.body)):
        if (parent := step.getparent()) is not None:
            decisions.note(" ".join(filter(None, [parent.text, *(e.tail for e in parent)])), "surroundings", evidence)
            yield from (Decision(other, "surroundings", evidence) for other in list(parent) if other is not step)


def inert_elements(body: Body) -> Iterator[Decision]:
    """The elements whose text a browser does not show."""
    for sheet in [sheet for sheet in body.root.iter("style") if not within(sheet, "svg")]:
        discard(sheet)
    etree.strip_elements(body.root, "script", "link", "meta", with_tail=False)
    for element in list(body.root.iter("template", "title", "noscript", "noframes", "datalist")):
        if element.get("shadowrootmode"):
            element.tag = "div"
        elif element.tag != "title" or not within(element, "svg"):
            yield Decision(element, "not-shown", f"a browser does not show <{element.tag!s}>")
    etree.strip_elements(body.root, "template", "noscript", "noframes", "datalist", with_tail=False)


def _first_match(root: Element, selectors: tuple[str, ...]) -> Element | None:
    """What the first selector with any content matches; several matches are joined, in order."""
    for css in selectors:
        matches = dict.fromkeys(select(root, css))
        outermost = [e for e in matches if not any(ancestor in matches for ancestor in e.iterancestors())]
        if filled := [e for e in outermost if any(map(str.strip, e.itertext())) or holds(e, "img", "svg")]:
            if len(filled) == 1 and filled[0].tag not in ("pre", "table", "ul", "ol", "dl"):
                return filled[0]
            joined = etree.Element("div")
            filled[0].addprevious(joined)
            for element in filled:
                rest = etree.Element(GONE)
                rest.tail, element.tail = element.tail, None
                element.addnext(rest)
                joined.append(element)
            return joined
    return None


def _landmark(body: Element) -> Element:
    """The element that the page declares as its main content, if the content is really there."""
    marked = dict.fromkeys([*body.iter("main"), *_MAIN_ROLE(body)])
    if not marked:
        return body
    sizes = {element: len(raw_text(element).strip()) for element in marked}
    main = max(marked, key=sizes.__getitem__)
    if any(sizes[e] > MINOR_SHARE * sizes[main] and e is not main and not is_inside(e, main) for e in marked):
        return body
    main = next((e for e in reversed(marked) if sizes[e] * 2 > sizes[main] and holds(e, "h1")), main)
    if holds(main, "h1"):
        return main
    if prose_size(main) <= MINOR_SHARE * prose_size(body):
        return body
    outer = main.getparent()
    is_introduced = any(map(_is_introduction, islice(main.itersiblings(preceding=True), 2)))
    return outer if is_introduced and outer is not None and outer is not body else main


def _is_introduction(block: Element) -> bool:
    """The title with its first paragraphs, which may stand above the main content."""
    return holds(block, "h1") and holds(block, "p") and not holds(block, "nav") and link_size(block) * 2 < size(block)
