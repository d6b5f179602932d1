"""The zip that MinerU returns."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from webtoskill.mineru.failures import MinerUError
from webtoskill.store.files import is_safe_path

LARGEST_CONTENT = 500 << 20
MOST_FILES = 20_000


def unpack(data: bytes) -> tuple[str, dict[str, bytes], int]:
    """The path of the Markdown, the content of each file by its path, and how many paths were unsafe."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > MOST_FILES or sum(member.file_size for member in members) > LARGEST_CONTENT:
                limits = f"{MOST_FILES} files or {LARGEST_CONTENT >> 20} MB"
                raise MinerUError(f"MinerU's zip unpacks to over {limits}; split the document.")
            named = {member.filename.removeprefix("./"): member for member in members}
            contents = {path: archive.read(member) for path, member in named.items() if is_safe_path(path)}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise MinerUError("MinerU's result is not a readable zip; try again later.") from None
    if not (texts := [path for path in contents if path.lower().endswith(".md")]):
        raise MinerUError("MinerU's zip has no Markdown; try again later.")
    main = max(texts, key=lambda path: (PurePosixPath(path).name == "full.md", len(contents[path])))
    return main, contents, len(named) - len(contents)
