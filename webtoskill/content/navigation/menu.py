"""A page's navigation tree, whatever markup draws it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from webtoskill import urls
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import Element, first, holds, link_size, prose_size, raw_text, select, text_of
from webtoskill.profiles import Profile
from webtoskill.records.reading import MenuEntry

ROUTE_MARK = "data-route"  # set by the browser on a link such as `#intro`, if a click on it shows another page
FEWEST_ENTRIES = 2  # beside the previous, next and parent pages
# A box with fewer links than this and more text than that is a note in the margin, although it is named "sidebar".
MANY_ENTRIES = 20
SHORTEST_TEXT = 40
DEEPEST_MARKUP = 100  # keeps recursion within Python's limit
LONGEST_LABEL = 120
_NAMED_AS_MENU = re.compile(
    r"side-?_?(bar|nav)|menu|nav(?!head|foot)|book-summary|catalog|tree(?!-wrapper)", re.IGNORECASE
)
_NOT_THE_TREE = re.compile(
    r"breadcrumb|pag(er|inat)|prev|footer|related|version|lang|navbar|top-?nav|docnav", re.IGNORECASE
)
_SILENT = frozenset({"script", "style", "svg", "select", "form", "input", "img", "template", "noscript"})
_LISTS = frozenset({"ul", "ol", "dl", "dd", "nav"})
_ITEMS = frozenset({"li", "dt", "a"})
# Tags that lay out a page, and down to which depth a menu is looked for inside them.
_FRAMES = {**dict.fromkeys(("div", "main", "table", "tbody", "tr", "td"), 8), "section": 3}
_REMEMBERED = 64


@dataclass
class _Node:
    url: str
    label: str
    children: list["_Node"] = field(default_factory=list)


# Neighbouring pages repeat one menu, which can be far larger than their content.
_known: dict[tuple[str, ...], list[MenuEntry]] = {}


def find_menu(
    document: Document, profile: Profile, read_link: Callable[[str], str], neighbours: set[str]
) -> list[MenuEntry]:
    """The entries of the box that leads to the most pages. One that only turns to `neighbours` is no menu."""
    named = (box for css in filter(document.may_match, profile.navigation) for box in select(document.root, css))
    for boxes in (named, _likely_boxes(document.body)):
        best, best_links = None, tuple[str, ...]()
        for box in boxes:
            hrefs = (link.get("href", "#") for link in box.iter("a") if _leaves_page(link))
            links = tuple(filter(None, map(read_link, hrefs)))
            is_text = 0 < len(links) < MANY_ENTRIES and prose_size(box) > max(2 * link_size(box), SHORTEST_TEXT)
            if len(set(links)) > len(set(best_links)) and not is_text:
                best, best_links = box, links
        if best is not None and len(set(best_links) - neighbours) >= FEWEST_ENTRIES:
            key = (raw_text(best), *best_links)
            if key not in _known:
                if len(_known) == _REMEMBERED:
                    _known.clear()
                _known[key] = _flattened(_nodes(best, read_link, 0))
            return _known[key]
    return []


def _leaves_page(link: Element) -> bool:
    href = link.get("href", "#")
    return not href.startswith("#") or urls.is_route(href[1:]) or link.get(ROUTE_MARK) is not None


def _likely_boxes(body: Element) -> Iterator[Element]:
    """The outermost boxes that are named as navigation and do not wrap the content."""
    content = next(body.iter("main", "article"), None)
    heading = next((body if content is None else content).iter("h1", "h2"), content)
    wrappers = set(heading.iterancestors()) if heading is not None and content is not None else set()
    if not wrappers and (code := first(body, "pre")) is not None:
        wrappers.update(code.iterancestors())
    stack = [(child, 0) for child in reversed(body)]
    while stack:
        box, depth = stack.pop()
        tag, is_wrapper = str(box.tag), box in wrappers
        is_tree = _is_tree(tag, box.get("class"), box.get("id"), box.get("role"), box.get("aria-label"))
        if is_tree is False and not is_wrapper:
            continue
        if is_tree and not is_wrapper:
            yield box
        elif is_wrapper or depth < _FRAMES.get(tag, 0) or "-" in tag:
            stack += [(child, depth + 1) for child in reversed(box) if len(child) and child.tag != "p"]


@lru_cache(maxsize=1 << 12)
def _is_tree(tag: str, *names: str | None) -> bool | None:
    """None where a box's tag and names say nothing either way."""
    name = " ".join(filter(None, names))
    if (tag in ("header", "footer") or _NOT_THE_TREE.search(name)) and "side" not in name:
        return False
    return True if tag in ("nav", "aside") or _NAMED_AS_MENU.search(name) else None


def _nodes(element: Element, read_link: Callable[[str], str], depth: int) -> list[_Node]:
    if element.tag in _SILENT or depth > DEEPEST_MARKUP:
        return []
    if element.tag == "a" or not holds(element, "a"):
        return _leaf(element, read_link)

    own_label = " ".join((element.text or "").split())[:LONGEST_LABEL]
    nodes = [_Node("", own_label)] if own_label else []
    head, head_markup = (nodes[0] if nodes else None), ""
    for child in element:
        found = _nodes(child, read_link, depth + 1)
        is_lone = len(found) == 1 and not found[0].children
        repeats_head = head is not None and _is_label_of(found, head)
        if not found or (repeats_head and is_lone):
            continue
        markup = f"{child.tag!s} {child.get('class', '').partition(' ')[0]}"
        if head and _belongs_below(head, child, found, looks_like_head=markup == head_markup):
            head.children += found[0].children if repeats_head else found
        else:
            nodes += found
            head, head_markup = (found[0] if is_lone else None), markup
    return nodes


def _leaf(element: Element, read_link: Callable[[str], str]) -> list[_Node]:
    """The entry for a link or a label. A link to another site or to a heading gives none."""
    href, label = element.get("href", "#"), text_of(element)[:LONGEST_LABEL]
    if url := read_link(href) if _leaves_page(element) else "":
        return [_Node(url, label)]
    is_label = element.tag != "a" or href == "#" or href.startswith("javascript:")
    return [_Node("", label)] if label and is_label else []


def _is_label_of(found: list[_Node], head: _Node) -> bool:
    """Some themes repeat a section's name at the top of its list."""
    return len(found) == 1 and not found[0].url and found[0].label == head.label


def _belongs_below(head: _Node, element: Element, found: list[_Node], looks_like_head: bool) -> bool:
    """Whether the entries `found` in an element are children of `head`, the single entry before them."""
    is_lone = len(found) == 1 and not found[0].children
    if is_lone and not found[0].url:
        return False
    if element.tag in _LISTS:
        return True
    return not looks_like_head and (not head.url or not (is_lone or element.tag in _ITEMS))


def _flattened(nodes: list[_Node]) -> list[MenuEntry]:
    while len(tops := [node for node in nodes if node.url or node.children]) == 1 and not tops[0].url:
        nodes = tops[0].children  # the menu's own heading
    entries: list[MenuEntry] = []
    stack = [(node, -1) for node in reversed(nodes)]
    while stack:
        node, parent = stack.pop()
        if node.url or node.children:
            entries.append(MenuEntry(node.url, node.label, parent))
            stack += [(child, len(entries) - 1) for child in reversed(node.children)]
    return entries
