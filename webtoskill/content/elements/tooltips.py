"""Keeps text that only an attribute holds, such as a footnote in `title`."""

import re
from itertools import pairwise

from lxml import etree

from webtoskill.content import decisions
from webtoskill.content.dom.document import parse
from webtoskill.content.dom.roles import TOOLTIP_ATTRIBUTES
from webtoskill.content.dom.tree import GONE, HEADINGS, Element, holds, raw_text, text_of, within, wrap_content
from webtoskill.text import words

TAG = "x-tooltip"
_TARGETS = etree.XPath("descendant::*/@id | descendant::a/@name", smart_strings=False)
_HOSTS = ("span", "abbr", "acronym", "dfn", "sup", "a", "i", "em", "u", "small", "mark", "td", "th")
_RUNNING_TEXT = ("p", "li", "td", "th", "dd", "div", "blockquote", "figcaption")
_MARKER = re.compile(r"[\W_]*+(\d{1,3}|[a-zⓘℹ]|注\d*|note)?[\W_]*", re.IGNORECASE)
_INFO_SIGNS = ("ⓘ", "ℹ")
_COMMAND = re.compile(
    r"(?i)(click|copy|perma\w*|link to|(jump|go|back|return) (back|to)|view|see footnote)\b|点击|复制"
)


def keep(root: Element, hosts: list[Element]) -> None:
    """Writes a footnote after its marker, and keeps a tooltip on its words. Each text is kept once for a page.

    `hosts` have a tooltip attribute. A link's `title` describes its target, which has that text itself, so of links
    only raised markers are looked at.
    """
    raised = [link for sup in root.iter("sup") for link in (*sup.iter("a"), sup.getparent()) if link is not None]
    hosts = [host for host in dict.fromkeys([*hosts, *raised]) if host.tag in _HOSTS and _tooltip(host)]
    targets = set(_TARGETS(root)) if hosts else set()
    hosts = [host for host in hosts if _is_in_text(host, root, targets) and not _COMMAND.match(_tooltip(host))]
    if not hosts:
        return
    # Word pairs tell whether the page says a note already, without a search of the whole page for each.
    said = words(" ".join(root.itertext()).lower())
    page_pairs = {*pairwise(said), *zip(said, said, strict=True)}
    seen = set()
    for host in hosts:
        note = _tooltip(host)
        told = words(note.lower())
        if note not in seen and not page_pairs.issuperset(pairwise(told if len(told) > 1 else told * 2)):
            seen.add(note)
            _write(note, host)
        if text_of(host) in _INFO_SIGNS and host.tag not in ("td", "th", "abbr"):
            decisions.remove(host, "tooltip-sign", "it only shows that there is a note, and the page has the note")


def _write(note: str, host: Element) -> None:
    if host.tag in ("td", "th") and not text_of(host):
        host.text = note
    elif _MARKER.fullmatch(text_of(host)) and host.tag not in ("td", "th", "abbr") and not holds(host, "img"):
        host.addnext(added := etree.Element("span"))
        added.text, added.tail, host.tail = f" ({note})", host.tail, None
    elif host.tag != "a" and not holds(host, "p", "div", "pre", "br", "ul", "table"):
        wrap_content(host, TAG).set("title", note)


def _tooltip(host: Element) -> str:
    text = next(filter(None, map(host.get, TOOLTIP_ATTRIBUTES)), "")
    if re.search(r"</[a-z]+>|<br", text):  # a popover may hold markup
        text = raw_text(parse(text, "about:blank").body)
    return " ".join(text.split()) if words(text) and not text.startswith(("#", "{")) else ""


def _is_in_text(host: Element, root: Element, targets: set[str]) -> bool:
    """Whether it is part of running text that is still on the page, and no link leads to its note."""
    if within(host, "pre", "code", "dt", "button", GONE, *HEADINGS) or root not in host.iterancestors():
        return False
    target = next((link.get("href", "") for link in (*host.iter("a"), *host.iterancestors("a"))), "")
    if target not in ("", "#") and not target.startswith("javascript:"):
        is_dead_fragment = target.startswith("#") and target[1:] not in targets
        if not is_dead_fragment:
            return False
    block = host if host.tag in ("td", "th") else next(host.iterancestors(*_RUNNING_TEXT), None)
    return block is not None and (block.tag in ("td", "th") or any(map(str.strip, block.itertext())))
