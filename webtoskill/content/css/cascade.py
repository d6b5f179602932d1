"""Applies style sheets to a page that no browser rendered, and writes the result where the browser would."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from webtoskill.content.css import sheets
from webtoskill.content.css.selectors import Rule, parse_rule
from webtoskill.content.dom import styles
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.kinds import Kind, Kinds, kind_of
from webtoskill.content.dom.styles import COMPUTED, IMPORTANT
from webtoskill.content.dom.tree import INLINE_TAGS, Element

_HIDING = {"display": "none", "visibility": "hidden", "clip": "rect(0,0,0,0)"}
_ANY_TAG = {*_HIDING.items(), ("display", "flex"), ("display", "inline-flex"), ("text-decoration", "line-through")}
_GAP = ("margin", "apart")
_BY_TAG = {"div": _ANY_TAG | {("white-space", "pre")}} | dict.fromkeys(INLINE_TAGS, _ANY_TAG | {("display", "block")})
_BY_TAG["span"] = _BY_TAG["small"] = _BY_TAG["span"] | {_GAP}
_TEXTLESS = frozenset({"img", "svg", "path", "br", "hr", "input", "pre"})  # or, for `pre`, read already


class Cascade:
    """The rules of a page's sheets, indexed by the names and tags that they select."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._order = {rule: order for order, rule in enumerate(rules)}
        self._by_subject: dict[str, list[Rule]] = defaultdict(list)  # under one name of the subject, else its tag
        self._showing: dict[str, list[Rule]] = defaultdict(list)  # under each name in the selector
        self._kinds: dict[Kind, tuple[frozenset[str], list[Rule], list[Rule]]] = {}
        self._pointers: dict[Kind, list[Rule]] = {}
        for rule in self._order:
            self._by_subject[max(rule.subject, key=_rarity, default=rule.tag)].append(rule)
            if any(_value(rule, name) not in ("", hiding) for name, hiding in _HIDING.items()):
                for name in rule.names:
                    self._showing[name].append(rule)
        self._ids = {name[1:] for rule in self._order for name in rule.names if name.startswith("#")}

    def apply(self, kinds: Kinds) -> None:
        """Writes `COMPUTED` on the elements that a rule hides, sets apart or strikes out."""
        for kind in [kind for kind in kinds.members if "id" in kind[2:]] if self._ids else ():
            named = (number for number in kinds.members[kind] if kinds.elements[number].get("id") in self._ids)
            kinds.regroup(kind, {number: self._kind(kinds.elements[number]) for number in named})
        around = map(self._kind, (kinds.root, *kinds.root.iterancestors()))
        on_page = set[str]().union(*(self._rules_for(kind)[0] for kind in (*kinds.members, *around)))
        for kind, members in list(kinds.members.items()):
            names, rules, telling = self._rules_for(kind)
            if telling := telling and [rule for rule in telling if rule.names <= on_page]:
                rules = [rule for rule in rules if rule.names <= on_page]
                styled = self._write_styles(
                    {number: kinds.elements[number] for number in members}, names, rules, telling
                )
                kinds.regroup(kind, dict.fromkeys(styled, (*kind, COMPUTED)))

    def is_clickable(self, element: Element) -> bool:
        if (kind := self._kind(element)) not in self._pointers:
            self._pointers[kind] = [rule for rule in self._rules_for(kind)[1] if "cursor" in rule.effects]
        return any(rule.matches(element, self._rules_for(kind)[0]) for rule in self._pointers[kind])

    def _write_styles(
        self, elements: dict[int, Element], names: frozenset[str], rules: list[Rule], telling: list[Rule]
    ) -> list[int]:
        """Styles the elements of one kind that a telling rule matches, and returns their numbers."""
        styled = [number for number, one in elements.items() if any(rule.matches(one, names) for rule in telling)]
        known: dict[tuple[Rule, ...], str] = {}
        for element in map(elements.__getitem__, styled):
            matching = tuple(rule for rule in rules if rule.matches(element, names))
            if matching not in known:
                known[matching] = self._style(element, names, matching)
            element.set(COMPUTED, known[matching])
        return styled

    def _kind(self, element: Element) -> Kind:
        """With its id, if a rule has that."""
        name = element.get("id")
        return (*kind_of(element), f"#{name}") if name in self._ids else kind_of(element)

    def _rules_for(self, kind: Kind) -> tuple[frozenset[str], list[Rule], list[Rule]]:
        """The names of a kind of element, the rules that may match it, and those of them that tell something."""
        if kind not in self._kinds:
            tag, names = kind[0], _names(kind)
            found = (rule for key in (tag, *names) for rule in self._by_subject.get(key, ()))
            rules = [rule for rule in found if rule.tag in ("", tag) and rule.subject <= names and rule.can_match]
            wanted = set() if tag in _TEXTLESS else _BY_TAG.get(tag, _ANY_TAG)
            # Margins are everywhere, and testing a rule is dear. Those that part words are on spans with a name.
            rules = [rule for rule in rules if rule.effects.keys() != {"margin"} or (rule.subject and _GAP in wanted)]
            telling = [rule for rule in rules if wanted and _tells(rule, wanted)]
            self._kinds[kind] = (names, rules, telling)
        return self._kinds[kind]

    def _style(self, element: Element, names: frozenset[str], rules: tuple[Rule, ...]) -> str:
        matching = sorted(rules, key=self._weight)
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


def cascade_of(document: Document) -> Cascade | None:
    """The rules of a page's linked and inline sheets. None if no rule matters."""
    inline = (style.text or "" for style in document.root.iter("style") if sheets.applies(style.get("media", "")))
    condensed = tuple(filter(None, (*document.sheets, *map(_condensed, inline))))
    return _shared_cascade(condensed) if condensed else None


_condensed = lru_cache(maxsize=128)(sheets.condense)


@lru_cache(maxsize=32)
def _shared_cascade(condensed: tuple[str, ...]) -> Cascade:
    return Cascade(rule for sheet in condensed for rule in _rules_in(sheet))


@lru_cache(maxsize=128)
def _rules_in(condensed: str) -> list[Rule]:
    lines = (line.removesuffix("}").rpartition("{") for line in condensed.splitlines())
    return [parse_rule(selector, styles.parse(body)) for selector, _, body in lines]


def _names(kind: Kind) -> frozenset[str]:
    _, classes, *attributes = kind
    others = (name if name.startswith("#") else f"[{name}" for name in attributes)
    return frozenset([*(f".{name}" for name in (classes or "").split()), *others])


def _rarity(name: str) -> tuple[int, str]:
    return "[.#".index(name[0]), name


def _tells(rule: Rule, wanted: set[tuple[str, str]]) -> bool:
    writes_text = not rule.effects.keys().isdisjoint(styles.PSEUDO_ELEMENTS) and not rule.depends_on_state
    return writes_text or any(_value(rule, name) == value for name, value in wanted)


def _value(rule: Rule, name: str) -> str:
    return rule.effects.get(name, "").removesuffix(IMPORTANT)
