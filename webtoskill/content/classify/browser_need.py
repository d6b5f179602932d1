"""Decides from a page alone, as the server sent it, whether a browser would show more of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.content.classify import closed_controls as controls
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.roles import Role, roles_of
from webtoskill.content.dom.tree import HEADINGS, Element, has_few, holds, select, text_of, within
from webtoskill.content.navigation.links import documents_in_query
from webtoskill.items import BrowserNeed
from webtoskill.profiles import Profile

_PROSE = frozenset({"p", "pre", "ul", "ol", "table", "blockquote", *HEADINGS})
_AROUND_CONTENT = frozenset({Role.MENU, Role.CONTENTS, Role.FOOTER, Role.WIDGET})
# Libraries that are told where to draw by a tag, class or id.
_VIEWERS = frozenset(
    {"swagger-ui", "redoc", "redoc-container", "rapi-doc", "elements-api", "openapi-skeleton", "mermaid"}
)
_LOADING = re.compile(r"\s*(Loading[\w ]{0,30}|(正在)?加载中?)(\.{3}|…+)\s*")
_LOADING_WORD = re.compile(r"Loading[\w ]{0,30}[.…]")
_EMPTY_LINK = re.compile(r"""="#"[^>]{0,300}>(\s*<[^>]{0,300}>){0,3}([^<]{0,60})""")
_TAB_NAME = re.compile(r"(?<![a-z])([tT]abs?(?![a-z]|[_-]*(?i:pane|content))|active|selected)")
LONGEST_TAB_LABEL = 60
_FRAMED_FILES = frozenset({".svg", ".pdf", ".png", ".jpg", ".mp4"})
_BLOCK = "pre|table|blockquote|div|details|figure"
# The comments that React and Vue leave between two blocks for a component that draws only in the browser.
# Between two lists such a comment is the author's, to keep them apart.
_EMPTY_COMMENT = re.compile(r"<!--( |\$!)?-->")
_BLOCK_ENDS = re.compile(rf"</(?:(?P<prose>p|h[1-6]|header)|(?P<list>[ou]l)|{_BLOCK})>(?P<gap>\s*)$")
_BLOCK_STARTS = re.compile(r"\s*<(?:(?P<prose>p|h[1-6])|(?P<list>[ou]l))[ >]")
_CLIENT_ONLY_MARKS = ("BAILOUT_TO_CLIENT_SIDE_RENDERING", 'client="only"')  # of Next.js and Astro
# MDX puts a line break between blocks and none after the last, so one there stood before a block that is missing.
_MISSING_LAST_BLOCK = re.compile(r"(\n|</header>)</div>(<footer class=\"?theme-doc-footer|</article>)")


class Gaps(NamedTuple):
    """See the fields `browser_need`, `browser_hints` and `closed_groups` of `items.Survey`."""

    need: BrowserNeed | None
    hints: list[str]
    closed_groups: list[str]


def find_gaps(document: Document, html: str, profile: Profile) -> Gaps:
    """What the page lacks, or may lack, until its scripts run. `html` is the text that `document` was parsed from."""
    page = _Page(document, html)
    if (
        not any("json" not in script.get("type", "") for script in document.root.iter("script"))
        and "onclick" not in html
    ):
        return Gaps(BrowserNeed.FRAME if page.has_frame() else None, [], [])
    need = next((need for need, applies in _NEEDS.items() if applies(page)), None)
    return Gaps(need, [] if need else [*dict.fromkeys(page.hints(profile.render == "static"))], [*page.closed_groups()])


class _Page:
    """Every page is asked these questions, so most first look for a word in its HTML, which costs next to nothing."""

    def __init__(self, document: Document, html: str) -> None:
        self.document, self.html = document, html
        self.panels = controls.Panels(document.root)

    @cached_property
    def main(self) -> Element:
        body = self.document.body
        main = next(body.iter("main"), None)
        if main is None:
            main = body.find(".//*[@role='main']") if 'role="main"' in self.html else None
        return body if main is None else main

    def is_content(self, element: Element, ignored: frozenset[Role] = frozenset()) -> bool:
        """Whether an element lies in `main`, and there in no menu, header or footer."""
        ancestors = [*element.iterancestors()]
        if self.main not in ancestors:
            return False
        inner = [*takewhile(lambda one: one is not self.main and one.tag != "article", ancestors)]
        is_in_article = len(inner) < ancestors.index(self.main)
        for one in inner:
            roles = roles_of(one) - ignored
            is_apart = roles & _AROUND_CONTENT or (Role.MARGIN in roles and not is_in_article)
            # Wrappers of the whole layout have names such as "sidebar-layout" too.
            if is_apart and one.tag != "form" and not holds(one, "h1", "pre"):
                return False
        return True

    def with_attribute(self, name: str, value: str) -> list[Element]:
        """The elements with this attribute. Searching the tree is dear, and needless for a menu's own parts."""
        tags = (self.html.rfind("<", 0, found.start()) for found in re.finditer(f"{name}=[\"']?{value}\\b", self.html))
        is_there = any(not self.html.startswith(("<input", "<label", "<nav"), start) for start in tags)
        return select(self.document.body, f"[{name}='{value}']") if is_there else []

    @cached_property
    def closed(self) -> list[Element]:
        """The closed controls whose panel is empty or missing, in the content and in menus."""
        declared = self.with_attribute("aria-expanded", "false")
        summaries = [one for one in self.document.body.iter("summary") if controls.is_empty_details(one)]
        return [
            *(one for one in declared if controls.holds_back(one, self.panels)),
            *filter(controls.is_usable, summaries),
        ]

    @cached_property
    def buttons(self) -> list[Element]:
        """What can be clicked in `main` and is no link to a page."""
        found = [*self.main.iter("button"), *self.with_attribute("role", "button")]
        if any(controls.asks_for_rows(link[2].strip()) for link in _EMPTY_LINK.finditer(self.html)):
            found += select(self.main, "a[href='#']")
        if "onclick" in self.html or "javascript:" in self.html:
            found += select(self.main, "[onclick], a[href^='javascript:']")
        return [one for one in found if not within(one, "pre")]

    @cached_property
    def blocks(self) -> list[Element]:
        return list(self.document.body.iter("div", "section", "figure", "ul", *_VIEWERS))

    @cached_property
    def childless(self) -> list[Element]:
        """The blocks that hold no other element: places to fill, notices, or labels to click."""
        return [one for one in self.blocks if not len(one)]

    @cached_property
    def tab_rows(self) -> list[list[Element]]:
        rows = defaultdict[Element | None, list[Element]](list)
        for tab in self.with_attribute("role", "tab"):
            lists = (one for one in islice(tab.iterancestors(), 4) if one.get("role") == "tablist")
            rows[next(lists, tab.getparent())].append(tab)
        marked = [one for one in (*self.blocks, *self.buttons) if _TAB_NAME.search(one.get("class", ""))]
        for strip in dict.fromkeys(holder for one in marked for holder in (one, one.getparent())):
            if strip is not None and strip not in rows and _holds_tabs(strip):
                rows[strip] = list(strip)
        return [tabs for tabs in rows.values() if len(tabs) > 1 and self._are_tabs(tabs)]

    def _are_tabs(self, tabs: list[Element]) -> bool:
        are_labels = all(controls.is_usable(tab) and not holds(tab, "pre", "p") for tab in tabs)
        return are_labels and self.is_content(tabs[0], frozenset({Role.MENU} if not within(tabs[0], "nav") else ()))

    def has_empty_panel(self) -> bool:
        if any(self.is_content(one) and not is_action(one) for one in self.closed):
            return True
        return any(self._heads_empty_block(one) and self.is_content(one) for one in self.buttons)

    def _heads_empty_block(self, button: Element) -> bool:
        if not text_of(button) or button.get("aria-haspopup") or is_action(button) or not controls.is_usable(button):
            return False
        after = controls.element_after(button)
        is_block = after is not None and after.tag in ("div", "section", "dd", "ul") and not after.get("aria-live")
        return is_block and not controls.has_content(after) and not within(button, "form")

    def has_tab_without_panel(self) -> bool:
        return any(controls.lacks_panels(tabs, self.panels) for tabs in self.tab_rows)

    def has_load_more(self) -> bool:
        labels = (one for one in self.childless if one.text)
        return any(
            controls.loads_more(one) and not self._shows_hidden_block(one) and self.is_content(one)
            for one in (*self.buttons, *labels)
        )

    def _shows_hidden_block(self, button: Element) -> bool:
        if name := self.panels.name_in(button):
            return self.panels.is_filled(name)
        return any(
            one is not None and Role.HIDDEN in roles_of(one) and controls.has_content(one)
            for one in (button.getprevious(), button.getnext())
        )

    def has_pager(self) -> bool:
        # A pager is a kind of menu.
        return any(controls.turns_page(one) and self.is_content(one, frozenset({Role.MENU})) for one in self.buttons)

    def has_placeholder(self) -> bool:
        return any(
            not _VIEWERS.isdisjoint((place.tag, place.get("id"), *place.get("class", "").split()))
            and not controls.has_content(place)
            for place in self.blocks
        )

    def has_client_only_part(self) -> bool:
        if "theme-doc-markdown" in self.html and _MISSING_LAST_BLOCK.search(self.html):
            return True
        if (start := self.html.find("<h1")) < 0 or not ("<!--" in self.html or "<astro-" in self.html):
            return False
        ends = (end for tag in ("</article>", "</main>") if (end := self.html.rfind(tag, start)) > 0)
        content = self.html[start : next(ends, None)]
        comments = (found.span() for found in _EMPTY_COMMENT.finditer(content))
        if any(_stands_for_block(content[max(at - 20, 0) : at], content[end : end + 20]) for at, end in comments):
            return True
        return any(mark in content for mark in _CLIENT_ONLY_MARKS)

    def has_frame(self) -> bool:
        own = urls.origin(self.document.url)
        for frame in self.document.body.iter("iframe"):
            source = urls.clean(urls.resolver(self.document.base_url)(frame.get("src", ""))) if frame.get("src") else ""
            is_page = source and PurePosixPath(urlsplit(source).path).suffix.lower() not in _FRAMED_FILES
            is_page = is_page and not documents_in_query(source or "")  # a viewer, whose document is read as a link
            is_shown = not within(frame, "noscript") and Role.HIDDEN not in roles_of(frame)
            is_own = is_page and urls.origin(source or "") == own and source != urls.clean(self.document.url)
            if is_own and is_shown and not _is_sidebar(frame):
                return True
        return False

    def hints(self, is_static: bool) -> Iterator[str]:
        """Names for the things that may or may not hide content. Things of one kind have the same name on all pages."""
        for tabs in self.tab_rows:
            if len({self.panels.name_in(tab) for tab in tabs}) == 1 and self.panels.name_in(tabs[0]):
                yield "tabs that share one panel"
        tabs = [tab for row in self.tab_rows for tab in row]
        suspects = [
            *(one for one in self.buttons if one not in tabs and self._is_unexplained(one)),
            *(one for one in self.main.iter("select") if not within(one, "form") and _is_beside_prose(one)),
            *(one for one in self.childless if not is_static and _is_place_to_fill(one)),
        ]
        yield from (_kind_of(one) for one in suspects if self.is_content(one))
        if _LOADING_WORD.search(self.html) or "加载" in self.html:
            notices = (one for one in self.main.iter("p", "div") if not len(one) and _LOADING.fullmatch(one.text or ""))
            yield from ("a loading notice" for one in notices if _is_beside_prose(one))

    def _is_unexplained(self, button: Element) -> bool:
        """Whether a button has a label, and nothing shows what it is for."""
        says_what = any(name.startswith(("aria-haspopup", "aria-expanded", "aria-controls")) for name in button.attrib)
        if (
            says_what
            or not re.search(r"\w\w", text_of(button))
            or is_action(button)
            or within(button, "form", "p", "th")
        ):
            return False
        return controls.is_usable(button) and not self._shows_hidden_block(button) and button.get("href") != "#"

    def closed_groups(self) -> Iterator[str]:
        """The labels of the menu's groups that have neither rows nor a page of their own."""
        for control in self.closed:
            row = control if text_of(control) else next(control.iterancestors("li"), None)
            is_in_menu = not self.is_content(control) and not within(control, "header", "footer")
            if row is not None and is_in_menu and not controls.leads_elsewhere(row) and _is_among_links(row):
                yield controls.label_of(row)
        for menu in self.document.body.iter("select"):
            is_scripted = not any(re.search(r"[/#]|\.html?$", one.get("value", "")) for one in menu.iter("option"))
            if is_scripted and re.search(r"location|open\(", menu.get("onchange", "")):
                yield text_of(menu)


