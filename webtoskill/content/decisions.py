"""The one place where text is taken out of a page, so that each removal is recorded under the name of its rule."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree

from webtoskill.content.dom.tree import Element, discard, raw_text, spaced_text

KEEP = "x-keep"  # the attribute of an element that the user's `keep` selects


class Decision(NamedTuple):
    """A rule's finding that an element is not content."""

    element: Element
    rule: str  # shown to users, such as "pagination"
    evidence: str  # what the rule saw, as a short phrase


class Removal(NamedTuple):
    """Text that was taken out, with the rule and the evidence."""

    rule: str
    evidence: str
    text: str  # with a space wherever it had a tag
    prose: str = ""  # the part of a removed element that was outside links


@dataclass
class Record:
    removals: list[Removal] = field(default_factory=list)
    around_kept: set[Element] = field(default_factory=set)  # the kept elements and their ancestors


# Repairs at any depth of a conversion remove text. They all write to the record of the conversion that is running.
_record: ContextVar[Record | None] = ContextVar("record", default=None)


@contextmanager
def recording() -> Iterator[Record]:
    """Collects the removals that are made inside the block."""
    record = Record()
    token = _record.set(record)
    try:
        yield record
    finally:
        _record.reset(token)


def keep(elements: Iterable[Element]) -> None:
    """Protects these elements, and all that is in them, from every later decision."""
    record = _record.get() or Record()
    for element in elements:
        element.set(KEEP, "")
        record.around_kept.update([element, *element.iterancestors()])


def apply(decision: Decision) -> None:
    """Removes the element, except for what the user keeps, and records its text."""
    element, rule, evidence = decision
    record = _record.get() or Record()
    lineage = [element, *element.iterancestors()]
    if record.around_kept and any(step.get(KEEP) is not None for step in lineage):
        return
    if element in record.around_kept:
        _remove_around_kept(decision)
        return
    # Rules work from lists made earlier, so an element may have left the page already, inside another.
    if lineage[-1].tag == "html" and (text := spaced_text(element)) and not text.isspace():
        etree.strip_elements(element, "a", with_tail=False)
        record.removals.append(Removal(rule, evidence, text, "" if element.tag == "a" else raw_text(element)))
    discard(element)


def _remove_around_kept(decision: Decision) -> None:
    element, rule, evidence = decision
    note(element.text or "", rule, evidence)
    element.text = None
    for child in element:
        note(child.tail or "", rule, evidence)
        child.tail = None
        apply(Decision(child, rule, evidence))


def remove(element: Element, rule: str, evidence: str) -> None:
    """Decides and applies in one call, for a repair that removes something on its way."""
    apply(Decision(element, rule, evidence))


def note(text: str, rule: str, evidence: str) -> None:
    """Records text that a repair leaves out as it rewrites an element, such as the glyphs of a formula with TeX."""
    if (record := _record.get()) is not None and text and not text.isspace():
        record.removals.append(Removal(rule, evidence, text))
