"""Finds what may hide text or links in a page. Whether it does is left to a probe in the browser."""

import re
from collections.abc import Iterator
from itertools import islice

from webtoskill.content.classify import closed_controls as controls
from webtoskill.content.classify.served_page import ServedPage
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.tree import HEADINGS, Element, holds, select, text_of, within

_PROSE = frozenset({"p", "pre", "ul", "ol", "table", "blockquote", *HEADINGS})
_LOADING = re.compile(r"\s*(Loading[\w ]{0,30}|(正在)?加载中?)(\.{3}|…+)\s*")
_LOADING_WORD = re.compile(r"Loading[\w ]{0,30}[.…]")


def hints(page: ServedPage, is_static: bool) -> Iterator[str]:
    """Names for the things that may or may not hide content. Things of one kind have the same name on all pages."""
    for tabs in page.tab_rows:
        if len({page.panels.name_in(tab) for tab in tabs}) == 1 and page.panels.name_in(tabs[0]):
            yield "tabs that share one panel"
    tabs = [tab for row in page.tab_rows for tab in row]
    suspects = [
        *(one for one in page.buttons if one not in tabs and _is_unexplained(page, one)),
        *(one for one in page.main.iter("select") if not within(one, "form") and _is_beside_prose(one)),
        *(one for one in page.childless if not is_static and _is_place_to_fill(one)),
    ]
    yield from (_kind_of(one) for one in suspects if page.is_content(one))
    if any(page.is_content(one) for one in _hover_terms(page)):
        yield "a term that may show a note on hover"
    if _LOADING_WORD.search(page.html) or "加载" in page.html:
        notices = (one for one in page.main.iter("p", "div") if not len(one) and _LOADING.fullmatch(one.text or ""))
        yield from ("a loading notice" for one in notices if _is_beside_prose(one))


def _hover_terms(page: ServedPage) -> Iterator[Element]:
    """What has a handler for the pointer, or a tooltip's state in the manner of component libraries, in running text."""
    marked = page.with_attribute("data-state", "closed")
    if "onmouse" in page.html:
        marked += select(page.main, "[onmouseover], [onmouseenter]")
    for one in marked:
        is_control = "aria-expanded" in one.attrib or "aria-controls" in one.attrib or is_action(one)
        if within(one, "p", "li", "td", "th", "dt", "dd") and not is_control and controls.is_usable(one):
            yield one


def _is_unexplained(page: ServedPage, button: Element) -> bool:
    """Whether a button has a label, and nothing shows what it is for."""
    says_what = any(name.startswith(("aria-haspopup", "aria-expanded", "aria-controls")) for name in button.attrib)
    if says_what or not re.search(r"\w\w", text_of(button)) or is_action(button) or within(button, "form", "p", "th"):
        return False
    return controls.is_usable(button) and not page.shows_hidden_block(button) and button.get("href") != "#"


def closed_groups(page: ServedPage) -> Iterator[str]:
    """The labels of the menu's groups that have neither rows nor a page of their own."""
    for control in page.closed:
        row = control if text_of(control) else next(control.iterancestors("li"), None)
        is_in_menu = not page.is_content(control) and not within(control, "header", "footer")
        if row is not None and is_in_menu and not controls.leads_elsewhere(row) and _is_among_links(row):
            yield controls.label_of(row)
    for menu in page.document.body.iter("select"):
        is_scripted = not any(re.search(r"[/#]|\.html?$", one.get("value", "")) for one in menu.iter("option"))
        if is_scripted and re.search(r"location|open\(", menu.get("onchange", "")):
            yield text_of(menu)


def _is_beside_prose(element: Element) -> bool:
    holders = (element, *islice(element.iterancestors(), 1 if element.tag == "select" else 0))
    return any(
        one is not None and one.tag in _PROSE for each in holders for one in (each.getprevious(), each.getnext())
    )


def _is_place_to_fill(block: Element) -> bool:
    """Whether an empty block among prose has a name or data that a script could fill it by."""
    if (block.text or "").strip() or not _is_beside_prose(block):
        return False
    after = block.getnext()
    is_anchor = after is not None and after.tag in HEADINGS and block.keys() == ["id"]
    return not block.attrib or (not is_anchor and any(name.startswith(("id", "data-")) for name in block.attrib))


def _is_among_links(row: Element) -> bool:
    """Whether a control is a row of a menu, and no lone button that opens one."""
    return within(row, "li", "nav", "aside") or any(
        holds(one, "a") for one in islice(row.iterancestors(), 2) if one.tag != "body"
    )


def _kind_of(element: Element) -> str:
    name = element.get("class", "").split()[:1] or [element.get("id", "")]
    return re.sub(r"\d+", "", f"<{element.tag!s} {name[0]}>")
