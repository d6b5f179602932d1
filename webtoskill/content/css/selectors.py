"""One CSS rule: the names that its selector needs, its weight in the cascade, and whether an element matches it."""

import re
from dataclasses import dataclass
from functools import cached_property

from cssselect import SelectorError
from cssselect.xpath import XPathExpr
from lxml import etree

from webtoskill.content.dom.tree import Element, Translator

_ESCAPE = re.compile(r"\\(?:([\da-fA-F]{1,6}) ?|(.))")
_IDENTIFIER = r"(?:[\w-]|\\[\da-fA-F]{1,6} ?|\\.)++"
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\)"
_TOKEN = re.compile(rf"([.#]?{_IDENTIFIER})|(\[[\w-]+)[^\]]*\]|(:[\w-]+)(?:{_ARGUMENTS})?|([\s>+~]+)")
_PLAIN_GROUP = re.compile(r":(?:where|is)\(([^\s,>+~()]+)\)")
_NEVER = re.compile(r"(?<!\\):(hover|focus|active|visited|target)|(^|[\s>])pre(\s*>|\s+[\w.])")
_STATE = re.compile(
    r":(?!root|first-|last-|nth-|only-|is|where)[a-z]|\[(aria-|data-state|open|hidden)|cloak|[.#](no-?js|js|loading)\b"
)


@dataclass(frozen=True, eq=False)
class Rule:
    selector: str
    effects: dict[str, str]
    tag: str  # of the subject, which is the selector's last part; "" for any
    subject: frozenset[str]  # the subject's names, spelled `.class`, `#id` and `[attribute`
    names: frozenset[str]  # those of the whole selector
    specificity: tuple[int, int, int]
    is_plain: bool  # the subject's tag, classes and id are all that it asks for

    @property
    def depends_on_state(self) -> bool:
        """Whether a click, a hover or a script's start may change what it matches."""
        return bool(_STATE.search(_ESCAPE.sub("_", self.selector)))

    @cached_property
    def can_match(self) -> bool:
        """False if it needs a pointer, or selects inside a code block, which is plain text by now."""
        return not _NEVER.search(re.sub(_ARGUMENTS, "", self.selector))

    def matches(self, element: Element, names: frozenset[str]) -> bool:
        """`names` are the element's own."""
        if self.tag not in ("", element.tag) or not self.subject <= names:
            return False
        return self.is_plain or (self.can_match and self._test is not None and bool(self._test(element)))

    @cached_property
    def _test(self) -> etree.XPath | None:
        try:
            test = etree.XPath(_FromSubject().css_to_xpath(_PLAIN_GROUP.sub(r"\1", self.selector), prefix="self::"))
            test(etree.Element("p"))  # namespace prefixes fail only here
        except (SelectorError, etree.XPathError, ValueError):
            return None  # newer syntax than cssselect knows
        return test


def parse_rule(selector: str, effects: dict[str, str]) -> Rule:
    tag, subject, names, counts, is_plain = "", set[str](), set[str](), [0, 0, 0], True
    for name, attribute, pseudo_class, combinator in _TOKEN.findall(_PLAIN_GROUP.sub(r"\1", selector)):
        is_plain = is_plain and bool(name)
        if combinator:
            tag, subject = "", set()
        elif name and name[0] not in ".#":
            tag = name.lower()
            counts[2] += 1
        else:
            counts[0 if name.startswith("#") else 1] += 1
            if not pseudo_class:
                subject.add(attribute or unescape(name))
                names |= subject
    specificity = (counts[0], counts[1], counts[2])
    return Rule(selector, effects, tag, frozenset(subject), frozenset(names), specificity, is_plain)


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda escape: escape[2] or chr(min(int(escape[1], 16), 0x10FFFF)), text)


class _FromSubject(Translator):
    """Translates a selector into a test of one element, which costs far less than a search of the page."""

    def xpath_descendant_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"ancestor::{left}")

    def xpath_child_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"parent::{left}")

    def xpath_direct_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"preceding-sibling::*[1]/self::{left}")

    def xpath_indirect_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return right.add_condition(f"preceding-sibling::{left}[1]")
