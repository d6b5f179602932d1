"""What `docs` asks. Each question has an option that answers it, and only a terminal is asked."""

import os
import re
import select
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

import click

from webtoskill import urls
from webtoskill.cli.display.progress import Progress, say
from webtoskill.discovery.routes.breadth_first import Node
from webtoskill.errors import WebToSkillError
from webtoskill.portable.text import clip
from webtoskill.scratch import STOPPED

Answer = TypeVar("Answer")
_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


def numbers_in(selection: str, count: int) -> list[int]:
    """The numbers, from 1 to `count`, that an answer such as `1,3,5-8` names."""
    if (text := selection.strip().lower()) in ("all", "none"):
        return list(range(1, count + 1)) if text == "all" else []
    return sorted({number for span in _spans(text, count) for number in span})


def check_selection(selection: str) -> None:
    """For an option, before the links are known."""
    if selection.strip().lower() not in ("all", "none"):
        _spans(selection, sys.maxsize)


def _spans(text: str, count: int) -> list[range]:
    tight = "-".join(side.strip() for side in re.split("[-–]", text))
    spans = []
    for part in re.findall(r"[^,，、\s]+", tight) or [text]:
        if not (found := _RANGE.fullmatch(part)) or not 0 < int(found[1]) <= int(found[2] or found[1]):
            raise WebToSkillError(f"{part!r} is not a selection; give numbers such as 1,3,5-8, or all, or none.")
        spans.append(range(int(found[1]), int(found[2] or found[1]) + 1))
        if spans[-1][-1] > count:
            raise WebToSkillError(f"There is no link {spans[-1][-1]}; select from 1 to {count}.")
    return spans


class Asker:
    def __init__(self, selections: tuple[str, ...], follow_redirect: bool, progress: Progress) -> None:
        self._selections, self._follow_redirect, self._progress = selections, follow_redirect, progress
        self._is_terminal = bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()
        self._answered: set[tuple[str, int]] = set()

    def existing(self, folder: Path) -> str:
        if not self._is_terminal:
            raise WebToSkillError(f"{folder} already has Markdown; pass --existing overwrite, merge or new.")
        say(f"{folder} already has Markdown: overwrite it, merge (keep it and add what is new), or use a new folder?")
        return self._ask("overwrite, merge or new", lambda text: _one_of(text, "overwrite", "merge", "new"))

    def follow(self, url: str, target: str) -> bool:
        if self._follow_redirect:
            return True
        if not self._is_terminal:
            raise WebToSkillError(f"{url} redirects to another host, {target}; pass --follow-redirect to go there.")
        self._progress.clear()
        say(f"{url} redirects to another host: {target}")
        return self._ask("Follow it? yes or no", lambda text: _one_of(text, "yes", "no"), default="no") == "yes"

    def select(self, found: list[Node]) -> list[Node]:
        language, depth = found[0].scope.language, found[0].depth
        if self._selections or not self._is_terminal:
            selection = self._selections[depth - 1] if depth <= len(self._selections) else "all"
            # Numbers mean the first list, not links that the browser adds later.
            if (language, depth) in self._answered and selection.strip().lower() != "all":
                return []
            self._answered.add((language, depth))
            numbers = numbers_in(selection, len(found))
        else:
            self._progress.clear()
            say(f"Links found at depth {depth} ({language}):")
            for number, node in enumerate(found, 1):
                path = unquote(node.url.removeprefix(urls.origin(node.url))).rstrip("/") or "/"
                say(f"{number:>4}. {clip(path, 200)}  {clip(node.text, 80)}".rstrip())
            numbers = self._ask("Select (1,3,5-8, all or none)", lambda text: numbers_in(text, len(found)), "all")
        return [found[number - 1] for number in numbers]

    def _ask(self, question: str, read: Callable[[str], Answer], default: str = "") -> Answer:
        # Scrapy's handler would only note Ctrl-C, and the prompt would go on waiting.
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            while True:
                try:
                    return read(_reply(question, default))
                except WebToSkillError as error:
                    say(str(error))
        except (EOFError, KeyboardInterrupt):
            say("")
            raise WebToSkillError(STOPPED) from None
        finally:
            signal.signal(signal.SIGINT, handler)


def _reply(question: str, default: str) -> str:
    click.echo(f"{question} [{default}]: " if default else f"{question}: ", nl=False, err=True)
    # A blocking read would miss a Ctrl-C that came just before it.
    while os.name == "posix" and not select.select([sys.stdin], [], [], 0.2)[0]:
        pass
    if not (line := sys.stdin.buffer.readline()):
        raise EOFError
    return line.decode(errors="replace").strip() or default


def _one_of(text: str, *words: str) -> str:
    for word in words:
        if text.strip().lower() in (word, word[0]):
            return word
    raise WebToSkillError(f"Answer {', '.join(words[:-1])} or {words[-1]}.")
