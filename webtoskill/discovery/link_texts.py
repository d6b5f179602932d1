"""A page's links as a reader sees them: in order, with their text, and including addresses that are only written."""

import re
from urllib.parse import urlsplit, urlunsplit

from lxml import etree

from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import text_of
from webtoskill.content.navigation.links import link_reader
from webtoskill.profiles import Profile

_BARE_URL = re.compile(r"https?://[^\s<>\"'`{}|\\^，。；：！？、（）【】《》“”‘’]+", re.IGNORECASE)
_PAGINATION = re.compile(r"(page|p|pg|paged|page_?(no|num|number|index)|offset|start)=\d+", re.IGNORECASE)
_TEXT = etree.XPath(
    "//body//text()[contains(., '://')][not(ancestor::script or ancestor::style or ancestor::a[@href])]"
)


def link_texts(document: Document, profile: Profile) -> dict[str, str]:
    """Each address on the page's own site, with the first text that names it."""
    address = link_reader(document, profile)
    found: dict[str, str] = {}
    for link in document.root.iterfind(".//a[@href]"):
        if (url := address(link.get("href", ""))) and not found.get(url):
            found[url] = text_of(link) or link.get("title") or link.get("aria-label") or ""
    for text in _TEXT(document.root):
        for written in _BARE_URL.findall(text):
            if url := address(_without_punctuation(written)):
                found.setdefault(url, "")
    return found


def with_pagination_only(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit(parts._replace(query="&".join(filter(_PAGINATION.fullmatch, parts.query.split("&")))))


def _without_punctuation(written: str) -> str:
    """A closing bracket belongs to the address only if the address opened it."""
    return written.rstrip(".,;:!?*]" + ("" if "(" in written else ")"))
