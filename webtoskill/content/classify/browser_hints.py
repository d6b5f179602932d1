"""Finds what may hide text or links in a page. Whether it does is left to a probe in the browser."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from lxml import etree

from webtoskill.content.classify import closed_controls as controls
from webtoskill.content.classify.empty_places import is_addressed, is_beside_prose
from webtoskill.content.classify.served_page import ServedPage
from webtoskill.content.css.cascade import cascade_of
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.roles import Role
from webtoskill.content.dom.tree import Element, has_few, holds, select, style_of, text_of, within

SCRIPTED_LINK = "a link that only a script follows"
_WITH_BRACES = etree.XPath(".//text()[contains(., '{{') and contains(., '}}')]/..")
_VERBATIM = ("pre", "code", "tt", "kbd", "samp", "script", "style", "textarea", "math")
_SHOWS = re.compile(r"(?i)(show|view|see)\b|查看|显示")
_SHOWS_CODE = re.compile(r"(?i)(show|view|expand) (the )?(full )?(code|source)|(查看|显示|展开)(源?代?码)")
_LOADING = re.compile(r"\s*(Loading[\w ]{0,30}|(正在)?加载中?)(\.{3}|…+)\s*")
_CALL_WITH_ARGUMENT = re.compile(r"""location[.\w]*\s*=|(?<!void)(?<!void )\(\s*['"\d]""")
_LOADING_WORD = re.compile(r"Loading[\w ]{0,30}[.…]")


def hints(page: ServedPage, is_static: bool) -> Iterator[str]:
    """Names for the things that may or may not hide content. Things of one kind have the same name on all pages."""
    for tabs in page.tab_rows:
        if len({page.panels.name_in(tab) for tab in tabs}) == 1 and page.panels.name_in(tabs[0]):
            yield "tabs that share one panel"
    tabs = [tab for row in page.tab_rows for tab in row]
    suspects = [
        *(one for one in page.buttons if one not in tabs and _is_unexplained(page, one)),
        *(one for one in page.main.iter("select") if not within(one, "form") and is_beside_prose(one)),
        *(() if is_static else filter(is_addressed, page.empty_places)),
    ]
    yield from (_kind_of(one) for one in suspects if page.is_content(one))
    for one in () if is_static else _undeclared_controls(page):
        # A pager is a kind of menu.
        if page.is_content(one, frozenset({Role.MENU} if text_of(one).isdigit() else ())):
            yield _kind_of(one)
    if any(page.is_content(one) for one in _terms_with_notes(page)):
        yield "a term that may have a note"
    if not is_static and any(_is_scripted_link(one) and page.is_content(one) for one in page.buttons):
        yield SCRIPTED_LINK
    if not is_static and _has_template(page):
        yield "a template that is still to be filled in"
    if _LOADING_WORD.search(page.html) or "加载" in page.html:
        notices = (one for one in page.main.iter("p", "div") if not len(one) and _LOADING.fullmatch(one.text or ""))
        yield from ("a loading notice" for one in notices if is_beside_prose(one))


def empty_boxes(page: ServedPage) -> Iterator[str]:
    """Names for the empty blocks that have nothing but a class. Few of them are ever filled."""
    return (_kind_of(one) for one in page.empty_places if not is_addressed(one) and page.is_content(one))


def _undeclared_controls(page: ServedPage) -> Iterator[Element]:
    """What only a pointer cursor shows to be a control, and the buttons without a label that start a table's rows."""
    cascade, seen = cascade_of(page.document), set[tuple[object, ...]]()
    # Other spans are mostly the tokens of code, of which a page has thousands.
    spans = (span for block in page.blocks if len(block) == 1 for span in block.iterchildren("span", "a"))
    for one in chain(page.main.iter("div", "li", "label"), spans):
        look = (one.tag, one.get("class") or (one.getparent() if one.tag == "a" else None), one.get("style"))
        if look in seen or one.get("href"):
            continue
        seen.add(look)
        has_pointer = "cursor" in style_of(one) or (cascade and cascade.is_clickable(one))
        if has_pointer and _may_open_something(page, one):
            yield one
    yield from (one for one in page.with_attribute("role", "combobox") if not within(one, "form") and text_of(one))
    for button in page.buttons:
        cell = next(button.iterancestors("td"), None)
        if cell is not None and cell.getprevious() is None and _may_open_something(page, button):
            yield button


def _may_open_something(page: ServedPage, control: Element) -> bool:
    if not has_few(control, controls.LARGEST_CONTROL) or not (text_of(control) or within(control, "td")):
        return False
    is_other = within(control, "p", "th", "form", "button", "summary") or control.get("for") or control.get("role")
    is_explained = (is_action(control) and not controls.loads_more(control)) or page.shows_hidden_block(control)
    return not (is_other or is_explained) and controls.is_usable(control)


def _is_scripted_link(control: Element) -> bool:
    href = control.get("href", "")
    code = control.get("onclick", "") + (href if href.startswith("javascript:") else "")
    is_link = control.tag == "a" or "location" in code
    return is_link and bool(_CALL_WITH_ARGUMENT.search(code)) and controls.is_usable(control) and not is_action(control)


def _has_template(page: ServedPage) -> bool:
    """Whether the content has a `template`, or `{{ … }}` outside code, as libraries that work in the page use them."""
    templates = (one for one in page.main.iter("template") if len(one) and "shadowrootmode" not in one.attrib)
    holders = _WITH_BRACES(page.main) if "{{" in page.html else ()
    fields = (one for one in holders if one.tag not in _VERBATIM and not within(one, *_VERBATIM))
    return any(map(page.is_content, (*templates, *fields)))


def _terms_with_notes(page: ServedPage) -> Iterator[Element]:
    """What in running text opens a popover, has a handler for the pointer, or has the state of a closed tooltip."""
    closed = page.with_attribute("data-state", "closed")
    marked = [one for one in closed if "aria-expanded" not in one.attrib and "aria-controls" not in one.attrib]
    marked += page.with_attribute("aria-haspopup", "dialog")
    if "onmouse" in page.html:
        marked += select(page.main, "[onmouseover], [onmouseenter]")
    for one in marked:
        if within(one, "p", "li", "td", "th", "dt", "dd") and not is_action(one) and controls.is_usable(one):
            yield one


def _is_unexplained(page: ServedPage, button: Element) -> bool:
    """Whether a button has a label, and nothing shows what it is for. An icon counts if it is named "Show code"."""
    if button.get("role") == "combobox":
        return controls.is_usable(button) and any(holds(box, "pre") for box in islice(button.iterancestors(), 3))
    if button.get("aria-haspopup") == "dialog" and _SHOWS.match(text_of(button)):
        return controls.is_usable(button) and not page.shows_hidden_block(button) and not is_action(button)
    says_what = any(name.startswith(("aria-haspopup", "aria-expanded", "aria-controls")) for name in button.attrib)
    has_label = re.search(r"\w\w", text_of(button)) or _SHOWS_CODE.match(controls.label_of(button))
    if says_what or not has_label or is_action(button) or within(button, "form", "p", "th"):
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


def _is_among_links(row: Element) -> bool:
    """Whether a control is a row of a menu, and no lone button that opens one."""
    return within(row, "li", "nav", "aside") or any(
        holds(one, "a") for one in islice(row.iterancestors(), 2) if one.tag != "body"
    )


def _kind_of(element: Element) -> str:
    name = element.get("class", "").split()[:1] or [element.get("id", "")]
    return re.sub(r"\d+", "", f"<{element.tag!s} {name[0]}>")
