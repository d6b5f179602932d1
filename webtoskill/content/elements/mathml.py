"""Writes TeX for a formula that does not carry its source: from MathML, or from the glyphs that MathJax drew."""

import re
import unicodedata

from lxml import etree

from webtoskill.content.dom.tree import Element, text_of

# Each tag's TeX, and how many children it takes.
_FORMS = {
    "mfrac": (r"\frac{{{}}}{{{}}}", 2),
    "mroot": (r"\sqrt[{1}]{{{0}}}", 2),
    "msup": ("{}^{{{}}}", 2),
    "mover": ("{}^{{{}}}", 2),
    "msub": ("{}_{{{}}}", 2),
    "munder": ("{}_{{{}}}", 2),
    "msubsup": ("{}_{{{}}}^{{{}}}", 3),
    "munderover": ("{}_{{{}}}^{{{}}}", 3),
}
_SEPARATORS = {"mtable": r" \\ ", "mtr": " & "}
_ENCLOSURES = {
    "mtext": r"\text{{{}}}",
    "msqrt": r"\sqrt{{{}}}",
    "mtable": r"\begin{{matrix}}{}\end{{matrix}}",
    "mfenced": "({})",
}
_GLYPH = re.compile(r"(?:^|mjx-c)([0-9A-F]{2,5})\b")
_PART = re.compile(r"(?:mjx-)?(m(?!id|ark)[a-z]+|texatom)", re.IGNORECASE)


def to_tex(math: Element) -> str:
    done: dict[Element, str] = {}
    for element in reversed(list(math.iter())):
        tag, parts = str(element.tag), [done.pop(child) for child in element]
        form, arity = _FORMS.get(tag, ("", -1))
        if tag.startswith("annotation"):
            done[element] = ""
        elif len(parts) == arity:
            done[element] = form.format(*parts)
        else:
            inner = _SEPARATORS.get(tag, " ").join(filter(None, parts))
            done[element] = _ENCLOSURES.get(tag, "{}").format(inner or re.sub(r"([{}%#&$])", r"\\\1", text_of(element)))
    return done[math]


def glyphs_to_tex(container: Element) -> str:
    """MathJax names each part that it draws after its MathML tag, and each glyph after its code point."""
    math = etree.Element("math")
    made = {container: math}
    for drawn in container.iterdescendants():
        parent = made[next(drawn.iterancestors())]
        part = _PART.fullmatch(drawn.get("data-mml-node") or str(drawn.tag))
        tag = "over" if drawn.tag == "mjx-over" else part and part[1].lower()
        made[drawn] = etree.SubElement(parent, tag) if tag else parent
        glyph = _GLYPH.search(drawn.get("data-c") or (drawn.get("class", "") if drawn.tag == "mjx-c" else ""))
        letters = chr(int(glyph[1], 16)) if glyph else drawn.text or ""
        if letters.isprintable() and letters not in ("", "√"):
            made[drawn].text = (made[drawn].text or "") + unicodedata.normalize("NFKC", letters)
    for empty in [part for part in math.iter("mo") if not part.text and not len(part)]:
        next(empty.iterancestors()).remove(empty)
    # What stands above is drawn first, but comes last in MathML.
    for scripts in math.iter("msubsup"):
        scripts[1:] = scripts[:0:-1]
    for over in list(math.iter("over")):
        holder = next(over.iterancestors())
        holder.append(over)
        holder.tag = "mover" if len(holder) == 2 else holder.tag
    return to_tex(math)
