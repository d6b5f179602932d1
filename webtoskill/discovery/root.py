"""Which folder holds the manual that a page belongs to, judged from that page alone."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote, unquote, urlsplit

from webtoskill import urls
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import Element, link_size, prose_size, select
from webtoskill.discovery import editions
from webtoskill.discovery.survey import address_reader
from webtoskill.items import Survey
from webtoskill.profiles import Profile

Steps = tuple[str, ...]

MANUAL_FOLDER = re.compile(r"docs?|documentation|manuals?|handbook|help|wiki|kb|文档", re.IGNORECASE)
OUTSIDE_MANUAL = re.compile(
    r"blogs?|news|posts|pricing|about|contact|careers|login|sign-?(in|up)|register|community|forums?|downloads?"
    r"|showcase|privacy|terms|legal|team|support|home",
    re.IGNORECASE,
)
# Parts of one manual, where another name would be a product with a manual of its own.
_PART = re.compile(
    r"((user|dev|developer|admin)s?[-_]?)?guides?|apis?|(api[-_])?ref(erences?)?|tutorials?|how-?tos?|concepts|basics"
    r"|get(ting)?[-_]started|quick-?start|intro(duction)?|install(ation)?|usage|config(uration)?|advanced|examples"
    r"|faq|cli|topics|指南|教程|参考",
    re.IGNORECASE,
)
MOST_TABS = 8  # a longer bar lists products
_ROOT_RELATIONS = frozenset({"home", "start", "top", "first", "index", "contents", "toc", "search"})


def steps(url: str) -> Steps:
    """The folders and then the file of an address, a hash route's included. A folder's own file is ""."""
    parts = urlsplit(url)
    path = urls.INDEX_FILE.sub("", parts.path)
    if route := parts.fragment.lstrip("!").partition("?")[0]:
        path = path.rstrip("/") + route
    return tuple(unquote(path).split("/")[1:])


def address_of(origin: str, folder: Steps) -> str:
    return f"{origin}/" + "".join(f"{quote(name)}/" for name in folder)


def is_named_root(folder: Steps) -> bool:
    return bool(editions.kind(folder[-1]) or MANUAL_FOLDER.fullmatch(folder[-1]))


def find_root(document: Document, survey: Survey, profile: Profile) -> Steps:
    here = steps(document.url)
    menu = [steps(entry.url) for entry in survey.menu if entry.url]
    linked = [*menu, *map(steps, survey.links)]
    # `/docs` is a folder if anything lies below it, or if it is named like a manual.
    is_folder = bool(MANUAL_FOLDER.fullmatch(here[-1])) or any(link[:-1][: len(here)] == here for link in linked)
    folder = here if is_folder else here[:-1]
    wall = _wall(folder, menu)

    if "#" in document.url:
        return max(steps(document.url.partition("#")[0] + "#/")[:-1], wall, key=len)
    if (root := _declared_root(document, profile, folder)) is not None:
        return max(root, wall, key=len)
    if profile.marks:
        root = _asset_root(document, folder, relative_only=False)
    if root is None and (inside := _manual_links(menu, folder, wall)):
        root = _with_tabs(document, profile, shared([folder, *inside]))
    if root is None:
        root = _root_above(document, survey, folder, wall, is_index=is_folder or not here[-1])
        root = shared([root, *_manual_links(_bar_links(document, profile, folder), folder, wall)])
    return max(_whole(root, linked), wall, key=len)


def _whole(root: Steps, linked: list[Steps]) -> Steps:
    """Menus often show one part, such as `guide/`, and leave the other parts to tabs above."""
    while root and _PART.fullmatch(root[-1]):
        parent = root[:-1]
        beside = {(*link, "")[len(parent)] for link in linked if link[: len(parent)] == parent} - {root[-1]}
        if not any(map(_PART.fullmatch, beside)) and not (parent and "" in beside):
            break
        root = parent
    return root


def _with_tabs(document: Document, profile: Profile, section: Steps) -> Steps:
    """A short bar that leads to this section and to its siblings joins them, if their folder looks like a manual's."""
    if not section or is_named_root(section) or not _may_hold_sections(document, parent := section[:-1]):
        return section
    address = address_reader(document, profile)
    for bar in select(document.body, "header, nav, [role=tablist], [class*=navbar]"):
        links = (steps(url) for link in bar.iter("a") if (url := address(link.get("href", ""))))
        names = {link[len(parent)] for link in links if link[: len(parent)] == parent and link != parent}
        tabs = {name for name in names if name and "." not in name and not OUTSIDE_MANUAL.fullmatch(name)}
        if section[-1] in tabs and 1 < sum(not editions.kind(name) for name in tabs) <= MOST_TABS:
            return parent
    return section


def _may_hold_sections(document: Document, folder: Steps) -> bool:
    """Whether it is named like a manual, or a build's scripts and style sheets lie in it."""
    if not folder:
        return bool(MANUAL_FOLDER.fullmatch(urls.site(document.url).partition(".")[0]))
    scripts = map(urls.resolver(document.base_url), map(str, document.root.xpath("//script/@src")))
    prefix = address_of(urls.origin(document.url), folder)
    return is_named_root(folder) or any(url.startswith(prefix) for url in (*style_sheets(document), *scripts))


