"""The site list: a TOML file with one table for each skill, whose keys are `skill`'s options."""

import re
import tomllib
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Any

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import metadata
from webtoskill.plan import Options
from webtoskill.profiles import Profiles
from webtoskill.query_secrets import QuerySecrets
from webtoskill.scheduling.arguments import FILE_TEXTS, packed
from webtoskill.store import files

LONGEST_ARGUMENT = 120_000  # bytes; Linux refuses to start a process with one over 128 KiB
_KINDS: dict[str, Any] = {"url": tuple[str, ...]} | {option.name: option.type for option in fields(Options)}
_UNQUOTED = {bool: "true or false", int: "a whole number", float: "a number of seconds"}
_EXAMPLE = 'such as [click] and, on the next line, url = "https://click.palletsprojects.com/"'

Names = tuple[str, ...]


@dataclass(frozen=True)
class Site:
    label: str
    line: int
    url: str  # the first one
    arguments: dict[str, str]  # for the spider


def read(path: Path) -> list[Site]:
    """Every site, checked as far as is possible away from its node."""
    text = files.read_text(path)
    reader = _Reader(path, text)
    if not (sites := list(reader.sites(files.parse_toml(text, path, _EXAMPLE), (), 0, {}))):
        raise WebToSkillError(f"{path} lists no sites; write a table for each, {_EXAMPLE}.")
    owners: dict[PurePosixPath, Site] = {}
    for site in sites:
        folder = PurePosixPath(site.arguments["task_dir"])
        if (owner := owners.setdefault(folder, site)) is not site:
            raise WebToSkillError(
                f"{path}, line {site.line}: the site on line {owner.line} has the same task folder, {folder}; "
                "give each its own task_dir."
            )
    return sites


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self._path, self._lines = path, text.split("\n")
        # tomllib keeps no positions, so each table's header is looked up by its names.
        self._headers: dict[Names, deque[int]] = defaultdict(deque)
        for number, line in enumerate(self._lines, 1):
            if line.lstrip().startswith("["):
                with suppress(tomllib.TOMLDecodeError):
                    self._headers[_names(tomllib.loads(line))].append(number)

    def sites(self, table: dict[str, Any], names: Names, line: int, shared: dict[str, str]) -> Iterator[Site]:
        """A table without an address is a group, whose keys hold for the tables inside it."""
        is_site = any(_option(key) == "url" and not _tables(value) for key, value in table.items())
        inner = {key: found for key, value in table.items() if (found := _tables(value))}
        inner = {key: found for key, found in inner.items() if not (is_site and _option(key) in _KINDS)}
        own: dict[str, str] = {}
        for key, value in table.items():
            if key not in inner:
                with self._naming(line, key):
                    if (option := _option(key)) in own:
                        raise WebToSkillError(f"{option} is set twice in one table; remove one.")
                    own[option] = self._checked(option, _text(option, value))
        if is_site or (not inner and (names or own)):
            with self._naming(line):
                yield _site(line or 1, shared | own)
        for key, tables in inner.items():
            for child in tables:
                headers = self._headers[(*names, key)]
                start = headers.popleft() if headers else line
                yield from self.sites(child, (*names, key), start, shared if is_site else shared | own)

    def _checked(self, option: str, text: str) -> str:
        if option == "url":
            return _addresses(text)
        if option == "header":
            raise WebToSkillError("scrapyd would write a header to its log; put it in WEBTOSKILL_HEADERS on the node.")
        value = getattr(Options.parse({option: text}), option)
        if option == "name":
            metadata.check_name(value)
        elif option in ("selector", "drop", "keep"):
            Profiles.load(builtin=False, **{option: value})
        elif option in FILE_TEXTS:
            file = self._path.parent / value
            (metadata.load if option == "metadata" else Profiles.load)(file)
            return str(file)
        return text

    @contextmanager
    def _naming(self, header: int, key: str = "") -> Iterator[None]:
        """Adds the line of `key`, below its table's header, to an error."""
        try:
            yield
        except WebToSkillError as error:
            setting = re.compile(rf"""(^|[\s{{,\[."']){re.escape(key)}["']?\s*[=.\]]""")
            below = enumerate(self._lines[header:] if key else (), header + 1)
            line = next((number for number, row in below if setting.search(row.partition("#")[0])), header or 1)
            raise WebToSkillError(f"{self._path}, line {line}: {error}") from None


def _site(line: int, options: dict[str, str]) -> Site:
    if not options.get("url"):
        raise WebToSkillError('the table has no address; add one, such as url = "https://docs.example.com/".')
    url = options["url"].split()[0]
    arguments = packed({"task_dir": f"output/{urls.folder_name(url)}"} | options)
    for key, text in arguments.items():
        if len(text.encode()) > LONGEST_ARGUMENT:
            raise WebToSkillError(f"{key} is over the {LONGEST_ARGUMENT:,} bytes that a job can carry; shorten it.")
    return Site(options.get("name") or url, line, url, arguments)


def _option(key: str) -> str:
    name = key.strip().lstrip("-").replace("-", "_").lower()
    return "url" if name == "urls" else name


def _text(option: str, value: Any) -> str:
    """The value as a spider argument, which has several values on a line each."""
    if option not in _KINDS:
        choices = " or ".join(get_close_matches(option, _KINDS, 1)) or f"one of {', '.join(_KINDS)}"
        raise WebToSkillError(f"{option!r} is not a key of a site; use {choices}.")
    is_list = _KINDS[option] == tuple[str, ...]
    if _KINDS[option] in _UNQUOTED and isinstance(value, int | float):
        return str(value).lower()
    items = value if is_list and isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        wanted = _UNQUOTED.get(_KINDS[option], "text in quotes")
        raise WebToSkillError(f"{option} must be {wanted}{', or a list of such texts' if is_list else ''}.")
    text = "\n".join(item.strip() for item in items)
    if not all(row.isprintable() for row in (text.split() if is_list else [text])):
        raise WebToSkillError(f"{option} holds an invisible character; put text with backslashes in single quotes.")
    if not text and not is_list:
        raise WebToSkillError(f"{option} is empty; give a value or remove the line.")
    return text


def _addresses(text: str) -> str:
    # Whole lines too, since a password may have spaces.
    has_login = any("@" in part and urls.shown(part) != part.strip() for part in (*text.splitlines(), *text.split()))
    if has_login or QuerySecrets().take_from(given := list(map(urls.from_user, text.split()))) != given:
        raise WebToSkillError(
            "the address holds a login or a token, which scrapyd would write to its log; "
            "remove it here and put the whole address in WEBTOSKILL_LOGINS on the node."
        )
    return " ".join(given)


def _tables(value: Any) -> list[dict[str, Any]]:
    items = value if isinstance(value, list) else [value]
    return items if all(isinstance(item, dict) for item in items) else []


def _names(header: dict[str, Any]) -> Names:
    """The parts of a dotted header, from the TOML of that line alone."""
    return next(((key, *_names(_tables(value)[0])) for key, value in header.items()), ())
