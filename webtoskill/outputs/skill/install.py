"""Unpacking a skill where agents look for it."""

import ctypes
import os
import re
import shlex
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import documents, metadata, resources, tree
from webtoskill.outputs.skill.installed import Origin
from webtoskill.outputs.skill.metadata import one_line
from webtoskill.outputs.skill.source import Source, database_of, opened
from webtoskill.portable.search.library import check_database
from webtoskill.portable.skill_files import DATABASE, MANIFEST, SkillError, folder_reader, manifest
from webtoskill.store.files import is_safe_path

WORKFLOW = "web-to-skill"
AGENT_FOLDERS = (".claude/skills", ".agents/skills")


def agent_folders(root: Path) -> list[Path]:
    """Where agents look for skills, below a home folder or a project."""
    return [root / folder for folder in AGENT_FOLDERS]


def install(
    skill: str, folders: list[Path], force: bool = False, name: str | None = None, earlier_build: Path | None = None
) -> list[Path]:
    """Puts the skill into each folder, and returns where. Nothing is replaced until every copy is ready.

    Only a skill from the same source is replaced, or from the source of the zip `earlier_build`; with `force`, any
    that WebToSkill built.
    """
    with _workflow() if skill == WORKFLOW else opened(Path(skill)) as source, ExitStack() as stack:
        name = manifest(source.read)["name"] if name is None else name
        metadata.check_name(name)
        _check_paths(source.paths)
        origin = None if skill == WORKFLOW else _checked_origin(source)
        places = _places(name, folders)
        for place in [] if force else filter(Path.exists, places):
            _check_same_source(place, skill, origin, earlier_build)
        copies: list[Path] = []
        for place in places:
            place.parent.mkdir(parents=True, exist_ok=True)
            # One level down in a hidden folder, so that no agent loads a half-written copy.
            copy = Path(stack.enter_context(tempfile.TemporaryDirectory(".part", ".", place.parent)), "new")
            _unpack(source, copy)
            _rename(copy, manifest(source.read)["name"], name)
            copies.append(copy)
        for copy, place in zip(copies, places, strict=True):
            _swap(copy, place)
    return places


def _checked_origin(source: Source) -> Origin:
    """Refuses a skill that lacks its pages or its search index."""
    origin = Origin.of(source.read)
    if missing := sorted({*origin.files, DATABASE} - set(source.paths)):
        more = f" and {len(missing) - 1} more files are" if missing[1:] else " is"
        raise SkillError(f"{missing[0]}{more} missing; build the skill again")
    with closing(database_of(source)) as database:
        check_database(database, len(origin.urls))
    return origin


def _check_same_source(place: Path, skill: str, origin: Origin | None, earlier_build: Path | None) -> None:
    try:
        installed = Origin.of(folder_reader(place))
    except SkillError:
        return  # it has no pages to lose
    if origin and origin.shares_a_page(installed):
        return
    if earlier_build and earlier_build.is_file():  # the site has moved since
        with opened(earlier_build) as earlier:
            if Origin.of(earlier.read).shares_a_page(installed):
                return
    raise WebToSkillError(
        f"{place} holds a skill from {one_line(installed.source)}, and {skill} is from "
        f"{one_line(origin.source) if origin else 'WebToSkill'}; "
        "replace it with `webtoskill install --force`, or keep both by giving another --name."
    )


def _rename(folder: Path, old: str, new: str) -> None:
    """Changes the name where the skill states it: first in its front matter and manifest, and in Codex's prompt."""
    name = re.compile(rf'(?<![\w-])(name"?: "?|Use \$){re.escape(old)}(?![\w-])'.encode())
    for path in ("SKILL.md", MANIFEST, "agents/openai.yaml") if new != old else ():
        if (file := folder / path).is_file():
            file.write_bytes(name.sub(rb"\g<1>" + new.encode(), file.read_bytes(), count=1))


@contextmanager
def _workflow() -> Iterator[Source]:
    script = shutil.which("webtoskill", path=sysconfig.get_path("scripts"))
    command = shlex.join([script] if script else [sys.executable, "-m", "webtoskill"])
    texts = {
        "SKILL.md": resources.template("workflow/SKILL.md").replace("{{webtoskill}}", command),
        "references/metadata.md": resources.template("workflow/references/metadata.md"),
        "agents/openai.yaml": documents.openai_yaml(
            WORKFLOW, "Web to Skill", "Turn online documentation into an Agent Skill", "make a skill from this URL"
        ),
        MANIFEST: tree.manifest(WORKFLOW, []),
    }
    yield Source(list(texts), lambda path: texts[path].encode(errors="surrogateescape"))


def _check_paths(paths: list[str]) -> None:
    if "SKILL.md" not in paths:
        raise SkillError("SKILL.md is missing; build the skill again")
    taken = {path[: slash.start()].casefold() for path in paths for slash in re.finditer("/", path[:1000])}
    for path in paths:
        if len(path) > 1000 or path.casefold() in taken or not is_safe_path(path):
            raise SkillError(f"the file name {path[:200]!r} is unsafe or taken twice; do not use this skill")
        taken.add(path.casefold())


def _places(name: str, folders: list[Path]) -> list[Path]:
    """Each place once, since people link one agent's folder to another's."""
    places = list(dict.fromkeys(folder.resolve() / name for folder in folders))
    real = [place for place in places if not place.is_symlink()]
    for place in places:
        if place.resolve() not in real or (place.exists() and not _is_build(place, name)):
            raise WebToSkillError(
                f"{place} exists and is not an earlier build of this skill; move it away, or give another --name."
            )
    return real


def _is_build(folder: Path, name: str) -> bool:
    try:
        return bool(manifest(folder_reader(folder))["name"] == name)
    except SkillError:
        return False


def _unpack(source: Source, folder: Path) -> None:
    for parent in {path.rpartition("/")[0] for path in source.paths}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for path in source.paths:
        (folder / path).write_bytes(source.read(path))
        if resources.is_launcher(path):
            (folder / path).chmod(0o755)


def _swap(new: Path, place: Path) -> None:
    """Moves `new` to `place`, and what was there to beside `new`."""
    if not place.exists():
        new.rename(place)
    elif not _exchanged(new, place):
        old = place.rename(new.with_name(".old"))
        try:
            new.rename(place)
        except BaseException:
            old.rename(place)
            raise


def _exchanged(one: Path, other: Path) -> bool:
    """Swaps two folders in one step, where the system can."""
    current_folder, exchange = -100, 2
    library = None if os.name == "nt" else ctypes.CDLL(None)
    if linux := getattr(library, "renameat2", None):
        return bool(linux(current_folder, bytes(one), current_folder, bytes(other), exchange) == 0)
    macos = getattr(library, "renamex_np", None)
    return bool(macos and macos(bytes(one), bytes(other), exchange) == 0)
