"""Groups a page's elements by kind. Kinds are few, so most work is done once a kind."""

from collections import defaultdict
from typing import Any, TypeAlias

from webtoskill.content.dom.tree import Element

Kind: TypeAlias = tuple[Any, ...]  # an element's tag, its classes, and the names of its attributes


def kind_of(element: Element) -> Kind:
    return element.tag, element.get("class"), *element.keys()


class Kinds:
    """The one look at every element below `root`."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.elements = list(root.iterdescendants())
        self.members: dict[Kind, list[int]] = defaultdict(list)  # positions in `elements`
        for number, element in enumerate(self.elements):
            self.members[element.tag, element.get("class"), *element.keys()].append(number)

    def regroup(self, kind: Kind, moves: dict[int, Kind]) -> None:
        """Gives some elements of a kind another."""
        self.members[kind] = [number for number in self.members[kind] if number not in moves]
        for number, other in moves.items():
            self.members[other].append(number)
