"""Recognises pages whose content only a browser can get."""

import re
from dataclasses import dataclass

from lxml import etree

from webtoskill.content.dom.document import Document
from webtoskill.content.dom.roles import Role, roles_of
from webtoskill.content.dom.tree import HEADINGS, Element, holds, link_size, prose_size, select, size, text_of, within

# The most text, in characters, that each kind of shell has.
_CAPTION = 40  # beside a frame that holds the page
_BLURB = 100  # beside a spinner or an empty place for the content
_STUB = 200  # on a page that says it is loading, redirecting or in need of scripts
_REFRESHES = etree.XPath("//meta[translate(@http-equiv, 'REFSH', 'refsh') = 'refresh'][not(ancestor::noscript)]")
_LOADING = re.compile(
    r"(?i)(?:^|(?<=\n))\W*(?:(?:now |still )?loading(?: [\w ]{1,30}(?=\.\.|…|, please wait))?"
    r"|please wait|initiali[sz]ing|(?:正在|页面|努力|拼命)*加载(?:中|文档)?"
    r"|載入中|请稍[候后等]|読み込み中|로딩 중|загрузка|chargement|wird geladen|cargando|\{\{[^{}]{1,60}\}\})"
    r"(?:\W{1,4}(?:please wait|请稍[候后等]))?[^\w\n]*(?=\n|$)"
)
_NEEDS_SCRIPTS = re.compile(
    r"(?i)(enable|turn on|requires?|needs?|without) javascript|javascript (is |must be )?(required|disabled|enabled)"
    r"|(启用|开启|啟用)\s?javascript"
)
_REDIRECTING = re.compile(
    r"(?i)redirecting|be(ing)? redirected|not redirected|click here|has moved|(正在|自动|即将)(跳转|重定向)|跳转中"
)
_SCRIPT_REDIRECT = re.compile(r"location(\.href)?\s*=[^=]|location\.(replace|assign)\(")
_SPINNER = "[aria-busy=true], [role=progressbar], [class*=spinner], [class*=skeleton], [class*=loading]"
_SEARCH_BOX = "[role=search], div[id*=search], div[id*=Search], div[class^=search]"
_MOUNT = "#app, #root, #__next, #__nuxt, #swagger-ui, #redoc, redoc, rapi-doc, app-root, elements-api"


@dataclass(frozen=True)
class _Candidate:
    """A page with little text, which may be a shell."""

    document: Document
    body: Element  # cleaned
    lines: list[str]  # the pieces of text in `body`
    text: str  # the same without the title
    scripts: list[Element]

    @property
    def has_text(self) -> bool:
        return holds(self.body, "h1") and any(map(text_of, self.body.iter("p")))

    @property
    def has_empty_mount(self) -> bool:
        """Whether the element that a script framework draws into is still empty."""
        return any(map(_is_empty, select(self.document.body, _MOUNT)))


def reason(document: Document, body: Element, lines: list[str]) -> str:
    """Why the page needs a browser, or "". `lines` are the pieces of text in its cleaned `body`."""
    own_titles = {text_of(heading) for heading in body.iter("h1")}
    text = "\n".join(line for line in lines if line not in own_titles)
    scripts = [script for script in document.root.iter("script") if "json" not in script.get("type", "")]
    page = _Candidate(document, body, lines, text, scripts)
    signs = _SIGNS | _SIGNS_WITH_SCRIPTS if scripts else _SIGNS
    return next((why for why, applies in signs.items() if applies(page)), "")


def _is_framed(page: _Candidate) -> bool:
    frames = [frame for frame in page.document.root.iter("frame", "iframe") if _may_hold_the_page(frame)]
    return any(frame.tag == "frame" for frame in frames) or (bool(frames) and prose_size(page.body) < _CAPTION)


def _only_redirects(page: _Candidate) -> bool:
    if len(page.text) >= _STUB or (page.lines and not _REDIRECTING.search(page.document.title + " ".join(page.lines))):
        return False
    by_meta = any("url" in refresh.get("content", "").lower() for refresh in _REFRESHES(page.document.root))
    return by_meta or any(_SCRIPT_REDIRECT.search(script.text or "") for script in page.scripts)


def _asks_for_scripts(page: _Candidate) -> bool:
    asks = len(page.text) < _STUB and bool(_NEEDS_SCRIPTS.search(page.text))
    return asks and (page.has_empty_mount or not page.has_text)


def _says_loading(page: _Candidate) -> bool:
    if not (suspects := list(filter(_LOADING.search, page.lines))):
        return False
    # A link to a page about loading, a name in code, or a search box's status is no placeholder.
    names = {text_of(name) for name in page.body.iter("a", "code", "b", "strong", "em", "td", "li", *HEADINGS)}
    names.update(line.strip() for box in select(page.body, _SEARCH_BOX) for line in box.itertext())
    return not names.issuperset(suspects) and len(_LOADING.sub("", page.text)) - link_size(page.body) < _STUB


def _is_unfilled(page: _Candidate) -> bool:
    if not page.lines and not holds(page.body, "img"):
        return True
    if not holds(page.body, *HEADINGS) and page.has_empty_mount:
        return True
    return len(page.text) - link_size(page.body) < _BLURB and _awaits_content(page.document, page.body, page.has_text)


_SIGNS = {"the content is in a frame": _is_framed, "the page only redirects to another": _only_redirects}
_SIGNS_WITH_SCRIPTS = {
    "the page asks for JavaScript": _asks_for_scripts,
    "the page shows a loading placeholder": _says_loading,
    "the page is empty until its scripts run": _is_unfilled,
}


def _is_empty(place: Element) -> bool:
    return not text_of(place) and not holds(place, "img", "svg", "input")


def _may_hold_the_page(frame: Element) -> bool:
    is_player = re.search(r"youtu|vimeo|bilibili|player|googletagmanager", frame.get("src", ""))
    is_given = bool(frame.get("srcdoc")) or not re.match(r"\s*(javascript:|about:|$)", frame.get("src", ""))
    return is_given and not is_player and frame.get("width") != "0" and Role.HIDDEN not in roles_of(frame)


def _awaits_content(document: Document, body: Element, has_text: bool) -> bool:
    """Whether the page has a spinner, or an empty place for its content."""
    places = select(document.body, f"{_MOUNT}, main, article, [role=main], #content, #main, .content, .markdown-body")
    if any(map(_is_empty, places)):
        return bool(select(document.body, _MOUNT)) or not holds(body, "h1") or size(body) == size(next(body.iter("h1")))
    if has_text:
        return False
    # The site's name above an empty box.
    if all(within(name, "header") for name in body.iter("h1")) and any(map(_is_empty, select(body, "div[id]"))):
        return size(body) == sum(map(size, body.iter("h1")))
    return any(not text_of(spinner) and spinner.tag != "img" for spinner in select(body, _SPINNER))
