"""Finds the heading that names the page, and makes it the one H1."""

import re
from functools import lru_cache
from itertools import accumulate, islice
from urllib.parse import unquote, urlsplit

from lxml import etree

from webtoskill import urls
from webtoskill.content import decisions
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.roles import BOILERPLATE, Role, roles_of
from webtoskill.content.dom.tree import (
    HEADINGS,
    Element,
    holds,
    is_inside,
    lineage,
    prepend,
    prose_size,
    text_of,
    within,
)
from webtoskill.portable.text import printable
from webtoskill.text import split_title, words

_MANUAL_IN_BRACKETS = re.compile(r" \((?=.{8,}\)$)")  # Texinfo writes "Node (Name of the manual)"
_CRUMBS = re.compile(r".*\s[>»›]\s")  # before a heading's own words
_NUMBER = re.compile(r"^(\w+ )?[A-Z]?[\d.]+ ")
_NO_LETTERS = re.compile(r"[\W_]+")
_FRAGMENT = re.compile(r"#(?!!?/$)")  # `#/` is the home of a site with routes
SHORTEST_ENDING = 10  # letters that a line and the `title` must end in alike; fewer may be chance
_LONGEST_TITLE = 1000  # characters; this only bounds the work
HEADINGS_TRIED = 20  # a heading further down is a section, whatever it says
_TITLE_LINES = etree.XPath("descendant::*[self::div or self::p][contains(@class, 'title')][position() < 9]")
# A heading's score. It gets 1 for being an H1, and one of these for how the `title` has it: as the page's name, at its
# start, or somewhere in it. Only their order matters.
_SAME, _OPENS, _PART = 1.0, 0.75, 0.4
_SITE_NAME = 0.3  # the factor for a heading that looks like the site's name
_CLEARLY_BETTER = 1.5


def find_heading(root: Element, document: Document) -> Element | None:
    """The likeliest title among the headings: an H1, or one that the page's `title` repeats."""
    page_title, firsts = document.title, list(islice(root.iter("h1"), 5))
    best, best_score = None, 0.0
    for heading in dict.fromkeys([*islice(root.iter(*HEADINGS), HEADINGS_TRIED), *firsts]):
        score = _heading_agreement(heading, page_title) + (heading.tag == "h1" and bool(text_of(heading)))
        if score > best_score:
            score *= _prominence(heading, root, document)
        # A later heading must be clearly better: a section may repeat the page's title.
        if score > best_score * _CLEARLY_BETTER:
            best, best_score = heading, score
        if best_score >= 1 + _OPENS or (best_score >= _SAME and not firsts):  # nothing can be clearly better
            break
    if best is not None and (own := _title_below_banner(best, root, document)) is not None:
        return own
    is_later_section = best in firsts[1:] and bool(_NUMBER.match(text_of(firsts[0])))
    if len(firsts) == 1 or (best is not None and agrees(best, page_title) and not is_later_section):
        return best
    # Doxygen and others style a plain line as the title, and may use H1 for sections.
    lines = (line for line in _TITLE_LINES(root) if _is_line(line) and _prominence(line, root, document) == 1)
    return next((line for line in lines if _repeats_title(line, page_title)), best)


def _title_below_banner(banner: Element, root: Element, document: Document) -> Element | None:
    """The heading that says "Page", where the `title` reads "Site - Page" and the site is named beside its logo."""
    *_, last = parts = _parts(document.title)
    if len(parts) < 2 or _agreement(text_of(banner), document.title) < _OPENS:
        return None
    headers = (
        box for box in lineage(banner, root) if Role.MARGIN in roles_of(box) and not within(box, "article", "main")
    )
    if not any(box.find(".//a//img") is not None and not holds(box, "p", "pre") for box in headers):
        return None
    same = (one for one in islice(root.iter(*HEADINGS[:3]), HEADINGS_TRIED) if _is_same(text_of(one), last))
    return next((one for one in same if _prominence(one, root, document) == 1 and one.getnext() is not None), None)