_NEEDS: dict[BrowserNeed, Callable[[_Page], bool]] = {
    BrowserNeed.EMPTY_PANEL: _Page.has_empty_panel,
    BrowserNeed.TAB_WITHOUT_PANEL: _Page.has_tab_without_panel,
    BrowserNeed.LOAD_MORE: _Page.has_load_more,
    BrowserNeed.PAGER: _Page.has_pager,
    BrowserNeed.PLACEHOLDER: _Page.has_placeholder,
    BrowserNeed.CLIENT_ONLY: _Page.has_client_only_part,
    BrowserNeed.FRAME: _Page.has_frame,
}


def _is_sidebar(frame: Element) -> bool:
    """Whether a frame is in a menu that stands beside the page's title. Its page is followed like any link."""
    menus = (one for one in (frame, *frame.iterancestors()) if Role.MENU in roles_of(one))
    menu = next(menus, None)
    return menu is not None and not holds(menu, "h1") and any(holds(one, "h1") for one in menu.itersiblings())


def _stands_for_block(before: str, after: str) -> bool:
    """Whether an empty comment between these two pieces of HTML is in the place of a block."""
    if not (end := _BLOCK_ENDS.search(before)):
        return False
    start = _BLOCK_STARTS.match(after)
    if start and start["list"] and end["list"]:
        return False
    is_alone_on_line = end["gap"] == "\n" and after.startswith("\n")
    return is_alone_on_line or bool(start and end["prose"])


def _holds_tabs(strip: Element) -> bool:
    """Whether an element's children are short labels of one kind, and called tabs or with one marked as chosen."""
    if len(strip) < 2 or not has_few(strip, len(strip) * controls.LARGEST_CONTROL) or (strip.text or "").strip():
        return False
    if any(tab.tag != strip[0].tag or not 0 < len(text_of(tab)) <= LONGEST_TAB_LABEL for tab in strip):
        return False
    if strip.find(".//*[@role]") is not None or holds(strip, "input", "label"):
        return False  # roles say for themselves what they are, and radio buttons switch panels without a script
    is_strip = strip[0].tag in ("li", "button") and Role.TAB_STRIP in roles_of(strip)
    return is_strip or any(_TAB_NAME.search(tab.get("class", "")) for tab in strip)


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


def unopened_labels(document: Document) -> list[str]:
    """The controls that the browser reports as not opened, in a page that it has rendered."""
    return [meta.get("content", "") for meta in document.root.iterfind("head/meta[@name='x-unopened']")]
