"""Finds the heading that names the page, and makes it the one H1."""

import re
from itertools import islice

from lxml import etree

from webtoskill.content.roles import Role, roles_of
from webtoskill.content.tree import HEADINGS, Element, discard, first, holds, lineage, prepend, text_of, within

_SEPARATOR = re.compile(r" [|·•—–»:-]{1,2} |\s?[|｜]\s?")
_FURNITURE = frozenset({Role.MENU, Role.CONTENTS, Role.FOOTER, Role.WIDGET})
_HEADINGS_TRIED = 40


def find_heading(root: Element, page_title: str) -> Element | None:
    """The likeliest title among the headings: an H1, or one that the page's `title` repeats."""
    tried = dict.fromkeys([*islice(root.iter(*HEADINGS), _HEADINGS_TRIED), *islice(root.iter("h1"), 5)])
    best, best_score = None, 0.0
    for heading in tried:
        agreement = _agreement(text_of(heading), page_title)
        score = agreement + (heading.tag == "h1" and bool(text_of(heading)))
        if score > best_score:
            score *= _prominence(heading, root)
        # A later heading must be clearly better: a section may repeat the page's title.
        if score > best_score * 1.5:
            best, best_score = heading, score
        if best_score >= 1.75:
            break
    return best


def _agreement(text: str, page_title: str) -> float:
    heading, whole = _letters(text), _letters(page_title)
    if not heading or not whole:
        return 0
    own = _letters(_SEPARATOR.split(page_title)[0])
    if heading in (own, whole) or (own and heading.endswith(own) and len(heading) < len(own) + 16):
        return 1
    return 0.75 if whole.startswith(heading) else 0.4 if heading in whole and len(heading) * 4 > len(whole) else 0


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _prominence(heading: Element, root: Element) -> float:
    """Low for a site's name, which links home or stands in a menu."""
    links = (*heading.iter("a"), *heading.iterancestors("a"))
    leads_away = any("#" not in link.get("href", "#") and text_of(link) == text_of(heading) for link in links)
    in_furniture = any(
        element.tag in ("nav", "aside") or (_FURNITURE & roles_of(element) and not holds(element, "p", "pre"))
        for element in islice(lineage(heading, root), 4)
    )
    return (0.4 if leads_away else 1) * (0.3 if in_furniture else 1)


def put_first(root: Element, heading: Element | None, page_title: str) -> str:
    """Gives the body one H1, at its top, and returns its text. `heading` may be outside the body."""
    if heading is None or not text_of(heading):
        heading = _opening_title(root, page_title)
    title = etree.Element("h1")
    if heading is None:
        title.text = _SEPARATOR.split(page_title)[0] or page_title
    else:
        title.text = heading.text
        title.extend(list(heading))
        if name := heading.get("id") or _section_name(heading):
            title.set("id", name)
        discard(heading)
    if holds(root, "h1"):
        for other in list(root.iter(*HEADINGS[:-1])):
            other.tag = HEADINGS[HEADINGS.index(str(other.tag)) + 1]
    prepend(root, title)
    return text_of(title)


def _section_name(heading: Element) -> str | None:
    parent = heading.getparent()
    return None if parent is None or parent.tag in ("body", "main") else parent.get("id")


def _opening_title(root: Element, page_title: str) -> Element | None:
    """A first line that is the title in all but its tag, or a first heading with no equal."""
    opening = next((element for element in root.iter() if (element.text or "").strip()), None)
    if opening is None or opening is root:
        return None
    line = next((e for e in lineage(opening, root) if e.tag in ("div", "p", *HEADINGS)), None)
    if line is None or within(line, "td", "th", "li") or first(line, "div", "p", "pre", "table", "ul") is not None:
        return None
    if line.tag in HEADINGS and not page_title:
        return line
    return line if _agreement(text_of(line), page_title) else None


def agrees(heading: Element, page_title: str) -> bool:
    """Whether the page's `title` opens with the heading; a site's name comes at its end."""
    return _agreement(text_of(heading), page_title) > 0.5
