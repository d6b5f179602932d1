"""Removes menus, footers and widgets from one page. A name only says where to look.

Around the content, the block's place is the evidence. Inside the content it takes more: the block repeats the menu or
the page's headings, is a known action, or asks the reader for something. See `repetition` for what other pages add.
"""

from collections.abc import Iterator
from itertools import islice

from webtoskill.content.clean import pagination, phrases
from webtoskill.content.clean.body import Body
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.layout import (
    FEW_WORDS,
    FEWEST_SIDE_LINKS,
    PARAGRAPH,
    SENTENCE,
    Layout,
    follows_heading,
    has_footnotes,
    is_content,
    is_introduced,
    is_menu,
)
from webtoskill.content.dom.roles import Role, RoleIndex, roles_of
from webtoskill.content.dom.tree import (
    HEADINGS,
    Element,
    holds,
    is_inside,
    link_size,
    prose_size,
    short_text,
    size,
    text_of,
    within,
)

_NAMES = {
    Role.WIDGET: "widget",
    Role.MENU: "menu",
    Role.CONTENTS: "contents",
    Role.FOOTER: "footer",
    Role.MARGIN: "margin",
}
_OUTSIDE = "it stands outside the text"
_PARTS_OF_TEXT = frozenset({"li", "tr", "th", "thead", "tfoot", "dl", "code", *HEADINGS})


def feedback_boxes(body: Body) -> Iterator[Decision]:
    """Named boxes that ask "Was this helpful?" or offer to edit the page, with the thanks and links around that."""
    for box in [*body.found[Role.FOOTER], *body.found[Role.WIDGET]]:
        if box.tag in _PARTS_OF_TEXT or not body.layout.may_go(box) or not short_text(box, phrases.LONGEST_NOTICE):
            continue
        if phrases.holds_prompt(box) and (holds(box, "button") or body.layout.is_last(box)):
            yield Decision(box, "feedback", "it asks the reader about the page")


def named_blocks(body: Body) -> Iterator[Decision]:
    layout = body.layout
    yield from _whole_menus(body)
    for role, name in _NAMES.items():
        # From the end, so that each element is judged without the boilerplate after it.
        for element in reversed(body.found[role]):
            if not is_inside(element, layout.root) or not layout.may_go(element):
                continue
            if _is_around_content(element, role, layout):
                evidence = _OUTSIDE if _fits_its_name(element, role, layout) else ""
            else:
                evidence = _evidence_inside(element, role, body)
            if evidence and not _is_section(element, layout):
                yield from (Decision(part, name, evidence) for part in _with_label(element))


def _whole_menus(body: Body) -> Iterator[Decision]:
    """Menus beside the text, outermost first. One may have hundreds of named parts, which then need no look."""
    layout = body.layout
    for menu in body.found[Role.MENU]:
        if menu.tag == "nav" and is_inside(menu, layout.root) and layout.may_go(menu) and layout.is_beside(menu):
            yield from (Decision(part, "menu", _OUTSIDE) for part in _with_label(menu))


def _is_around_content(element: Element, role: Role, layout: Layout) -> bool:
    if layout.is_beside(element):
        return True
    if not layout.is_whole_page or any(Role.ARTICLE in roles_of(outer) for outer in element.iterancestors()):
        return False
    is_foot = role is Role.MENU or "foot" in f"{element.tag!s} {element.get('id')} {element.get('class')}".lower()
    is_at_end = is_foot and not is_introduced(element) and (layout.is_last(element) or layout.ends_text(element))
    return is_at_end or layout.is_before(element)


def _fits_its_name(element: Element, role: Role, layout: Layout) -> bool:
    """Whether a block around the content is what its name says, and not a part of the text that is placed apart."""
    if role is Role.MENU:
        return element.tag == "nav" or not is_content(element)
    if element.tag in _PARTS_OF_TEXT or has_footnotes(element) or within(element, "blockquote", "figure", "dd"):
        return False
    if role is Role.CONTENTS:
        return bool(layout.title_path) and not is_content(element) and not follows_heading(element)
    return role is not Role.MARGIN or _is_margin(element, layout)


