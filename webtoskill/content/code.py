"""Every highlighter's markup becomes one plain form: `pre` with its text, and its language as `lang`."""

import re
from functools import lru_cache
from itertools import islice

from lxml import etree

from webtoskill.content.roles import spelled_out
from webtoskill.content.tree import HEADINGS, Element, discard, holds, raw_text, rewrite, within

_CLASSES = etree.XPath("descendant::*/@class", smart_strings=False)
_GUTTER = re.compile(
    r"(.*-)?(line-?(nos?|nums?|numbers?|index)(-rows|-wrapper|div)?|gutters?|ln-numbers|blob-num)|lnt?|lnr|linenodiv"
)
# Twoslash puts type hints inside the code, to be shown on hover.
_CONTROL = re.compile(r"(.*-)?(copy|clipboard)(-(button|btn|code|icon).*)?|copybtn|twoslash-popup-container|ttc")
_LINE = re.compile(r"(.*-)?line")
_LINE_TAGS = frozenset({"div", "p", "li", "tr"})
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:(?:language|lang|highlight-source|highlight|src|syntax)-|brush:\s*|(?:sourceCode|hljs) +(?!lang))"
    r"([A-Za-z][\w+#.-]*)"
)
_BARE_NAMES = """bash c cpp csharp css go html java javascript js json mermaid perl php python ruby rust sh shell sql
    toml ts typescript xml yaml"""
_BARE_LANGUAGES = frozenset(_BARE_NAMES.split())
_NO_LANGUAGE = frozenset({"default", "none", "undefined", "nohighlight", "auto", "wrapper", "container", "hljs"})
_LANGUAGE_NAME = re.compile(r"[\w+#.-]{1,30}")
_BUTTON_TEXTS = frozenset({"copy", "copy code", "copied", "copied!", "copy to clipboard", "复制", "复制代码", "複製"})
_WRAPPER_DEPTH = 4


def tidy_blocks(root: Element) -> None:
    for element in list(root.iter("xmp", "listing", "code")):
        if element.tag != "code" or (len(element) and _is_block(element)):
            element.tag = "pre"
        elif len(element) > 1 and _is_broken_paragraph(element):
            for part in element.iter():  # outside `pre`, only `br` and no-break spaces lay it out
                part.text, part.tail = _collapsed(part.text), _collapsed(part.tail)
                if part.tag == "br" or part is element:
                    part.text, part.tail = part.text and part.text.lstrip(" "), part.tail and part.tail.lstrip(" ")
            element.tag = "pre"
    for table in [table for table in root.iter("table") if holds(table, "pre") and not within(table, "pre")]:
        _drop_gutter_column(table)
    for pre in [pre for pre in root.iter("pre") if not within(pre, "pre")]:
        variants = pre.findall("code")
        if (
            len(variants) > 1
            and len({code.get("class") for code in variants}) > 1
            and all(_language([code]) for code in variants)
        ):
            pre.tag = "div"  # one sample in several languages, of which a switch shows one
            for code in variants:
                tidy(code)
        else:
            tidy(pre)


def tidy(block: Element) -> None:
    wrappers = _wrappers(block)
    language = _language([*islice(block.iter("code"), 1), block, *wrappers])
    text = _text(block).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    for inner in [block, *wrappers][:-1]:
        for neighbour in (*islice(inner.itersiblings(preceding=True), 3), *islice(inner.itersiblings(), 3)):
            if _is_decoration(neighbour, language):
                discard(neighbour)
    name = block.get("id")
    rewrite(block, "pre", _trimmed(text))
    block.attrib.update({key: value for key, value in (("id", name), ("lang", language)) if value})


def _trimmed(text: str) -> str:
    """Without blank lines at either end."""
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    end = text.find("\n", len(text.rstrip()))
    return text[start : end if end >= 0 else None] if text.strip() else ""


def _is_block(code: Element) -> bool:
    lines = sum(child.tag in _LINE_TAGS or _kind(child.get("class")) == "line" for child in code)
    return lines > 1 and not within(code, "pre", "p") and not holds(code, "pre")


def _is_broken_paragraph(code: Element) -> bool:
    parent = code.getparent()
    if (
        parent is None
        or parent.tag not in ("p", "div", "blockquote")
        or len(parent) > 1
        or within(code, "pre", "table")
    ):
        return False
    return len(code.findall("br")) > 1 and not ((parent.text or "") + (code.tail or "")).strip()


def _collapsed(text: str | None) -> str | None:
    return text and re.sub(r"[ \t\n]+", " ", text)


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


