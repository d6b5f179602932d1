"""Finds the title and the headings of a Word file whose author gave them no style, only large or bold type."""

import re
from collections import Counter

from lxml import etree

from webtoskill.content.dom.tree import Element
from webtoskill.readers.chapters import CAPTION
from webtoskill.readers.office.package import add_child, all_text, text_in
from webtoskill.readers.office.word_styles import Styles

LONGEST_HEADING = 80  # characters
_DEEPEST_LEVEL = 8  # counted from 0
_SENTENCE_END = tuple(".,;:!。，；：！")
_SUBSECTION = re.compile(r"\d+((?:\.\d+)+)")


def mark_headings(document: Element, styles: Styles) -> str:
    """Gives an outline level to each short paragraph that stands out. Returns the title, if the text opens with one."""
    paragraphs = document.findall("{*}body/{*}p")
    unstyled = [paragraph for paragraph in paragraphs if not styles.is_heading(paragraph)]
    ranks = _ranks(unstyled, styles)
    first = next((paragraph for paragraph in paragraphs if all_text(paragraph).strip()), document)
    has_title = first in ranks and sum(rank <= ranks[first] for rank in ranks.values()) == 1
    if len(unstyled) < len(paragraphs):
        ranks = {first: ranks[first]} if has_title else {}
    order = sorted(set(ranks.values()))
    for paragraph, rank in ranks.items():
        _set_level(paragraph, min(order.index(rank), _DEEPEST_LEVEL))
    return " ".join(all_text(first).split()) if has_title else ""


def _ranks(paragraphs: list[Element], styles: Styles) -> dict[Element, tuple[int, int]]:
    """Of those that stand out. The larger the type and the shorter the section number, the lower the rank."""
    runs = {paragraph: [run for run in paragraph.iter("{*}r") if text_in(run).strip()] for paragraph in paragraphs}
    runs = {paragraph: listed for paragraph, listed in runs.items() if not all(map(styles.is_code, listed))}
    types = {run: (styles.size(run), styles.is_bold(run)) for listed in runs.values() for run in listed}
    letters = Counter[tuple[int, bool]]()
    for run, type_ in types.items():
        letters[type_] += len(text_in(run))
    body_type = max(letters, key=letters.__getitem__, default=(0, False))
    ranks = {}
    for paragraph, listed in runs.items():
        text = all_text(paragraph).strip()
        least = min(types[run] for run in listed)
        if least > body_type and _reads_as_heading(text):
            number = _SUBSECTION.match(text)
            ranks[paragraph] = (-least[0], number[1].count(".") if number else 0)
    return ranks


def _reads_as_heading(text: str) -> bool:
    """A single large letter is a drop cap."""
    return 1 < len(text) <= LONGEST_HEADING and not text.endswith(_SENTENCE_END) and not CAPTION.match(text)


def _set_level(paragraph: Element, level: int) -> None:
    if (properties := paragraph.find("{*}pPr")) is None:
        paragraph.insert(0, properties := add_child(paragraph, "pPr"))
    etree.strip_elements(properties, "{*}outlineLvl")
    add_child(properties, "outlineLvl").set(etree.QName(etree.QName(paragraph).namespace, "val").text, str(level))
