"""File trees, and other trees made of boxes, become nested lists."""

import re
from collections import Counter
from itertools import islice

from lxml import etree

from webtoskill.content.dom.tree import HEADINGS, Element, has_few_children, holds, raw_text, text_of, within

MOST_WRAPPERS = 3  # between an icon and the row that has its name
_ENTRY = re.compile(r"[\w.@$+()\[\]{}<>*~-]+/?|…")
_FILE = re.compile(r".*\.[A-Za-z]\w*")


def convert(root: Element, trees: list[Element]) -> None:
    """`trees` have the ARIA role. One with links is a menu, and is left to the rules for menus."""
    for tree in trees:
        if tree.tag not in ("ul", "ol") and tree.find(".//a[@href]") is None and not holds(tree, "pre", "table", "img"):
            _convert_roles(tree)
    rows = [row for icon in root.iter("svg", "i") if (row := _row_of(icon)) is not None]
    for box, members in _boxes(list(dict.fromkeys(rows)), root).items():
        folders = {row for row in members if _is_folder(row)}
        if folders and any(_FILE.fullmatch(text_of(row)) for row in members):
            scopes = Counter(_scope(folder, box) for folder in folders)
            entries = [
                (sum(scopes[holder] for holder in (row, *row.iterancestors())) - (row in folders), text_of(row))
                for row in members
            ]
            _write(box, entries)


def _convert_roles(tree: Element) -> None:
    items = tree.findall(".//*[@role='treeitem']")
    depths = [_depth(item) for item in items]
    names = {}
    for item in reversed(items):
        names[item] = " ".join(" ".join(item.itertext()).split())
        item.clear(keep_tail=True)
    if items:
        rest = text_of(tree)
        _write(tree, [(depth, names[item]) for depth, item in zip(depths, items, strict=True)])
        tree.text = rest


def _depth(item: Element) -> int:
    if (level := item.get("aria-level", "")).isdecimal():
        return int(level[:9])
    # Ant Design lists all items flat, and indents each with empty boxes.
    indent = item[0] if len(item) and item[0].get("aria-hidden") == "true" and item[0].tag == "span" else ()
    return len(indent) + sum(ancestor.get("role") == "treeitem" for ancestor in item.iterancestors())


def _row_of(icon: Element) -> Element | None:
    """The element that holds the icon and one name after it."""
    if icon.tag == "i" and (icon.text or len(icon)):
        return None
    for row in islice(icon.iterancestors(), MOST_WRAPPERS):
        if row.tag not in ("div", "span", "button", "summary") or not has_few_children(row, MOST_WRAPPERS):
            return None
        if name := raw_text(row).strip():
            is_entry = _ENTRY.fullmatch(name) and not within(row, "li", "a", "table", "pre", *HEADINGS)
            return row if is_entry else None
    return None


def _boxes(rows: list[Element], root: Element) -> dict[Element, list[Element]]:
    """Groups the rows by the largest element that holds no text but rows."""
    covered = Counter[Element]()
    for row in rows:
        covered.update(dict.fromkeys(row.iterancestors(), len(text_of(row))))
    is_full: dict[Element, bool] = {}
    boxes: dict[Element, list[Element]] = {}
    for row in rows:
        box = row
        for ancestor in row.iterancestors():
            if ancestor not in is_full:
                is_plain = ancestor is not root and not holds(ancestor, "img", "a", "pre")
                is_full[ancestor] = is_plain and len("".join(raw_text(ancestor).split())) == covered[ancestor]
            if not is_full[ancestor]:
                break
            box = ancestor
        boxes.setdefault(box, []).append(row)
    return {box: members for box, members in boxes.items() if len(members) > 1}


def _is_folder(row: Element) -> bool:
    name = text_of(row)
    if name.endswith("/") or any(part.tag == "summary" or "aria-expanded" in part.attrib for part in _nest(row)):
        return True
    return any("folder" in part.get("class", "").lower() for part in row.iter("svg", "i"))


def _nest(row: Element) -> list[Element]:
    """The row, and the wrappers that hold nothing else."""
    nest = [row]
    while (parent := nest[-1].getparent()) is not None and has_few_children(parent, 1):
        nest.append(parent)
    return nest


def _scope(folder: Element, box: Element) -> Element:
    """The element that holds a folder's row and then its entries. For a folder without one, its outermost wrapper."""
    nest = _nest(folder)
    parent, following = nest[-1].getparent(), nest[-1].getnext()
    if parent is not None and following is not None and has_few_children(parent, 2) and nest[-1] is not box:
        return parent
    return nest[-1]


def _write(box: Element, entries: list[tuple[int, str]]) -> None:
    """Replaces the box's content with nested lists of these names, each given with its depth."""
    box[:], box.text = [], None
    box.tag = "div"
    open_lists = [(min(depth for depth, _ in entries), etree.SubElement(box, "ul"))]
    for depth, name in entries:
        while depth < open_lists[-1][0]:
            open_lists.pop()
        level, holder = open_lists[-1]
        if depth > level and len(holder):
            open_lists.append((depth, holder := etree.SubElement(holder[-1], "ul")))
        etree.SubElement(holder, "li").text = name