def _is_same(one: str, other: str) -> bool:
    return _letters(one) == _letters(other)


def _repeats_title(line: Element, page_title: str) -> bool:
    """Whether a line says what the `title` does. Either of the two may put a path or a class's name first."""
    if _SAME in (_agreement(text, page_title) for text in (text_of(line), line.text or "")):
        return True
    shorter, longer = sorted(map(_letters, (text_of(line), page_title.partition(": ")[2])), key=len)
    return len(shorter) >= SHORTEST_ENDING and longer.endswith(shorter)


def remove_site_name(body: Element, page_title: str, site_name: str) -> str:
    """Removes the H1 that names the site, unless the page has no other name. Returns the `title` without that name."""
    parts = _parts(page_title)
    own = [part for part in parts if not _letters(part).startswith(_letters(site_name))]
    if not any(map(_letters, own)):
        return page_title
    for heading in islice(body.iter("h1"), 5):
        if text_of(heading) == site_name:
            decisions.remove(heading, "site-name", "every page has it in place of a title")
            break
    return own[0] if len(own) == 1 else page_title


def overline_of(heading: Element) -> Element | None:
    """The heading of the same rank right above the title, if there is one. It names the part that the page is in."""
    above = heading.getprevious()
    if above is None or heading.tag not in HEADINGS[1:] or (above.tail or "").strip():
        return None
    inner = above[0] if above.tag == "a" and len(above) == 1 else above
    return above if inner.tag == heading.tag and text_of(inner) else None


def agrees(heading: Element, page_title: str) -> bool:
    return _heading_agreement(heading, page_title) >= _OPENS


def _heading_agreement(heading: Element, page_title: str) -> float:
    """A heading may end in links that the `title` lacks, such as one to the source code."""
    whole = _agreement(text_of(heading), page_title)
    if whole or not len(heading) or _agreement(heading.text or "", page_title) != _SAME:
        return whole
    return _SAME if prose_size(heading) <= len(heading.text or "") else 0


def _agreement(text: str, page_title: str) -> float:
    heading, (whole, own, openings) = _letters(text), _names_in(page_title)
    if not heading or not whole:
        return 0
    if heading in own or _letters(_NUMBER.sub("", text)) in own or _letters(_after_crumbs(text)) in own:
        return _SAME
    return _OPENS if heading in openings else _PART if heading in whole and len(heading) * 4 > len(whole) else 0


def _after_crumbs(heading: str) -> str:
    return heading[found.end() :] if (found := _CRUMBS.match(heading)) else heading


@lru_cache(maxsize=4)
def _names_in(page_title: str) -> tuple[str, frozenset[str], frozenset[str]]:
    """The letters of the whole `title`, of each part that may name the page, and of its first 1, 2, … words."""
    parts = (_parts(page_title)[0], page_title.partition(": ")[2], page_title.rpartition(": ")[2])
    openings = accumulate(words(page_title[:_LONGEST_TITLE].lower()))
    return _letters(page_title), frozenset(map(_letters, (page_title, *parts))) - {""}, frozenset(openings)


def _parts(page_title: str) -> list[str]:
    return split_title(_MANUAL_IN_BRACKETS.sub(" | ", page_title))


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", text.lower())


def _prominence(heading: Element, root: Element, document: Document) -> float:
    """A factor for a heading's score: low if it is in a menu, links home, or is a banner that ends the `title`."""
    if any(element.tag in ("nav", "aside") for element in islice(lineage(heading, root), 4)):
        return 0
    if heading.tag in HEADINGS[2:] and within(heading, "li", "dd"):  # a member, such as its class's constructor
        return 0
    if any(Role.MENU in roles_of(e) and _is_list_of_links(e) for e in islice(lineage(heading, root), 1, 3)):
        return 0
    text = text_of(heading)
    links = (*islice(heading.iter("a"), 3), *heading.iterancestors("a"))
    if any(_may_lead_home(link, document) and _letters(text_of(link)) == _letters(text) for link in links):
        return _SITE_NAME
    ends_title = _letters(text) in map(_letters, _parts(document.title)[1:])
    for element in islice(lineage(heading, root), 4):
        roles = roles_of(element)
        if ends_title and Role.MARGIN in roles:
            return _SITE_NAME
        if (BOILERPLATE - {Role.MARGIN}) & roles and not holds(element, "p", "pre"):
            return _SITE_NAME
    return 1


