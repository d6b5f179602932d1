"""Finds the names that a page defines (functions, options, settings, endpoints) and the anchor of each."""

from __future__ import annotations

import re
from collections.abc import Mapping
from html import unescape

from ..headings import plain
from .name_syntax import ENDPOINT, Kind, looks_like_code, name_in_id
from .signatures import declared_names

TERM_START = 200  # characters, in which a term has its name
LONGEST_SYNOPSIS = 80  # lines
MOST_TITLE_WORDS = 4  # `ALTER TEXT SEARCH PARSER` is a name; a longer title is a sentence

# The name with every qualifier that the page gives it, its line, its kind, and its id on the live page or "".
Definition = tuple[str, int, Kind, str]

_LINK = r"\[[^\]\n]*\]\([^)\n]*\)"
# The lines that may define a name. This runs over every page, so it leaves out as many others as it cheaply can.
_CANDIDATE = re.compile(
    r"\n(?=[-|`* >GPDOo])(?P<indent>[ >]*)(?:"
    rf"- (?!{_LINK}(?:, {_LINK})*\n\n?(?: *- |#))(?P<item>.+(?:(?<=  )\n *[`*\w-].*)*)"
    r"(?P<body>(?=\n[ >]*\n(?P=indent)  ))?"
    r"|\| (?P<cell>[^ \n]+(?: \(.*?)?|[`*\[].*?)(?: \||<br>)(?!.*\n[ >]*\| --- )"
    r"|(?P<line>(?:[`*]*(?:GET|POST|PUT|PATCH|DELETE)\b|\**[Oo]peration ?I[Dd]|\**`[^`\n]+`\**(?= [(→]|\n)"
    r"|\*\*(?=.{1,200}(?:\*\*|  )\n)).*))"
)
_HEADING_THAT_POINTS = re.compile(r"\n##+ (\[.*\]\([\w.-]+\.md[^)\n]*\))(?=\n)")  # at another page, as in a summary
_PROTOTYPE = re.compile(r"^[ >]*(?!return |await |new |[A-Z]+ [A-Z]+ )(?:\w+[\s*&>]+){1,5}(\w+) ?\(", re.MULTILINE)
_NO_DECLARATION = re.compile(r"[={'\"$]|>>>")
# Headings that group the members of a class, and are no part of their names.
_MEMBERS = re.compile(r"Methods|Properties|Attributes|Fields|Functions|Constructors|Accessors|Events|\w+ Details?")
_LEADING_NAME = re.compile(r"[\[*]*`([^`]+)`|\*\*([^*]+)\*\*")
_OPERATION_ID = re.compile(r"operation ?id\W+([\w./-]+)", re.IGNORECASE)
_SECTION_NUMBER = re.compile(r"^(?:Chapter |Appendix )?[A-Z\d]\d*(?:\.\d+)*\.?\s(?<=[\d.]\s)")
# In a snapshot: a term, or another block that has an id or starts with one, and its first line.
_SNAPSHOT_BLOCK = re.compile(
    r"<(?:dt\b|(?:tr|td|li|p|div)(?= id=|>\s*<(?:a|code) id=))"
    r"((?:[^<]{1,200}|<(?!/(?:dt|td|li|p|div)>|br>|p>|[uod]l\b)){1,60})"
)
_TAG = re.compile(r"<[^>]*>?")


class _Anchors:
    """The ids of a snapshot's terms and blocks, found by their text. A term without an id has ""."""

    def __init__(self, snapshot: str) -> None:
        self._by_text: dict[str, list[str]] = {}
        for block in reversed(_SNAPSHOT_BLOCK.findall(snapshot)):
            anchor = block.partition(' id="')[2].partition('"')[0]
            self._by_text.setdefault(self._key(unescape(_TAG.sub("", f"<{block}"))), []).append(unescape(anchor))

    def __bool__(self) -> bool:
        return bool(self._by_text)

    def take(self, text: str) -> str | None:
        """The id of the next block with this text, or None if the snapshot has no such block."""
        waiting = self._by_text.get(self._key(text)) if self._by_text else None
        return waiting.pop() if waiting else None

    @staticmethod
    def _key(text: str) -> str:
        return "".join(text[:90].split())[:40]


def _qualified(name: str, anchor: str, owner: str) -> str:
    """The name as its id spells it (`put` has the id `queue.Queue.put`), else below the name that it stands under."""
    own = name.lstrip(".")
    if anchor.endswith(f".{own}"):
        return anchor
    return f"{owner}.{own}" if owner and own.isidentifier() else name


