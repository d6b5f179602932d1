"""Removes text that a site hides from every reader. What a click might show stays, and so does anything in doubt."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml import etree

from webtoskill.content.clean.body import Body
from webtoskill.content.css.cascade import cascade_of
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.layout import is_alike
from webtoskill.content.dom.roles import OPENING_ATTRIBUTES, Role, is_hiding_class, roles_of
from webtoskill.content.dom.styles import COMPUTED
from webtoskill.content.dom.tree import (
    GONE,
    HEADINGS,
    INLINE_TAGS,
    Element,
    has_few,
    holds,
    is_inside,
    raw_text,
    style_of,
    text_of,
)

LARGEST_CONTROL = 20  # elements in a control or a cell; what has more is a part of the page
_MORE = re.compile(r"(?i)more|expand|show|展开|更多")
_BARE_MORE = re.compile(r"(?i)\W*(more|更多)\W*")
_TWIN_NAMES = re.compile(r"mobile|desktop|(?<![a-z])(sm|md|lg|xl)(?![a-z])")
_NEXT_LINE = etree.XPath("following::text()[normalize-space()][1]/parent::*[not(ancestor-or-self::a)]")


def read_style_sheets(body: Body) -> None:
    """Gathers the page's linked and inline sheets. A rendered page needs none, since it carries their result."""
    document = body.document
    if not document.has_computed_styles:
        body.cascade = cascade_of(document)
    body.has_scripts = holds(document.root, "script")
    body.has_unread_sheets = _has_unread_sheets(document)


def _has_unread_sheets(document: Document) -> bool:
    if document.sheets:
        return None in document.sheets
    return any(link.get("rel", "").lower() == "stylesheet" for link in document.root.iter("link"))


def typeset_formulas(body: Body) -> Iterator[Decision]:
    """MathJax 2 draws a formula, and a preview of it, right before its TeX."""
    for drawing in body.found[Role.TYPESET]:
        following = (tex for other in islice(drawing.itersiblings(), 2) for tex in other.iter("x-tex", "pre"))
        if drawing.tag not in ("x-tex", "pre") and next(following, None) is not None:
            yield Decision(drawing, "formula-drawing", "the formula's TeX follows it")


def hidden_text(body: Body) -> Iterator[Decision]:
    root, found = body.root, body.found
    if not found[Role.HIDDEN] and not found[Role.SPOKEN]:
        return
    mentions = " ".join(opener.get(name, "") for opener in found[Role.OPENER] for name in OPENING_ATTRIBUTES)
    opened = set(re.findall(r"[^\s#'\"(),;]+", mentions))
    whole = len(raw_text(root))
    for element in found[Role.SPOKEN]:
        is_unseen = style_of(element).get("clip", "auto") != "auto"
        if (is_unseen or body.has_unread_sheets) and (not _says_something(element) or _is_twin_title(element, root)):
            yield Decision(element, "screen-reader", "it is not shown on a screen")
    folded: set[Element] = set()  # hidden, and kept since a click may show them
    for element in found[Role.HIDDEN]:
        if not (evidence := _hiding(element, body)) or not opened.isdisjoint(_names(element)):
            continue
        if _is_twin_title(element, root):
            yield Decision(element, "hidden", f"{evidence}, and the page shows the same title")
        elif element.tag in ("td", "th") and style_of(element).get("visibility") == "hidden":
            yield from _cell_content(element, evidence)
        elif _continues_folded_rows(element, folded) or _may_open(element, body):
            folded.add(element)
        elif not (_is_page(element, root, whole) or _is_only_title(element, root)):
            yield Decision(element, "hidden", f"{evidence}, and nothing opens it")


def _names(element: Element) -> list[str]:
    """What a control may call it. A handler may name a class, but `hidden` there says nothing about which element."""
    return [element.get("id", ""), *(name for name in element.get("class", "").split() if not is_hiding_class(name))]


