"""Reading the data that platforms put into their pages and endpoints, which may have any shape."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from html import escape
from typing import Any

from webtoskill import urls
from webtoskill.content.dom.document import FROM_SOURCE, Document, parse
from webtoskill.content.dom.tree import Element, holds, select, text_of
from webtoskill.errors import WebToSkillError
from webtoskill.platforms.markup import TITLE
from webtoskill.records.reading import MenuEntry

Node = dict[str, Any]

NO_TEXT = "its text comes only with scripts; allow one with --render auto"


def from_json(text: str | bytes) -> Any:
    """The value that the text starts with, or None."""
    with suppress(ValueError, RecursionError):
        text = text.decode("utf-8-sig") if isinstance(text, bytes) else text
        return json.JSONDecoder(strict=False).raw_decode(text.lstrip())[0]
    return None


def value_at(data: Any, *path: str) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def text_at(data: Any, *path: str) -> str:
    value = value_at(data, *path)
    return str(value) if type(value) in (str, int, float) else ""


def nodes_at(data: Any, *path: str) -> list[Node]:
    value = value_at(data, *path)
    return [node for node in value if isinstance(node, dict)] if isinstance(value, list) else []


def flattened(nodes: list[Node], *keys: str) -> list[tuple[Node, int]]:
    """A tree in reading order: each node with the index of its parent, or -1. Children are under one of `keys`."""
    found: list[tuple[Node, int]] = []
    stack = [(node, -1) for node in reversed(nodes)]
    while stack:
        found.append(stack.pop())
        children = next(filter(None, (nodes_at(found[-1][0], key) for key in keys)), [])
        stack += [(child, len(found) - 1) for child in reversed(children)]
    return found


def menu_of(tree: list[tuple[Node, int]], address: Callable[[Node], str]) -> list[MenuEntry]:
    return [MenuEntry(urls.clean(address(node)) or "", text_at(node, "title"), parent) for node, parent in tree]


def parent_indexes(levels: Iterable[int]) -> list[int]:
    """For the rows of an indented list, the index of the row above each, or -1."""
    found: list[int] = []
    above: list[tuple[int, int]] = []
    for index, level in enumerate(levels):
        while above and above[-1][0] >= level:
            above.pop()
        found.append(above[-1][1] if above else -1)
        above.append((level, index))
    return found


def parse_leniently(html: str, url: str) -> Document:
    """Parses the HTML, or gives an empty document: conversion reports the fault later, as that page's failure."""
    try:
        return parse(html, url)
    except WebToSkillError:
        return parse("", url)


def first_with_content(document: Document, *selectors: str) -> Element | None:
    """The first match that has text or a picture."""
    matches = (match for css in selectors for match in select(document.body, css))
    return next((match for match in matches if text_of(match) or holds(match, "img")), None)


def article(title: str, body: str) -> str:
    """Wraps a platform's own text in the element that its profile's `body` names first."""
    opening = body.lstrip().removeprefix(f"<h1>{escape(title, quote=False)}</h1>")
    return f"<article {FROM_SOURCE}><h1 {TITLE}>{escape(title)}</h1>{opening}</article>"


def static_document(site_title: str, content: str) -> str:
    """A whole document without scripts, so that the crawler never renders it."""
    return f"<!doctype html><title>{escape(site_title)}</title><body>{content}"


def link_list(entries: Iterable[MenuEntry]) -> str:
    """A list of links, as the body of a page that only groups other pages."""
    items = (f'<li><a href="{escape(entry.url)}">{escape(entry.label)}</a></li>' for entry in entries if entry.url)
    return f"<ul>{''.join(items)}</ul>"
