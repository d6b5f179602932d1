"""Reads the links of a page."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from itertools import chain
from urllib.parse import parse_qsl, unquote, urlsplit

from webtoskill import urls
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import Element, select, within
from webtoskill.content.navigation.menu import ROUTE_MARK, find_menu
from webtoskill.profiles import Profile
from webtoskill.records.reading import Survey

_PRINTS_ALL = re.compile(r"(print|打印)\s*(this|the|entire|whole|本|整|全)", re.IGNORECASE)
_SEQUENCE = ("next", "prev", "up")
_LINKING_TAGS = ("a", "area", "link", "frame", "iframe", "embed", "object", "select")
_DOCUMENT = re.compile(r"[^?#]*\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf)([?#]|$)", re.IGNORECASE)
_LOOKS_LIKE_URL = re.compile(r"(https?:|\.{0,2}/|#!?/|\?\w+=)\S*|\S+\.(x?html?|php|aspx?|jsp)([?#]\S*)?|\S+/")
_GOES_TO_VALUE = re.compile(r"(location(\.href)?\s*=|(assign|replace|open)\()\s*this\.[\w.\[\]]*value\s*([;),}]|$)")
_CUSTOM_LINK = re.compile(r"<([a-z]++-[a-z\d-]++)\s[^<>]{0,300}?\bhref=")
_ROUTE_WITH_ID = re.compile(r"(#!?/[^?#]*)\?(?:[^#]*&)?id=([^&#]+)")


def survey(document: Document, profile: Profile) -> Survey:
    root, routes = document.root, set[str]()
    read_link = link_reader(document, profile, routes)
    hrefs: dict[str, None] = {}
    related: dict[str, str] = {}
    tools: dict[str, None] = {}
    for element, href in chain(_hrefs(root, routes), _data_hrefs(document)):
        if relation := _relation(element):
            related.setdefault(relation, href)
        if relation == "search" or (element.tag == "a" and _PRINTS_ALL.match(element.get("title", ""))):
            tools[read_link(href)] = None
        if element.tag != "link" or relation in _SEQUENCE:
            hrefs[href] = None
    if "#" in document.url:
        routes.update(_ids_that_select_pages(document, hrefs))

    menu = find_menu(document, profile, read_link, {read_link(related[name]) for name in _SEQUENCE if name in related})
    known = {"", document.url, urls.clean(document.url), *tools, *(entry.url for entry in menu)}
    links = {href: read_link(href) for href in hrefs}
    elsewhere = _on_other_sites(document, [href for href, url in links.items() if not url])
    return Survey(
        title=document.title,
        menu=menu,
        links=[url for url in dict.fromkeys(links.values()) if url not in known],
        up=read_link(related["up"]) if "up" in related else "",
        canonical=read_link(related["canonical"]) if "canonical" in related else "",
        tools=list(filter(None, tools)),
        other_hosts=dict(Counter(map(urls.site, elsewhere))),
        documents_elsewhere=list(filter(_DOCUMENT.match, elsewhere)),
        scripts=_scripts(root),
    )


def link_reader(document: Document, profile: Profile, routes: Container[str] = ()) -> Callable[[str], str]:
    """A function that turns an href into a cleaned URL on the page's own site, else into "".

    The hrefs in `routes` keep their whole fragment, although its spelling does not show that it selects a page.
    """
    resolve, site = urls.resolver(document.base_url), urls.site(document.url)
    anchors: list[set[str]] = []

    def is_anchor(fragment: str) -> bool:
        """API references name their headings after paths."""
        anchors[:] = anchors or [set(document.root.xpath("//@id[starts-with(., '/') or starts-with(., '!')]"))]
        return fragment in anchors[0]

    def read_link(href: str) -> str:
        target, _, fragment = href.partition("#")
        is_known_route = href in routes
        is_route = is_known_route or (urls.is_route(fragment) and (bool(target) or not is_anchor(fragment)))
        url = urls.clean(resolve(href if is_route else target), profile.private_parameters, is_known_route)
        return url if url and urls.site(url) == site else ""

    return read_link


def _hrefs(root: Element, routes: set[str]) -> Iterator[tuple[Element, str]]:
    """Whatever leads to another page or file, in the page's order. Adds those that the browser marked to `routes`."""
    for element in root.iter(*_LINKING_TAGS):
        if not (href := element.get("href")):
            yield from ((element, target) for target in _targets_without_href(element))
            continue
        target, mark, fragment = href.partition("#")
        if mark and element.get(ROUTE_MARK) is not None:
            routes.add(href)
            yield element, href
        elif mark and urls.is_route(fragment) and not _opens_section(element):
            yield element, href
        elif target:  # most links differ only in their fragment, and need resolving once
            yield element, target