def _hiding(element: Element, body: Body) -> str:
    """What hides the element, or "" if it only has such a name."""
    style = style_of(element)
    if style.get("display") == "none" or style.get("visibility") == "hidden":
        return "its style hides it"
    if element.get("hidden") not in (None, "until-found"):
        return "it has the hidden attribute"
    if element.tag == "dialog":
        return "it is a closed dialog" if element.get("open") is None else ""
    is_unknown = body.has_unread_sheets and not body.document.has_computed_styles and "display" not in style
    return "its class is the usual one for hiding, and a style sheet could not be read" if is_unknown else ""


def _cell_content(cell: Element, evidence: str) -> Iterator[Decision]:
    """An invisible cell still takes up its column, so only what is in it goes."""
    content = cell.makeelement("span")
    content.text, cell.text = cell.text, None
    content.extend(list(cell))
    cell.append(content)
    yield Decision(content, "hidden", evidence)


def _says_something(element: Element) -> bool:
    """Whether text for screen readers is more than a label: code, the title, a panel, or all that a cell says."""
    if element.tag in ("h1", "pre", "x-tex") or holds(element, "pre") or Role.PANEL in roles_of(element):
        return True
    cell = next((e for e in islice(element.iterancestors(), 3) if e.tag in ("td", "th")), None)
    return cell is not None and has_few(cell, LARGEST_CONTROL) and text_of(cell) == text_of(element)


def _is_page(element: Element, root: Element, whole: int) -> bool:
    """Streamed and faded-in pages arrive with all their content hidden."""
    if len(raw_text(element)) <= whole / 2:
        return False
    if holds(element, *HEADINGS) and all(is_inside(title, element) for title in root.iter("h1")):
        return True
    return holds(element, *HEADINGS) and all(is_inside(block, element) for block in root.iter("p"))


def _is_only_title(element: Element, root: Element) -> bool:
    """A page's one H1 still names it when hidden, as in a header that shrinks once the reader has scrolled."""
    titles = list(islice(root.iter("h1"), 2)) if element.tag == "h1" or holds(element, "h1") else []
    return len(titles) == 1 and has_few(element, LARGEST_CONTROL) and text_of(titles[0]) == text_of(element)


def _is_twin_title(element: Element, root: Element) -> bool:
    """Whether it is an unseen H1 whose words the page also has in another H1, or as its next line."""
    if not (element.tag == "h1" or holds(element, "h1")) or not has_few(element, LARGEST_CONTROL):
        return False
    own = next(element.iter("h1"))
    others = [*(one for one in islice(root.iter("h1"), 5) if one is not own), *_NEXT_LINE(element)]
    return text_of(own) == text_of(element) and text_of(own) in map(text_of, others)


def _continues_folded_rows(element: Element, folded: set[Element]) -> bool:
    """A row of a tree or a table unfolds all the hidden rows after it, and not only the first."""
    return element.tag in ("tr", "li") and element.getprevious() in folded


def _may_open(element: Element, body: Body) -> bool:
    """Whether a reader might get to see it, as a tab, a collapsed section, a tooltip or the rest of a text."""
    text = text_of(element)
    before, after = _neighbours(element, preceding=True), _neighbours(element, preceding=False)
    if not text and element.tag in INLINE_TAGS:
        return not holds(element, "img", "svg")  # a space still parts two words
    if element.tag in ("a", "textarea") or is_action(element) or (text and text in map(text_of, before + after)):
        return False
    if element.get("role") == "tooltip" or (after and _asks_for_more(after[0])):
        return True
    if element.tag in INLINE_TAGS:
        return False
    if _is_panel(element, before + after) or any(map(_has_click_handler, before)):
        return True
    if before and (_is_opener(before[0], body) or (body.has_scripts and _is_one_of_answers(element, before[0]))):
        return True
    # A script can overrule a style sheet at any time, so what a sheet hides is in more doubt.
    return body.has_scripts and element.get(COMPUTED) is not None and _looks_like_a_section(element, before, after)


