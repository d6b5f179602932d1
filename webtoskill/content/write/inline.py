"""Inline Markdown: escaping, code spans and emphasis."""

import re
import unicodedata

from webtoskill.portable.cjk import FULL_WIDTH, UNSPACED

# Parsing removes control characters, so these can stand for markup until a line is complete.
MARKS = {"em": ("\x01", "\x02"), "strong": ("\x03", "\x04"), "del": ("\x05", "\x06")}
BREAK = "\x07"

_ALWAYS = r"[`~]|\*(?!(?<=\S \*) \S)|_(?!(?<=[^\W_]_)[^\W_])|\\(?![^\W_])|<(?![\s=])|&(?=#?\w*(?:;|$))"
_SPECIAL = re.compile(rf"{_ALWAYS}|\](?=[(:])|\[(?=[\^!]|[ xX]\])")
_SPECIAL_IN_LABEL = re.compile(rf"{_ALWAYS}|[\[\]]")
MAYBE_SPECIAL = re.compile(r"[`~*_\\<&\[\]\u200b]")
_LINE_START = re.compile(r"#{1,6}(?= |$)|>|[-+*](?= |$)|[-=|:][-=|: ]*$|\d{1,9}(?=[.)](?: |$))|\[(?=[^\]]*$)")
_BACKTICKS = re.compile(r"`+")
_DELIMITERS = {"em": "*", "strong": "**", "del": "~~"}
_EMPHASES = [(re.compile(f"{a}([^{a}{b}]*){b}"), tag, _DELIMITERS[tag]) for tag, (a, b) in MARKS.items()]
_WIDE = UNSPACED + FULL_WIDTH
_WRAPPED_WIDE_TEXT = re.compile(rf"\n(?<=[{_WIDE}]\n)[ \t]*(?=[{_WIDE}])")


def escaped(text: str, in_label: bool = False) -> str:
    """Escapes only what would be read as markup, so that `max_connections` can still be searched for."""
    if not MAYBE_SPECIAL.search(text):
        return text
    return (_SPECIAL_IN_LABEL if in_label else _SPECIAL).sub(_backslashed, text)


def _backslashed(found: re.Match[str]) -> str:
    return "\\" + found[0]


def attribute(value: str) -> str:
    """Escapes the value of an HTML attribute, and with it all that a Markdown tool might take for markup."""
    return re.sub(r"[&<>\"`\[\]*~|\\]", lambda found: f"&#{ord(found[0])};", " ".join(value.split()))


def fence_for(code: str, shortest: int) -> str:
    longest = max(map(len, _BACKTICKS.findall(code))) if "`" in code else 0
    return "`" * max(shortest, longest + 1)


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    fence = fence_for(code, 1)
    return f"{fence} {code} {fence}"


def paragraph_lines(text: str) -> list[str]:
    """The lines of a paragraph, with white space collapsed and emphasis spelled out."""
    if not text.isascii() and "\n" in text:
        text = _WRAPPED_WIDE_TEXT.sub("", text)
    text = text.replace("\n", " ")
    if text.isprintable():  # no marks and only plain spaces, which are far quicker to collapse than by splitting
        while "  " in text:
            text = text.replace("    ", " ").replace("  ", " ")
        return [text] if (text := text.strip()) else []
    text = _emphasised(" ".join(text.split()))
    return [line for part in text.split(BREAK) if (line := part.strip())]


def escaped_at_start(line: str) -> str:
    """Escapes a line that would otherwise start a heading, list, quote or table."""
    found = _LINE_START.match(line)
    if not found or (line[0] == "[" and "](" in line):
        return line
    place = found.end() if line[0].isdigit() else 0
    return f"{line[:place]}\\{line[place:]}"


def _emphasised(text: str) -> str:
    """Replaces the marks with Markdown's delimiters, or with HTML tags where those would not parse."""
    for pattern, tag, delimiter in _EMPHASES:
        opening, _closing = MARKS[tag]
        if opening in text:
            pieces = pattern.split(text)
            for index in range(1, len(pieces), 2):
                before, inner, after = pieces[index - 1][-1:], pieces[index], pieces[index + 1][:1]
                fits = _flanks(before, inner[0]) and _flanks(after, inner[-1]) and (before or index == 1)
                pieces[index] = f"{delimiter}{inner}{delimiter}" if fits else f"<{tag}>{inner}</{tag}>"
            text = "".join(pieces)
    return text


def _flanks(outside: str, inside: str) -> bool:
    """Whether a delimiter between these characters counts. `**注意：**内容` is the common case that does not."""
    if inside in "*~" or ("\x01" <= inside <= "\x06" and outside not in ("", " ", BREAK)):
        return False
    if outside in ("", " ", BREAK):
        return True
    if outside in "*~" or outside <= "\x06":
        return False
    return inside.isalnum() or unicodedata.category(outside)[0] == "P" or (outside.isascii() and not outside.isalnum())
