"""Opening a built skill, zipped or unpacked. It may come from anyone."""

import os
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from webtoskill.errors import WebToSkillError
from webtoskill.portable.search.library import Library, explain
from webtoskill.portable.skill_files import DATABASE, WEB_INDEX, Reader, SkillError, folder_reader, manifest

MOST_FILES = 500_000
MOST_BYTES = 8 * 2**30
# Real skills unpack to under 20 times their size; a zip bomb, to a thousand.
MOST_GROWTH = 200
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


class Source(NamedTuple):
    paths: list[str]  # from the skill's top folder, as the zip or the folder spells them
    read: Reader


@contextmanager
def opened(skill: Path) -> Iterator[Source]:
    """The files of a skill whose format this version can read."""
    with _explained(skill), _folder(skill) if skill.is_dir() else _zip(skill) as source:
        manifest(source.read)
        yield source


@contextmanager
def library(skill: Path) -> Iterator[Library]:
    if skill.is_dir():
        with _explained(skill):
            manifest(folder_reader(skill))
            yield Library.of_index(skill / WEB_INDEX)
    else:
        with opened(skill) as source:
            yield Library.of_skill(source.read, database_of(source))


def database_of(source: Source) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    if content := source.read(DATABASE):  # SQLite takes an empty one for a lack of memory
        database.deserialize(content)
    return database


@contextmanager
def _explained(skill: Path) -> Iterator[None]:
    try:
        yield
    except SkillError as error:
        raise WebToSkillError(f"{skill}: {error}.") from None
    except sqlite3.Error as error:
        raise WebToSkillError(f"{skill}: {explain(error)}.") from None
    except _DAMAGED as error:
        raise WebToSkillError(f"{skill} is damaged or is not a skill zip ({error}); build it again.") from None


@contextmanager
def _folder(skill: Path) -> Iterator[Source]:
    manifest(folder_reader(skill))  # before walking what may be a home folder
    found = [Path(folder, name) for folder, folders, names in os.walk(skill) for name in (*folders, *names)]
    if odd := next((path for path in found if path.is_symlink() or not (path.is_dir() or path.is_file())), None):
        raise SkillError(f"{odd} is a link or a special file, which no skill has; use the skill's zip")
    paths = sorted(path.relative_to(skill).as_posix() for path in found if path.is_file())
    yield Source(paths, folder_reader(skill))


@contextmanager
def _zip(skill: Path) -> Iterator[Source]:
    if not skill.is_file() or not os.access(skill, os.R_OK):
        raise WebToSkillError(f"Cannot read {skill}; give the path of a skill's zip or folder.")
    with zipfile.ZipFile(skill) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.startswith("__MACOSX/")]
        size = sum(entry.file_size for entry in entries)
        if len(entries) > MOST_FILES or size > min(MOST_BYTES, MOST_GROWTH * max(skill.stat().st_size, 2**19)):
            raise SkillError(f"it would unpack to {len(entries)} files and {size // 2**20} MB; do not use it")
        if len(tops := {entry.filename.partition("/")[0] for entry in entries}) != 1:
            raise SkillError("a skill's zip has exactly one top folder; give one that WebToSkill built")
        if any(map(_is_unusual, entries)):
            raise SkillError("it holds links, or encrypted or oddly compressed files; give a zip that WebToSkill built")
        top = tops.pop()

        def read(path: str) -> bytes:
            try:
                entry = archive.getinfo(f"{top}/{path}")
            except KeyError:
                raise SkillError(f"{path} is missing; give a skill that WebToSkill built") from None
            with archive.open(entry) as file:
                return file.read(entry.file_size + 1)  # a size stops a file that is larger than it claims

        yield Source([entry.filename[len(top) + 1 :] for entry in entries if not entry.filename.endswith("/")], read)


def _is_unusual(entry: zipfile.ZipInfo) -> bool:
    is_link = entry.external_attr >> 28 == 0o12
    return is_link or bool(entry.flag_bits & 1) or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