def _language(elements: list[Element]) -> str:
    for element in elements:
        classes = element.get("class", "")
        named = _LANGUAGE.search(classes)
        choices = (
            element.get("data-language"),
            element.get("data-lang"),
            named and named[1],
            element.get("language") or element.get("syntax"),
            next((name for name in classes.split() if name in _BARE_LANGUAGES), None),
            element.tag == "pre" and element.get("lang") in _BARE_LANGUAGES and element.get("lang"),
        )
        for choice in choices:
            if choice and _LANGUAGE_NAME.fullmatch(choice) and choice.lower() not in _NO_LANGUAGE:
                return choice.lower()
    return ""


def _is_decoration(element: Element, language: str) -> bool:
    """A language label, a copy button or a column of line numbers, beside a block."""
    if element.tag == "pre" or holds(element, "pre", "img", "label"):
        return False
    if _kind(element.get("class")) == "noise" or element.get("class") == "lang":
        return True
    label = " ".join(" ".join(element.itertext()).lower().split())
    return bool(label) and (label.removeprefix(language).strip() in _BUTTON_TEXTS or label == language)


def _drop_gutter_column(table: Element) -> None:
    """Pygments, Rouge and Chroma put the numbers in one cell and the code in the next."""
    cells = list(islice(table.iter("td", "th"), 3))
    if len(cells) != 2 or not holds(cells[1], "pre"):
        return
    numbers = " ".join(cells[0].itertext()).split()
    is_named = _kind(cells[0].get("class")) == "noise"
    if all(map(str.isdigit, numbers)) and (is_named or holds(cells[0], "pre")):
        table[:] = [cells[1]]
        table.tag = cells[1].tag = "div"


def _text(block: Element) -> str:
    if not len(block):
        return block.text or ""
    kinds = {_kind(classes) for classes in set(_CLASSES(block))}
    if "noise" in kinds or holds(block, "button", "svg"):
        for element in [element for element in block.iterdescendants() if _is_noise(element)]:
            discard(element)
    if "line" in kinds or holds(block, "br", *_LINE_TAGS) or len(block.findall("code")) > 1:
        return _joined_lines(block)
    return raw_text(block)


def _is_noise(element: Element) -> bool:
    """Prism marks the code itself as `line-numbers`; a real gutter has no letters."""
    if element.tag == "code" or _kind(element.get("class")) != "noise":
        return element.tag in ("button", "svg")
    is_control = any(_CONTROL.fullmatch(spelled_out(name)) for name in element.get("class", "").split())
    return is_control or not any(map(str.isalpha, raw_text(element)))


def _joined_lines(block: Element) -> str:
    """The text, with a line break wherever a browser would show one."""
    # Spans and `code` elements stand for lines only where nothing else breaks them.
    unbroken = "\n" not in raw_text(block).strip() and not any(_is_between_lines(br) for br in block.iter("br"))
    unbroken = unbroken and sum(map(_is_line_span, block.iterdescendants())) > 1
    pieces: list[str] = []
    starts: list[int] = []

    def add(text: str | None) -> None:
        if text:
            pieces.append(text)

    for event, element in etree.iterwalk(block, events=("start", "end")):
        is_line = element is not block and (element.tag in _LINE_TAGS or (unbroken and _is_line_span(element)))
        if event == "start":
            if is_line:
                if pieces and not pieces[-1].endswith("\n"):
                    add("\n")
                starts.append(len(pieces))
            add("\n" if element.tag == "br" else element.text)
        elif element is not block:
            if is_line:
                is_blank = starts.pop() == len(pieces) and _stands_for_line(element)
                if is_blank or (pieces and not pieces[-1].endswith("\n")):
                    add("\n")
            tail = element.tail or ""
            add("" if is_line and tail.isspace() else tail.removeprefix("\n") if is_line else tail)
    return "".join(pieces)


def _is_between_lines(br: Element) -> bool:
    parent = br.getparent()
    return parent is None or not _is_line_span(parent)


def _is_line_span(element: Element) -> bool:
    if element.tag == "code":
        neighbours = (element.getprevious(), element.getnext())
        return not element.tail and any(other is not None and other.tag == "code" for other in neighbours)
    return _kind(element.get("class")) == "line" or element.get("data-line") is not None


def _stands_for_line(element: Element) -> bool:
    """Whether an empty element is a blank line, and not a leftover such as an emptied toolbar."""
    classes = element.get("class")
    return not classes or element.tag != "div" or _kind(classes) == "line"


@lru_cache(maxsize=1 << 12)
def _kind(classes: str | None) -> str:
    names = [spelled_out(name) for name in (classes or "").split() if len(name) < 80]
    if any(_LINE.fullmatch(name) for name in names):
        return "line"
    return "noise" if any(_GUTTER.fullmatch(name) or _CONTROL.fullmatch(name) for name in names) else ""
