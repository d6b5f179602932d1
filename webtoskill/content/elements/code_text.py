"""The text of a code block: its lines as a browser shows them, without gutters and controls."""

import re
from functools import lru_cache

from lxml import etree

from webtoskill.content.dom.roles import spelled_out
from webtoskill.content.dom.tree import Element, discard, holds, raw_text

LINE_TAGS = frozenset({"div", "p", "li", "tr"})
_CLASSES = etree.XPath("descendant::*/@class", smart_strings=False)
_UNSEEN = etree.XPath("descendant::*/@*[name() = 'hidden' or (name() = 'style' and contains(., 'none'))]/..")
_GUTTER = re.compile(
    r"(.*-)?(line-?(nos?|nums?|numbers?|index)(-rows|-wrapper|div)?|gutters?|blob-num|numbering)|lnt?|lnr|select-none"
)
# Twoslash puts type hints and compiler messages inside the code.
_CONTROL = re.compile(
    r"(.*-)?(copy|clipboard)(-(button|btn|code|icon).*)?|copybtn|ttc|sr-only|playground-try|(.*-)?ln-numbers"
    r"|twoslash-(popup-container|meta-line|completion-list)"
)
_LINE = re.compile(r"(.*-)?line")
_GUTTER_COLOUR = re.compile(r"#008080|\(0, ?128, ?128\b")
_NUMBERS = re.compile(r"[\d\s.:|]*")


def read(block: Element) -> str:
    """Changes the block."""
    text = _shown(block).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")
    # Without blank lines at either end.
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    end = text.find("\n", len(text.rstrip()))
    return text[start : end if end >= 0 else None] if text.strip() else ""


def is_gutter(element: Element) -> bool:
    """Prism marks the code itself as `line-numbers`; a real gutter has only numbers."""
    return kind(element.get("class")) in ("gutter", "control") and bool(_NUMBERS.fullmatch(raw_text(element)))


def _shown(block: Element) -> str:
    if not len(block):
        return block.text or ""
    names = set(_CLASSES(block))
    kinds = set(map(kind, names))
    if "gutter" in kinds or "control" in kinds or holds(block, "button", "svg"):
        for element in [element for element in block.iterdescendants() if _is_noise(element)]:
            if "meta-line" in element.get("class", ""):
                element[:], element.text = [], None  # it still ends the line before
            else:
                discard(element)
    for element in _UNSEEN(block):
        style = element.get("style", "").replace(" ", "")
        is_hidden = element.get("hidden") is not None or "display:none" in style
        # A whole line that is hidden is folded away, and part of the program.
        if (is_hidden and element.tag != "code" and kind(element.get("class")) != "line") or (
            "user-select:none" in style and raw_text(element).strip().isdigit()
        ):
            discard(element)
    if (block[0].text or "").strip() == "1":
        _drop_painted_numbers(block)
    if "line" in kinds and any(map(_sign, names)):
        _write_signs(block)
    if "line" in kinds or holds(block, "br", *LINE_TAGS) or len(block.findall("code")) > 1:
        return _joined_lines(block)
    return raw_text(block)


def _is_noise(element: Element) -> bool:
    found = "" if element.tag == "code" else kind(element.get("class"))
    return element.tag in ("button", "svg") or found == "control" or (found == "gutter" and is_gutter(element))


def _drop_painted_numbers(block: Element) -> None:
    """Blog editors open each line with its number, which only a colour of its own sets apart."""
    numbers = [span for span in block.iter("span") if _GUTTER_COLOUR.search(span.get("style", ""))]
    counted = [str(number) for number in range(1, raw_text(block).strip().count("\n") + 2)]
    if [(span.text or "").strip() for span in numbers] == counted:
        for span in numbers:
            span.text, span.tail = None, (span.tail or "").removeprefix(" ")


def _sign(classes: str | None) -> str:
    names = set((classes or "").split()) if kind(classes) == "line" else set()
    return "+" if names & {"add", "ins"} else "-" if names & {"remove", "del"} else ""


def _write_signs(block: Element) -> None:
    """Shiki and Expressive Code draw a diff's signs by style. Without them, old and new lines read as one program."""
    lines = [(part, _sign(part.get("class"))) for part in block.iterdescendants() if kind(part.get("class")) == "line"]
    if all(raw_text(line).startswith(sign) for line, sign in lines):
        return
    for line, sign in lines:
        if sign or raw_text(line).strip():
            opener = next((part for part in line.iter() if part.text), line)
            opener.text = f"{sign:2}{opener.text or ''}"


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
        is_line = element is not block and (element.tag in LINE_TAGS or (unbroken and _is_line_span(element)))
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
            add(_after_line(element) if is_line else element.tail)
    return "".join(pieces)


def _after_line(line: Element) -> str:
    """Space between two lines only lays out the source. After a run of lines, as Sphinx wraps them, it is code."""
    if not (tail := line.tail):
        return ""
    text, following = raw_text(line), line.getnext()
    is_between = following is None or following.tag in LINE_TAGS or _is_line_span(following)
    is_layout = tail.isspace() and is_between and "\n" not in text.strip()
    return "" if is_layout else tail if text.endswith("\n") else tail.removeprefix("\n")


def _is_between_lines(br: Element) -> bool:
    parent = br.getparent()
    return parent is None or not _is_line_span(parent)


def _is_line_span(element: Element) -> bool:
    if element.tag == "code":
        neighbours = (element.getprevious(), element.getnext())
        return not element.tail and any(other is not None and other.tag == "code" for other in neighbours)
    return kind(element.get("class")) == "line" or element.get("data-line") is not None


def _stands_for_line(element: Element) -> bool:
    """Whether an empty element is a blank line, and not a leftover such as an emptied toolbar."""
    classes = element.get("class")
    return not classes or element.tag != "div" or kind(classes) == "line"


@lru_cache(maxsize=1 << 12)
def kind(classes: str | None) -> str:
    """What a part of a block is, by its class names: a control, a line, a gutter, or none of them."""
    names = [spelled_out(name) for name in (classes or "").split() if len(name) < 80]
    patterns = () if "token" in names else (("control", _CONTROL), ("line", _LINE), ("gutter", _GUTTER))
    return next((found for found, pattern in patterns if any(map(pattern.fullmatch, names))), "")
