"""Reads a page that a site serves as plain text."""

from html import escape

from webtoskill.content.clean.template import Template
from webtoskill.profiles import Profile
from webtoskill.readers import Resource
from webtoskill.readers.pages import page_from_html
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import Part, Reading, SourceKind

LONGEST_TITLE = 100  # characters


def read(resource: Resource, profile: Profile, template: Template) -> Reading:
    if "\0" in resource.text:
        raise Unreadable(Reason.NOT_HTML, "it is not text")
    page = page_from_html(text_as_html(resource.text), resource.url)
    return Reading.of_parts(resource.url, [Part(resource.url, page, SourceKind.TEXT)])


def text_as_html(text: str) -> str:
    """The text verbatim, since its line breaks and spaces may be all the structure that it has.

    A short first line that stands alone is also the title.
    """
    first, second, *_ = [*text.lstrip().split("\n", 2), ""]
    is_title = len(first) <= LONGEST_TITLE and not any(map(str.isalnum, second))
    return f"<title>{escape(first.strip('#= ') if is_title else '')}</title><body><pre>{escape(text)}</pre>"
