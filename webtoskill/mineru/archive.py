"""The zip that MinerU returns."""

import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath

from webtoskill import urls
from webtoskill.mineru.failures import MinerUError

LARGEST_CONTENT = 500 << 20
MOST_FILES = 20_000
_UNSAFE = re.compile(r'^/|[\\:*?"<>|\x00-\x1f]|[. ](/|$)|[^/]{200}')


def unpack(data: bytes) -> tuple[str, dict[str, bytes], int]:
    """The path of the Markdown, the content of each file by its path, and how many paths were unsafe."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > MOST_FILES or sum(member.file_size for member in members) > LARGEST_CONTENT:
                limits = f"{MOST_FILES} files or {LARGEST_CONTENT >> 20} MB"
                raise MinerUError(f"MinerU's zip unpacks to over {limits}; split the document.")
            named = {member.filename.removeprefix("./"): member for member in members}
            contents = {path: archive.read(member) for path, member in named.items() if _is_safe(path)}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise MinerUError("MinerU's result is not a readable zip; try again later.") from None
    if not (texts := [path for path in contents if path.lower().endswith(".md")]):
        raise MinerUError("MinerU's zip has no Markdown; try again later.")
    main = max(texts, key=lambda path: (PurePosixPath(path).name == "full.md", len(contents[path])))
    return main, contents, len(named) - len(contents)


def _is_safe(path: str) -> bool:
    """Whether it stays inside the folder, and every system can hold it."""
    stems = (name.partition(".")[0].lower() for name in path.split("/"))
    return not _UNSAFE.search(path) and not any(map(urls.RESERVED_ON_WINDOWS.fullmatch, stems))
