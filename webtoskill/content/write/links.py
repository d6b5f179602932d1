"""How addresses are written into a converted page, and swapped for local ones later."""

import re
from collections.abc import Callable
from urllib.parse import quote

from webtoskill.portable.headings import code_lines

Rewrite = Callable[[str], str]

# What Markdown would read as the end of an address, or as markup inside one.
_UNSAFE = re.compile(r"[\s<>\"`\\|]")
_TOKEN = re.compile(r"\\.|(`+)(?!`).*?(?<!`)\1(?!`)|`+|(!?\[)|\](?:\((?:<([^<>]*)>|([^\s()<>]*))\))?")
_ATTRIBUTE = re.compile(r'(<a href=|<img src=)"([^"]*)"')
_ABSOLUTE = ("http://", "https://", "data:")


def escaped(address: str) -> str:
    """Percent-encodes only the characters that no request could carry anyway, so signed addresses stay valid."""
    return _UNSAFE.sub(lambda found: quote(found[0]), address)


def destination(address: str) -> str:
    """An address as it stands between a Markdown link's parentheses."""
    address = escaped(address)
    return f"<{address}>" if "(" in address or ")" in address else address


def localize_markdown(markdown: str, link: Rewrite, image: Rewrite) -> str:
    """Our own Markdown with each absolute address replaced. Code and line numbers stay as they are."""
    opened: list[str] = []

    def replace(token: re.Match[str]) -> str:
        if token[2]:
            opened.append(token[2])
        elif token[0][0] == "]" and opened:
            rewrite, address = image if opened.pop() == "![" else link, token[3] or token[4] or ""
            if address.startswith(_ABSOLUTE):
                return f"]({destination(rewrite(address))})"
        return token[0]

    lines = markdown.split("\n")
    for index, is_code in enumerate(code_lines(lines)):
        if not is_code and "](" in lines[index]:
            lines[index] = _TOKEN.sub(replace, lines[index])
            opened.clear()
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
