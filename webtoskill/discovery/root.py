"""Finds a manual's root folder from one page alone. `root_search` then checks it against the pages above."""

import re
from collections import defaultdict
from collections.abc import Iterable

from webtoskill import urls
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import Element, link_size, prose_size, select
from webtoskill.content.navigation.links import link_reader
from webtoskill.discovery import edition_names
from webtoskill.profiles import Profile
from webtoskill.records.reading import Survey
from webtoskill.urls import Segments, path_segments

MANUAL_FOLDER = re.compile(r"docs?|documentation|manuals?|handbook|help|wiki|kb|文档", re.IGNORECASE)
OUTSIDE_MANUAL = re.compile(
    r"blogs?|news|posts|pricing|about|contact|careers|login|sign-?(in|up)|register|community|forums?|downloads?"
    r"|showcase|privacy|terms|legal|team|support|home",
    re.IGNORECASE,
)
# Names of the parts of one manual. A sibling folder with any other name may be another product.
_PART = re.compile(
    r"((user|dev|developer|admin)s?[-_]?)?guides?|apis?|(api[-_])?ref(erences?)?|tutorials?|how-?tos?|concepts|basics"
    r"|get(ting)?[-_]started|quick-?start|intro(duction)?|install(ation)?|usage|config(uration)?|advanced|examples"
    r"|faq|cli|topics|指南|教程|参考",
    re.IGNORECASE,
)
MOST_TABS = 8  # a longer bar lists products, each with a manual of its own
# So many menu entries outside a folder show that the manual is larger than the folder.
FEWEST_ENTRIES_BEYOND_EDITION = 2
FEWEST_ENTRIES_BEYOND_MANUAL = 3  # and at least half of the menu
_ROOT_RELATIONS = frozenset({"home", "start", "top", "first", "index", "contents", "toc", "search"})


def is_named_root(folder: Segments) -> bool:
    """Whether the folder is named like a manual, a language or a version."""
    return bool(edition_names.kind(folder[-1]) or MANUAL_FOLDER.fullmatch(folder[-1]))


def find_root(document: Document, survey: Survey, profile: Profile) -> Segments:
    """Tries what the page declares, then where its style sheets lie, then its menu, then its other links."""
    here = path_segments(document.url)
    menu = [path_segments(entry.url) for entry in survey.menu if entry.url]
    linked = [*menu, *map(path_segments, survey.links)]
    # `/docs` is a folder if anything lies below it, or if it is named like a manual.
    is_folder = bool(MANUAL_FOLDER.fullmatch(here[-1])) or any(link[:-1][: len(here)] == here for link in linked)
    folder = here if is_folder else here[:-1]
    boundary = _boundary(folder, menu)

    if "#" in document.url:
        return max(path_segments(document.url.partition("#")[0] + "#/")[:-1], boundary, key=len)
    if (root := _declared_root(document, profile, folder)) is not None:
        return max(root, boundary, key=len)
    if profile.marks:
        root = _asset_root(document, folder, relative_only=False)
    if root is None and (inside := _manual_links(menu, folder, boundary)):
        root = _with_tabs(document, profile, common_folder([folder, *inside]))
    if root is None:
        root = _root_above(document, survey, folder, boundary, is_index=is_folder or not here[-1])
        root = common_folder([root, *_manual_links(_bar_links(document, profile, folder), folder, boundary)])
    return max(_with_sibling_parts(root, linked), boundary, key=len)


def _with_sibling_parts(root: Segments, linked: list[Segments]) -> Segments:
    """Goes up from a part such as `guide/` if the page links another part, or the folder above. Menus show one part."""
    while root and _PART.fullmatch(root[-1]):
        parent = root[:-1]
        beside = {(*link, "")[len(parent)] for link in linked if link[: len(parent)] == parent} - {root[-1]}
        if not any(map(_PART.fullmatch, beside)) and not (parent and "" in beside):
            break
        root = parent
    return root


def _with_tabs(document: Document, profile: Profile, section: Segments) -> Segments:
    """The section's parent folder, if it looks like a manual's and a short bar of tabs links its other sections."""
    if not section or is_named_root(section) or not _may_hold_sections(document, parent := section[:-1]):
        return section
    read_link = link_reader(document, profile)
    for bar in select(document.body, "header, nav, [role=tablist], [class*=navbar]"):
        links = (path_segments(url) for link in bar.iter("a") if (url := read_link(link.get("href", ""))))
        names = {link[len(parent)] for link in links if link[: len(parent)] == parent and link != parent}
        tabs = {name for name in names if name and "." not in name and not OUTSIDE_MANUAL.fullmatch(name)}
        if section[-1] in tabs and 1 < sum(not edition_names.kind(name) for name in tabs) <= MOST_TABS:
            return parent
    return section


def _may_hold_sections(document: Document, folder: Segments) -> bool:
    """Whether it is named like a manual, or a build's scripts and style sheets lie in it."""
    if not folder:
        return bool(MANUAL_FOLDER.fullmatch(urls.site(document.url).partition(".")[0]))
    scripts = map(urls.resolver(document.base_url), map(str, document.root.xpath("//script/@src")))
    prefix = urls.folder_url(urls.origin(document.url), folder)
    return is_named_root(folder) or any(url.startswith(prefix) for url in (*style_sheets(document), *scripts))