def _bar_links(document: Document, profile: Profile, folder: Steps) -> list[Steps]:
    """An unmarked run of links is the manual's menu if it has pages of this folder; the site's has only its front."""
    address, bars = address_reader(document, profile), defaultdict[Element, list[Steps]](list)
    for link in document.body.iterfind(".//a[@href]"):
        bar = next(box for box in link.iterancestors() if box.tag not in ("li", "span"))
        if not link.get("href", "").startswith("#") and (url := address(link.get("href", ""))):
            bars[bar].append(steps(url))
    return [
        link
        for bar, links in bars.items()
        if any(link[:-1] == folder and link[-1] for link in links) and 2 * prose_size(bar) < link_size(bar)
        for link in links
        if tuple(filter(None, link)) != folder[: len(link) - (not link[-1])]  # breadcrumbs may go on above the manual
    ]


def _wall(folder: Steps, menu: list[Steps]) -> Steps:
    """The innermost folder that names a manual, a language or a version, unless the menu spans more."""
    for end in range(len(folder), 0, -1):
        wall, name = folder[:end], folder[end - 1]
        if not (kind := editions.kind(name)) and not MANUAL_FOLDER.fullmatch(name):
            continue
        beside = {link for link in menu if link[:end] != wall and not _is_site_link(link, folder)}
        # Without a language of its own, the rest of the site is in another one.
        if kind == editions.LANGUAGE and editions.is_sure(name):
            return wall
        if len(beside) < (2 if kind else max(3, len(set(menu)) / 2)):
            return wall
    return ()


def _is_site_link(link: Steps, folder: Steps) -> bool:
    """Whether it is one of those that any site has beside its manual: home, blog, another edition."""
    depth = len(shared([folder, link]))
    name = (*link, "")[depth]
    is_elsewhere = OUTSIDE_MANUAL.fullmatch(name.partition(".")[0]) or editions.is_sure(name)
    return depth < len(folder) and bool(is_elsewhere or link == ("",))


def _manual_links(links: list[Steps], folder: Steps, wall: Steps) -> list[Steps]:
    """The folders of the linked pages that may belong to the manual."""
    inside = (link for link in links if link[: len(wall)] == wall and not _is_site_link(link, folder))
    return [link if link == folder[: len(link)] else link[:-1] for link in inside]


def _declared_root(document: Document, profile: Profile, folder: Steps) -> Steps | None:
    address = address_reader(document, profile)
    hrefs = [str(href) for href in document.root.xpath("/html/@data-content_root | //script/@data-url_root")]
    for link in document.root.iter("link"):
        if link.get("rel", "").lower() in _ROOT_RELATIONS and not link.get("type", "text/html").endswith("xml"):
            hrefs.append(link.get("href", ""))
    found = [steps(url)[:-1] for url in map(address, hrefs) if url]
    return shared([folder, *found]) if found else None


def style_sheets(document: Document) -> dict[str, str]:
    """Those on the page's own site: each address, and how the page spells it."""
    resolve, site = urls.resolver(document.base_url), urls.site(document.url)
    hrefs = (link.get("href", "") for link in document.root.iter("link") if "stylesheet" in link.get("rel", "").lower())
    return {url: href for href in hrefs if (url := urls.clean(resolve(href))) and urls.site(url) == site}


def _asset_root(document: Document, folder: Steps, relative_only: bool) -> Steps | None:
    """A generator puts its style sheets at the top of what it builds."""
    found = [
        shared([folder, steps(url)[:-1]])
        for url, href in style_sheets(document).items()
        if not (relative_only and re.match(r"/|\w+:", href))
    ]
    return max(found, key=found.count, default=None)


def _root_above(document: Document, survey: Survey, folder: Steps, wall: Steps, is_index: bool) -> Steps:
    """With no menu: as far up as the page's links to the folders above it go."""
    linked = [steps(url) for url in survey.links]
    has_own_pages = any(link[: len(folder)] == folder and link[len(folder) :] not in ((), ("",)) for link in linked)
    if is_index and has_own_pages and not survey.up and not wall:
        return folder
    above = [link[:-1] if link[-1] in ("", "index") else link for link in linked]
    above = [link for link in above if link == folder[: len(link)] and len(link) >= max(len(wall), 1)]
    if survey.up:
        above.append(shared([folder, steps(survey.up)[:-1]]))
    if (assets := _asset_root(document, folder, relative_only=True)) is not None:
        above.append(assets)
    if not above and not has_own_pages:
        above = [shared([folder, link]) for link in _manual_links(linked, folder, wall)] or [
            () if ("",) in linked else folder
        ]
    return min(above, key=len, default=folder)


def shared(paths: Iterable[Steps]) -> Steps:
    common = []
    for names in zip(*paths, strict=False):
        if len(set(names)) > 1:
            break
        common.append(names[0])
    return tuple(common)
