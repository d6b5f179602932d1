"""Finds the names that a page defines (functions, options, settings, endpoints) and the anchor of each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from html import unescape
from itertools import compress, count
from typing import Any, NamedTuple

from ..headings import code_lines, plain
from .name_syntax import ENDPOINT, Kind, looks_like_code, name_parts

LONGEST_NAME = 120
MOST_TITLE_WORDS = 4  # `ALTER TEXT SEARCH PARSER` is a name; a longer title is a sentence

# A list item or a table row, or a line that starts with code, bold text or an HTTP method.
_CANDIDATE = re.compile(r"([ >]*)(- |\| |(?=`|\*\*|[Oo]peration ?I[Dd]|(?:GET|POST|PUT|PATCH|DELETE) ))")
_LEADING_CODE = re.compile(r"[\[*]*`([^`]+)`(?:\]\([^)]*\))?\**(.*)")
_ONLY_LINKS = re.compile(r"(?:\[(?:(?!\]\().)*\]\([^)]*\)[, ]*)+")
_OPERATION_ID = re.compile(r"operation ?id\W+([\w./-]+)", re.IGNORECASE)
_FLAG = re.compile(r"(?<![^\s,|/])--?\w[\w.-]*")
_GO_RECEIVER = re.compile(r"^func \((?:\w+ )?\*?(\w+)[^)]*\) ")
_AFTER_NAME = re.compile(r"\(|[?!]?(?:: |:$| ?=)|：| [–—-] |(?<![.\s])<|\[")
_ARGUMENTS = re.compile(r"(?:<[^(]*>)?\(")
_NAME = re.compile(r"[*&]*([.$@:]{0,2}[A-Za-z_][\w.:#<>*$/-]*)[?!]?")
_DECLARATION = re.compile(
    r"class|exception|interface|struct|enum\w*|trait|type\w*|const\w*|var\w*|property|function|macro|module|namespace",
    re.IGNORECASE,
)
_SECTION_NUMBER = re.compile(r"^(?:Chapter |Appendix )?[A-Z\d]\d*(?:\.\d+)*\.?\s(?<=[\d.]\s)")
# In a snapshot: a term, or another block that has an id or starts with one, and its first line.
_SNAPSHOT_BLOCK = re.compile(
    r"<(?:dt\b|(?:tr|td|li|p|div)(?= id=|><(?:a|code) id=))(.{1,3000}?)(?=</(?:dt|td|li|p|div)>|<br>|<p>|<[uod]l)",
    re.DOTALL,
)
_TAG = re.compile(r"^[^>]*>|<[^>]*>")
_ID = re.compile(r' id="([^"]*)"')
_NOT_LETTERS = re.compile(r"[\W_]+")


class Definition(NamedTuple):
    name: str  # with every qualifier that the page gives it
    line: int
    kind: Kind
    anchor: str  # the id on the live page, or ""


def definitions(
    row: Mapping[str, Any], lines: list[str], outline: list[tuple[int, int, str, str]], snapshot: str
) -> list[Definition]:
    found = [*_in_headings(row, lines, outline), *_in_text(lines, _anchors(snapshot))]
    return [definition for definition in found if len(definition.name) <= LONGEST_NAME]


def declared_names(text: str, anchor: str = "") -> list[str]:
    """The names that a signature, a term or a heading declares. Prose declares none."""
    if endpoint := ENDPOINT.match(text):
        return [f"{endpoint[1].upper()} {endpoint[2]}"]
    if text.startswith("-"):
        return _FLAG.findall(text.replace("[no-]", ""))
    if text.startswith("func ("):
        text = _GO_RECEIVER.sub(r"\1.", text)
    after = _AFTER_NAME.search(text)
    head = text[: after.start()] if after else text
    words = head.split()
    if len(words) > 1 and all(word.endswith(",") for word in words[:-1]):
        words = [word.rstrip(",") for word in words]
    elif len(words) > 1:
        is_call = bool(_ARGUMENTS.match(text, len(head.rstrip())))
        words = words[-1:] if is_call or _is_declaration(words, anchor) else _translated_name(words)
    return [name[1].rstrip(".:") for name in map(_NAME.fullmatch, words) if name]


def _is_declaration(words: list[str], anchor: str) -> bool:
    """Whether the words before the last only say what it is, as in `class Queue` or `int max_size`."""
    if anchor.endswith(f".{words[-1].lstrip('*&')}"):
        return True
    return len(words) <= 3 and (looks_like_code(words[-1]) or bool(_DECLARATION.fullmatch(words[0])))


def _translated_name(words: list[str]) -> list[str]:
    """The name in a heading such as "Button 按钮"."""
    return words[:1] if len(words) == 2 and not words[1].isascii() else []


def _qualified(name: str, anchor: str, owner: str) -> str:
    """The name as its id spells it (`put` has the id `queue.Queue.put`), else below the name that it stands under."""
    if anchor.endswith("." + name.lstrip(".")):
        return anchor
    is_bare = name[0] not in "-/" and len(name_parts(name)) == 1
    return f"{owner}.{name.lstrip('.')}" if owner and is_bare else name


def _in_headings(
    row: Mapping[str, Any], lines: list[str], outline: list[tuple[int, int, str, str]]
) -> Iterator[Definition]:
    owners: dict[int, str] = {}  # by heading level
    for line, level, text, slug in outline:
        text, anchor = _SECTION_NUMBER.sub("", text[:500]), row.get("heading_ids", {}).get(slug, "")
        names = declared_names(text, anchor)
        if not names and lines[line].count("`") == 2 and len(text.split()) <= 3:  # "The `timeout` option"
            names = declared_names(lines[line].split("`")[1])
        owners = {above: name for above, name in owners.items() if above < level}
        owner = ".".join(owners.values())
        kind = Kind.TITLE if level == 1 else Kind.HEADING
        yield from (Definition(_qualified(name, anchor, owner), line, kind, anchor) for name in names)
        if names and " " not in names[0]:
            owners[level] = names[0]
        elif not names and level == 1 and 0 < len(text.split()) <= MOST_TITLE_WORDS:
            yield Definition(text, line, kind, anchor)


def _in_text(lines: list[str], anchors: dict[str, list[str]]) -> Iterator[Definition]:
    is_code = list(code_lines(lines))
    owners: dict[int, str] = {}  # the open terms, by indent
    item, broken, kind, anchor = -2, 0, Kind.ITEM, ""  # the last list item's line, and its further lines
    for number in compress(count(), map(_CANDIDATE.match, lines)):
        start = _CANDIDATE.match(lines[number])
        assert start
        rest, indent = lines[number][start.end() :][:2000], len(start[1])
        if is_code[number]:
            opens_block = "```" in lines[number - 1] and ENDPOINT.match(rest)
            yield from (Definition(name, number, Kind.ROW, "") for name in declared_names(rest) if opens_block)
            continue
        if not start[2] and item == number - 1 - broken and lines[number - 1].endswith("  "):
            broken += 1  # a term that goes on after a line break, such as an option's long form
            yield from (Definition(name, item, kind, anchor) for name in declared_names(plain(rest), anchor))
            continue
        item, broken = number if start[2] == "- " else -2, 0
        text, kind, anchor = _declaration(start[2], rest, lines[number + 1 : number + 3], indent, anchors)
        names = declared_names(text, anchor) if text else []
        owners = {above: name for above, name in owners.items() if above < indent}
        names = [_qualified(name, anchor, owners[max(owners)] if owners else "") for name in names]
        yield from (Definition(name, number, kind, anchor) for name in names)
        if names and kind is Kind.TERM and names[0][0] != "-":
            owners[indent] = names[0]


def _declaration(
    marker: str, rest: str, following: list[str], indent: int, anchors: dict[str, list[str]]
) -> tuple[str, Kind, str]:
    """The text in which a line may declare a name (or ""), the kind of that definition, and its anchor."""
    if marker == "| ":
        is_header = "| --- |" in "".join(following[:1])
        cell = "" if is_header else plain(rest.partition(" | ")[0].partition("<br>")[0]).rstrip(" |")
        return cell, Kind.ROW, _take(anchors, cell) or ""
    below = "".join(following[1:])
    has_body = below[indent : indent + 2] == "  " and not following[0].strip(" >")
    is_followed_by_text = has_body and not below.lstrip(" >").startswith("- ")
    if marker and _ONLY_LINKS.fullmatch(rest) and not is_followed_by_text:
        return "", Kind.ITEM, ""  # an entry of a table of contents
    text = plain(rest)
    anchor = _take(anchors, text)
    if marker and (anchor is not None or (has_body and rest.startswith(("`", "**")))):
        return text, Kind.TERM, anchor or ""
    code = _LEADING_CODE.match(rest)
    if marker:
        return (code[1] if code else text if rest.startswith("**") else ""), Kind.ITEM, ""
    return _standalone(text, code), Kind.ROW, anchor or ""


def _standalone(text: str, code: re.Match[str] | None) -> str:
    """What a paragraph declares: an endpoint, an operation's id, or a signature with no sentence after it."""
    if operation := _OPERATION_ID.fullmatch(text):
        return operation[1]
    if ENDPOINT.fullmatch(text):
        return text
    is_signature = code and "(" in text and code[2][:2] in ("", " (", " →") and not text.endswith((".", ":", "。"))
    return text if is_signature else ""


def _anchors(snapshot: str) -> dict[str, list[str]]:
    """The ids of a snapshot's terms and blocks by their text, last first. A term without an id has ""."""
    anchors: dict[str, list[str]] = {}
    for block in reversed(_SNAPSHOT_BLOCK.findall(snapshot)):
        found = _ID.search(block)
        anchors.setdefault(_letters(unescape(_TAG.sub("", block))), []).append(unescape(found[1]) if found else "")
    return anchors


def _take(anchors: dict[str, list[str]], text: str) -> str | None:
    """The id of the next block with this text, or None if the snapshot has no such block."""
    waiting = anchors.get(_letters(text)) if anchors else None
    return waiting.pop() if waiting else None


def _letters(text: str) -> str:
    """Enough of a text to match its Markdown with its HTML."""
    return _NOT_LETTERS.sub("", text[:150])[:50]
