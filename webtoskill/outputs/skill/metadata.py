"""The metadata file: what a skill says about itself."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.portable.text import clip, printable
from webtoskill.store import files
from webtoskill.store.crawl import Row

LONGEST_NAME = 50
LONGEST_DESCRIPTION = 500
MOST_GROUPS = 12
RESERVED_IN_NAMES = re.compile("claude|anthropic")  # claude.ai refuses these
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_NAME_RULE = f"use lowercase letters, digits and single hyphens, at most {LONGEST_NAME} characters"
# What YAML forbids, and the marks that reverse the direction of text.
_NOT_FOR_YAML = re.compile(r"[\ud800-\udfff\ufeff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


class TopicGroup(TypedDict):
    name: str
    summary: str
    query_terms: list[str]
    page_urls: list[str]


class Alias(TypedDict):
    canonical: str
    aliases: list[str]


class Metadata(TypedDict):
    name: str
    title: str
    description: str
    source_summary: str
    topic_groups: list[TopicGroup]
    aliases: NotRequired[list[Alias]]
    coverage_notes: NotRequired[list[str]]


@dataclass(frozen=True)
class Many:
    each: "Rule"
    most: int
    least: int = 0


Rule = int | Many | dict[str, "Rule"]  # a number is the length of the longest text
RULES: dict[str, Rule] = {
    "name": LONGEST_NAME,
    "title": 80,
    "description": LONGEST_DESCRIPTION,
    "source_summary": 1200,
    "topic_groups": Many(
        {"name": 80, "summary": 300, "query_terms": Many(80, 10), "page_urls": Many(8000, 3)}, MOST_GROUPS, least=1
    ),
    "aliases": Many({"canonical": 80, "aliases": Many(80, 10)}, 20),
    "coverage_notes": Many(300, 10),
}


def load(path: Path, rows: Sequence[Row] | None = None) -> Metadata:
    """The checked metadata, or an error listing every wrong field. With `rows`, each page URL must be among them."""
    problems: list[str] = []
    fields = _checked(_parse(path), RULES, "", problems)
    if fields["name"] and not _NAME.fullmatch(fields["name"]):
        problems.append(f"name: {_NAME_RULE}")
    if rows is not None:
        problems += [f"{field}: {url} is not a URL in the index" for field, url in match_pages(fields, rows)]
    if problems:
        raise WebToSkillError(
            f"{path} is not valid metadata; correct these fields and run the command again:\n- " + "\n- ".join(problems)
        )
    return cast("Metadata", fields)


def is_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and bool(_NAME.fullmatch(text))


def check_name(name: str) -> None:
    if not is_name(name):
        raise WebToSkillError(f"{name!r} cannot name a skill; {_NAME_RULE}.")


def dump(metadata: Metadata) -> str:
    return json.dumps(metadata, ensure_ascii=False, indent=2) + "\n"


def one_line(text: str) -> str:
    """`text` on one line, without characters that YAML forbids or that hide other text."""
    return " ".join(_NOT_FOR_YAML.sub(" ", printable(text)).split())


def shortened(text: str, limit: int) -> str:
    """`text` in at most `limit` characters: up to a late end of a sentence, else of a clause, else of a word."""
    if len(text) <= limit:
        return text
    for boundary, mark in ((r"[.!?]”?(?= )|[。！？]”?", ""), (r"(?=[,;] |[，；、])", "…"), ("(?= )", "…")):
        cuts = [found.end() for found in re.finditer(boundary, text[: limit + 1]) if found.end() + len(mark) <= limit]
        if cuts and cuts[-1] >= limit * 2 // 3:
            return text[: cuts[-1]] + mark
    return clip(text, limit)


def match_pages(metadata: Metadata, rows: Sequence[Row]) -> list[tuple[str, str]]:
    """Respells each page URL as the index has it, and removes and returns those that it lacks, with their fields."""
    exact = {row["url"] for row in rows}
    if all(url in exact for group in metadata["topic_groups"] for url in group["page_urls"]):
        return []
    known = {urls.page_key(url): url for url in exact}
    unknown = []
    for number, group in enumerate(metadata["topic_groups"]):
        typed, group["page_urls"] = group["page_urls"], []
        for position, url in enumerate(typed):
            if found := known.get(_page_key(url)):
                group["page_urls"].append(found)
            elif url:
                unknown.append((f"topic_groups[{number}].page_urls[{position}]", url))
    return unknown


def _page_key(typed: str) -> str:
    try:
        return urls.page_key(urls.from_user(typed))
    except WebToSkillError:
        return ""


def _parse(path: Path) -> object:
    def each_key_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
        fields: dict[str, object] = {}
        for key, value in pairs:
            if fields.setdefault(key, value) != value:
                raise WebToSkillError(f"{path}: the field {key!r} is given twice in one object; keep one.")
        return fields

    try:
        parsed = json.loads(files.read_text(path), object_pairs_hook=each_key_once)
    except json.JSONDecodeError as error:
        raise WebToSkillError(
            f"{path}, line {error.lineno}, column {error.colno}: this is not JSON ({error.msg}); "
            "use straight double quotes, and no comments or trailing commas."
        ) from None
    except (RecursionError, ValueError):
        parsed = None
    if not isinstance(parsed, dict):
        raise WebToSkillError(f"{path} is not metadata; write one JSON object with {', '.join(RULES)}.")
    return parsed


def _checked(value: object, rule: Rule, field: str, problems: list[str]) -> Any:
    """`value` in the shape of `rule`, whatever it was; each thing wrong with it is added to `problems`."""
    problems += (f"{field}: {fault}" for fault in _faults(value, rule))
    if isinstance(rule, int):
        return one_line(value) if isinstance(value, str) else ""
    if isinstance(rule, Many):
        items = value[: 2 * rule.most] if isinstance(value, list) else []
        return [_checked(item, rule.each, f"{field}[{number}]", problems) for number, item in enumerate(items)]
    if not isinstance(value, dict):
        return {name: _checked(None, part, name, []) for name, part in rule.items()}
    prefix = field and f"{field}."
    problems += (
        f"{prefix}{clip(one_line(name), 40)}: unknown field; the fields here are {', '.join(rule)}"
        for name in value
        if name not in rule and name != "$schema"
    )
    return {name: _checked(value.get(name), part, prefix + name, problems) for name, part in rule.items()}


def _faults(value: object, rule: Rule) -> Iterator[str]:
    if isinstance(rule, dict):
        if not isinstance(value, dict):
            yield f"must be an object with {', '.join(rule)}"
    elif isinstance(rule, Many):
        if not isinstance(value, list | None):
            yield "must be a list"
        elif not rule.least <= len(value or []) <= rule.most:
            yield f"has {len(value or [])} entries; give {rule.least} to {rule.most}"
    elif not isinstance(value, str | None):
        yield "must be text"
    elif not (length := len(one_line(value or ""))):
        yield "is required and cannot be empty"
    elif length > rule:
        yield f"has {length} characters; the limit is {rule}"
