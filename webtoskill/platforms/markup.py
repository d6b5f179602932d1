"""Rewrites the markup that the platforms' editors have in common as ordinary HTML."""

from collections.abc import Iterable

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.tree import Element, holds, prepend, raw_text, rewrite, select, text_of

TITLE = "data-page-title"  # marks the heading that a profile's `title` selects
_PLAIN_TEXT = ("plain", "plain text", "plaintext", "纯文本")


def pick(root: Element, *selectors: str) -> Element | None:
    """The first match of the first selector that has one."""
    return next((found for css in selectors for found in select(root, css)), None)


def adopt_title(page: Element, *bodies: str) -> None:
    """Moves the last H1 before the body into it, whatever the page's `title` says."""
    body = pick(page, *bodies)
    if body is None or not text_of(body) or holds(body, "h1") or pick(page, f"[{TITLE}]") is not None:
        return
    for heading in body.xpath("preceding::h1[1][not(.//a[@href='/'])]"):
        heading.set(TITLE, "")
        prepend(body, heading)


def as_code(block: Element, lines: Iterable[Element], language: str) -> None:
    """Makes a `pre` of a block whose editor draws each line as an element, padded with zero-width spaces."""
    lines = list(lines)
    text = "\n".join(raw_text(line).replace("\u200b", "").removesuffix("\n") for line in lines)
    for line in lines:
        line.clear()
    decisions.note(" ".join(block.itertext()), "platform", "the line numbers and buttons of a code editor")
    rewrite(block, "pre", text)
    if (language := language.strip().lower()) not in _PLAIN_TEXT:
        block.set("data-lang", language.replace(" ", "-"))


def as_formula(element: Element, tex: str, is_block: bool = False) -> None:
    decisions.note(raw_text(element), "platform", "the glyphs of a formula that has its TeX")
    rewrite(element, "span", rf"\[{tex}\]" if is_block else rf"\({tex}\)")
    element.set("class", "math")


def as_link(element: Element, label: str, address: str) -> None:
    """A visible stand-in for what has no text form."""
    rewrite(element, "div")
    etree.SubElement(etree.SubElement(element, "p"), "a", href=address).text = label


def as_task(item: Element, is_done: bool) -> None:
    box = etree.Element("input", type="checkbox", disabled="")
    if is_done:
        box.set("checked", "")
    prepend(item, box)


def head_first_row(table: Element) -> None:
    """Makes the first row the header, since these editors have no header cells."""
    for cell in table.xpath("(.//tr)[1]/td"):
        cell.tag = "th"


def gather_lists(items: Iterable[tuple[Element, str, int]]) -> None:
    """Puts each run of neighbouring items into lists. An item comes with "ul" or "ol", and its level."""
    ends: dict[Element, list[tuple[Element, int]]] = {}  # outermost list -> the lists still open in it
    for item, kind, level in items:
        before = item.getprevious()
        open_lists = ends.get(before, []) if before is not None and not (before.tail or "").strip() else []
        while open_lists and (
            open_lists[-1][1] > level or (open_lists[-1][1] == level and open_lists[-1][0].tag != kind)
        ):
            open_lists.pop()
        if not open_lists or open_lists[-1][1] < level:
            holder = etree.Element(kind)
            if open_lists:
                open_lists[-1][0][-1].append(holder)
            else:
                item.addprevious(holder)
                ends[holder] = open_lists
            open_lists.append((holder, level))
        open_lists[0][0].tail, item.tail, item.tag = item.tail, None, "li"
        open_lists[-1][0].append(item)
