"""Turning Markdown into the passages and the tokens of the search index."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from .headings import headings

TOKENIZER = "porter unicode61"
# Scripts that put no space between words, and Hangul, which joins particles to them: each character is a token.
# Compiling this takes as long as a query, so ASCII text is never matched against it.
UNSPACED_RUN = "[\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af]+"
PASSAGE_BYTES = 600

_ADDRESS = r"\]\(<?(?:https?:|#|\.\./|[\w.-]{1,200}\.md)[^)\n]{0,2000}\)"
_HUMP = re.compile(r"[A-Z](?<=[a-z0-9A-Z][A-Z])[a-z]{2,}")


def spaced(text: str) -> str:
    if text.isascii():
        return text
    return re.sub(UNSPACED_RUN, lambda run: f" {' '.join(run[0])} ", unicodedata.normalize("NFKC", text))


def tokens(text: str) -> str:
    """`text` as the tokenizer should see it. The later parts of camelCase names are added at its end."""
    return " ".join([spaced(text), *_HUMP.findall(text)])


def percent_encoded(text: str, unsafe: str) -> str:
    """`urllib.parse.quote` for the ASCII characters in `unsafe`, without the cost of importing it."""
    return text.translate({code: f"%{code:02X}" for code in unsafe.encode()})


def body_start(lines: list[str]) -> int:
    """The index of the first line after the front matter."""
    return lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:50] else 0


def passages(markdown: str) -> Iterator[tuple[int, int, str, str]]:
    """The first line, end line, heading path and text of each passage. Link addresses are left out."""
    lines = re.sub(_ADDRESS, "]", markdown).split("\n")
    start = body_start(lines)
    path: dict[int, str] = {}
    for line, level, text, _ in [*headings(lines), (len(lines), 1, "", "")]:
        for first, end in _cut(lines, start, line):
            yield first, end, " ".join(path.values()), "\n".join(lines[first:end])
        path = {above: title for above, title in path.items() if above < level}
        path[level] = text[:300] if level > 1 else ""
        start = line


def _cut(lines: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    """Ranges that end at a blank line once they are long enough, or anywhere once they are twice that."""
    size = 0
    for number in range(start, end):
        line = lines[number]
        size += len(line) if line.isascii() else len(line.encode())
        if size > (2 * PASSAGE_BYTES if line else PASSAGE_BYTES):
            yield start, number + 1
            start, size = number + 1, 0
    if size:
        yield start, end