def _is_margin(element: Element, layout: Layout) -> bool:
    if Role.ADMONITION in roles_of(element):
        return False
    if link_size(element) * 3 > size(element):
        return True
    if is_content(element) or holds(element, "th"):
        return element.tag == "header" and bool(layout.title_path) and layout.is_before(element)
    # With no title known, this may be the block that holds it.
    return bool(layout.title_path) or _is_logo(element) or element.tag == "form"


def _evidence_inside(element: Element, role: Role, body: Body) -> str:
    """Why a named block in the content is not the author's, or ""."""
    layout, text = body.layout, text_of(element)
    if element.tag in ("a", "span", "i"):
        return _evidence_inline(element, text)
    if element.tag in _PARTS_OF_TEXT or within(element, "blockquote", "figure", "dd", "th") or has_footnotes(element):
        return ""
    if phrases.is_contents_label(element) and role is Role.CONTENTS and element.getnext() is not None:
        return ""  # it goes with its list, or stays with it
    if is_action(element) or (len(text) < 2 * PARAGRAPH and phrases.is_prompt(element, text)):
        return "it is a known action or prompt"
    if role is Role.WIDGET and phrases.COOKIE_NOTICE.search(text) and layout.is_last(element):
        return "it is a notice about cookies"
    if is_content(element):
        is_imprint = role is Role.FOOTER and body.has_no_landmark and layout.is_last(element)
        return _evidence_at_edge(element, text, layout) if is_imprint else ""
    if evidence := _evidence_in_links(element, role, body):
        return evidence
    if role is not Role.CONTENTS and (
        layout.is_before(element) or (role is not Role.MARGIN and layout.is_last(element))
    ):
        return _evidence_at_edge(element, text, layout)
    return ""


def _evidence_inline(element: Element, text: str) -> str:
    if is_action(element) or phrases.is_prompt(element, text) or "/edit/" in element.get("href", ""):
        return "it is a known action"
    return "" if text else "it has no words"


def _evidence_in_links(element: Element, role: Role, body: Body) -> str:
    layout = body.layout
    links = element.findall(".//a[@href]")
    if not links or prose_size(element) > max(SENTENCE, link_size(element)) or _is_index(element, layout):
        return ""
    if (layout.title_path or role is not Role.CONTENTS) and layout.is_before(element):
        is_row = role is not Role.MARGIN or (is_menu(element) and not _may_hold_title(element, layout))
        return "it is a row of links above the title" if is_row else ""
    if _is_column(element, role) and layout.is_in_side_column(element):
        return "it is a column of links beside the text"
    if role is Role.MARGIN:
        return ""
    if _is_own_contents(element):
        return "it repeats the page's headings" if _is_theme_contents(element, role) else ""
    if role is Role.CONTENTS:
        return ""
    if pagination.steps_in(element):
        return "its links lead to the previous or next page"
    is_bare = prose_size(element) < FEW_WORDS and not is_introduced(element)
    return "it repeats the menu" if is_bare and body.repeats_menu(element) else ""


def _may_hold_title(block: Element, layout: Layout) -> bool:
    """With no title known, a heading among a few links at the top may be it."""
    if layout.title_path or len(block.findall(".//a[@href]")) >= FEWEST_SIDE_LINKS:
        return False
    return any(prose_size(heading) and not within(heading, "a") for heading in block.iter(*HEADINGS[:2]))


def _is_column(element: Element, role: Role) -> bool:
    """Whether it has the shape of a sidebar. Contents that lead to other pages are a chapter's, and the author's."""
    is_long = len(element.findall(".//a[@href]")) >= FEWEST_SIDE_LINKS and not within(element, "section", "details")
    return is_long and is_menu(element) and (role is not Role.CONTENTS or _is_own_contents(element))


def _evidence_at_edge(element: Element, text: str, layout: Layout) -> str:
    is_paragraph = element.tag == "p" and (follows_heading(element) or element.getparent() is not layout.root)
    if len(text) < phrases.LONGEST_IMPRINT and phrases.is_imprint(element, text) and not is_paragraph:
        return "it is an imprint at one end of the page"
    if not text and (not holds(element, "img") or _is_logo(element)):
        return "it has no words"
    return ""


