"""Small pieces of HTML. Whatever comes from the description is escaped here, or rendered as the Markdown it is."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any

from lxml import etree

from webtoskill.content.dom.document import parse
from webtoskill.content.dom.tree import HEADINGS
from webtoskill.content.markdown_to_html import to_html
from webtoskill.readers.openapi.references import Reference, resolve

_MAY_BE_MARKUP = re.compile(r"[\n\\`*<&\[~]|(?<![^\W_])_|^(?:[-+#>]|\d+[.)])")
# A newline after a full line or inside a sentence. Others are kept: authors list a field's values one to a line.
_WRAPPED_LINE = re.compile(r"<br />(?:(?<=.{60}<br />)\n|\n(?=[a-z]))")


def element(tag: str, content: str) -> str:
    """An element around HTML; nothing for no content."""
    return f"<{tag}>{content}</{tag}>" if content else ""


def heading(level: int, text: str) -> str:
    return element(f"h{min(level, 6)}", escape(text))


def section(level: int, title: str, content: str) -> str:
    return heading(level, title) + content if content else ""


def bullets(items: Iterable[str]) -> str:
    return element("ul", "".join(element("li", item) for item in items))


def labelled(label: str, blocks: str, sentences: Iterable[str] = ()) -> str:
    """A name, its description and some short facts; as one paragraph where the description is one."""
    if not (label and blocks.startswith("<p>")):
        html = element("p", label) + blocks
    else:
        html = f"<p>{label}: {blocks.removeprefix('<p>')}"
    facts = " ".join(sentences)
    if not (facts and html.endswith("</p>")):
        return html + element("p", facts)
    html = html.removesuffix("</p>")
    gap = ": " if not blocks else " " if html.endswith((".", "。")) else "<br>"
    return f"{html}{gap}{facts}</p>"


def link(url: str, content: str) -> str:
    return f'<a href="{escape(url)}">{content}</a>'


def code(text: str) -> str:
    return element("code", escape(text))


def value(data: Any) -> str:
    """A value in a line of text. Text is quoted where it could be taken for something else."""
    data = resolve(data)
    is_bare = isinstance(data, str) and re.fullmatch(r"(?!(true|false|null|-?\d+(\.\d+)?)$)\S+( \S+)*", data)
    return code(data if is_bare else as_json(data))


def values(data: Iterable[Any]) -> str:
    return ", ".join(map(value, data))


def code_block(data: Any, language: str = "") -> str:
    """Text as it is, and any other value as JSON."""
    if not isinstance(data := resolve(data), str):
        data, language = as_json(data, indent=2), "json"
    return f'<pre><code class="language-{escape(language or "none")}">{escape(data)}</code></pre>'


def as_json(data: Any, indent: int | None = None) -> str:
    return json.dumps(data, ensure_ascii=False, indent=indent, default=_address)


def _address(reference: Reference) -> str:
    return reference.address


@lru_cache(maxsize=1 << 14)
def prose(markdown: str, top_level: int = 0) -> str:
    """A description as blocks of HTML. Its highest headings get `top_level`; with 0, headings become bold lines."""
    if not _MAY_BE_MARKUP.search(markdown):
        return element("p", escape(markdown))
    html = _WRAPPED_LINE.sub(" ", to_html(markdown, breaks=True)).strip()
    return _contained(html, top_level) if "<" in markdown or "<h" in html else html


def _contained(html: str, top_level: int) -> str:
    """The HTML with every element closed, so that it cannot swallow the page, and its headings at their level."""
    body = parse(f"<body>{html}", "").body
    headings = list(body.iter(*HEADINGS))
    levels = sorted({str(found.tag) for found in headings})
    for found in headings:
        if top_level:
            found.tag = f"h{min(top_level + levels.index(str(found.tag)), 6)}"
        else:
            found.tag = "strong"
            found.addprevious(line := etree.Element("p"))
            line.tail, found.tail = found.tail, None
            line.append(found)
    return escape(body.text or "") + "".join(etree.tostring(part, method="html", encoding=str) for part in body)
