"""Finds the part of a page that its author wrote, and its title."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from lxml import etree

from webtoskill.content.clean import controls, title
from webtoskill.content.clean.template import Template
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.layout import Layout
from webtoskill.content.dom.roles import Role, Survey, survey
from webtoskill.content.dom.tree import (
    Element,
    discard,
    holds,
    is_inside,
    link_size,
    prose_size,
    raw_text,
    select,
    size,
    within,
)
from webtoskill.content.elements import media
from webtoskill.profiles import Profile

_MAIN_ROLE = etree.XPath("descendant::*/@role[. = 'main']/..")


@dataclass
class Body:
    """A page while it is being cleaned: what the passes read and change."""

    document: Document
    profile: Profile
    template: Template
    root: Element  # starts as the whole `body`, and narrows to the content
    heading: Element | None = None  # the page's title, which may stand outside `root`
    found: Survey = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)  # for the log
    wrappers: list[tuple[Element, Element]] = field(default_factory=list)  # each narrowed to, with the one around it
    is_selected: bool = False  # a profile's selector chose `root`
    has_typesetter: bool = False
    layout: Layout = field(init=False)  # of the main content, once its title is known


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
    for css in body.profile.drop:
        for element in select(body.document.body, css):
            if element is not body.root and not is_inside(body.root, element):
                yield Decision(element, "drop", f"it matches {css}")


def find_roles(body: Body) -> None:
    body.found = survey(body.root)


def find_title(body: Body) -> None:
    if body.heading is None:
        body.heading = title.find_heading(body.root, body.document.title)
    body.layout = Layout(body.root, body.heading)


def narrow(body: Body) -> None:
    """Narrows the main content to the innermost wrapper that has nearly all of it."""
    if not body.is_selected:
        body.wrappers = _wrappers(body.layout, body.found, dict(body.template.margins))
        body.root = body.wrappers[-1][0] if body.wrappers else body.root


def find_title_outside(body: Body) -> Iterator[Decision]:
    """Where the content has no title, an H1 elsewhere on the page may be it."""
    document, root = body.document, body.root
    if body.heading is not None or root is document.body:
        return
    heading = title.find_heading(document.body, document.title)
    if heading is None or heading.tag != "h1" or is_inside(heading, root) or is_inside(root, heading):
        return
    if document.title and not title.agrees(heading, document.title) and heading.getnext() is not root:
        return
    yield from controls.controls(heading, survey(heading))
    media.tidy(heading)
    body.heading = heading


def strip_inert(page: Body) -> None:
    """Removes the elements that a browser never shows as text."""
    body = page.root
    for element in list(body.iter("template", "style", "title")):
        if element.get("shadowrootmode"):
            element.tag = "div"
        elif element.tag != "template" and not within(element, "svg"):
            discard(element)
    etree.strip_elements(
        body, "script", "template", "noscript", "noframes", "datalist", "link", "meta", with_tail=False
    )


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
                element.tail = None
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
    if any(sizes[e] * 4 > sizes[main] and e is not main and not is_inside(e, main) for e in marked):
        return body
    main = next((e for e in reversed(marked) if sizes[e] * 2 > sizes[main] and holds(e, "h1")), main)
    if holds(main, "h1"):
        return main
    if prose_size(main) * 4 <= prose_size(body):
        return body
    outer = main.getparent()
    is_introduced = any(map(_is_introduction, islice(main.itersiblings(preceding=True), 2)))
    return outer if is_introduced and outer is not None and outer is not body else main


def _is_introduction(block: Element) -> bool:
    """The title with its first paragraphs, which may stand above the main content."""
    return holds(block, "h1") and holds(block, "p") and not holds(block, "nav") and link_size(block) * 2 < size(block)


def name_of(wrapper: Element) -> str:
    return f"{wrapper.tag!s}#{wrapper.get('id', '')}.{wrapper.get('class', '')}"


def _wrappers(layout: Layout, found: Survey, margins: Mapping[str, int]) -> list[tuple[Element, Element]]:
    """The named wrappers that have the title and leave no code and little text outside, outermost first."""
    shares = dict.fromkeys(found[Role.WRAPPER], 0.9) | dict.fromkeys(found[Role.ARTICLE], 0.6)
    usual = [element for element in shares if name_of(element) in margins] if margins and not layout.spine else []
    root, nested = layout.root, []
    for wrapper in filter(shares.__contains__, layout.spine[::-1] or [*usual[:10], *found[Role.ARTICLE][:10]]):
        if not is_inside(wrapper, root):
            continue
        # On a short page, the same furniture is a larger share.
        margin = margins.get(name_of(wrapper))
        is_most = size(wrapper) >= shares[wrapper] * size(root)
        if (is_most or (margin is not None and _fits(margin, wrapper, root))) and _has_all(wrapper, root):
            nested.append((wrapper, root))
            root = wrapper
    return nested


def _fits(margin: int, wrapper: Element, root: Element) -> bool:
    return size(wrapper) > 0 and prose_size(root) - prose_size(wrapper) <= margin * 1.25


def _has_all(wrapper: Element, root: Element) -> bool:
    kind = (wrapper.tag, wrapper.get("class"))
    if any((other.tag, other.get("class")) == kind and holds(other, "p") for other in wrapper.itersiblings()):
        return False
    return len(list(wrapper.iter("pre", "th"))) == len(list(root.iter("pre", "th")))
