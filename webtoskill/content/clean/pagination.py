"""Removes the rows of links that lead to the previous and next page, or to other languages."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from webtoskill import urls
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.layout import FEW_WORDS, SENTENCE, Layout, follows_heading
from webtoskill.content.dom.tree import HEADINGS, Element, holds, lineage, raw_text

_STEP = re.compile(
    r"[\s<«‹←\[-]*(next|prev(ious)?|up|[上下]一[页頁篇节章步]|[前次](へ|のページ)|이전|다음|zurück|weiter|précédent|suivant"
    r"|anterior|siguiente|назад|далее|пред|след)( (page|chapter|section|topic|article|post))?[\s>»›→\]:.-]*"
    r"|\s*(<<?|>>?|[«»←→])\s*",
    re.IGNORECASE,
)
_CALL_OR_SENTENCE = re.compile(r"\(\)|\s*\w[^.。]{0,200}[.。]")  # after a link that is a word of the author's
MOST_STEP_LINKS = 16  # in a bar with previous and next; a longer one is a list of the author's
_MOST_LANGUAGES = 100


def bars(layout: Layout) -> Iterator[Decision]:
    for link in steps_in(layout.root):
        is_declared = _is_declared(link)
        bar = _bar_around(link, layout, SENTENCE if is_declared else FEW_WORDS, MOST_STEP_LINKS)
        if bar is not None and (is_declared or _is_pager(bar, link, layout)):
            yield Decision(bar, "pagination", "its links lead to the previous, next or parent page")
    for link in layout.root.findall(".//a[@hreflang]"):
        bar = _bar_around(link, layout, 2 * FEW_WORDS, _MOST_LANGUAGES)
        if bar is not None and _is_switcher(bar, link):
            yield Decision(bar, "language-switcher", "each of its links declares another language")


def steps_in(element: Element) -> list[Element]:
    """Links to the previous, next or parent page."""
    return [link for link in element.iter("a") if _is_step(link)]


def _is_declared(link: Element) -> bool:
    """Whether its attributes say that it leads to the previous, next or parent page."""
    return link.get("rel") in ("prev", "next", "up", "previous", "contents") or link.get("accesskey") in ("n", "p", "u")


@lru_cache(maxsize=1 << 12)
def _says_step(label: str) -> bool:
    return bool(_STEP.fullmatch(label))


def _is_step(link: Element) -> bool:
    label = link.text or ""
    if len(link) and not label.strip() and link[0].tag not in ("code", "tt"):
        label = link[0].get("alt") or next(filter(str.strip, link.itertext()), "")
    is_named = len(label) < SENTENCE and _says_step(label) and link.get("href") is not None
    return bool(is_named and not _CALL_OR_SENTENCE.match(link.tail or "")) or _is_declared(link)


def _is_pager(bar: Element, link: Element, layout: Layout) -> bool:
    """Whether a link that only says "next" turns the page. It may be a function's name, or the author's word."""
    if follows_heading(bar) or bar.tag in ("dl", "ol") or (bar.tag == "p" and not layout.is_whole_page):
        return False
    if holds(bar, "thead"):
        return False
    steps = len(steps_in(bar))
    page, _, fragment = link.get("href", "").partition("#")
    is_place = bool(fragment) and not urls.is_route(fragment) and (not page or steps == 1)
    return steps > 2 or (not is_place and (layout.is_before(bar) or layout.is_last(bar)))


def _is_switcher(bar: Element, link: Element) -> bool:
    languages = {other.get("hreflang") for other in bar.iter("a")}
    is_one_each = len(languages) > 1 and len(languages) + 1 >= len(bar.findall(".//a[@href]"))
    return is_one_each and (len(languages) > 2 or link.get("rel") == "alternate")


def _bar_around(link: Element, layout: Layout, most_letters: int, most_links: int) -> Element | None:
    """The largest block around a link that is still only a few links and their labels."""
    bar = None
    for block in lineage(link, layout.root):
        if block in layout.protected or next(islice(block.iter(), 12 * most_links, None), None) is not None:
            break
        links = block.findall(".//a[@href]") or [link]
        if holds(block, "pre", *HEADINGS) or len(links) > most_links:
            break
        if _letters(block) - sum(map(_letters, links)) > most_letters:
            break
        bar = block
    if bar is None or bar.tag in ("li", "td", "tr", "dt", "code") or (bar is link and not _stands_alone(link)):
        return None
    return bar


def _letters(element: Element) -> int:
    return sum(map(str.isalnum, raw_text(element)))


def _stands_alone(link: Element) -> bool:
    parent = link.getparent()
    is_in_wrapper = parent is not None and parent.tag in ("body", "div", "main", "article")
    return is_in_wrapper and not (link.tail or "").strip(" \n\t|")
