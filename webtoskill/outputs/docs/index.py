"""The README files of a collection."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from urllib.parse import quote

from webtoskill.content.write.inline import escaped
from webtoskill.portable.headings import code_lines, plain

EXCERPT_LENGTH = 150
_LANGUAGE_NAMES = {"en": "English", "ua": "Українська", "zh": "中文"}
_NOT_PROSE = re.compile(r"[#>|<]|!\[|\[!\[|\$\$|([-*+]|\d+[.)]) |---|\s")


@dataclass
class Entry:
    name: str  # of the file
    title: str
    excerpt: str
    children: list["Entry"] = field(default_factory=list)


def excerpt(markdown: str) -> str:
    """The first paragraph, cut at a word."""
    lines = markdown.split("\n")
    prose = ("" if is_code else line for line, is_code in zip(lines, code_lines(lines), strict=True))
    blocks = (list(block) for is_text, block in groupby(prose, lambda line: bool(line.strip())) if is_text)
    paragraphs = (
        plain(" ".join(line.rstrip("\\") for line in block)[:2000])
        for block in blocks
        if not _NOT_PROSE.match(block[0])
    )
    text = " ".join(next(filter(None, paragraphs), "").split())
    if len(text) <= EXCERPT_LENGTH:
        return text
    # Chinese has no spaces to cut at.
    return re.sub(r" \S{0,30}$", "", text[: EXCERPT_LENGTH + 1])[:EXCERPT_LENGTH].rstrip(" .,;:") + "..."


def head(title: str, source: str, date: str) -> str:
    return f"# {escaped(title)}\n\n- Source: <{source}>\n- Fetched: {date}\n"


def with_pages(readme: str, entries: list[Entry]) -> str:
    """A language's README with the pages that it does not link yet."""
    return _extended(readme, "## Pages", list(_items(entries, _linked(readme), "")))


def with_languages(readme: str, languages: list[str]) -> str:
    """The root README with the languages that it does not link yet."""
    linked = _linked(readme)
    new = [code for code in languages if linked.isdisjoint((code, f"{code}/README.md"))]
    readme = _extended(
        readme, "## Languages", [f"- [{_LANGUAGE_NAMES.get(code, code)}]({code}/README.md)" for code in new]
    )
    return f"{readme}\nThe Ukrainian version, in `ua/`, is the canonical one.\n" if "ua" in new else readme


def _items(entries: list[Entry], linked: set[str], indent: str) -> Iterator[str]:
    for entry in entries:
        if is_new := linked.isdisjoint((entry.name, quote(entry.name))):
            summary = f" — {escaped(entry.excerpt)}" if entry.excerpt else ""
            yield f"{indent}- **[{escaped(entry.title, in_label=True)}]({quote(entry.name)})**{summary}"
        yield from _items(entry.children, linked, indent + "  " * is_new)


def _linked(readme: str) -> set[str]:
    return {target.rstrip("/") for target in re.findall(r"\]\((?:\./)?([^\s()#\]]+)", readme)}


def _extended(readme: str, heading: str, items: list[str]) -> str:
    """Adds to the end of the list under the heading, and leaves every other line as it is."""
    if not items:
        return readme
    lines = readme.rstrip("\n").split("\n")
    if heading not in lines:
        lines += ["", heading]
    end = start = lines.index(heading) + 1
    for number, line in enumerate(lines[start:], start + 1):
        if line.startswith("#"):
            break
        if line.startswith(("- ", "* ", "  ")):
            end = number
    lines[end:end] = items if end > start else ["", *items]
    return "\n".join(lines) + "\n"
