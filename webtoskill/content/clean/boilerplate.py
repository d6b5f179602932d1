"""Removes a site's furniture from one page. No single sign is enough: a name needs a place or a shape as well."""

import re
from collections.abc import Iterator
from itertools import islice

from webtoskill.content.clean import pagination
from webtoskill.content.clean.body import Body
from webtoskill.content.clean.controls import COOKIE_NOTICE
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.layout import (
    PARAGRAPH,
    SENTENCE,
    Layout,
    follows_heading,
    is_content,
    is_menu,
    is_set_apart,
)
from webtoskill.content.dom.roles import Role, Survey, roles_of
from webtoskill.content.dom.tree import (
    HEADINGS,
    Element,
    holds,
    link_size,
    prose_size,
    raw_text,
    size,
    text_of,
    within,
)

IMPRINT = re.compile(
    r"©|\(c\) \d{4}|^\W*copyright|copyright\W*(\d|c\b|by\b)|all rights reserved"
    r"|(generated|created|built|powered) (on|by|with|using|from)"
    r"|last (updated?|modified|edited|changed|revised)|版权所有|最后更新",
    re.IGNORECASE,
)
_OWN_CONTENTS = r"on this page|in this article|本页(目录|内容|总览)"
_LABEL = re.compile(rf"({_OWN_CONTENTS}|table of contents)\W*", re.IGNORECASE)
_PROMPT = re.compile(
    r"\W*((feedback ?)?(was|is) this (\w+ )?(helpful|useful)|did (this|you find)\b.{0,40}\?|edit (this page|on git\w+)"
    r"|skip to (main )?content|(this page (was )?)?last (updated?|modified|edited|revised)\b.{0,30}\d"
    rf"|({_OWN_CONTENTS}|back to top|copy page)\W*$"
    r"|编辑此页|在 ?github ?上编辑|(最后|上次)更新.{0,6}\d|.{0,12}是否(对您)?有帮助)",
    re.IGNORECASE,
)


def named_blocks(layout: Layout, found: Survey) -> Iterator[Decision]:
    """Blocks that are named as a menu, a footer or the like, and whose place or shape agrees."""
    for role, is_boilerplate in _RULES:
        # From the end, so that each element is judged without the boilerplate after it.
        for element in reversed(found[role]):
            if layout.may_go(element) and is_boilerplate(element, layout) and not _is_section(element, layout):
                for part in _with_label(element):
                    yield Decision(part, role.name.lower(), "its name and its place say so")


def search_columns(layout: Layout, found: Survey) -> Iterator[Decision]:
    searches = (box for box in found[Role.MARGIN] if "search" in f"{box.get('id')} {box.get('class')}".lower())
    for column in dict.fromkeys(box.getparent() for box in searches):
        if column is not None and _is_side_column(column) and layout.may_go(column):
            yield Decision(column, "sidebar", "a search box and links stand beside the text")


def top_menus(layout: Layout) -> Iterator[Decision]:
    banners = [e for e in layout.spine[1:] if layout.is_bare and e.tag == "header" and not within(e, "article")]
    for block in [*layout.leading, *(child for banner in banners for child in banner)]:
        if layout.may_go(block) and _is_top_menu(block, layout):
            yield Decision(block, "menu", "it is mostly links, and stands above the title")


def stock_phrases(body: Body) -> Iterator[Decision]:
    """Short lines at either end, such as "Was this helpful?"."""
    layout = Layout(body.root, body.heading)
    may_have_imprint = body.layout.is_bare and body.root not in body.found[Role.ARTICLE]
    for block in [*layout.leading, *layout.trailing()]:
        if block in layout.protected or _is_paragraph(block, layout) or len(raw_text(block)) > 10 * PARAGRAPH:
            continue
        text = text_of(block)
        is_prompt = len(text) < SENTENCE * 1.5 and block.tag not in HEADINGS[:3] and _PROMPT.match(text)
        is_imprint = may_have_imprint and len(text) < 2 * PARAGRAPH and is_set_apart(block) and IMPRINT.search(text)
        if block.tag == "p" and text.endswith(".") and not holds(block, "a") and not re.search(r"\d{4}|ago\b", text):
            is_prompt = None  # a sentence that merely starts like one
        is_small_print = is_imprint and not holds(block, *HEADINGS) and not _has_footnotes(block)
        if (is_prompt or is_small_print) and layout.may_go(block):
            yield Decision(block, "stock-phrase", "it is a usual prompt or imprint, at one end of the page")


def _is_paragraph(block: Element, layout: Layout) -> bool:
    """In marked content, a bare paragraph beside the title is the author's, whatever it says."""
    is_plain = block.tag == "p" and not block.attrib and not holds(block, "small", "time", "span", "button")
    return is_plain and not layout.is_bare and bool(layout.spine) and block.getparent() is layout.spine[0].getparent()


def _is_section(element: Element, layout: Layout) -> bool:
    """Whatever its name, a box in the flow of the text that opens with a section's heading is the author's."""
    if element.tag not in ("div", "section") or element.get("role") or not layout.spine or not len(element):
        return False
    heading = next((child for child in element if child.tag in HEADINGS or text_of(child)), element)
    if heading.tag not in (("h2",) if layout.is_bare else ("h2", "h3")) or (element.text or "").strip():
        return False
    if layout.is_before(element) or layout.is_beside(element) or holds(element, "form", "label", "iframe"):
        return False
    if _LABEL.fullmatch(text_of(heading)) or _PROMPT.match(text_of(element)) or COOKIE_NOTICE.search(text_of(element)):
        return False
    return not _is_own_contents(element) and not pagination.steps_in(element) and size(element) > size(heading)


