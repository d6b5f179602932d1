"""Writes a skill's zip, with the same bytes wherever and whenever it is built."""

import shutil
import zipfile
import zlib
from pathlib import Path

from webtoskill.outputs.skill import resources, tree
from webtoskill.outputs.skill.compression import Compressed, compress
from webtoskill.portable.skill_files import DATABASE

_NOT_COMPRESSED = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".db")


class Archive:
    """Adds files below the folder `top` of an open zip."""

    def __init__(self, file: zipfile.ZipFile, top: str) -> None:
        self._zip, self._top = file, top

    def add(self, path: str, source: bytes | Path) -> None:
        if isinstance(source, Path) and path.endswith(_NOT_COMPRESSED):
            with source.open("rb") as original, self._zip.open(self._entry(path, tree.size(source)), "w") as packed:
                shutil.copyfileobj(original, packed)
        else:
            self.add_compressed(compress(path, tree.read(source)))

    def add_compressed(self, file: Compressed) -> None:
        """`zipfile` has no call for data that is compressed already, so this does the rest of `writestr`."""
        stream, entry = self._zip.fp, self._entry(file.path, file.size)
        assert stream
        entry.compress_type, entry.compress_size, entry.CRC = zipfile.ZIP_DEFLATED, len(file.data), file.crc
        entry.header_offset = self._zip.start_dir
        self._zip.start_dir += stream.write(entry.FileHeader()) + stream.write(file.data)
        self._zip.filelist.append(entry)

    def _entry(self, path: str, size: int) -> zipfile.ZipInfo:
        entry = zipfile.ZipInfo(f"{self._top}/{path}")  # its default date is fixed
        entry.file_size = size
        entry.create_system = 3  # Unix, wherever it is built
        entry.external_attr = (0o100755 if resources.is_launcher(path) else 0o100644) << 16
        return entry


def holds(path: Path, top: str, files: tree.Files) -> bool:
    """Whether the zip is sound and has just these files and a search index, which follows from them."""
    try:
        with zipfile.ZipFile(path) as old:
            if set(old.namelist()) != {f"{top}/{name}" for name in (*files, DATABASE)}:
                return False
            is_same = all(old.read(f"{top}/{name}") == tree.read(source) for name, source in files.items())
            return is_same and bool(old.read(f"{top}/{DATABASE}"))  # reading checks its CRC
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return False


def sizes(path: Path) -> list[int]:
    """The unpacked size of each file."""
    with zipfile.ZipFile(path) as built:
        return [entry.file_size for entry in built.infolist()]