def _bar_links(document: Document, profile: Profile, folder: Segments) -> list[Segments]:
    """The links of unmarked menus: runs of links that include pages of this folder, not only its front page."""
    read_link, bars = link_reader(document, profile), defaultdict[Element, list[Segments]](list)
    for link in document.body.iterfind(".//a[@href]"):
        bar = next(box for box in link.iterancestors() if box.tag not in ("li", "span"))
        if not link.get("href", "").startswith("#") and (url := read_link(link.get("href", ""))):
            bars[bar].append(path_segments(url))
    return [
        link
        for bar, links in bars.items()
        if any(link[:-1] == folder and link[-1] for link in links) and 2 * prose_size(bar) < link_size(bar)
        for link in links
        if tuple(filter(None, link)) != folder[: len(link) - (not link[-1])]  # breadcrumbs may go on above the manual
    ]


def _boundary(folder: Segments, menu: list[Segments]) -> Segments:
    """The folder that the root cannot lie above: the innermost named root, unless the menu reaches beyond it."""
    for end in range(len(folder), 0, -1):
        boundary, name = folder[:end], folder[end - 1]
        if not (kind := edition_names.kind(name)) and not MANUAL_FOLDER.fullmatch(name):
            continue
        beside = {link for link in menu if link[:end] != boundary and not _is_site_link(link, folder)}
        # Whatever lies outside a language's folder is in another language.
        if kind is edition_names.Kind.LANGUAGE and edition_names.is_unambiguous(name):
            return boundary
        fewest = FEWEST_ENTRIES_BEYOND_EDITION if kind else max(FEWEST_ENTRIES_BEYOND_MANUAL, len(set(menu)) / 2)
        if len(beside) < fewest:
            return boundary
    return ()


def _is_site_link(link: Segments, folder: Segments) -> bool:
    """Whether the link leads to what any site has beside its manual: the home page, a blog, another edition."""
    depth = len(common_folder([folder, link]))
    name = (*link, "")[depth]
    is_elsewhere = OUTSIDE_MANUAL.fullmatch(name.partition(".")[0]) or edition_names.is_unambiguous(name)
    return depth < len(folder) and bool(is_elsewhere or link == ("",))


def _manual_links(links: list[Segments], folder: Segments, boundary: Segments) -> list[Segments]:
    """The folders of the linked pages that may belong to the manual."""
    inside = (link for link in links if link[: len(boundary)] == boundary and not _is_site_link(link, folder))
    return [link if link == folder[: len(link)] else link[:-1] for link in inside]


def _declared_root(document: Document, profile: Profile, folder: Segments) -> Segments | None:
    read_link = link_reader(document, profile)
    hrefs = [str(href) for href in document.root.xpath("/html/@data-content_root | //script/@data-url_root")]
    for link in document.root.iter("link"):
        if link.get("rel", "").lower() in _ROOT_RELATIONS and not link.get("type", "text/html").endswith("xml"):
            hrefs.append(link.get("href", ""))
    found = [path_segments(url)[:-1] for url in map(read_link, hrefs) if url]
    return common_folder([folder, *found]) if found else None


def style_sheets(document: Document) -> dict[str, str]:
    """The style sheets on the page's own site: each URL, and the href that names it."""
    resolve, site = urls.resolver(document.base_url), urls.site(document.url)
    hrefs = (link.get("href", "") for link in document.root.iter("link") if "stylesheet" in link.get("rel", "").lower())
    return {url: href for href in hrefs if (url := urls.clean(resolve(href))) and urls.site(url) == site}


def _asset_root(document: Document, folder: Segments, relative_only: bool) -> Segments | None:
    """The folder that the page shares with its style sheets, which a generator puts at the top of what it builds."""
    found = [
        common_folder([folder, path_segments(url)[:-1]])
        for url, href in style_sheets(document).items()
        if not (relative_only and re.match(r"/|\w+:", href))
    ]
    return max(found, key=found.count, default=None)


def _root_above(document: Document, survey: Survey, folder: Segments, boundary: Segments, is_index: bool) -> Segments:
    """For a page without a menu: the highest folder above it that it links to."""
    linked = [path_segments(url) for url in survey.links]
    has_own_pages = any(link[: len(folder)] == folder and link[len(folder) :] not in ((), ("",)) for link in linked)
    if is_index and has_own_pages and not survey.up and not boundary:
        return folder
    above = [link[:-1] if link[-1] in ("", "index") else link for link in linked]
    above = [link for link in above if link == folder[: len(link)] and len(link) >= max(len(boundary), 1)]
    if survey.up:
        above.append(common_folder([folder, path_segments(survey.up)[:-1]]))
    if (assets := _asset_root(document, folder, relative_only=True)) is not None:
        above.append(assets)
    if not above and not has_own_pages:
        above = [common_folder([folder, link]) for link in _manual_links(linked, folder, boundary)] or [
            () if ("",) in linked else folder
        ]
    return min(above, key=len, default=folder)


def common_folder(paths: Iterable[Segments]) -> Segments:
    common = []
    for names in zip(*paths, strict=False):
        if len(set(names)) > 1:
            break
        common.append(names[0])
    return tuple(common)
