"""Compares what pages say, by their pairs of neighbouring words."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar
from zlib import crc32

from webtoskill.content.comparison import without_destinations
from webtoskill.text import words

# Two copies of a notice may differ in this many pairs of words, or in this share of them: it may quote the address.
VARYING_PAIRS = 4
VARYING_SHARE = 0.05
FORM_SHARE = 0.6  # of the pairs, that texts have in common if they fill in the same form
_PAIRS_TO_LOOK_UP = VARYING_PAIRS + 1  # so that short copies always meet
_HEADING = re.compile(r"^#{1,6} .*", re.MULTILINE)

Item = TypeVar("Item")


@dataclass(frozen=True)
class Text:
    """What a page says below its headings."""

    length: int  # in words
    pairs: frozenset[int]  # tickets, times and other numbers are left out
    digest: int

    @classmethod
    def of(cls, markdown: str, most_words: int | None = None, without: Collection[str] = ()) -> "Text":
        found = words(without_destinations(_HEADING.sub("", markdown)).lower())
        plain = [word for word in found[:most_words] if word.isalpha() and word not in without]
        pairs = frozenset(crc32(f"{first} {second}".encode()) for first, second in pairwise(["", *plain]))
        return cls(len(found), pairs, crc32(" ".join(found).encode()))

    def share_in(self, other: "Text") -> float:
        """How much of this text the other has, from 0 to 1."""
        return len(self.pairs & other.pairs) / len(self.pairs) if self.pairs else 1

    def is_like(self, other: "Text") -> bool:
        shared = len(self.pairs & other.pairs)
        varying = max(len(self.pairs), len(other.pairs)) - shared
        return varying < shared and varying <= max(VARYING_PAIRS, VARYING_SHARE * shared)

    def has_form_of(self, other: "Text") -> bool:
        """A looser likeness, as of two notices that each name a server, a zone and a ticket."""
        return min(self.share_in(other), other.share_in(self)) >= FORM_SHARE


Likeness = Callable[[Text, Text], bool]


def alike_groups(items: Iterable[tuple[Item, Text]], are_alike: Likeness) -> list[list[Item]]:
    """Each text is compared only with the groups that share one of its lowest pair hashes, so the cost is linear."""
    groups: list[tuple[Text, list[Item]]] = []
    by_pair: dict[int, tuple[Text, list[Item]]] = {}
    for item, text in items:
        lowest = sorted(text.pairs)[:_PAIRS_TO_LOOK_UP]
        candidates = (by_pair[pair] for pair in lowest if pair in by_pair)
        if not (group := next((group for group in candidates if are_alike(group[0], text)), None)):
            groups.append(group := (text, []))
        group[1].append(item)
        by_pair |= dict.fromkeys(lowest, group)
    return [members for _, members in groups]
