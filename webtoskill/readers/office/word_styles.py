"""The formatting of a Word file's text, whether it is set on the text itself or inherited from a style."""

from collections.abc import Iterator
from functools import cache

from webtoskill.content.dom.tree import Element
from webtoskill.readers.office.package import attribute
from webtoskill.readers.typefaces import is_code_font

_OFF = ("0", "false", "off")
_DEFAULT_SIZE = 20  # half points, where a file names none
_BODY_LEVEL = "9"  # the outline level of what is no heading


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        self._defaults = [
            *(
                style
                for style in styles
                if attribute(style, "default") == "1" and attribute(style, "type") == "paragraph"
            ),
            *(() if root is None else root.iter("{*}rPrDefault")),
        ]
        self._chain = cache(self._style_and_bases)

    def is_heading(self, paragraph: Element) -> bool:
        for holder in (paragraph, *self._of_paragraph(paragraph)):
            if level := attribute(holder.find("{*}pPr/{*}outlineLvl"), "val"):
                return level != _BODY_LEVEL
            if attribute(holder.find("{*}name"), "val").lower().startswith("heading"):
                return True
        return False

    def is_code(self, run: Element) -> bool:
        """The default style does not count: its font is that of the prose, whichever it is."""
        return is_code_font(self.font(run))

    def font(self, run: Element) -> str:
        for fonts in self._settings(run, "rFonts"):
            if name := attribute(fonts, "asciiTheme") or attribute(fonts, "ascii"):
                return name
        return ""

    def position(self, run: Element) -> str:
        """Such as "superscript". Some programs write one as smaller type that is raised."""
        shift, own_size = (attribute(run.find(f"{{*}}rPr/{{*}}{name}"), "val") for name in ("position", "sz"))
        before = next(run.itersiblings("{*}r", preceding=True), run) if shift.strip("-0") and own_size else run
        if before is not run and self.size(run) < self.size(before):
            return "subscript" if shift.startswith("-") else "superscript"
        return attribute(next(self._settings(run, "vertAlign"), None), "val")

    def is_bold(self, run: Element) -> bool:
        bold = next(self._settings(run, "b"), None)
        return bold is not None and attribute(bold, "val") not in _OFF

    def size(self, run: Element) -> int:
        defaults = (holder.find("{*}rPr/{*}sz") for holder in self._defaults)
        sizes = (attribute(size, "val") for size in (*self._settings(run, "sz"), *defaults))
        return next((int(size) for size in sizes if size.isdecimal()), _DEFAULT_SIZE)

    def _settings(self, run: Element, name: str) -> Iterator[Element]:
        """Each value that a run is given for a property, from the one that wins."""
        own_style = self._chain(attribute(run.find("{*}rPr/{*}rStyle"), "val"))
        inherited = self._of_paragraph(next(run.iterancestors("{*}p"), run))
        for holder in (run, *own_style, *inherited):
            yield from holder.iterfind(f"{{*}}rPr/{{*}}{name}")

    def _of_paragraph(self, paragraph: Element) -> list[Element]:
        return self._chain(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"))

    def _style_and_bases(self, name: str) -> list[Element]:
        chain: list[Element] = []
        while (style := self._by_id.get(name)) is not None and style not in chain and style not in self._defaults:
            chain.append(style)
            name = attribute(style.find("{*}basedOn"), "val")
        return chain
