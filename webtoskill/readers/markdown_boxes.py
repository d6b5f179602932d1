"""Unwraps MDX components and MkDocs' admonitions and tabs. Their content is indented, so it would be taken for code."""

import re
from dataclasses import dataclass

_COMPONENT = re.compile(r"<([A-Z][\w.]*+)((?: .*)?)(?<!/)>")
_ADMONITION = re.compile(r"""(?:!!!|\?\?\?\+?|===\+?) +(\w[\w -]*+)?(?:"(.*)")?""")
_ONLY_TITLE = re.compile(r' (?:title|label)="([^"]+)"')
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")


@dataclass
class _Box:
    end: str  # its closing tag; "" for one that ends with its indentation
    indent: int  # of its opening line
    shift: int  # by which its content moves left
    is_measured: bool = False


def unwrapped(markdown: str) -> str:
    """Each box becomes a line that names it, followed by its content at the box's own indentation."""
    lines = markdown.split("\n")
    closing_tags = {line.strip() for line in lines if line.lstrip().startswith("</")}
    written, boxes, fence = [], list[_Box](), ""
    for line in lines:
        if not (text := line.strip()):
            written.append("" if boxes else line)
            continue
        indent = len(line) - len(line.lstrip(" "))
        if not fence and _closes(boxes, text, indent):
            written.append("")
            continue
        shift = min(boxes[-1].shift, indent) if boxes else 0
        if not fence and (opening := _opening(text, closing_tags)):
            written += ["", " " * (indent - shift) + opening[0], ""]
            boxes.append(_Box(opening[1], indent, shift))
        else:
            written.append(line[shift:])
            fence = _fence_after(text, fence)
    return "\n".join(written)


def _closes(boxes: list[_Box], text: str, indent: int) -> bool:
    """Leaves the boxes that end at this line, and measures one that it is the first of. True for a closing tag."""
    while boxes and not boxes[-1].end and indent <= boxes[-1].indent:
        boxes.pop()
    if boxes and text == boxes[-1].end:
        boxes.pop()
        return True
    if boxes and not (box := boxes[-1]).is_measured:
        box.shift, box.is_measured = box.shift + max(indent - box.indent, 0), True
    return False


def _opening(text: str, closing_tags: set[str]) -> tuple[str, str] | None:
    """The line that names the box, and its closing tag."""
    if (found := _ADMONITION.fullmatch(text)) and (name := " ".join(" ".join(found.groups("")).split())):
        return f"**{name[0].upper()}{name[1:]}**", ""
    if not (found := _COMPONENT.fullmatch(text)) or "</" in text or (end := f"</{found[1]}>") not in closing_tags:
        return None
    if title := _ONLY_TITLE.fullmatch(found[2]):
        return f"**{title[1].strip()}**", end
    return f"`` {text} ``" if found[2] else f"**{found[1]}**", end


def _fence_after(text: str, fence: str) -> str:
    """The marks of the code block that is open after this line."""
    if fence:
        return "" if text.startswith(fence) and not text.strip(fence[0]) else fence
    return found[0] if (found := _FENCE.match(text)) else ""