def _may_lead_home(link: Element, document: Document) -> bool:
    """A title may link to its own section or file. A site's name links to a folder or an index, on every page."""
    if _FRAGMENT.search(href := link.get("href", "#")):
        return False
    target = urls.resolver(document.base_url)(href)
    return target != document.url or not urls.path_segments(target)[-1]


def _is_list_of_links(element: Element) -> bool:
    return len(list(islice(element.iterfind(".//li/a"), 5))) == 5 and not holds(element, "p", "pre", "table")


def _is_line(element: Element) -> bool:
    return not holds(element, "p", "pre", "table", "ul", *HEADINGS) and not within(element, "td", "th", "li")


def name_in(url: str) -> str:
    """A title for a page that has none: its file's name."""
    parts = urlsplit(url)
    return printable(unquote(parts.path.rstrip("/").rpartition("/")[2])) or parts.netloc or "Untitled"


def leading_heading(root: Element) -> Element | None:
    """The first heading, unless a later one outranks it."""
    headings = list(islice(filter(text_of, root.iter(*HEADINGS)), HEADINGS_TRIED))
    return headings[0] if headings and headings[0].tag == min(str(one.tag) for one in headings) else None


def put_first(root: Element, heading: Element | None, page_title: str) -> None:
    """Gives the body one H1, at its top or below its overline. `heading` may be outside the body."""
    if heading is None or not text_of(heading):
        heading = _opening_title(root, page_title)
    title = etree.Element("h1")
    overline = overline_of(heading) if heading is not None and is_inside(heading, root) else None
    if overline is not None and _follows_a_heading(next(overline.iter(*HEADINGS)), root):
        overline = None
    if heading is None:
        title.text = page_title  # whole, since the site's name may be at either end
    elif overline is None and _follows_a_heading(heading, root):  # moved, it would leave its text under that one
        title.text = page_title if _letters(page_title) == _letters(text_of(heading)) else text_of(heading)
    else:
        title.text = heading.text
        is_styled = heading.tag not in HEADINGS and holds(heading, "div")
        title.extend([child for child in heading if not (is_styled and child.tag == "div")])
        heading.tag, heading.text = "div", None
        if name := heading.attrib.pop("id", None):
            title.set("id", name)
    for link in title.iter("a"):
        link.attrib.pop("href", None)
    if holds(root, "h1"):
        for other in list(root.iter(*HEADINGS[:-1])):
            other.tag = HEADINGS[HEADINGS.index(str(other.tag)) + 1]
    prepend(root, title)
    if overline is not None:
        prepend(root, overline)


def _follows_a_heading(heading: Element, root: Element) -> bool:
    earliest = next(filter(text_of, root.iter(*HEADINGS)), heading)
    return heading.tag in HEADINGS and earliest is not heading and is_inside(heading, root)


def _opening_title(root: Element, page_title: str) -> Element | None:
    """A first line that is the title in all but its tag, or a first heading that outranks all others."""
    opening = next((element for element in root.iter() if (element.text or "").strip()), root)
    line = next((element for element in lineage(opening, root) if element.tag in ("div", "p", *HEADINGS)), None)
    if line is None or not _is_line(line) or holds(line, "div"):
        return None
    if line.tag in HEADINGS and len(list(islice(root.iter(*HEADINGS[: HEADINGS.index(line.tag) + 1]), 2))) == 1:
        return line
    return line if agrees(line, page_title) else None
