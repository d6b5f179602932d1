"""Small operations on lxml trees."""

from functools import lru_cache
from typing import TypeAlias

from cssselect import HTMLTranslator
from lxml import etree

Element: TypeAlias = etree._Element


def raw_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def text_of(element: Element) -> str:
    return " ".join(raw_text(element).split())


def select(root: Element, css: str) -> list[Element]:
    return list(_compiled(css)(root))


@lru_cache(maxsize=512)
def _compiled(css: str) -> etree.XPath:
    return etree.XPath(HTMLTranslator().css_to_xpath(css))
