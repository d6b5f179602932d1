"""Finds the descriptions behind the API viewer on a web page."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, urlsplit

from webtoskill import urls
from webtoskill.content.dom.document import Document, parse
from webtoskill.content.dom.tree import Element, discard, select
from webtoskill.readers.openapi.javascript import MOST_LOOKUPS, Script
from webtoskill.readers.openapi.load import is_description, load, looks_like_description
from webtoskill.readers.openapi.sources import Description, Viewer, ViewerKind
from webtoskill.readers.openapi.values import Json, as_list, as_text
from webtoskill.readers.unreadable import Unreadable

_TAGS = {
    "redoc": ViewerKind.REDOC,
    "rapi-doc": ViewerKind.RAPIDOC,
    "rapi-doc-mini": ViewerKind.RAPIDOC,
    "elements-api": ViewerKind.ELEMENTS,
    "openapi-explorer": ViewerKind.OTHER,
}
_ATTRIBUTES = ("spec-url", "apidescriptionurl", "apidescriptiondocument")
# A word that a script must have, and the pattern that the viewer's options or its description follow.
_CALLS = {
    "SwaggerU": (r"SwaggerU(?:IBundle|I|i)\s*\(", ViewerKind.SWAGGER_UI),
    "__redoc_definition": (r"__redoc_definition\s*=", ViewerKind.REDOC_3),
    "__redoc_state": (r"__redoc_state\s*=", ViewerKind.REDOC),
    "Redoc.init": (r"Redoc\.init\s*\(", ViewerKind.REDOC),
    "createApiReference": (r"createApiReference\s*\([^,]{1,200},", ViewerKind.SCALAR),
    ".loadSpec": (r"\.loadSpec\s*\(", ViewerKind.RAPIDOC),
}
# Where the viewers' options hold descriptions. Where several are given, the viewers take the first of these.
_OPTIONS = ("spec", "data", "content", "configUrl", "urls", "sources", "url", "location")
_LIBRARY = re.compile(r"swagger|redoc|scalar|rapidoc", re.IGNORECASE)
_NOT_A_SETUP = re.compile(r"bundle|preset|standalone|\.min\.|-min\.|jquery|/swagger-ui\.js", re.IGNORECASE)
_MOUNTS = "div#swagger-ui, .swagger-ui, #swagger-ui-container, div#redoc, #redoc-container"
_NAMED_PLACE = re.compile(r"""(?:dom_id["']?\s*:|createApiReference\s*\()\s*["']#([\w-]+)""")
# What each viewer draws.
_DRAWINGS = {
    ".swagger-ui": ViewerKind.SWAGGER_UI,
    ".redoc-wrap, redoc, div#redoc": ViewerKind.REDOC,
    ".scalar-api-reference": ViewerKind.SCALAR,
    "rapi-doc, rapi-doc-mini": ViewerKind.RAPIDOC,
    "elements-api, .sl-elements-api": ViewerKind.ELEMENTS,
    "openapi-explorer": ViewerKind.OTHER,
}
_COMPLAINT = re.compile(
    r"failed to (load|fetch|parse)|unable to (load|render)|went wrong|could not be loaded|no api definition",
    re.IGNORECASE,
)
_OPERATION = re.compile(r"\b(get|post|put|patch|del|delete)\s*(https?:/)?/", re.IGNORECASE)


def find_viewer(document: Document) -> Viewer | None:
    """Every page is asked this, so one without a viewer costs a look at its scripts and no more."""
    elements = list(document.root.iter("script", "link", *_TAGS))
    scripts = [element for element in elements if element.tag == "script"]
    code = "\n;".join(script.text for script in scripts if script.text)
    found = [*_in_elements(elements, document), *_in_code(code, document.base_url)]
    downloaded = [Description(link.get("href", "")) for link in elements if link.get("rel") == "x-downloaded"]
    sources = [source for script in scripts if (source := script.get("src"))]
    if not (found or downloaded or (any(map(_LIBRARY.search, sources)) and select(document.body, _MOUNTS))):
        return None

    kind = found[0][0] if found else _drawn_by(document)
    if kind is ViewerKind.REDOC and any(_is_redoc_3(script) for script in scripts):
        kind = ViewerKind.REDOC_3
    named = [description for _, descriptions in found for description in descriptions]
    named = _in_query(document.url, code) or named or list(_in_data_blocks(scripts, document.base_url))
    setups = (urls.clean(urls.resolver(document.base_url)(src)) for src in sources if not _NOT_A_SETUP.search(src))
    own = [url for url in setups if url and urls.site(url) == urls.site(document.url)]
    own.sort(key=lambda url: not _LIBRARY.search(url))
    return Viewer(kind, named + downloaded, [] if named else own, _has_place(document, code))


def viewer_in_script(code: str, page_url: str) -> Viewer | None:
    """The viewer that a script of the page at `page_url` sets up."""
    found = [(kind, descriptions) for kind, descriptions in _in_code(code, page_url) if descriptions]
    named = _in_query(page_url, code) or [description for _, descriptions in found for description in descriptions]
    return Viewer(found[0][0], named) if found else None


def listed_in(text: str, page_url: str) -> list[Description]:
    """The descriptions that a viewer's downloaded configuration lists, such as springdoc's groups."""
    try:
        options = load(text) if text.lstrip().startswith(("{", "[", "url")) else None
    except Unreadable:
        return []
    # A configuration names itself too.
    return _named_by(options | {"configUrl": None} if isinstance(options, dict) else as_list(options), page_url)


def is_viewer_page(html: str, url: str) -> bool:
    """Whether a page has a viewer before any script has run."""
    viewer = find_viewer(parse(html, url))
    return bool(viewer and viewer.has_place)


def remove_drawing(document: Document, rendered: bool) -> None:
    """Takes out the viewer's place and what it drew there, and leaves the prose around it."""
    for drawing in [*_drawings(document), *select(document.body, _MOUNTS)]:
        # Before it runs, what is inside RapiDoc's element is the author's own text.
        if not rendered and str(drawing.tag).startswith("rapi-doc"):
            drawing.tag = "div"
        else:
            discard(drawing)


def shows_only_an_error(document: Document) -> bool:
    """Whether a viewer was drawn, and has a complaint in place of operations."""
    text = " ".join(" ".join(drawing.itertext()) for drawing in _drawings(document))
    return bool(_COMPLAINT.search(text)) and not _OPERATION.search(text)


def _drawings(document: Document) -> list[Element]:
    drawings = select(document.body, ", ".join(_DRAWINGS))
    if any("scalar-api-reference" in drawing.get("class", "") for drawing in drawings):
        drawings += select(document.body, ".scalar-app")  # its dialogs, which it puts at the end of the body
    # Redoc's error page has no class of its own.
    signatures = (line for line in document.body.iter("small") if "ReDoc Version" in (line.text or ""))
    return drawings + [page for line in signatures if (page := line.getparent()) is not None]


def _has_place(document: Document, code: str) -> bool:
    named = [f'[id="{name}"]' for name in dict.fromkeys(_NAMED_PLACE.findall(code))]
    return bool(select(document.root, ", ".join([_MOUNTS, *_TAGS, "script#api-reference", *named[:MOST_LOOKUPS]])))


def _drawn_by(document: Document) -> ViewerKind:
    drawings = {"#swagger-ui": ViewerKind.SWAGGER_UI, **_DRAWINGS}
    return next((kind for selector, kind in drawings.items() if select(document.body, selector)), ViewerKind.OTHER)


def _is_redoc_3(script: Element) -> bool:
    """Redoc 3 comes only as a module."""
    return script.get("type") == "module" and "redoc" in script.get("src", "").lower()


def _in_elements(elements: list[Element], document: Document) -> Iterator[tuple[ViewerKind, list[Description]]]:
    base = document.base_url
    for element in elements:
        if kind := _TAGS.get(str(element.tag)):
            yield kind, _first_named([element.get(name) for name in _ATTRIBUTES], base)
        elif element.tag == "script" and element.get("id") == "api-reference":
            options = Script(element.get("data-configuration", ""), "").arguments_after(r"\A")
            written = element.text if looks_like_description((element.text or "").strip().encode()) else None
            yield ViewerKind.SCALAR, _first_named([element.get("data-url"), *next(options, []), written], base)


def _in_code(code: str, base: str) -> Iterator[tuple[ViewerKind, list[Description]]]:
    for word, (pattern, kind) in _CALLS.items():
        if word not in code:
            continue
        script = Script(code, urls.origin(base))
        if not (calls := list(script.arguments_after(pattern))):
            continue
        # Wrappers copy the list of groups into the options in a loop, which is not followed.
        lists = script.arguments_after(r"""["']?urls["']?\s*:(?=\s*\[)""") if kind is ViewerKind.SWAGGER_UI else []
        groups = _first_named([arguments[0] for arguments in lists], base)
        named = [description for arguments in calls for description in _first_named(arguments[:1], base)]
        yield kind, groups if len(groups) > len(named) else named


def _in_query(url: str, code: str) -> list[Description]:
    """Swagger UI lets its own address name the description."""
    query = {key: values[0] for key, values in parse_qs(urlsplit(url).query).items() if key in ("url", "configUrl")}
    return _named_by(query, url) if "SwaggerU" in code else []


def _in_data_blocks(scripts: list[Element], base: str) -> Iterator[Description]:
    for script in scripts:
        text = (script.text or "").strip()
        if re.search("json|yaml", script.get("type", "")) and looks_like_description(text.encode()):
            yield Description(base, text=text)


def _first_named(options: list[Any], base: str) -> list[Description]:
    return next(filter(None, (_named_by(option, base) for option in options)), [])


def _named_by(option: Any, base: str, name: str = "") -> list[Description]:
    """The descriptions in a viewer's option: a URL, a description itself, or a mapping or a list of those."""
    if isinstance(option, list):
        return [found for entry in option if isinstance(entry, dict) for found in _named_by(entry, base)]
    if is_description(option):
        return [Description(base, name, json.dumps(option, ensure_ascii=False))]
    if isinstance(option, dict):
        return _in_options(option, base, name)
    if not (text := as_text(option) if isinstance(option, str) else ""):
        return []
    if looks_like_description(text.encode(errors="replace")):
        return [Description(base, name, text)]
    url = urls.clean(urls.resolver(base)(text))
    return [Description(url, name)] if url else []


def _in_options(options: Json, base: str, name: str) -> list[Description]:
    name = as_text(options.get("name") or options.get("title") or options.get("slug")) or name
    given = (options.get(key) for key in _OPTIONS if options.get(key))
    return next(filter(None, (_named_by(option, base, name) for option in given)), [])
