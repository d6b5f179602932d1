"""The headings of our own Markdown, and the fragments that GitHub gives them."""

from __future__ import annotations

import re
from collections.abc import Iterator

_CONTAINERS = r"[ >]*(?:(?:[-*+]|\d+[.)]) [ >]*)*"  # the marks of the quotes and list items that a line is in
_FENCE = re.compile(_CONTAINERS + r"(`{3,}(?=[^`]*$)|~{3,})(.*)")
_HEADING = re.compile(_CONTAINERS + r"(#{1,6}) +(.*)")
# An escape, a code span, the end of a link, or other markup. The look ahead passes over plain text quickly.
_MARKUP = re.compile(
    r"(?=[\\`\]<~*!\[])(?:\\([^\w\s]|_)|(`+)(.+?)\2|\]\((?:<[^<>]*>|[^\s()]*)\)|</?[a-z]+(?: title=\"[^\"]*\")?>"
    r"|~~|(?<! )\*+|\*+(?! )|!?\[(?=(?:\\.|`[^`]*`|!\[[^\[\]]*\]|[^\[\]\\`])*\]\())"
)


def code_blocks(lines: list[str]) -> list[tuple[int, int]]:
    """The first line and the end line of each fenced block, the fences included."""
    blocks, opened, first = [], "", 0
    for index in [index for index, line in enumerate(lines) if line and ("```" in line or "~~~" in line)]:
        if not (fence := _FENCE.match(lines[index])):
            continue
        if not opened:
            opened, first = fence[1], index
        elif fence[1].startswith(opened) and not fence[2].strip() and not fence.string[: fence.start(1)].strip(" >"):
            blocks.append((first, index + 1))
            opened = ""
    return [*blocks, (first, len(lines))] if opened else blocks


def code_lines(lines: list[str]) -> Iterator[bool]:
    """For each line, whether it belongs to a fenced block, the fences included."""
    return iter(code_flags(len(lines), code_blocks(lines)))


def code_flags(count: int, blocks: list[tuple[int, int]]) -> list[bool]:
    """For each of `count` lines, whether it is in one of the `blocks`."""
    flags = [False] * count
    for first, end in blocks:
        flags[first:end] = [True] * (end - first)
    return flags


def prose_lines_with(part: str, lines: list[str], is_code: list[bool] | None = None) -> list[int]:
    """The index of each line outside fenced blocks that contains `part`. `is_code` saves finding the blocks again."""
    is_code = is_code or list(code_lines(lines))
    return [index for index, line in enumerate(lines) if line and part in line and not is_code[index]]


def plain(inline: str) -> str:
    """A line of Markdown as the text that a reader sees."""
    return _MARKUP.sub(lambda found: found[1] or found[3] or "", inline).strip()


def headings(
    lines: list[str], nested: bool = False, is_code: list[bool] | None = None
) -> Iterator[tuple[int, int, str, str]]:
    """The line index, level, text and fragment of each heading; with `nested`, also of those in lists and quotes."""
    used: dict[str, int] = {}
    for index in prose_lines_with("# ", lines, is_code):
        if heading := _HEADING.match(lines[index]):
            text = plain(heading[2])
            slug = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            used[slug] = used.get(slug, -1) + 1
            if nested or heading.start(1) == 0:
                yield index, len(heading[1]), text, f"{slug}-{used[slug]}" if used[slug] else slug
