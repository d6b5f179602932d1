"""How addresses are written into a converted page, and swapped for local ones later."""

import re
from collections.abc import Callable
from urllib.parse import quote

from webtoskill.portable.headings import prose_lines_with

Rewrite = Callable[[str], str]

# What Markdown would read as the end of an address, or as markup inside one.
_UNSAFE = re.compile(r"[\s<>\"`\\|]")
# Text, escapes and code spans, passed over in one step, and then the end of a link, an image, or the end of the line.
_NEXT_ADDRESS = re.compile(
    r"(?!\Z)((?:[^\\`\]!]+|\\.?|(`+)(?!`).*?(?<!`)\2(?!`)|`+|\](?!\()|!(?!\[(?:[^\\\[\]]|\\.)*\]\())*)"
    r"(?:(!\[(?:[^\\\]]|\\.)*)?\]\((?:(?:<([^<>]*)>|([^\s()<>]*))\))?|\Z)"
)
_ATTRIBUTE = re.compile(r'(<(?:a href|img src)=)"([^"]*)"')
_ABSOLUTE = ("http://", "https://", "data:")


def escaped(address: str) -> str:
    """Percent-encodes only the characters that no request could carry anyway, so signed addresses stay valid."""
    return _UNSAFE.sub(_quoted, address)


def _quoted(found: re.Match[str]) -> str:
    return quote(found[0])


def destination(address: str) -> str:
    """An address as it stands between a Markdown link's parentheses."""
    return bracketed(escaped(address))


def bracketed(address: str) -> str:
    """Like `destination`, for an address that is already escaped."""
    return f"<{address}>" if "(" in address or ")" in address else address


def localize_markdown(markdown: str, link: Rewrite, image: Rewrite) -> str:
    """Our own Markdown with each absolute address replaced. Code and line numbers stay as they are."""

    def replace(found: re.Match[str]) -> str:
        before, _, alt, enclosed, bare = found.groups("")
        if not (address := enclosed or bare).startswith(_ABSOLUTE):
            return found[0]
        return f"{before}{alt}]({destination((image if alt else link)(address))})"

    lines = markdown.split("\n")
    for index in prose_lines_with("](", lines):
        lines[index] = _NEXT_ADDRESS.sub(replace, lines[index])
    return "\n".join(lines)


def localize_html(html: str, link: Rewrite, image: Rewrite) -> str:
    """Our own snapshot, in which the address is always a tag's first attribute, with each one replaced."""

    def replace(found: re.Match[str]) -> str:
        address = found[2].replace("&amp;", "&")
        if not address.startswith(_ABSOLUTE):
            return found[0]
        written = escaped((link if found[1] == "<a href=" else image)(address))
        return f'{found[1]}"{written.replace("&", "&amp;")}"'

    return _ATTRIBUTE.sub(replace, html)
