"""Decides from a page alone, as the server sent it, whether a browser would show more of it."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.content.classify import closed_controls as controls
from webtoskill.content.classify.browser_hints import closed_groups, empty_boxes, hints
from webtoskill.content.classify.client_only import has_client_only_part
from webtoskill.content.classify.served_page import VIEWERS, ServedPage
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.layout import is_alike
from webtoskill.content.dom.roles import Role, roles_of
from webtoskill.content.dom.tree import Element, holds, text_of, within
from webtoskill.content.navigation.links import documents_in_query
from webtoskill.profiles import Profile
from webtoskill.records.reading import BrowserNeed

_FRAMED_FILES = frozenset({".svg", ".pdf", ".png", ".jpg", ".mp4"})


class Gaps(NamedTuple):
    """See the fields `browser_need`, `browser_hints`, `empty_boxes` and `closed_groups` of `Survey`."""

    need: BrowserNeed | None
    hints: list[str]
    empty_boxes: list[str]
    closed_groups: list[str]


def find_gaps(document: Document, profile: Profile) -> Gaps:
    """What the page lacks, or may lack, until its scripts run."""
    page = ServedPage(document)
    has_scripts = any("json" not in script.get("type", "") for script in document.root.iter("script"))
    if not has_scripts and "onclick" not in page.html:
        return Gaps(BrowserNeed.FRAME if _has_frame(page) else None, [], [], [])
    need = next((need for need, applies in _NEEDS.items() if applies(page)), None)
    is_static = profile.render == "static"
    doubts = [] if need else [*dict.fromkeys(hints(page, is_static))]
    boxes = [] if need or is_static else [*dict.fromkeys(empty_boxes(page))]
    return Gaps(need, doubts, boxes, [*closed_groups(page)])


def unopened_labels(document: Document) -> list[str]:
    """The controls that the browser reports as not opened, in a page that it has rendered."""
    return [meta.get("content", "") for meta in document.root.iterfind("head/meta[@name='x-unopened']")]


def _has_empty_panel(page: ServedPage) -> bool:
    if any(page.is_content(one) and not is_action(one) for one in page.closed):
        return True
    return any(_heads_empty_block(page, one) and page.is_content(one) for one in page.buttons)


def _heads_empty_block(page: ServedPage, button: Element) -> bool:
    if not text_of(button) or button.get("aria-haspopup") or is_action(button) or not controls.is_usable(button):
        return False
    after = controls.element_after(button)
    if after is None or after.tag not in ("div", "section", "dd", "ul") or after.get("aria-live"):
        return False
    # The empty block may be a summary, which gives way to the hidden panel after it.
    panel = after.getnext()
    has_panel = panel is not None and Role.HIDDEN in roles_of(panel) and controls.has_content(panel)
    return not (controls.has_content(after) or has_panel or within(button, "form"))


def _has_tab_without_panel(page: ServedPage) -> bool:
    return any(controls.lacks_panels(tabs, page.panels) for tabs in page.tab_rows)


def _has_load_more(page: ServedPage) -> bool:
    labels = (one for one in page.childless if one.text and controls.loads_more(one) and not _is_prose(one, page))
    return any(
        controls.loads_more(one) and not page.shows_hidden_block(one) and page.is_content(one)
        for one in (*page.buttons, *labels)
    )


def _is_prose(label: Element, page: ServedPage) -> bool:
    """Whether blocks of its class say other things too, as where "Show all files" describes one option of many."""
    alike = (one for one in page.childless if is_alike(one, label))
    return not all(controls.loads_more(one) for one in alike if one.text)


def _has_pager(page: ServedPage) -> bool:
    # A pager is a kind of menu.
    return any(controls.turns_page(one) and page.is_content(one, frozenset({Role.MENU})) for one in page.buttons)


def _has_placeholder(page: ServedPage) -> bool:
    return any(
        not VIEWERS.isdisjoint((place.tag, place.get("id"), *place.get("class", "").split()))
        and not controls.has_content(place)
        for place in page.blocks
    )


def _has_frame(page: ServedPage) -> bool:
    own = urls.origin(page.document.url)
    for frame in page.document.body.iter("iframe"):
        if frame.get("srcdoc", "").strip() and page.is_content(frame):
            return True
        source = urls.clean(urls.resolver(page.document.base_url)(frame.get("src", ""))) if frame.get("src") else ""
        is_page = source and PurePosixPath(urlsplit(source).path).suffix.lower() not in _FRAMED_FILES
        is_page = is_page and not documents_in_query(source or "")  # a viewer, whose document is read as a link
        is_shown = not within(frame, "noscript") and Role.HIDDEN not in roles_of(frame)
        is_own = is_page and urls.origin(source or "") == own and source != urls.clean(page.document.url)
        if is_own and is_shown and not _is_sidebar(frame):
            return True
    return False


def _is_sidebar(frame: Element) -> bool:
    """Whether a frame is in a menu that stands beside the page's title. Its page is followed like any link."""
    menus = (one for one in (frame, *frame.iterancestors()) if Role.MENU in roles_of(one))
    menu = next(menus, None)
    return menu is not None and not holds(menu, "h1") and any(holds(one, "h1") for one in menu.itersiblings())


_NEEDS: dict[BrowserNeed, Callable[[ServedPage], bool]] = {
    BrowserNeed.EMPTY_PANEL: _has_empty_panel,
    BrowserNeed.TAB_WITHOUT_PANEL: _has_tab_without_panel,
    BrowserNeed.LOAD_MORE: _has_load_more,
    BrowserNeed.PAGER: _has_pager,
    BrowserNeed.PLACEHOLDER: _has_placeholder,
    BrowserNeed.CLIENT_ONLY: lambda page: has_client_only_part(page.html),
    BrowserNeed.FRAME: _has_frame,
}
