"""Reading people's files, and writing ours so that none is ever seen half-written."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.portable.text import printable

_PLAIN_NAME = re.compile(r'[^\x00-\x1f\\/:*?"<>|]{1,200}(?<![. ])')


def read_text(path: Path) -> str:
    """A file that a person saved: UTF-8, with or without a BOM, with any line ending."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise WebToSkillError(f"{path}, line {line}: the text is not UTF-8; save the file as UTF-8.") from None
    except OSError as error:
        raise WebToSkillError(f"Cannot read {path} ({error.strerror}); check the path.") from None


def parse_toml(text: str, path: Path, example: str) -> dict[str, Any]:
    import tomllib  # the reports import this module, and start faster without

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        line = found[0] if (found := re.search(r"\d+", place)) else len(text.rstrip().split("\n"))
        raise WebToSkillError(f"{path}, line {line}: {cause}; write TOML, {example}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path that becomes `path` only if the block succeeds."""
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with named_in_errors(path, draft):
            yield draft
            draft.replace(path)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


@contextmanager
def named_in_errors(path: Path, draft: Path) -> Iterator[None]:
    """Has a failure to write the draft name `path`, the file that the user knows."""
    try:
        yield
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise


def remove_drafts(*folders: Path) -> None:
    """What a killed run was writing. Only for folders that are locked."""
    for folder in folders:
        for draft in folder.glob(".*.[0-9]*.part"):
            draft.unlink()


def write(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def is_safe_path(path: str) -> bool:
    """Whether a path from someone's zip stays inside its folder, and means the same on every system."""
    return all(
        _PLAIN_NAME.fullmatch(name) and not urls.RESERVED_ON_WINDOWS.fullmatch(name.partition(".")[0].lower())
        for name in path.split("/")
    )


def json_line(record: Mapping[str, object]) -> str:
    """One line of the index or the log. Titles and messages come from sites, so every text is made printable."""
    line = json.dumps(record, ensure_ascii=False)
    # Walking the record is slow. JSON writes a control either escaped or as it is, and nearly every line has none.
    if not line.isprintable() or re.search(r"\\[bfru]", line):
        line = json.dumps(_printable(record), ensure_ascii=False)
    return line + "\n"


def _printable(value: object) -> object:
    if isinstance(value, Mapping):
        return {_printable(key): _printable(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_printable, value))
    return printable(value) if isinstance(value, str) else value
