"""A page as the server sent it, with the parts that tell whether it lacks something: buttons, tabs, empty blocks."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import islice, takewhile

from webtoskill.content.classify import closed_controls as controls
from webtoskill.content.classify.empty_places import empty_places
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.roles import Role, roles_of
from webtoskill.content.dom.tree import Element, has_few, holds, select, text_of, within

_AROUND_CONTENT = frozenset({Role.MENU, Role.CONTENTS, Role.FOOTER, Role.WIDGET})
# Libraries that are told where to draw by a tag, class or id.
VIEWERS = frozenset(
    {"swagger-ui", "redoc", "redoc-container", "rapi-doc", "elements-api", "openapi-skeleton", "mermaid"}
)
_EMPTY_LINK = re.compile(r"""="#"[^>]{0,300}>(\s*<[^>]{0,300}>){0,3}([^<]{0,60})""")
_TAB_NAME = re.compile(r"(?<![a-z])([tT]abs?(?![a-z]|[_-]*(?i:pane|content))|active|selected)")
LONGEST_TAB_LABEL = 60


class ServedPage:
    """Every page is asked these questions, so most first look for a word in its HTML, which costs next to nothing."""

    def __init__(self, document: Document) -> None:
        self.document, self.html = document, document.source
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
        starts = (
            self.html.rfind("<", 0, found.start()) for found in re.finditer(f"{name}=[\"']?{value}\\b", self.html)
        )
        if all(self.html.startswith(("<input", "<label", "<nav"), start) for start in starts):
            return []
        return [one for one in self.document.body.iter() if one.get(name) == value]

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
        return list(self.document.body.iter("div", "section", "figure", "ul", *VIEWERS))

    @cached_property
    def childless(self) -> list[Element]:
        """The blocks that hold no other element: places to fill, notices, or labels to click."""
        return [one for one in self.blocks if not len(one)]

    @cached_property
    def empty_places(self) -> list[Element]:
        return list(empty_places(self.main))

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

    def shows_hidden_block(self, button: Element) -> bool:
        """Whether what the button would show is in the page already."""
        if name := self.panels.name_in(button):
            return self.panels.is_filled(name)
        return any(
            one is not None and Role.HIDDEN in roles_of(one) and controls.has_content(one)
            for one in (button.getprevious(), button.getnext())
        )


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
