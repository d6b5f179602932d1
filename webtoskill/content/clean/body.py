"""Finds the part of a document that its author wrote, and clears it of everything else."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice

from lxml import etree

from webtoskill import plugins
from webtoskill.content.clean import boilerplate, controls, hidden, title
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
from webtoskill.content.elements import code, formulas, listings, media, tabs
from webtoskill.profiles import Profile

_MAIN_ROLE = etree.XPath("descendant::*/@role[. = 'main']/..")


@dataclass(frozen=True)
class Frame:
    """How a site's other pages are laid out."""

    site_name: str = ""  # the heading that they all have in place of a title
    margins: tuple[tuple[str, int], ...] = ()  # their content's wrappers, each with the length of the prose around it


@dataclass
class Body:
    root: Element
    heading: Element | None  # the page's title, which may stand outside `root`
    found: Survey
    notes: list[str]
    wrappers: list[tuple[Element, Element]]  # each that the body was narrowed to, with the one around it


def extract(document: Document, profile: Profile, frame: Frame) -> Body:
    """Changes the document."""
    for name in profile.steps:
        plugins.repair_step(name)(document)
    has_typesetter = formulas.has_typesetter(document.root)
    formulas.rescue_scripts(document.body)
    listings.rescue_scripts(document.body)
    hidden.apply_style_sheets(document.root)
    media.rescue_fallbacks(document.body)
    _remove_inert(document.body)
    if frame.site_name:
        document.title = title.remove_site_name(document.body, document.title, frame.site_name)
    named_title = _first_match(document.root, profile.title)
    chosen = _first_match(document.body, profile.body)
    notes = []
    if profile.body and chosen is None:
        notes.append(f"no content matches {', '.join(profile.body)!r}, so the body was found without it")
    root = _landmark(document.body) if chosen is None else chosen
    for css in profile.drop:
        for element in select(document.body, css):
            if element is not root and not is_inside(root, element):
                discard(element)

    code.tidy_blocks(root)
    found = survey(root)
    code.tidy_boxes(found[Role.CODE])
    formulas.tidy(found[Role.FORMULA])
    if has_typesetter:
        formulas.mark_delimited(root)
    tabs.unfold(root, found)
    hidden.remove(root, found)
    media.tidy(root)
    controls.remove_controls(root, found)

    heading = title.find_heading(root, document.title) if named_title is None else named_title
    layout = Layout(root, heading)
    boilerplate.remove(layout, found)
    wrappers = _wrappers(layout, found, dict(frame.margins)) if chosen is None else []
    root = wrappers[-1][0] if wrappers else root
    boilerplate.remove_stock_phrases(
        Layout(root, heading), may_have_imprint=layout.is_bare and root not in found[Role.ARTICLE]
    )
    if heading is None and root is not document.body:
        heading = _heading_outside(document, root)
    return Body(root, heading, found, notes, wrappers)


def extract_from_copy(document: Document, profile: Profile) -> Body:
    """The body as the page alone shows it. The document stays as it is."""
    return extract(replace(document, root=deepcopy(document.root)), profile, Frame())


def _remove_inert(body: Element) -> None:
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


def _heading_outside(document: Document, root: Element) -> Element | None:
    heading = title.find_heading(document.body, document.title)
    if heading is None or heading.tag != "h1" or is_inside(heading, root) or is_inside(root, heading):
        return None
    if document.title and not title.agrees(heading, document.title) and heading.getnext() is not root:
        return None
    controls.remove_controls(heading, survey(heading))
    media.tidy(heading)
    return heading
