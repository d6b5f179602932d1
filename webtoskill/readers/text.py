"""Reads a page that a site serves as plain text."""

from html import escape

LONGEST_TITLE = 100  # characters


def text_as_html(text: str) -> str:
    """The text verbatim, since its line breaks and spaces may be all the structure that it has.

    A short first line that stands alone is also the title.
    """
    first, second, *_ = [*text.lstrip().split("\n", 2), ""]
    is_title = len(first) <= LONGEST_TITLE and not any(map(str.isalnum, second))
    return f"<title>{escape(first.strip('#= ') if is_title else '')}</title><body><pre>{escape(text)}</pre>"
