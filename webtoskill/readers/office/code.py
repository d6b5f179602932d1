"""Turns paragraphs in a code font into code blocks. Word and PowerPoint have the same elements for text."""

from collections.abc import Callable, Iterable, Iterator
from textwrap import dedent

from webtoskill.content.dom.tree import Element
from webtoskill.readers.office.package import add_child, local_name
from webtoskill.readers.office.placeholders import Placeholders

_WHITE_SPACE = {"tab": "\t", "br": "\n", "cr": "\n"}
_BETWEEN_PARAGRAPHS = ("bookmarkStart", "bookmarkEnd", "proofErr")


def mark_code_blocks(
    paragraphs: Iterable[Element], is_code: Callable[[Element], bool], placeholders: Placeholders
) -> None:
    """Moves the text of each series of code paragraphs into one placeholder."""
    for series in list(_series(paragraphs, is_code)):
        code = dedent("\n".join(map(_line, series))).strip("\n")
        # A font that is set for Latin letters says nothing about Chinese prose.
        is_latin = 2 * sum(" " < letter <= "~" for letter in code) >= len("".join(code.split()))
        is_word_in_cell = "\n" not in code and next(series[0].iterancestors("{*}tc"), None) is not None
        if not is_latin or is_word_in_cell:
            continue
        for paragraph in series:
            for part in [part for part in paragraph if not local_name(part).startswith("bookmark")]:
                paragraph.remove(part)
        add_child(add_child(series[0], "r"), "t", placeholders.code_block(code))


def _series(paragraphs: Iterable[Element], is_code: Callable[[Element], bool]) -> Iterator[list[Element]]:
    """Neighbouring paragraphs of code, with the blank ones among them."""
    series: list[Element] = []
    for paragraph in paragraphs:
        if series and _paragraph_before(paragraph) is not series[-1]:
            yield series
            series = []
        if _is_blank(paragraph):
            series += [paragraph] * bool(series)
        elif is_code(paragraph):
            series.append(paragraph)
    if series:
        yield series


def _paragraph_before(paragraph: Element) -> Element | None:
    before = paragraph.itersiblings(preceding=True)
    return next((sibling for sibling in before if local_name(sibling) not in _BETWEEN_PARAGRAPHS), None)


def _is_blank(paragraph: Element) -> bool:
    has_object = next(paragraph.iter("{*}drawing", "{*}pict", "{*}object", "{*}oMath"), None) is not None
    return not has_object and not _line(paragraph).strip()


def _line(paragraph: Element) -> str:
    parts = paragraph.iter("{*}t", "{*}tab", "{*}br", "{*}cr")
    # The tab stops among a paragraph's properties are called `tab` too, and have a position.
    texts = (_WHITE_SPACE.get(local_name(part), part.text or "") for part in parts if not _is_tab_stop(part))
    return "".join(texts).replace("\xa0", " ").rstrip()


def _is_tab_stop(part: Element) -> bool:
    return local_name(part) == "tab" and bool(part.attrib)
