"""What the names and styles of a code block's parts suggest. A hint alone removes no text."""

import re
from enum import Enum, auto
from functools import lru_cache

from webtoskill.content.dom.roles import spelled_out
from webtoskill.content.dom.tree import Element, style_of

LINE_TAGS = frozenset({"div", "p", "li", "tr"})


class Part(Enum):
    POPUP = auto()  # shown only while the pointer rests on a token
    MESSAGE = auto()  # a compiler's message between two lines
    SPOKEN = auto()  # for screen readers
    GUTTER = auto()
    CONTROL = auto()
    LINE = auto()

    __hash__ = object.__hash__  # Enum's own runs in Python


# Each pattern matches a whole class name. The first one that fits decides.
_NAMES = {
    Part.POPUP: r"ttc|twoslash-(popup-container|completion-list)",
    Part.MESSAGE: r"twoslash-meta-line",
    Part.SPOKEN: r"sr-only",
    Part.CONTROL: r"(.*-)?(copy|clipboard)(-(button|btn|code|icon).*)?|copybtn",
    Part.GUTTER: r"(.*-)?ln-numbers|lnt?|lnr|select-none"
    r"|(.*-)?(line-?(nos?|nums?|numbers?|index)(-rows|-wrapper|div)?|gutters?|blob-num|numbering)",
    Part.LINE: r"(.*-)?line",
}
_PATTERNS = [(part, re.compile(pattern)) for part, pattern in _NAMES.items()]


@lru_cache(maxsize=1 << 12)
def part_named(classes: str | None) -> Part | None:
    """The part that a `class` attribute names. Prism's tokens are named after the code, so they never count."""
    names = [spelled_out(name) for name in (classes or "").split()]
    if "token" in names:
        return None
    found = [part for part, pattern in _PATTERNS if any(map(pattern.fullmatch, names))]
    # Prism and Shiki mark a numbered line itself as `line line-number`.
    return Part.LINE if "line" in names and Part.GUTTER in found else next(iter(found), None)


def part_of(element: Element) -> Part | None:
    return part_named(element.get("class"))


def keeps_spaces(element: Element) -> bool:
    return style_of(element).get("white-space") == "pre"


def is_block_line(element: Element) -> bool:
    """Whether its tag starts a new line, and no style says otherwise."""
    return element.tag in LINE_TAGS and not style_of(element).get("display", "").startswith("inline")
