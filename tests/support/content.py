"""Converts HTML as a crawl would, without a server."""

from markdown_it import MarkdownIt

from webtoskill.content.clean.template import Template
from webtoskill.content.convert import Conversion, convert, convert_with_account
from webtoskill.content.dom.document import parse
from webtoskill.profiles import Profile
from webtoskill.records.reading import Page

URL = "https://docs.example.com/guide/page.html"
GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PROSE = "<p>The widget reads its settings once, when it starts, and keeps them until it is told to load them again.</p>"


def page_of(html: str, template: Template | None = None, url: str = URL, **profile) -> Page:
    return convert(parse(html, url), Profile(**profile), template or Template())


def account_of(html: str, sheets=(), **profile) -> Conversion:
    return convert_with_account(parse(html, URL, sheets), Profile(**profile), Template())


def markdown_of(fragment: str) -> str:
    """The Markdown of a fragment that stands below a page's title."""
    page = page_of(f"<main><h1>Title</h1>{fragment}</main>")
    assert page.lost_words == 0
    return page.markdown.removeprefix("# Title\n").strip("\n")
