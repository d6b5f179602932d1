"""Cutting text down to size."""

from __future__ import annotations


def clip(text: str, limit: int) -> str:
    """`text` on one line and in at most `limit` characters; a cut is marked."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def clip_bytes(text: str, limit: int) -> str:
    """Like `clip`, counting UTF-8 bytes."""
    line = " ".join(text.split())
    data = line.encode(errors="replace")
    return line if len(data) <= limit else data[: limit - 3].decode(errors="ignore").rstrip() + "…"
