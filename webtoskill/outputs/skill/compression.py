"""Compresses a skill's files. Workers import this, so it imports nothing of the rest of the build."""

import zlib
from typing import NamedTuple

_FASTEST = 1
_RAW_DEFLATE = -15


class Compressed(NamedTuple):
    """A file that is ready for the zip."""

    path: str  # from the skill's top folder
    size: int
    crc: int
    data: bytes


def compress(path: str, content: bytes) -> Compressed:
    """The costly part of adding a file, which any process can do."""
    return Compressed(path, len(content), zlib.crc32(content), zlib.compress(content, _FASTEST, _RAW_DEFLATE))
