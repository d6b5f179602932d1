"""Finds the part of a document that its author wrote, and clears it of everything else."""

from dataclasses import dataclass

from lxml import etree

from webtoskill.content import chrome, code, controls, formulas, hidden, listings, media, steps, tabs, title
from webtoskill.content.document import Document
from webtoskill.content.layout import Layout
from webtoskill.content.roles import Role, Survey, survey
from webtoskill.content.tree import Element, discard, holds, is_inside, prose_size, raw_text, select, size, within
from webtoskill.profiles import Profile

_MAIN_ROLE = etree.XPath("descendant::*/@role[. = 'main']/..")


@dataclass
class Body:
    root: Element
    heading: Element | None  # the page's title, which may stand outside `root`
    found: Survey
    notes: list[str]


def extract(document: Document, profile: Profile) -> Body:
    """Changes the document."""
    steps.run(document, profile.steps)
    has_typesetter = formulas.has_typesetter(document.root)
    formulas.rescue_scripts(document.body)
    listings.rescue_scripts(document.body)
    hidden.apply_style_sheets(document.root)
    media.rescue_fallbacks(document.body)
    _remove_inert(document.body)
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
    chrome.remove(layout, found)
    if chosen is None:
        root = _narrowed(layout, found)
    chrome.remove_stock_phrases(
        Layout(root, heading), may_have_imprint=layout.is_bare and root not in found[Role.ARTICLE]
    )
    if heading is None and root is not document.body:
        heading = _heading_outside(document, root)
    return Body(root, heading, found, notes)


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
    return main if holds(main, "h1") or prose_size(main) * 4 > prose_size(body) else body


def _narrowed(layout: Layout, found: Survey) -> Element:
    """The innermost named wrapper that has the title and leaves no code and little text outside."""
    shares = dict.fromkeys(found[Role.WRAPPER], 0.9) | dict.fromkeys(found[Role.ARTICLE], 0.6)
    root = layout.root
    wrappers = [element for element in reversed(layout.spine or found[Role.ARTICLE][9::-1]) if element in shares]
    for wrapper in wrappers:
        if is_inside(wrapper, root) and size(wrapper) >= shares[wrapper] * size(root) and _has_all(wrapper, root):
            root = wrapper
    return root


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
