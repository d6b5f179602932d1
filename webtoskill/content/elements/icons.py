"""An icon that says something becomes a word or a sign. The rest are decoration, and go."""

import re
from itertools import islice

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.roles import spelled_out
from webtoskill.content.dom.tree import Element, has_few, holds, raw_text, rewrite, text_of, within
from webtoskill.content.elements import outlines

MOST_WRAPPERS = 4  # between a cell and its icon
MOST_CELL_PARTS = 60  # elements, enough for a rating of five drawn stars; a cell is read once for each icon
KEEP = "data-meaningful"  # marks a drawing that nothing names, and that must stay as a picture
_SIGNS = {
    outlines.TICK: r"check(mark|ed)?|tick|done|success|yes|ok|correct",
    outlines.CROSS: r"x|xmark|close|times|cross|cancel|clear|ban|no|wrong|fail(ed|ure)?",
    "–": r"minus|dash",
    "⚠": r"warn(ing)?|alert|exclamation",
}
_COLOURS = {outlines.TICK: "green|emerald", outlines.CROSS: "red|danger"}
# What icon sets put before an icon's name, and the words that only tell its style.
_NAME = re.compile(r"(?:^|\s|#)(?:lucide|anticon|fa|bi|mdi|octicon|ri|ti|ph|pi|i|(?:[a-z]+-)*icons?)[-:]([a-z][\w:-]*)")
_STYLE_WORDS = re.compile(
    r"solid|regular|light|outlined?|fill(ed)?|line|circle|square|big|bold|fw|xs|sm|lg|\d+x?|icon|lucide|mdi|tabler|o"
)
_HANDLE = re.compile(r"\b(chevron|caret|angle|expand|collapse|copy|spacer|indent)")
_STYLED_BLANK_CELLS = etree.XPath(
    "(tr | tbody/tr)/td[not(text()[normalize-space()])][@class or *][not(normalize-space())]"
)
_LIGATURE_FONT = re.compile(r"(material|google)-(icons|symbols)")


def convert(root: Element, named: list[Element]) -> None:
    """`named` are the elements that are called icons, such as those of an icon font."""
    for icon in dict.fromkeys([*named, *root.iter("svg", "i")]):
        is_ligature = bool(_LIGATURE_FONT.search(icon.get("class", "")) and re.fullmatch(r"[a-z\d_]+", text_of(icon)))
        if not is_ligature and not _is_wordless(icon):
            continue
        if (cell := _cell_of(icon)) is not None:
            _spell_out(icon, cell, text_of(icon) if is_ligature else "")
        elif _is_in_sentence(icon) and icon.get("aria-hidden") != "true":
            if label := _label([icon]) or (text_of(icon) if is_ligature else ""):
                rewrite(icon, "span", f" {label} ")
        elif is_ligature:
            decisions.remove(icon, "icon", "the name of a sign that an icon font draws")
    for table in root.iter("table"):
        _fill_styled_cells(table)


def _fill_styled_cells(table: Element) -> None:
    """Writes the answers that only a style draws in empty cells. Without a tick among them, names prove nothing."""
    signs = {
        cell: _sign_of_state(cell) for cell in _STYLED_BLANK_CELLS(table) if not holds(cell, "img", "svg", "input")
    }
    if any(signs.values()) and (outlines.TICK in signs.values() or outlines.TICK in raw_text(table)):
        for cell in filter(signs.get, signs):
            cell.text = signs[cell]


def _sign_of_state(cell: Element) -> str:
    """The tick or cross that an ARIA state or the last word of a class stands for, as in `compare-yes`."""
    for part in cell.iter():
        if state := part.get("aria-checked"):
            return {"true": outlines.TICK, "false": outlines.CROSS}.get(state, "")
        endings = (spelled_out(name).rpartition("-")[2] for name in part.get("class", "").split())
        if part.tag != "button" and (sign := _sign(" ".join(endings))):
            return sign
    return ""


