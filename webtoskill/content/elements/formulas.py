"""Formulas become TeX: `x-tex` inside a line, or a code block in the language `math`."""

import re
from itertools import islice
from urllib.parse import unquote

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.tree import HEADINGS, Element, first, holds, raw_text, rewrite, text_of, within
from webtoskill.content.elements import mathml
from webtoskill.portable.text import printable

INLINE = "x-tex"
LONGEST_FORMULA = 4000  # characters; without a limit, each stray opening bracket would scan the rest of the text
MOST_WRAPPERS = 3  # between a drawn formula and the element that carries its TeX
_DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|(\\begin\{.*)", re.DOTALL)
_IN_TEXT = re.compile(
    rf"\\\((.{{1,{LONGEST_FORMULA}}}?)\\\)|\\\[(.{{1,{LONGEST_FORMULA}}}?)\\\]"
    r"|\$\$([^$]+)\$\$|\$(?=[^$]*[\\_^])([^\s$][^$\n]*)(?<!\s)\$(?!\w)",
    re.DOTALL,
)
_TEX_ATTRIBUTE = re.compile(r"(data-)?(.*-)?((la|ka)?tex|formula|math|equation|expr(ession)?)(-(source|src|content))?")
_TEX_COMMAND = re.compile(r"(?<![\w:\\])\\[a-zA-Z]{2,}|[\^_]\{|\\(frac|sqrt|sum|int|times|cdot)\b")
_NAMED_FORMULA = re.compile(r"(?<![a-z])(math|(la|ka)?tex|formula|equation)", re.IGNORECASE)
_TEX_IN_ADDRESS = re.compile(r"[?&](?:tex|latex|formula|math)=([^&#]+)|\.(?:latex|image)\?([^#]+)")
_TEXTS = etree.XPath(
    r"descendant::text()[contains(., '\') or contains(., '$')]"
    "[not(ancestor::*[self::pre or self::code or self::tt or self::kbd or self::svg or self::x-tex])]"
)


def rescue_scripts(root: Element) -> None:
    """MathJax 2 keeps each formula's source in a script."""
    for script in list(root.iter("script")):
        if (kind := script.get("type", "")).startswith("math/tex"):
            _replace(script, script.text or "", "display" in kind)


def has_typesetter(root: Element) -> bool:
    """Whether the page loads or configures MathJax or KaTeX."""
    scripts = (script.get("src") or (script.text or "").lstrip().partition("{")[0] for script in root.iter("script"))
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
    """`formulas` are the elements whose tag, class or attribute suggests one."""
    for element in formulas:
        if element.tag not in (INLINE, "pre", *HEADINGS) and (found := _source(element)):
            _replace(element, *found)


def convert_pictures(root: Element) -> None:
    """Replaces each drawing or image that carries TeX, itself or on a wrapper that holds nothing else."""
    for picture in [picture for picture in root.iter("svg", "img") if not within(picture, "svg")]:
        nest = [picture]
        for wrapper in islice(picture.iterancestors(), MOST_WRAPPERS):
            if wrapper.tag not in ("span", "div", "section", "p", "mjx-container") or not _holds_only(
                wrapper, nest[-1]
            ):
                break
            nest.append(wrapper)
        if tex := next(filter(None, map(_tex_attribute, nest)), "") or _tex_of_picture(nest):
            delimited = _DELIMITED.fullmatch(tex.strip())
            tex = delimited[delimited.lastindex or 0] if delimited else tex
            is_block = any(map(_is_displayed, nest)) or bool(delimited and delimited.lastindex in (2, 3, 5))
            _replace(picture, tex, is_block)


def _holds_only(wrapper: Element, child: Element) -> bool:
    return len(wrapper) == 1 and not (wrapper.text or "").strip() and not (child.tail or "").strip()


def _tex_attribute(element: Element) -> str:
    """The value of an attribute that is named for TeX, unless it is only a switch such as `data-math="inline"`."""
    values = (value.strip() for name, value in element.items() if _TEX_ATTRIBUTE.fullmatch(name))
    tex = next((value for value in values if value not in ("", "true", "false", "inline", "block", "display")), "")
    return unquote(tex) if re.search("%(5C|7B|5E|20)", tex) and "\\" not in tex else tex


def _tex_of_picture(nest: list[Element]) -> str:
    """TeX in a picture's description, data or address. Where nothing calls it a formula, it must read like one."""
    picture = nest[0]
    address = _TEX_IN_ADDRESS.search(picture.get("src", ""))
    names = " ".join(f"{part.get('class', '')} {part.get('role', '')}" for part in nest)
    is_named = bool(address or _NAMED_FORMULA.search(names))
    title = picture.find("title")
    labels = [picture.get("alt"), *(part.get("aria-label") for part in nest), None if title is None else title.text]
    data = [value for part in nest for name, value in part.items() if name.startswith("data-")]
    for text in filter(None, labels + data):
        is_tex = _TEX_COMMAND.search(text) or (is_named and _DELIMITED.fullmatch(text))
        if is_tex and (is_named or "{" in text) and not text.startswith(('{"', "[{", "http", "/")):
            return text
    if address:
        return unquote((address[1] or "").replace("+", " ") or address[2].replace("&space;", " "))
    # Sphinx writes any TeX as the description, but a formula that was only scanned is described in words.
    return picture.get("alt", "") if "/math/" in picture.get("src", "") and is_named else ""


def _is_displayed(element: Element) -> bool:
    if element.tag in ("div", "section") or element.get("display") in ("true", "block"):
        return True
    return bool(re.search("display|formulaDsp", element.get("class", "")))


def _source(element: Element) -> tuple[str, bool] | None:
    """The TeX, and whether it stands on a line of its own."""
    is_block = _is_displayed(element)
    if tex := _own_tex(element):
        return tex, is_block
    math = element if element.tag == "math" else first(element, "math")
    if math is not None:
        if element.tag == "div" and len(list(element.iter("math"))) > 1:
            return None
        notes = (raw_text(note) for note in math.iter("annotation") if "tex" in note.get("encoding", "").lower())
        tex = next(notes, "") or math.get("alttext") or _tex_attribute(math) or _inner_tex(element)
        return tex or mathml.to_tex(math), is_block or math.get("display") == "block"
    if element.tag == "mjx-container":
        tex = _inner_tex(element) or mathml.glyphs_to_tex(element)
        return (tex, is_block) if tex else None
    if not holds(element, INLINE, "pre") and (found := _DELIMITED.fullmatch(_own_text(element))):
        return found[found.lastindex or 0], is_block or found.lastindex in (2, 3, 5)
    if not len(element) and re.search(r"\bmath-(inline|display|block)", element.get("class", "")):  # remark-math
        return element.text or "", is_block
    return None


def _own_tex(element: Element) -> str:
    """TeX in an attribute. A spreadsheet's cell has a `data-formula` too, but shows a value as plain text."""
    tex = _tex_attribute(element) or (element.get("data-value", "") if "formula" in element.get("class", "") else "")
    shows_value = not len(element) and (element.text or "").strip() and not _TEX_COMMAND.search(tex)
    is_container = element.tag in ("td", "th", "li") or holds(element, "p", "table", "li")
    return "" if is_container or (shows_value and "data-tex" not in element.attrib) else tex


def _inner_tex(container: Element) -> str:
    """MathJax 4 notes the source on the outermost part that it draws."""
    return next((tex for part in container.iterdescendants() if (tex := part.get("data-latex"))), "")


def _own_text(element: Element) -> str:
    """Sphinx puts an equation's number before its source."""
    if len(element) == 1 and element[0].get("class") == "eqno" and (tex := (element[0].tail or "").strip()):
        number = text_of(element[0]).strip("()¶# \uf0c1")
        return tex.removesuffix(r"\]") + rf" \tag{{{number}}}\]" if tex.endswith(r"\]") else tex
    return raw_text(element).strip()


def _replace(element: Element, tex: str, is_block: bool) -> None:
    name, tex = element.get("id"), printable(tex)  # it may have been percent-encoded
    if element.tag != "script":
        decisions.note(" ".join(element.itertext()), "formula", "it is written as TeX")
    if is_block and not within(element, "td", "th", *HEADINGS):
        rewrite(element, "pre", tex.strip())
        element.set("lang", "math")
    else:
        rewrite(element, INLINE, f"${' '.join(tex.split())}$" if tex.strip() else None)
    if name:
        element.set("id", name)