def names_in_headings(
    ids: Mapping[str, str], outline: list[tuple[int, int, str, str]], markdown: str
) -> list[Definition]:
    """`outline` is the page's headings, and `ids` has their anchors."""
    defined: list[Definition] = []
    pointers = set(map(plain, _HEADING_THAT_POINTS.findall(markdown)))
    owners: list[tuple[int, str]] = []  # the names in the headings above, with their levels
    for line, level, heading, slug in outline:
        if heading in pointers:
            continue
        text, anchor = _SECTION_NUMBER.sub("", heading[:500]), ids.get(slug, "")
        names, kind = declared_names(text, anchor), Kind.TITLE if level == 1 else Kind.HEADING
        while owners and owners[-1][0] >= level:
            owners.pop()
        for name in names:
            defined.append((_qualified(name, anchor, ".".join(owner for _, owner in owners)), line, kind, anchor))
        if names and " " not in names[0] and not _MEMBERS.fullmatch(text):
            owners.append((level, names[0]))
        elif not names and level == 1 and 0 < len(text.split()) <= MOST_TITLE_WORDS:
            defined.append((text, line, kind, anchor))
    return defined


def names_in_prototypes(lines: list[str], code: list[tuple[int, int]]) -> list[Definition]:
    """The functions of code blocks that only declare, as a C library's synopses do."""
    defined: list[Definition] = []
    for first, end in code:
        if end - first > LONGEST_SYNOPSIS or _NO_DECLARATION.search(text := "\n".join(lines[first + 1 : end - 1])):
            continue
        for found in _PROTOTYPE.finditer(text):
            if looks_like_code(found[1]):
                defined.append((found[1], first + 1 + text.count("\n", 0, found.start()), Kind.ITEM, ""))
    return defined


def names_in_text(markdown: str, code: list[bool], snapshot: str) -> list[Definition]:
    """The names in terms, rows and signatures. `code` says for each line whether it is in a code block."""
    defined: list[Definition] = []
    anchors = _Anchors(snapshot)
    owners: list[tuple[int, str]] = []  # the names in the terms above, with their indents
    line = position = 0
    for found in _CANDIDATE.finditer(markdown):
        indent, item, body, cell, alone = found.groups()
        line += markdown.count("\n", position, position := found.start() + 1)
        if code[line]:
            if alone and not code[line - 2] and ENDPOINT.match(alone):  # a request that opens a code block
                defined.append((declared_names(alone)[0], line, Kind.ROW, ""))
            continue
        names, kind, anchor = _in_item(item, body is not None, anchors) if item else _in_line(cell, alone, anchors)
        while owners and owners[-1][0] >= len(indent):
            owners.pop()
        if names:
            names = [_qualified(name, anchor, owners[-1][1] if owners else "") for name in names]
            defined += [(name, line, kind, anchor) for name in names]
            if kind is Kind.TERM:
                owners.append((len(indent), names[0]))
    return defined


def _in_item(item: str, has_body: bool, anchors: _Anchors) -> tuple[list[str], Kind, str]:
    """The names, kind and anchor of a list item. A term may have a line for each form, as `-j` and `--jobs` do."""
    is_sentence = not has_body and item.endswith((".", "。"))
    if not is_sentence and (anchors or has_body):
        texts = [_plain(part.strip()) for part in item.split("\n")] if "\n" in item else [_plain(item.strip())]
        anchor = anchors.take(texts[0])
        if anchor is not None or (has_body and item[0] in "`*"):
            return _names_in_term(texts, anchor or ""), Kind.TERM, anchor or ""
    leading = _LEADING_NAME.match(item)
    return declared_names(leading[1] or plain(leading[2])) if leading else [], Kind.ITEM, ""


def _names_in_term(lines: list[str], anchor: str) -> list[str]:
    """Where the syntax is unusual, as a function pointer's is, the term's id says which word is the name."""
    names, own = [name for text in lines for name in declared_names(text, anchor)], name_in_id(anchor)
    is_missed = own and not any(name.endswith(own) for name in names) and own in re.findall(r"\w+", lines[0])
    return [own] if is_missed else names


def _in_line(cell: str | None, alone: str, anchors: _Anchors) -> tuple[list[str], Kind, str]:
    """The same for a row's first cell, or for a line that is an endpoint, an operation's id or a bare signature."""
    text = _plain(cell or alone)
    if not cell and (operation := _OPERATION_ID.fullmatch(text)):
        return [operation[1]], Kind.ROW, ""
    if not cell and alone.startswith("**") and "`" not in alone and not ENDPOINT.fullmatch(text):
        return [*filter(looks_like_code, declared_names(text.rstrip(";")))], Kind.ROW, ""  # a signature in bold
    declares = cell or ENDPOINT.fullmatch(text) or ("`" in alone and "(" in text and alone[-1] not in ".:。")
    return declared_names(text) if declares else [], Kind.ROW, anchors.take(text) or ""


def _plain(markdown: str) -> str:
    """The text of a term's start. The usual term opens with a code span, which needs no parsing."""
    if markdown.startswith("`") and (end := markdown.find("`", 1)) > 1:
        rest = markdown[end + 1 :]
        return markdown[1:end] + (rest and plain(f"x{rest[:TERM_START]}")[1:])  # the x keeps a leading space
    return markdown if markdown.isalnum() else plain(markdown[:TERM_START])
