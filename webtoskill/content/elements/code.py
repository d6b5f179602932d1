"""Every highlighter's markup becomes one plain form: `pre` with its text, and its language as `lang`."""

import re
from itertools import islice

from webtoskill.content.dom.tree import HEADINGS, Element, discard, holds, lineage, rewrite, within
from webtoskill.content.elements import code_text, languages, listings

_BUTTON = re.compile(r"\b(copy( code| to clipboard)?|copied)\b!?|复制(代码)?|複製")
_THEME = re.compile(r"dark|light(?<!highlight)")
_WRAPPER_DEPTH = 6


def tidy_blocks(root: Element) -> None:
    listings.convert_tags(root)
    previous = None
    for pre in [pre for pre in root.iter("pre") if not within(pre, "pre")]:
        variants = pre.findall("code")
        is_mixed = len(variants) > 1 and len({code.get("class") for code in variants}) > 1
        if is_mixed and all(languages.of([code]) for code in variants):
            pre.tag = "div"  # one sample in several languages, of which a switch shows one
            for code in variants:
                tidy(code)
            continue
        theme = pre.get("data-theme") or pre.get("class", "")
        tidy(pre)
        # Some sites render each block twice, in a light and a dark theme.
        if (
            previous
            and previous[0] == pre.text
            and previous[1] != theme
            and all(map(_THEME.search, (previous[1], theme)))
        ):
            title = pre.getprevious()
            for twin in [pre, title] if title is not None and title.get("data-theme") == theme else [pre]:
                discard(twin)
        previous = (pre.text, theme)


def tidy_boxes(boxes: list[Element]) -> None:
    """`boxes` are named or styled like code."""
    for box in boxes:
        if box.getparent() is not None and listings.convert_box(box):
            tidy(box)


def tidy(block: Element) -> None:
    codes = list(islice(block.iter("code"), 2))
    language = languages.of([*codes[:1], block])
    if len(codes) == 1 and holds(block, "div", "ul"):  # a bar with a label may stand inside the `pre`
        bars = [bar for part in lineage(codes[0], block) for bar in _neighbours(part) if bar.tag in ("div", "ul")]
        language = _remove_decorations([bar for bar in bars if code_text.kind(bar.get("class")) != "line"], language)
    name = block.get("id")
    rewrite(block, "pre", code_text.read(block))
    wrappers = _wrappers(block)
    language = language or languages.of(wrappers)
    language = _remove_decorations([e for inner in [block, *wrappers][:-1] for e in _neighbours(inner)], language)
    block.attrib.update({key: value for key, value in (("id", name), ("lang", language)) if value})


def _neighbours(element: Element) -> list[Element]:
    return [*islice(element.itersiblings(preceding=True), 3), *islice(element.itersiblings(), 3)]


def _wrappers(block: Element) -> list[Element]:
    """The ancestors that hold this block and no prose."""
    found = []
    for ancestor in islice(block.iterancestors(), _WRAPPER_DEPTH):
        if ancestor.tag not in ("div", "figure", "span", "code") or len(list(islice(ancestor, 9))) > 8:
            break
        if len(list(islice(ancestor.iter("pre", "p", *HEADINGS), 2))) > 1:
            break
        found.append(ancestor)
    return found


def _remove_decorations(neighbours: list[Element], language: str) -> str:
    """Removes language labels, copy buttons and line numbers. Gives the language, which a label may have named."""
    for element in neighbours:
        if element.tag == "pre" or holds(element, "pre", "label") or element.find(".//*[@role='tab']") is not None:
            continue
        classes = element.get("class", "").lower()
        text = " ".join(" ".join(islice(element.itertext(), 20)).lower().split())
        label = _BUTTON.sub("", text).strip()
        is_label = label in languages.KNOWN and bool(re.search("lang|toolbar|header", classes) or label != text)
        if is_label:
            language = language or label
        is_control = code_text.kind(element.get("class")) == "control" or code_text.is_gutter(element)
        is_bar = classes == "lang" or (not text and "toolbar" in classes)
        if is_label or is_control or is_bar or (text and label in ("", language) and not holds(element, "img")):
            discard(element)
    return language
