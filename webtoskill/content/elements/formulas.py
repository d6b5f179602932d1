"""Formulas become TeX: `x-tex` inside a line, or a code block in the language `math`."""

import re

from lxml import etree

from webtoskill.content.dom.tree import HEADINGS, Element, first, holds, raw_text, rewrite, text_of, within

INLINE = "x-tex"
_DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|(\\begin\{.*)", re.DOTALL)
_IN_TEXT = re.compile(
    r"\\\((.{1,2000}?)\\\)|\\\[(.{1,4000}?)\\\]|\$\$([^$]+)\$\$|\$(?=[^$]*[\\_^])([^\s$][^$\n]*)(?<!\s)\$(?!\w)",
    re.DOTALL,
)
_TEXTS = etree.XPath(
    r"descendant::text()[contains(., '\') or contains(., '$')]"
    "[not(ancestor::*[self::pre or self::code or self::tt or self::kbd or self::svg or self::x-tex])]"
)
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
_ENCLOSURES = {
    "mtext": r"\text{{{}}}",
    "msqrt": r"\sqrt{{{}}}",
    "mtable": r"\begin{{matrix}}{}\end{{matrix}}",
    "mfenced": "({})",
}


def rescue_scripts(root: Element) -> None:
    """MathJax 2 keeps each formula's source in a script."""
    for script in list(root.iter("script")):
        if (kind := script.get("type", "")).startswith("math/tex"):
            _replace(script, script.text or "", "display" in kind)


def has_typesetter(root: Element) -> bool:
    scripts = (script.get("src") or (script.text or "")[:200] for script in root.iter("script"))
    return any("mathjax" in text or "katex" in text for text in map(str.lower, scripts))


def mark_delimited(root: Element) -> None:
    """Finds the TeX that MathJax or KaTeX would find in running text."""
    for text in _TEXTS(root):
        owner, made = text.getparent(), []
        matches = list(_IN_TEXT.finditer(text))
        for index, found in enumerate(matches, 1):
            made.append(formula := etree.Element("span"))
            formula.tail = text[found.end() : matches[index].start() if index < len(matches) else None]
        if made and text.is_tail:
            owner.tail = text[: matches[0].start()]
            for formula in reversed(made):
                owner.addnext(formula)
        elif made:
            owner.text, owner[:0] = text[: matches[0].start()], made
        for formula, found in zip(made, matches, strict=True):
            _replace(formula, found[found.lastindex or 0], found.lastindex in (2, 3))


def tidy(formulas: list[Element]) -> None:
    for element in formulas:
        if element.tag not in (INLINE, "pre", *HEADINGS) and (found := _source(element)):
            _replace(element, *found)


def _source(element: Element) -> tuple[str, bool] | None:
    """The TeX, and whether it stands on a line of its own."""
    is_block = element.tag == "div" or "display" in element.get("class", "") or element.get("display") == "true"
    if tex := element.get("data-tex"):
        return tex, is_block
    math = element if element.tag == "math" else first(element, "math")
    if math is not None:
        if element.tag == "div" and len(list(element.iter("math"))) > 1:
            return None
        notes = (raw_text(note) for note in math.iter("annotation") if "tex" in note.get("encoding", "").lower())
        tex = next(notes, "") or math.get("alttext") or math.get("data-latex") or _from_mathml(math)
        return tex, is_block or math.get("display") == "block"
    if not holds(element, INLINE, "pre") and (found := _DELIMITED.fullmatch(_own_text(element))):
        return found[found.lastindex or 0], is_block or found.lastindex in (2, 3, 5)
    if not len(element) and re.search(r"\bmath-(inline|display|block)", element.get("class", "")):  # remark-math
        return element.text or "", is_block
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
            inner = _SEPARATORS.get(tag, " ").join(filter(None, parts)) or re.sub(
                r"([{}%#&$])", r"\\\1", text_of(element)
            )
            done[element] = _ENCLOSURES.get(tag, "{}").format(inner)
    return done[math]
