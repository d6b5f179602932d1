"""Small operations on lxml trees."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TypeAlias

from cssselect import HTMLTranslator
from cssselect.parser import Class
from cssselect.xpath import XPathExpr
from lxml import etree

from webtoskill.content.dom import styles
from webtoskill.portable.text import printable

Element: TypeAlias = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
INLINE_TAGS = frozenset(
    {"a", "span", "code", "em", "strong", "b", "i", "tt", "kbd", "var", "small", "label", "time", "mark", "abbr"}
)
GONE = "x-gone"  # the tag of a removed element's empty shell


def raw_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def text_pieces(element: Element) -> list[str]:
    pieces: list[str] = _TEXTS(element)
    return pieces


def spaced_text(element: Element) -> str:
    """The text with a space wherever it has a tag, so that words of neighbouring elements stay apart."""
    return " ".join(text_pieces(element)) if len(element) else element.text or ""


def text_of(element: Element) -> str:
    return " ".join(raw_text(element).split())


def short_text(element: Element, longest: int) -> str:
    """Its text if that has at most `longest` characters, else "". A long text costs little."""
    text = " ".join(raw_text(element).split(maxsplit=longest // 2 + 1))
    return text if len(text) <= longest else ""


def size(element: Element) -> int:
    return len(text_of(element))


def link_size(element: Element) -> int:
    return sum(size(link) for link in element.iter("a") if link.get("href") is not None)


def prose_size(element: Element) -> int:
    """The length of the text outside links."""
    return max(size(element) - link_size(element), 0)


def style_of(element: Element) -> dict[str, str]:
    """What its own style and the site's sheets do to its text; see `styles.effects`."""
    return styles.of_attributes(element.get(styles.COMPUTED, ""), element.get("style", ""), len(element) > 0)


def first(element: Element, *tags: str) -> Element | None:
    return next(element.iterdescendants(*tags), None)


def has_few(element: Element, most: int) -> bool:
    """Whether it has at most so many descendants, without counting them all."""
    return next(islice(element.iterdescendants(), most, None), None) is None


def has_few_children(element: Element, most: int) -> bool:
    """Like `len(element) <= most`, without counting them all."""
    return next(islice(element, most, None), None) is None


def holds(element: Element, *tags: str) -> bool:
    return first(element, *tags) is not None


def within(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def lineage(element: Element, root: Element) -> Iterator[Element]:
    """The element and its ancestors below `root`, innermost first."""
    current: Element | None = element
    while current is not None and current is not root:
        yield current
        current = current.getparent()


def is_inside(element: Element, root: Element) -> bool:
    return any(ancestor is root for ancestor in element.iterancestors())


def discard(element: Element) -> None:
    """Empties an element, but keeps its place, the text after it and its id. For one with text, see `decisions`."""
    name = element.get("id") or element.get("name")
    rewrite(element, GONE)
    if name:
        element.set("id", name)


def rewrite(element: Element, tag: str, text: str | None = None) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = tag, text


def set_text(element: Element, text: str) -> None:
    """Replaces the content, keeping an empty element for each id in it."""
    targets = [etree.Element(GONE, id=name) for name in _IDS(element)]
    element[:] = targets
    element.text = text


def wrap_content(element: Element, tag: str) -> Element:
    wrapper = etree.Element(tag)
    wrapper.text, element.text = element.text, None
    wrapper.extend(list(element))
    element.append(wrapper)
    return wrapper


def prepend(parent: Element, child: Element) -> None:
    child.tail, parent.text = parent.text, None
    parent.insert(0, child)


def selector_of(element: Element) -> str:
    """Its tag with its id or its first classes, for a message."""
    names = [f"#{name}"] if (name := element.get("id")) else [f".{c}" for c in element.get("class", "").split()[:3]]
    return "".join([str(element.tag), *names])


def make_printable(root: Element) -> None:
    """Removes terminal controls and Unicode tag characters from all texts and attributes."""
    for element in root.iter(etree.Element):
        element.text = element.text and printable(element.text)
        element.tail = element.tail and printable(element.tail)
        for name, value in element.items():
            if (cleaned := printable(value)) != value:
                try:
                    element.set(name, cleaned)
                except ValueError:  # a name that the parser kept, but lxml cannot set
                    del element.attrib[name]


def select(root: Element, css: str) -> list[Element]:
    return list(_compiled(css)(root))


_TEXTS = etree.XPath("descendant::text()", smart_strings=False)
_IDS = etree.XPath("descendant::*/@id", smart_strings=False)


class Translator(HTMLTranslator):
    def xpath_class(self, class_selector: Class) -> XPathExpr:
        """Tries a plain search for the name first, which spares most elements the exact and far slower test."""
        xpath = self.xpath(class_selector.selector)
        xpath.add_condition(f"contains(@class, {self.xpath_literal(class_selector.class_name)})")
        return self.xpath_attrib_includes(xpath, "@class", class_selector.class_name)


@lru_cache(maxsize=512)
def _compiled(css: str) -> etree.XPath:
    return etree.XPath(Translator().css_to_xpath(css))
