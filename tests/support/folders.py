"""Reading a folder of Markdown as its users do."""

import json
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def text(path):
    return path.read_text(encoding="utf-8")


def split(path):
    """The front matter's fields, and the text after it."""
    _, front, body = text(path).split("---\n", 2)
    fields = (line.split(": ", 1) for line in front.splitlines())
    return {name: json.loads(value) for name, value in fields}, body.removeprefix("\n")


def broken_links(folder):
    broken = []
    for path in folder.rglob("*.md"):
        for token in (
            child for block in MarkdownIt().enable("table").parse(text(path)) for child in block.children or ()
        ):
            target = urlsplit(token.attrs.get("href") or token.attrs.get("src") or "")
            if target.path and not target.scheme and not (path.parent / unquote(target.path)).is_file():
                broken.append((path.name, target.path))
    return broken


def pages_in(folder):
    return [name for name in listing(folder) if name.endswith(".md") and "README" not in name]