def _data_hrefs(document: Document) -> Iterator[tuple[Element, str]]:
    """Where cards, table rows and custom elements lead that a script makes clickable."""
    for tag in sorted(set(_CUSTOM_LINK.findall(document.source))):
        yield from ((one, href) for one in document.body.iter(tag) if (href := one.get("href")))
    for element in select(document.body, "[data-href]") if "data-href" in document.source else ():
        if not element.get("href") and _LOOKS_LIKE_URL.fullmatch(target := element.get("data-href", "")):
            yield element, target


def _targets_without_href(element: Element) -> list[str]:
    if element.tag == "select":
        return _select_menu(element)
    source = element.get("src") or element.get("data") or element.get("xlink:href") or ""
    if not source or within(element, "noscript"):
        return []
    # A viewer such as PDF.js is given its document in the query.
    return documents_in_query(source) or [source]


def documents_in_query(source: str) -> list[str]:
    query = source.partition("#")[0].partition("?")[2]
    return [value for _, value in parse_qsl(query) if _DOCUMENT.match(value)]


def _select_menu(select: Element) -> list[str]:
    """The values of a <select> that leads to pages. One that is a field of a form only offers paths to choose from."""
    values = [value for option in select.iter("option") if (value := option.get("value", "").strip())]
    if _GOES_TO_VALUE.search(select.get("onchange", "")):
        return [value for value in values if not value.lstrip("-").isdecimal()]
    addresses = list(filter(_LOOKS_LIKE_URL.fullmatch, values))
    is_field = select.get("onchange") is None and within(select, "form") and select.get("name")
    return addresses if 2 * len(addresses) > len(values) and not is_field else []


def _ids_that_select_pages(document: Document, hrefs: dict[str, None]) -> list[str]:
    """In a hash route, `?id=` usually names a heading. If the page has none of those headings, it names pages."""
    own_route = "#" + document.url.partition("#")[2].partition("?")[0]
    found = {href: match[2] for href in hrefs if (match := _ROUTE_WITH_ID.search(href)) and match[1] == own_route}
    if len(set(found.values())) < 2:
        return []
    ids = {unquote(name).lower() for name in document.root.xpath("//@id | //a/@name")}
    return list(found) if ids.isdisjoint(unquote(name).lower() for name in found.values()) else []


def _on_other_sites(document: Document, hrefs: list[str]) -> list[str]:
    scheme = urlsplit(document.url).scheme
    cleaned = (urls.clean(f"{scheme}:{href}" if href.startswith("//") else href) for href in hrefs)
    return list(dict.fromkeys(filter(None, cleaned)))


def _scripts(root: Element) -> str:
    scripts = (script for script in root.iter("script") if "json" not in script.get("type", ""))
    # An inline script is known by its first word, as the rest often holds the page's own data.
    sources = (script.get("src") or re.split(r"\W", (script.text or "").lstrip()[:40])[0] for script in scripts)
    names = sorted({source.rpartition("/")[2].partition("?")[0] or "inline" for source in sources})
    return " ".join(names)


def _opens_section(link: Element) -> bool:
    """Whether the link only unfolds a section. API references give each operation such a route."""
    return any(button.get("aria-expanded") for button in link.iterancestors("button"))


def _relation(element: Element) -> str:
    if relation := element.get("rel"):
        return relation.strip().lower()
    return "up" if element.get("accesskey") in ("u", "U") else ""
