"""Reads style sheets, keeping only the rules that matter to the text on a desktop screen.

A full CSS parser in Python needs about a second for a framework's sheet. Nearly all rules are irrelevant here, so
this only matches braces, and leaves selectors unparsed until a page has the names in them.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape

from webtoskill import urls
from webtoskill.content.css import generated
from webtoskill.content.dom import styles

SCREEN_WIDTH = 1440  # pixels, as in the browser
# Nested selectors multiply. No real sheet comes near these bounds, which keep a broken one cheap.
MOST_SELECTORS = 200
_DEEPEST_NESTING = 12
_HTML_TAG_LENGTH = 2000

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_COMMENT = re.compile(rf"""({_STRING}|url\([^"'()]*+\)|\\.)|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_UP_TO_BRACE = re.compile(rf"""((?:[^{{}}"'\\]++|\\.|{_STRING}|["'\\])*+)([{{}}]|\Z)""", re.DOTALL)
_RELEVANT = re.compile(r"display|visibility|text-decoration|white-space|mono|pointer|clip|margin|-\d{4}", re.IGNORECASE)
_SELECTOR = re.compile(rf"(?:[^,(\[\\]++|\\.|\[(?:{_STRING}|[^\[\]])*+\]|\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\))+")
_PSEUDO_ELEMENT = re.compile(r"(?<!\\)::|(?<!\\):(before|after|first-l)")
_TEXT_PLACE = re.compile(r"(.*[^\s\\:>+~])::?(before|after)")
_IMPORT = re.compile(r"""@import\s*(?:url\(\s*)?["']?([^"'()\s;]++)["']?\s*\)?\s*(?:layer(?:\([^()]*\))?)?([^;{}]*)""")
_NESTING = re.compile(r"(?<!\\)&")
_WIDTH = re.compile(r"(min-|max-)?(?:device-)?width\s*([:<>])=?\s*([\d.]+)(px|r?em)")
_LINK = re.compile(r"<link\b[^<>]*+>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?""")
_BASE = re.compile(r"<base\b[^<>]*+>", re.IGNORECASE)


def linked(html: str, url: str) -> list[str]:
    """The URLs of the sheets that a page's head applies on a screen, in order. This needs no parse of the page."""
    if html.find("data-computed-styles", 0, _HTML_TAG_LENGTH) >= 0:
        return []
    head = html[:end] if (end := html.find("</head>")) >= 0 else html
    base = _BASE.search(head)
    resolve = urls.resolver((base and urls.resolver(url)(_attributes(base[0]).get("href", ""))) or url)
    found = (resolve(address).partition("#")[0] for address in map(_sheet_of, _LINK.findall(head)) if address)
    return [sheet for sheet in dict.fromkeys(found) if _is_wanted(sheet)]


@lru_cache(maxsize=256)
def _sheet_of(tag: str) -> str:
    link = _attributes(tag)
    kinds = link.get("rel", "").lower().split()
    is_used = "stylesheet" in kinds and "alternate" not in kinds and "disabled" not in link
    return link.get("href", "") if is_used and applies(link.get("media", "")) else ""


def _is_wanted(url: str) -> bool:
    """A font service's sheets say nothing about the text."""
    return url.startswith(("http://", "https://")) and not url.partition("://")[2].startswith("fonts.")


def _attributes(tag: str) -> dict[str, str]:
    return {name.lower(): unescape("".join(value)).strip() for name, *value in _ATTRIBUTE.findall(tag)}


def read(body: bytes, url: str) -> tuple[list[str], str]:
    """The URLs that a downloaded sheet imports, and its condensed rules."""
    css = body.decode("utf-8-sig", "replace")
    return imported(css, url), condense(css)


def imported(css: str, url: str) -> list[str]:
    """The URLs of the sheets that a sheet includes."""
    found = _IMPORT.findall(_COMMENT.sub(r"\1", css)) if "@import" in css else []
    targets = (urls.resolver(url)(target) for target, media in found if applies(media))
    return list(filter(_is_wanted, targets))


def condense(css: str) -> str:
    """The rules that matter, as CSS with one selector a line and no nesting or media queries."""
    lines = []
    for selectors, block in _blocks(css):
        if _RELEVANT.search(block) and (effects := styles.effects(styles.parse(block))):
            body = ";".join(f"{name}:{value}" for name, value in effects.items())
            lines += [f"{one}{{{body}}}\n" for one in _flattened(selectors) if not _PSEUDO_ELEMENT.search(one)]
        if "content" in block and (text := generated.text_in(block)):
            places = filter(None, map(_TEXT_PLACE.fullmatch, _flattened(selectors)))
            lines += [f"{place[1]}{{{place[2]}:{text.encode(errors='ignore').hex()}}}\n" for place in places]
    return "".join(lines)


def applies(media: str) -> bool:
    """Whether a media query holds on a desktop screen in a light theme."""
    return any(map(_query_holds, media.lower().split(",")))


def _query_holds(query: str) -> bool:
    query, is_negated = query.strip().removeprefix("not "), query.strip().startswith("not ")
    is_other = re.search(r"print|speech|handheld|aural|dark|portrait|coarse|forced|:\s*(none|reduce)", query)
    return is_negated != (not is_other and all(_width_holds(*test) for test in _WIDTH.findall(query)))


def _width_holds(prefix: str, operator: str, number: str, unit: str) -> bool:
    limit = int(number.partition(".")[0][:6] or 0) * (1 if unit == "px" else 16)
    return limit <= SCREEN_WIDTH if prefix == "min-" or operator == ">" else limit >= SCREEN_WIDTH


def _blocks(css: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each run of declarations that applies, with the selector lists around it, outermost first."""
    stack: list[tuple[str, ...] | None] = [()]  # None inside a rule that does not apply
    for text, brace in _UP_TO_BRACE.findall(_COMMENT.sub(r"\1", css) if "/*" in css else css):
        block, _, prelude = text.rpartition(";") if brace == "{" else (text, "", "")
        if (around := stack[-1]) and block:
            yield around, block
        if brace == "{":
            stack.append(None if around is None else _entered(around, prelude.strip()))
        elif len(stack) > 1:
            stack.pop()


def _entered(around: tuple[str, ...], prelude: str) -> tuple[str, ...] | None:
    if not prelude.startswith("@"):
        return (*around, prelude) if len(around) < _DEEPEST_NESTING else None
    if prelude.startswith("@media"):
        return around if applies(prelude.removeprefix("@media")) else None
    is_transparent = prelude.startswith(("@layer", "@supports")) and not prelude.startswith("@supports not")
    return around if is_transparent else None


def _flattened(nested: tuple[str, ...]) -> list[str]:
    selectors = [""]
    for level in nested:
        parts = [" ".join(part.split()) for part in _SELECTOR.findall(level)]
        limit = MOST_SELECTORS if selectors != [""] else None
        selectors = [_nested_in(outer, part) for outer in selectors for part in parts[:limit] if part][:limit]
    return selectors


def _nested_in(outer: str, selector: str) -> str:
    return _NESTING.sub(lambda _: outer, selector, 1) if _NESTING.search(selector) else f"{outer} {selector}".strip()
