"""Reads the links of a page."""

import re
from collections.abc import Callable

from webtoskill import urls
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import Element, within
from webtoskill.content.navigation.menu import find_menu
from webtoskill.items import Survey
from webtoskill.profiles import Profile

_PRINTS_ALL = re.compile(r"(print|打印)\s*(this|the|entire|whole|本|整|全)", re.IGNORECASE)
_SEQUENCE = ("next", "prev", "up")


def survey(document: Document, profile: Profile) -> Survey:
    root, read_link = document.root, link_reader(document, profile)
    hrefs: dict[str, None] = {}
    related: dict[str, str] = {}
    unwanted = {"", urls.clean(document.url)}
    for element in root.iter("a", "area", "link", "frame", "iframe"):
        href = element.get("href") or element.get("src") or ""
        # Most links differ only in their fragment, and those that are no route need resolving once.
        is_route = urls.is_route(href.partition("#")[2]) and not _opens_section(element)
        href = href if is_route else href.partition("#")[0]
        if not href or (element.tag == "iframe" and not _is_shown(element)):
            continue
        relation = _relation(element)
        if relation:
            related.setdefault(relation, href)
        if relation == "search" or (element.tag == "a" and _PRINTS_ALL.match(element.get("title", ""))):
            unwanted.add(read_link(href))
        if element.tag != "link" or relation in _SEQUENCE:
            hrefs[href] = None

    menu = find_menu(document, profile, read_link, {read_link(related[name]) for name in _SEQUENCE if name in related})
    unwanted.update(entry.url for entry in menu)
    return Survey(
        title=document.title,
        menu=menu,
        links=[url for url in dict.fromkeys(map(read_link, hrefs)) if url not in unwanted],
        up=read_link(related["up"]) if "up" in related else "",
        canonical=read_link(related["canonical"]) if "canonical" in related else "",
        scripts=_scripts(root),
    )


def _scripts(root: Element) -> str:
    scripts = (script for script in root.iter("script") if "json" not in script.get("type", ""))
    # An inline script is known by its first word, as the rest often holds the page's own data.
    sources = (script.get("src") or re.split(r"\W", (script.text or "").lstrip()[:40])[0] for script in scripts)
    names = sorted({source.rpartition("/")[2].partition("?")[0] or "inline" for source in sources})
    return urls.digest(" ".join(names), 8) if names else ""


def _opens_section(link: Element) -> bool:
    """Whether the link only unfolds a section. API references give each operation such a route."""
    return any(button.get("aria-expanded") for button in link.iterancestors("button"))


def _is_shown(frame: Element) -> bool:
    return not within(frame, "noscript")


def link_reader(document: Document, profile: Profile) -> Callable[[str], str]:
    """A function that turns an href into a cleaned URL on the page's own site, else into ""."""
    resolve, site = urls.resolver(document.base_url), urls.site(document.url)
    anchors: list[set[str]] = []

    def read_link(href: str) -> str:
        target, mark, fragment = href.partition("#")
        if fragment.startswith("/") and not target:
            anchors[:] = anchors or [set(document.root.xpath("//@id[starts-with(., '/')]"))]
            mark = "" if fragment in anchors[0] else mark  # API references name their headings after paths
        is_route = mark and urls.is_route(fragment)
        url = urls.clean(resolve(href if is_route else target), profile.private_parameters)
        return url if url and urls.site(url) == site else ""

    return read_link


def _relation(element: Element) -> str:
    if relation := element.get("rel"):
        return relation.strip().lower()
    return "up" if element.get("accesskey") in ("u", "U") else ""
