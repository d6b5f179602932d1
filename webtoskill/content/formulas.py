"""Formulas become TeX: `x-tex` inside a line, or a code block in the language `math`."""

import re

from webtoskill.content.tree import HEADINGS, Element, first, holds, raw_text, rewrite, text_of, within

INLINE = "x-tex"
_DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|(\\begin\{.*)", re.DOTALL)
_MATHML = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{}^{{{}}}",
    "mover": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "munder": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
}
_SEPARATORS = {"mtable": r" \\ ", "mtr": " & "}
_ENCLOSURES = {"msqrt": r"\sqrt{{{}}}", "mtable": r"\begin{{matrix}}{}\end{{matrix}}", "mfenced": "({})"}


def rescue_scripts(root: Element) -> None:
    """MathJax 2 keeps each formula's source in a script."""
    for script in list(root.iter("script")):
        if (kind := script.get("type", "")).startswith("math/tex"):
            _replace(script, script.text or "", "display" in kind)


def tidy(formulas: list[Element]) -> None:
    for element in formulas:
        if element.tag not in (INLINE, "pre", *HEADINGS) and (found := _source(element)):
            _replace(element, *found)


def _source(element: Element) -> tuple[str, bool] | None:
    """The TeX, and whether it stands on a line of its own."""
    is_block = element.tag == "div" or "display" in element.get("class", "") or element.get("display") == "true"
    math = element if element.tag == "math" else first(element, "math")
    if math is not None:
        if element.tag == "div" and len(list(element.iter("math"))) > 1:
            return None
        notes = (raw_text(note) for note in math.iter("annotation") if "tex" in note.get("encoding", "").lower())
        tex = next(notes, "") or math.get("alttext") or math.get("data-latex") or _from_mathml(math)
        return tex, is_block or math.get("display") == "block"
    if not holds(element, INLINE, "pre") and (found := _DELIMITED.fullmatch(_own_text(element))):
        return found[found.lastindex or 0], is_block or found.lastindex in (2, 3, 5)
    return None


def _own_text(element: Element) -> str:
    """Sphinx puts an equation's number before its source."""
    if len(element) == 1 and element[0].get("class") == "eqno" and (tex := (element[0].tail or "").strip()):
        number = text_of(element[0]).strip("()¶# \uf0c1")
        return tex.removesuffix(r"\]") + rf" \tag{{{number}}}\]" if tex.endswith(r"\]") else tex
    return raw_text(element).strip()


def _replace(element: Element, tex: str, is_block: bool) -> None:
    name = element.get("id")
    if is_block and not within(element, "td", "th", *HEADINGS):
        rewrite(element, "pre", tex.strip())
        element.set("lang", "math")
    else:
        rewrite(element, INLINE, f"${' '.join(tex.split())}$" if tex.strip() else None)
    if name:
        element.set("id", name)


def _from_mathml(math: Element) -> str:
    done: dict[Element, str] = {}
    for element in reversed(list(math.iter())):
        tag, parts = str(element.tag), [done.pop(child) for child in element]
        if tag.startswith("annotation"):
            done[element] = ""
        elif tag in _MATHML and len(parts) == (3 if tag in ("msubsup", "munderover") else 2):
            done[element] = _MATHML[tag].format(*parts)
        else:
            inner = _SEPARATORS.get(tag, " ").join(filter(None, parts)) or text_of(element)
            done[element] = _ENCLOSURES.get(tag, "{}").format(inner)
    return done[math]