def _neighbours(element: Element, preceding: bool) -> list[Element]:
    return [other for other in islice(element.itersiblings(preceding=preceding), 3) if other.tag != GONE][:2]


def _is_panel(element: Element, neighbours: list[Element]) -> bool:
    if Role.PANEL in roles_of(element) or element.get("data-state") in ("closed", "inactive"):
        return element.get("role") not in ("menu", "listbox")
    is_filled = element.tag == "pre" or holds(element, "pre", "p", "table", "li")
    if is_filled and any(_is_variant(element, other) for other in neighbours):
        return True
    parent = element.getparent()
    if parent is None or not (parent.tag == "details" or Role.PANEL in roles_of(parent)):
        return False
    # Among the paragraphs of an open panel, it is no panel itself.
    return is_filled and not any(other.tag == "p" for other in neighbours)


def _is_variant(element: Element, other: Element) -> bool:
    """Whether two boxes are of one kind, as the panels of a switch are. Layouts for other screens are not."""
    names = set(element.get("class", "").split())
    shared = names.intersection(other.get("class", "").split())
    # One attribute with another value on each, such as `data-os`, says which of them it is.
    data = (item for item in element.items() if item[0].startswith("data-") and item[0] != COMPUTED)
    is_keyed = any(other.get(name, value) != value for name, value in data)
    return element.tag == other.tag and (is_keyed or bool(shared)) and not _TWIN_NAMES.search(" ".join(names - shared))


def _is_one_of_answers(element: Element, label: Element) -> bool:
    """Whether a short label and a hidden block after it recur as a pair, as in a list of questions."""
    box = element.getparent()
    if box is None or not has_few(label, LARGEST_CONTROL) or not text_of(label) or Role.HIDDEN in roles_of(label):
        return False
    boxes = [*_neighbours(box, preceding=True), *_neighbours(box, preceding=False)] if len(box) == 2 else []
    pairs = [_neighbours(label, preceding=True)[::-1], _neighbours(element, preceding=False), *map(list, boxes)]
    return any(
        len(pair) == 2 and is_alike(pair[0], label) and pair[1].tag == element.tag and not is_alike(pair[1], label)
        for pair in pairs
    )


def _has_click_handler(element: Element) -> bool:
    """In any spelling: `onclick`, `@click`, `x-on:click`, `ng-click`."""
    return any("click" in name for name in element.attrib)


def _asks_for_more(control: Element) -> bool:
    if control.tag not in ("button", "a", "label"):
        return False
    is_bare = control.get("href", "#") == "#" and bool(_BARE_MORE.fullmatch(text_of(control)))
    return is_bare or (is_action(control) and bool(_MORE.search(text_of(control))))


def _is_opener(before: Element, body: Body) -> bool:
    """Whether the element before a hidden one is, or holds, something to click that may unfold it."""
    if not has_few(before, LARGEST_CONTROL):
        return False
    for part in before.iter():
        if part.get("aria-haspopup", "false") not in ("false", "dialog"):
            return False
        if part.get("aria-expanded") or _asks_for_more(part):
            return True
        if _is_clickable(part, body) and text_of(part) and not is_action(part):
            return True
    return False


def _is_clickable(element: Element, body: Body) -> bool:
    if element.tag == "a":
        return element.get("href", "/") == "#" or element.get("href", "").startswith("javascript:")
    if element.tag in ("button", "summary") or element.get("role") == "button" or _has_click_handler(element):
        return True
    return "cursor" in style_of(element) or bool(body.cascade and body.cascade.is_clickable(element))


def _looks_like_a_section(element: Element, before: list[Element], after: list[Element]) -> bool:
    """Whether it has code, is a row that a filter or a pager may show, or is all that stands under a heading."""
    if element.tag in ("pre", "tr", "tbody", "li", "dd") or holds(element, "pre"):
        return True
    titles = (*HEADINGS[1:], "dt")
    return bool(before) and before[0].tag in titles and (not after or after[0].tag in titles)
