"""Applies style sheets to a page that no browser rendered, and writes the result where the browser would."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeAlias

from webtoskill.content.css import sheets
from webtoskill.content.css.selectors import Rule, parse_rule
from webtoskill.content.dom import styles
from webtoskill.content.dom.styles import COMPUTED, IMPORTANT
from webtoskill.content.dom.tree import INLINE_TAGS, Element

_HIDING = {"display": "none", "visibility": "hidden", "clip": "rect(0,0,0,0)"}
_ANY_TAG = {*_HIDING.items(), ("display", "flex"), ("display", "inline-flex"), ("text-decoration", "line-through")}
_BY_TAG = {"div": _ANY_TAG | {("white-space", "pre")}} | dict.fromkeys(INLINE_TAGS, _ANY_TAG | {("display", "block")})
_TEXTLESS = frozenset({"img", "svg", "path", "br", "hr", "input", "pre"})  # or, for `pre`, read already

# An element's tag, its classes, the names of its attributes, and its id if a rule has it. A page has few kinds of
# element, so most work is done once for each kind.
_Kind: TypeAlias = tuple[Any, ...]


class Cascade:
    """The rules of a page's sheets, indexed by the names and tags that they select."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._order = {rule: order for order, rule in enumerate(rules)}
        self._by_subject: dict[str, list[Rule]] = defaultdict(list)  # under one name of the subject, else its tag
        self._showing: dict[str, list[Rule]] = defaultdict(list)  # under each name in the selector
        self._kinds: dict[_Kind, tuple[frozenset[str], list[Rule], list[Rule]]] = {}
        for rule in self._order:
            self._by_subject[max(rule.subject, key=_rarity, default=rule.tag)].append(rule)
            if any(_value(rule, name) not in ("", hiding) for name, hiding in _HIDING.items()):
                for name in rule.names:
                    self._showing[name].append(rule)
        self._ids = {name[1:] for rule in self._order for name in rule.names if name.startswith("#")}

    def apply(self, root: Element) -> None:
        """Writes `COMPUTED` on the elements below `root` that a rule hides, sets apart or strikes out."""
        kinds: dict[_Kind, list[Element]] = defaultdict(list)
        for element in root.iterdescendants():
            kinds[self._kind(element)].append(element)
        around = map(self._kind, (root, *root.iterancestors()))
        on_page = {name for kind in (*kinds, *around) for name in self._rules_for(kind)[0]}
        for kind, elements in kinds.items():
            names, rules, telling = self._rules_for(kind)
            if telling := [rule for rule in telling if rule.names <= on_page]:
                rules = [rule for rule in rules if rule.names <= on_page]
                for element in elements:
                    if any(rule.matches(element, names) for rule in telling):
                        element.set(COMPUTED, self._style(element, names, rules))

    def is_clickable(self, element: Element) -> bool:
        names, rules, _ = self._rules_for(self._kind(element))
        return any("cursor" in rule.effects and rule.matches(element, names) for rule in rules)

    def _kind(self, element: Element) -> _Kind:
        attributes = element.keys()
        if "id" in attributes and (name := element.get("id", "")) in self._ids:
            attributes.append(f"#{name}")
        return element.tag, element.get("class"), *attributes

    def _rules_for(self, kind: _Kind) -> tuple[frozenset[str], list[Rule], list[Rule]]:
        """The names of a kind of element, the rules that may match it, and those of them that tell something."""
        if kind not in self._kinds:
            tag, names = kind[0], _names(kind)
            found = (rule for key in (tag, *names) for rule in self._by_subject.get(key, ()))
            rules = [rule for rule in found if rule.tag in ("", tag) and rule.subject <= names]
            wanted = set() if tag in _TEXTLESS else _BY_TAG.get(tag, _ANY_TAG)
            telling = [rule for rule in rules if any(_value(rule, name) == value for name, value in wanted)]
            self._kinds[kind] = (names, rules, telling)
        return self._kinds[kind]

    def _style(self, element: Element, names: frozenset[str], rules: list[Rule]) -> str:
        matching = sorted((rule for rule in rules if rule.matches(element, names)), key=self._weight)
        winners = {name: rule for rule in matching for name in rule.effects}
        winners |= {name: rule for rule in matching for name, value in rule.effects.items() if IMPORTANT in value}
        style = {name: _value(rule, name) for name, rule in winners.items()}
        for name, hiding in _HIDING.items():
            if style.get(name) == hiding and self._may_show(element, names, name, winners[name]):
                style[name] = "block" if name == "display" else "initial"
        return ";".join(f"{name}:{value}" for name, value in style.items())

    def _weight(self, rule: Rule) -> tuple[int, ...]:
        return *rule.specificity, self._order[rule]

    def _may_show(self, element: Element, names: frozenset[str], name: str, hider: Rule) -> bool:
        """Whether the sheet has a way to show it in another state, as with a closed tab."""
        if hider.depends_on_state:
            return name != "clip"  # what shows only when it has the focus is for keyboards and screen readers
        if name == "clip":
            return False
        own = {name for name in names if not name.startswith("[")}
        related = [rule for key in own | hider.subject for rule in self._showing.get(key, ()) if key in rule.subject]
        if not hider.subject:
            related += [rule for key in hider.names for rule in self._showing.get(key, ())]
        return any(
            _value(rule, name) not in ("", _HIDING[name]) and not rule.matches(element, names) for rule in related
        )


def cascade_of(linked: tuple[str, ...], inline: tuple[str, ...]) -> Cascade | None:
    """`linked` are condensed sheets, and `inline` the texts of `style` elements. None if no rule matters."""
    condensed = tuple(filter(None, (*linked, *map(_condensed, inline))))
    return _shared_cascade(condensed) if condensed else None


_condensed = lru_cache(maxsize=128)(sheets.condense)


@lru_cache(maxsize=32)
def _shared_cascade(condensed: tuple[str, ...]) -> Cascade:
    return Cascade(rule for sheet in condensed for rule in _rules_in(sheet))


@lru_cache(maxsize=128)
def _rules_in(condensed: str) -> list[Rule]:
    lines = (line.removesuffix("}").rpartition("{") for line in condensed.splitlines())
    return [parse_rule(selector, styles.parse(body)) for selector, _, body in lines]


def _names(kind: _Kind) -> frozenset[str]:
    _, classes, *attributes = kind
    others = (name if name.startswith("#") else f"[{name}" for name in attributes)
    return frozenset([*(f".{name}" for name in (classes or "").split()), *others])


def _rarity(name: str) -> tuple[int, str]:
    return "[.#".index(name[0]), name


def _value(rule: Rule, name: str) -> str:
    return rule.effects.get(name, "").removesuffix(IMPORTANT)
