"""Yuque's Markdown, which writes the colour and emphasis of inline code inside its backticks."""

import re
from collections.abc import Awaitable, Callable
from html import escape, unescape

from webtoskill.content.markdown_to_html import to_html

_HEADING = re.compile(r'<h([1-6]) id="([\w-]*)">(.*)</h\1>\s*')
_CODE_SPAN = re.compile(r"(?<!<pre>)<code>([^<]*)</code>")
# Emphasis goes around the colour, and no author types a `font` tag with just these styles.
_COLOURED = re.compile(
    r'((?:\*\*|~~|_|<u>|<su[bp]>){0,4})<font style="(?:background-)?color:[^"<>]{0,200}">'
    r"((?:(?!<font style).)*?)</font>",
    re.DOTALL,
)
_MARK = re.compile(r"\*\*|~~|_|<\w+>")
_EMPHASIS = re.compile(r"(\*\*|~~)(?=\S)(.+?)\1|<u>(.+?)</u>")
_GLOB = re.compile(r"\*\*/.*/\*\*")


async def as_html(markdown: str, download_lake: Callable[[], Awaitable[str]]) -> str:
    """`**a**` in code may be bold or may be code. The document's Lake form tells, and is downloaded only then."""
    html = _CODE_SPAN.sub(lambda span: _code(_without_colour(unescape(span[1]))), to_html(markdown, _dialect))
    if not any(_EMPHASIS.search(unescape(span)) for span in _CODE_SPAN.findall(html)):
        return html
    true_text = unescape(re.sub(r"<[^<>]*>", "", await download_lake()))
    return _CODE_SPAN.sub(lambda span: _code(_without_emphasis(unescape(span[1]), true_text)), html)


def _dialect(line: str) -> str:
    """Markdown follows these tags without the blank line that ends a block of HTML."""
    if heading := _HEADING.fullmatch(line):
        return f'{"#" * int(heading[1])} <a id="{heading[2]}"></a>{heading[3]}'
    return f"{line}\n" if line.endswith("</details>") else line


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def _without_colour(code: str) -> str:
    kept, position = "", 0
    while run := _COLOURED.search(code, position):
        before, opening, position = code[position : run.start()], _MARK.findall(run[1]), run.end()
        # A mark that does not close after the run is the author's, as the `_` of `user_<font …>id</font>` is.
        while opening and code.startswith(closing := opening[-1].replace("<", "</"), position):
            opening.pop()
            position += len(closing)
        kept += before + "".join(opening) + run[2]
    return kept + code[position:]


def _without_emphasis(code: str, true_text: str) -> str:
    plain = _EMPHASIS.sub(lambda found: found[2] or found[3], code)
    if code in true_text:
        return code
    if plain in true_text:
        return plain
    # Without the Lake form, only marks around the whole span are taken for emphasis.
    return plain if _EMPHASIS.fullmatch(code) and not _GLOB.fullmatch(code) else code
