"""The headings of our own Markdown, and the fragments that GitHub gives them."""

from __future__ import annotations

import re
from collections.abc import Iterator

_FENCE = re.compile(r"[ >]*(?:(?:[-*+]|\d+[.)]) +)*(`{3,}(?=[^`]*$)|~{3,})(.*)")
_HEADING = re.compile(r"(#{1,6}) +(.*)")
# An escape, a code span, the end of a link, or other markup.
_MARKUP = re.compile(
    r"\\([^\w\s]|_)|(`+)(.+?)\2|\]\((?:<[^<>]*>|[^\s()]*)\)|</?[a-z]+>|~~|(?<! )\*+|\*+(?! )"
    r"|!?\[(?=(?:\\.|`[^`]*`|!\[[^\[\]]*\]|[^\[\]\\`])*\]\()"
)


def code_lines(lines: list[str]) -> Iterator[bool]:
    """For each line, whether it belongs to a fenced block, the fences included."""
    opened = ""
    for line in lines:
        fence = _FENCE.match(line) if "```" in line or "~~~" in line else None
        yield bool(opened or fence)
        if fence and not opened:
            opened = fence[1]
        elif fence and fence[1].startswith(opened) and not fence[2].strip() and not line[: fence.start(1)].strip(" >"):
            opened = ""


def plain(inline: str) -> str:
    """A line of Markdown as the text that a reader sees."""
    return _MARKUP.sub(lambda found: found[1] or found[3] or "", inline).strip()


def headings(lines: list[str]) -> Iterator[tuple[int, int, str, str]]:
    """The line index, level, text and fragment of each heading that stands outside lists and quotes."""
    used: dict[str, int] = {}
    for index, (line, is_code) in enumerate(zip(lines, code_lines(lines))):
        if not is_code and line[:1] == "#" and (heading := _HEADING.match(line)):
            text = plain(heading[2])
            slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            used[slug] = used.get(slug, -1) + 1
            yield index, len(heading[1]), text, f"{slug}-{used[slug]}" if used[slug] else slug
