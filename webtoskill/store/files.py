"""Reading people's files, and writing ours so that none is ever seen half-written."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from webtoskill.errors import WebToSkillError


def read_text(path: Path) -> str:
    """A file that a person saved: UTF-8, with or without a BOM, with any line ending."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise WebToSkillError(f"{path}, line {line}: the text is not UTF-8; save the file as UTF-8.") from None
    except OSError as error:
        raise WebToSkillError(f"Cannot read {path} ({error.strerror}); check the path.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path that becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def remove_drafts(*folders: Path) -> None:
    """What a killed run was writing. Only for folders that are locked."""
    for folder in folders:
        for draft in folder.glob(".*.[0-9]*.part"):
            draft.unlink()


def write(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def json_line(record: Mapping[str, object]) -> str:
    return json.dumps(record, ensure_ascii=False) + "\n"