def _is_theme_contents(element: Element, role: Role) -> bool:
    """A list of contents in the flow of the text is the author's. A theme's own stands apart or folds away."""
    if role is not Role.CONTENTS:
        return "contents" not in element.get("class", "").split()  # which an author asks docutils for
    if follows_heading(element) or element.tag in ("td", "p"):
        return False
    is_folded = element.tag in ("aside", "details") or holds(element, "summary", "label", "button")
    return is_folded or bool(phrases.OWN_CONTENTS.match(text_of(element)))


def _is_own_contents(element: Element) -> bool:
    """Whether all its links point into one page."""
    targets = [link.get("href", "").partition("#") for link in element.iter("a") if link.get("href")]
    return len({page for page, _, _ in targets}) == 1 and any(fragment for _, _, fragment in targets)


def _is_index(element: Element, layout: Layout) -> bool:
    """Whether the page is only a title and this list of links."""
    if layout.is_whole_page or element.getprevious() not in layout.title_path or not holds(element, "li"):
        return False
    return size(layout.root) - size(element) - size(layout.title_path[0]) < 3 and not pagination.steps_in(element)


def _is_section(element: Element, layout: Layout) -> bool:
    """Whatever its name, a box in the flow of the text that opens with a section's heading is the author's."""
    if element.tag not in ("div", "section") or element.get("role") or not layout.title_path or not len(element):
        return False
    heading = next((child for child in element if child.tag in HEADINGS or text_of(child)), element)
    if heading.tag not in (("h2",) if layout.is_whole_page else ("h2", "h3")) or (element.text or "").strip():
        return False
    if layout.is_before(element) or layout.is_beside(element) or holds(element, "form", "label", "iframe"):
        return False
    text = text_of(element)
    if phrases.is_contents_label(heading) or phrases.holds_prompt(element) or phrases.COOKIE_NOTICE.search(text):
        return False
    return not _is_own_contents(element) and not pagination.steps_in(element) and len(text) > size(heading)


def _with_label(element: Element) -> list[Element]:
    label = element.getprevious()
    is_label = label is not None and label.tag not in HEADINGS[:3] and phrases.is_contents_label(label)
    return [label, element] if label is not None and is_label else [element]


def search_columns(layout: Layout, found: RoleIndex) -> Iterator[Decision]:
    """A search box and links, next to the column with the text, are a sidebar wherever the title stands."""
    searches = (box for box in found[Role.MARGIN] if "search" in f"{box.get('id')} {box.get('class')}".lower())
    for column in dict.fromkeys(box.getparent() for box in searches):
        if column is None or holds(column, "p", *HEADINGS[:3]) or not layout.may_go(column):
            continue
        if any(holds(beside, "p") for beside in islice(column.itersiblings("div"), 1)) and is_menu(column):
            yield Decision(column, "menu", "a search box and links stand beside the text")


def top_menus(layout: Layout) -> Iterator[Decision]:
    """Blocks of links above the title, named or not."""
    headers = (e for e in layout.title_path[1:] if e.tag == "header" and not within(e, "article"))
    in_banner = [child for header in headers for child in header] if layout.is_whole_page else []
    for block in [*layout.leading, *in_banner]:
        if layout.may_go(block) and _is_top_menu(block, layout):
            yield Decision(block, "menu", "it is mostly links, and stands above the title")


def _is_top_menu(block: Element, layout: Layout) -> bool:
    if layout.is_whole_page:
        return is_menu(block) or _is_logo(block)
    # Inside marked content, an author may put badges or a line of links above the title.
    return block.tag != "p" and len(block.findall(".//a[@href]")) > 1 and not holds(block, "img") and is_menu(block)


def _is_logo(element: Element) -> bool:
    is_linked = holds(element, "img") and all(within(image, "a") for image in element.iter("img"))
    return is_linked and prose_size(element) < FEW_WORDS