def _is_side_column(column: Element) -> bool:
    """A search box and links, next to the column with the text, are a sidebar wherever the title stands."""
    if holds(column, "p", *HEADINGS[:3]):
        return False
    return any(holds(beside, "p") for beside in islice(column.itersiblings("div"), 1)) and is_menu(column)


def _is_whole_page(element: Element, layout: Layout) -> bool:
    """A page that is only a title and a list of links is an index."""
    if (
        layout.is_bare
        or element.getprevious() not in layout.spine
        or not holds(element, "li")
        or pagination.steps_in(element)
    ):
        return False
    return size(layout.root) - size(element) - size(layout.spine[0]) < 3


def _with_label(element: Element) -> list[Element]:
    label = element.getprevious()
    if label is not None and len(label) < 3 and label.tag not in HEADINGS[:3] and _LABEL.fullmatch(text_of(label)):
        return [label, element]
    return [element]


def _is_top_menu(block: Element, layout: Layout) -> bool:
    if layout.is_bare:
        return is_menu(block) or _is_logo(block)
    # Inside marked content, an author may put badges or a line of links above the title.
    return block.tag != "p" and len(block.findall(".//a[@href]")) > 1 and not holds(block, "img") and is_menu(block)


def _is_logo(element: Element) -> bool:
    images = list(islice(element.iter("img"), 20))
    return bool(images) and all(within(image, "a") for image in images) and prose_size(element) < SENTENCE / 4


def _is_own_contents(element: Element) -> bool:
    """Whether all its links point into one page, so that it only repeats that page's headings."""
    targets = [link.get("href", "").partition("#") for link in element.iter("a") if link.get("href")]
    return len({page for page, _, _ in targets}) == 1 and any(fragment for _, _, fragment in targets)


def _has_footnotes(element: Element) -> bool:
    is_note = (item.get("id", "").startswith(("fn", "footnote")) for item in element.iter("li", "p"))
    return (
        "footnote" in element.get("class", "") or element.find(".//*[@role='doc-endnotes']") is not None or any(is_note)
    )


def _widget(element: Element, layout: Layout) -> bool:
    if element.tag in ("a", "span", "i"):
        return size(element) < SENTENCE
    if within(element, "th", "dd") or element.tag in ("li", "td", "tr", "code", *HEADINGS):
        return False
    if layout.is_before(element) or layout.is_beside(element):
        return True
    if is_content(element):
        is_notice = holds(element, "form", "label") or bool(COOKIE_NOTICE.search(text_of(element)))
        return is_notice and layout.is_last(element)
    if element.tag in ("table", "p") or (not element.get("class") and element.get("id") and holds(element, "p")):
        is_followed = any(other.tag in HEADINGS or holds(other, "h2") for other in islice(element.itersiblings(), 5))
        return layout.is_last(element) and not is_followed and not holds(element, "th")
    return not holds(element, "h2", "h3", "th") or layout.is_last(element)


def _menu(element: Element, layout: Layout) -> bool:
    if layout.is_before(element) or layout.is_beside(element):
        return not is_content(element) or element.tag == "nav"
    if is_content(element) or prose_size(element) > max(PARAGRAPH, link_size(element)):
        return False
    if "contents" in element.get("class", "").split():  # an author asked docutils for it
        return False
    if follows_heading(element) and not _is_own_contents(element) and not pagination.steps_in(element):
        return False
    return (holds(element, "a", "label") or element.tag == "nav") and not _is_whole_page(element, layout)


def _contents(element: Element, layout: Layout) -> bool:
    """A list of contents in the flow of the text is the author's; a theme's own stands apart or folds away."""
    if is_content(element) or follows_heading(element) or element.tag in ("li", "dl", "td", "p"):
        return False
    if (layout.spine and layout.is_before(element)) or layout.is_beside(element):
        return True
    is_themed = element.tag in ("aside", "details") or holds(element, "summary", "label", "input")
    return (is_themed and _is_own_contents(element)) or bool(re.match(_OWN_CONTENTS, text_of(element), re.IGNORECASE))


def _footer(element: Element, layout: Layout) -> bool:
    if within(element, "blockquote", "figure", "li", "dd") or element.tag in ("tr", "tfoot", "li"):
        return False
    is_text = element.tag == "p" and (element.getparent() is not layout.root or follows_heading(element))
    if is_text or _has_footnotes(element):
        return False
    return (
        layout.is_beside(element) or layout.is_last(element) or layout.is_before(element) or layout.ends_text(element)
    )


def _margin(element: Element, layout: Layout) -> bool:
    if element.tag in ("tr", "th", "thead", "li", "dl") or Role.ADMONITION in roles_of(element):
        return False
    if not (layout.is_before(element) or layout.is_beside(element)) or _has_footnotes(element):
        return False
    if link_size(element) * 3 > size(element):
        return True
    if is_content(element) or holds(element, "th"):
        return element.tag == "header" and bool(layout.spine) and layout.is_before(element)
    # With no title known, this may be the block that holds it.
    return bool(layout.spine) or _is_logo(element) or element.tag == "form"


_RULES = (
    (Role.WIDGET, _widget),
    (Role.MENU, _menu),
    (Role.CONTENTS, _contents),
    (Role.FOOTER, _footer),
    (Role.MARGIN, _margin),
)
