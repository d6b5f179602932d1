"""The one place where text is taken out of a page, so that each removal is recorded under the name of its rule."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

from webtoskill.content.dom.tree import Element, discard, raw_text


class Decision(NamedTuple):
    """A rule's finding that an element is not content."""

    element: Element
    rule: str  # shown to users, such as "pagination"
    evidence: str  # what the rule saw, as a short phrase


class Removal(NamedTuple):
    """Text that was taken out, with the rule and the evidence."""

    rule: str
    evidence: str
    text: str


@dataclass
class Record:
    removals: list[Removal] = field(default_factory=list)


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


def apply(decision: Decision) -> None:
    """Removes the element, and records its text."""
    note(raw_text(decision.element), decision.rule, decision.evidence)
    discard(decision.element)


def remove(element: Element, rule: str, evidence: str) -> None:
    """Decides and applies in one call, for a repair that removes something on its way."""
    apply(Decision(element, rule, evidence))


def note(text: str, rule: str, evidence: str) -> None:
    """Records text that a repair leaves out as it rewrites an element, such as the glyphs of a formula with TeX."""
    if (record := _record.get()) is not None and text and not text.isspace():
        record.removals.append(Removal(rule, evidence, text))