def _is_wordless(icon: Element) -> bool:
    if icon.tag == "svg":
        return not holds(icon, "text", "foreignobject") and not outlines.is_large(icon)
    return not re.sub("[\\s\ue000-\uf8ff]", "", raw_text(icon)) and not holds(icon, "img", "input")


def _cell_of(icon: Element) -> Element | None:
    """The cell that shows nothing but this icon, or several like it."""
    cell = next((holder for holder in islice(icon.iterancestors(), MOST_WRAPPERS) if holder.tag in ("td", "th")), None)
    if cell is None or not has_few(cell, MOST_CELL_PARTS) or holds(cell, "img", "input") or within(icon, "button"):
        return None
    shown = cell.xpath("descendant::text()[not(ancestor::svg)][not(ancestor::*[@data-spelled])]")
    return cell if "".join(shown).strip() in ("", raw_text(icon).strip()) else None


def _is_in_sentence(icon: Element) -> bool:
    parent, before = icon.getparent(), icon.getprevious()
    if parent is None or parent.tag not in ("p", "li", "td", "dd"):
        return False
    return bool(((parent.text if before is None else before.tail) or "").strip() and (icon.tail or "").strip())


def _spell_out(icon: Element, cell: Element, ligature: str) -> None:
    wrappers = [wrapper for wrapper in islice(icon.iterancestors(), MOST_WRAPPERS) if cell in wrapper.iterancestors()]
    parts = [icon, *icon.iter("svg", "use"), *wrappers]
    label, name = _label(parts), ligature.replace("_", " ") or _name(parts)
    if _HANDLE.search(name) or _HANDLE.match(label.lower()) or (cell.get("class") == "icon" and within(cell, "div")):
        return  # the handle of a row, or the sign of a note that is drawn as a table
    if re.fullmatch(r"[a-z-]+", label):  # some libraries label an icon with its name in the set
        label = _sign(label) or label
    said = label or _sign(name) or outlines.sign(icon) or name or _sign_of_colour(parts)
    if said:
        decisions.note(raw_text(icon), "icon", "it is written as a word or sign")
        rewrite(icon, "span", said + " ")
        icon.set("data-spelled", "")
        for wrapper in wrappers:
            wrapper.attrib.pop("title", None)
    else:
        for drawing in icon.iter("svg"):
            drawing.set(KEEP, "")


def _label(parts: list[Element]) -> str:
    """The words that the author gave the icon."""
    labels = (part.get("aria-label") or part.get("title") or part.findtext("title") or "" for part in parts)
    return next(filter(None, map(str.strip, labels)), "")


def _name(parts: list[Element]) -> str:
    """The icon's name in its set, without the words that only tell its style."""
    for part in parts:
        given = part.get("data-icon") or part.get("icon") or part.get("data-lucide") or part.get("data-testid") or ""
        target = part.get("href") or part.get("xlink:href") or "" if part.tag == "use" else ""
        mask = re.findall(r"mask-image:[^;]*/([\w-]+)\.svg", part.get("style", ""))
        spelled = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", given.rpartition(":")[2])
        for name in (spelled, *mask, *_NAME.findall(part.get("class", "")), target.rpartition("#")[2]):
            if kept := [word for word in re.split(r"[-_:]", name.lower()) if word and not _STYLE_WORDS.fullmatch(word)]:
                return " ".join(kept)
    return ""


def _sign(name: str) -> str:
    parts = re.split(r"[- ]", name.lower())
    return next((sign for sign, names in _SIGNS.items() if any(re.fullmatch(names, part) for part in parts)), "")


def _sign_of_colour(parts: list[Element]) -> str:
    paint = " ".join(part.get(name, "") for part in parts for name in ("class", "style", "fill", "stroke", "color"))
    return next((sign for sign, colours in _COLOURS.items() if re.search(rf"\b({colours})\b", paint)), "")
