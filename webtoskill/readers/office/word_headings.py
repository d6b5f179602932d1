"""Finds the headings of a Word file whose author used no heading style, but only large or bold type."""

import re
from collections import Counter

from lxml import etree

from webtoskill.content.dom.tree import Element
from webtoskill.readers.chapters import CAPTION
from webtoskill.readers.office.package import add_child, text_in
from webtoskill.readers.office.word_styles import Styles

LONGEST_HEADING = 80  # characters
_DEEPEST_LEVEL = 8  # counted from 0
_SENTENCE_END = tuple(".,;:!。，；：！")
_SUBSECTION = re.compile(r"\d+((?:\.\d+)+)")


def mark_headings(document: Element, styles: Styles) -> None:
    """Gives an outline level to each short paragraph that stands out. The larger its type, the higher its rank."""
    paragraphs = document.findall("{*}body/{*}p")
    if any(map(styles.is_heading, paragraphs)):
        return
    runs = {paragraph: [run for run in paragraph.iter("{*}r") if text_in(run).strip()] for paragraph in paragraphs}
    runs = {paragraph: listed for paragraph, listed in runs.items() if not all(map(styles.is_code, listed))}
    types = {run: (styles.size(run), styles.is_bold(run)) for listed in runs.values() for run in listed}
    letters = Counter[tuple[int, bool]]()
    for run, type_ in types.items():
        letters[type_] += len(text_in(run))
    body_type = max(letters, key=letters.__getitem__, default=(0, False))
    ranks = {}
    for paragraph, listed in runs.items():
        text = "".join(map(text_in, listed)).strip()
        least = min(types[run] for run in listed)
        if least > body_type and _reads_as_heading(text):
            number = _SUBSECTION.match(text)
            ranks[paragraph] = (-least[0], number[1].count(".") if number else 0)
    order = sorted(set(ranks.values()))
    for paragraph, rank in ranks.items():
        _set_level(paragraph, min(order.index(rank), _DEEPEST_LEVEL))


def _reads_as_heading(text: str) -> bool:
    return len(text) <= LONGEST_HEADING and not text.endswith(_SENTENCE_END) and not CAPTION.match(text)


def _set_level(paragraph: Element, level: int) -> None:
    if (properties := paragraph.find("{*}pPr")) is None:
        paragraph.insert(0, properties := add_child(paragraph, "pPr"))
    etree.strip_elements(properties, "{*}outlineLvl")
    add_child(properties, "outlineLvl").set(etree.QName(etree.QName(paragraph).namespace, "val").text, str(level))
