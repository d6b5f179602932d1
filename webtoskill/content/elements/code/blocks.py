"""Reduces a code block to its text and language, and clears away the labels and numbers around it."""

import re
from itertools import islice

from webtoskill.content import decisions
from webtoskill.content.dom.actions import is_action
from webtoskill.content.dom.tree import HEADINGS, Element, has_few_children, holds, lineage, rewrite, within
from webtoskill.content.elements.code import gutters, languages, text
from webtoskill.content.elements.code.hints import Part, part_of

MOST_WRAPPERS = 6  # around a block; Sphinx names the language this far above a table of line numbers
MOST_NEIGHBOURS = 3  # on each side of a block or wrapper: a title, a label, a button, a gutter
_COPY = re.compile(r"\b(copy( code| to clipboard)?|copied)\b!?|复制(代码)?|複製")
_THEME = re.compile(r"dark|light(?<!highlight)")
_BAR = re.compile("lang|toolbar|header")


def tidy_all(root: Element) -> None:
    """Tidies every `pre`."""
    previous = ("", "")  # the code and theme of the block before
    for pre in [pre for pre in root.iter("pre") if not within(pre, "pre")]:
        if gutters.is_block_of_numbers(pre):
            decisions.remove(pre, gutters.RULE, "one number for each line of the code beside it")
            continue
        if _has_variants(pre):
            pre.tag = "div"
            for code in pre.findall("code"):
                tidy(code)
            continue
        theme = pre.get("data-theme") or pre.get("class", "")
        tidy(pre)
        code_text = pre.text or ""
        if code_text == previous[0] and theme != previous[1] and _THEME.search(theme) and _THEME.search(previous[1]):
            _remove_twin(pre, theme)
        previous = (code_text, theme)


def tidy(block: Element) -> None:
    codes = list(islice(block.iter("code"), 2))
    language = languages.of([*codes[:1], block])
    if len(codes) == 1 and holds(block, "div", "ul"):  # a bar with a label may stand inside the `pre`
        beside = [other for part in lineage(codes[0], block) for other in _neighbours(part)]
        bars = [bar for bar in beside if bar.tag in ("div", "ul") and part_of(bar) is not Part.LINE]
        language = _remove_decorations(bars, language, "".join(codes[0].itertext()))
    name, titled = block.get("id"), languages.of_titles([block])
    rewrite(block, "pre", code := text.read(block))
    wrappers = _wrappers(block)
    language = language or languages.of(wrappers) or titled or languages.of_titles(wrappers)
    neighbours = [other for inner in [block, *wrappers][:-1] for other in _neighbours(inner)]
    language = _remove_decorations(neighbours, language, code) or _language_in_caption([block, *wrappers])
    block.attrib.update({key: value for key, value in (("id", name), ("lang", language)) if value})


def _has_variants(pre: Element) -> bool:
    """Whether it holds one sample in several languages, of which a switch shows one."""
    variants = pre.findall("code")
    return len({code.get("class") for code in variants}) > 1 and all(languages.of([code]) for code in variants)


def _remove_twin(pre: Element, theme: str) -> None:
    """Some sites render each block twice, in a light and a dark theme."""
    title = pre.getprevious()
    for twin in [pre, title] if title is not None and title.get("data-theme") == theme else [pre]:
        decisions.remove(twin, "theme-twin", "the same code again, in the other colour theme")


def _neighbours(element: Element) -> list[Element]:
    before, after = element.itersiblings(preceding=True), element.itersiblings()
    return [*islice(before, MOST_NEIGHBOURS), *islice(after, MOST_NEIGHBOURS)]


def _wrappers(block: Element) -> list[Element]:
    """The ancestors that hold this block and no prose or other code."""
    found = []
    for ancestor in islice(block.iterancestors(), MOST_WRAPPERS):
        is_crowded = not has_few_children(ancestor, 2 * MOST_NEIGHBOURS + 2)
        if ancestor.tag not in ("div", "figure", "span", "code", "section") or is_crowded:
            break
        if any(other is not block for other in ancestor.iter("pre", "p", *HEADINGS)):
            break
        found.append(ancestor)
    return found


def _remove_decorations(neighbours: list[Element], language: str, code: str) -> str:
    """Removes language labels, copy buttons and line numbers. Returns the language, which a label may have named."""
    for element in neighbours:
        if element.tag == "pre" or holds(element, "pre", "label", "img") or _holds_tabs(element):
            continue
        if gutters.numbers_lines(element, code) or gutters.is_marked_gutter(element):
            decisions.remove(element, gutters.RULE, "one number for each line of the code beside it")
            continue
        whole = " ".join(" ".join(element.itertext()).lower().split())
        label = _COPY.sub("", whole).strip()
        is_named_label = label in languages.KNOWN and (label != whole or _BAR.search(element.get("class", "").lower()))
        if is_named_label or (label and label == language):
            language = language or label
            decisions.remove(element, "code-label", "it names the language of the code beside it")
        elif whole and (not label or (_is_control(element) and is_action(element))):
            decisions.remove(element, "control", "a known action beside a code block")
    return language


def _is_control(element: Element) -> bool:
    return next(element.iter("button", "a"), None) is not None or part_of(element) is Part.CONTROL


def _holds_tabs(element: Element) -> bool:
    return element.get("role") == "tab" or element.find(".//*[@role='tab']") is not None


def _language_in_caption(nest: list[Element]) -> str:
    """The language of the file that is named just above the block, or in its figure's caption."""
    for inner in nest:
        captions = [*islice(inner.itersiblings(preceding=True), 1), *islice(inner.itersiblings("figcaption"), 1)]
        for caption in captions:
            is_caption = next(caption.iter("pre", "li", *HEADINGS), None) is None and not (caption.tail or "").strip()
            if is_caption and not _holds_tabs(caption) and (language := languages.of_caption(caption)):
                return language
    return ""
