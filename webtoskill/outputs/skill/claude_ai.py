"""Fitting a skill into the limits of claude.ai's uploader."""

from webtoskill.outputs.skill.draft import RESERVED_IN_NAMES

MOST_FILES = 200
MOST_BYTES = 30_000_000


def warnings(name: str, sizes: list[int], target: str) -> list[str]:
    """Why claude.ai would refuse a zip with files of these sizes."""
    found = []
    if len(sizes) > MOST_FILES or sum(sizes) > MOST_BYTES:
        found.append(
            f"The skill has {len(sizes)} files and {sum(sizes) / 1e6:.0f} MB, and claude.ai takes {MOST_FILES} files "
            f"and {MOST_BYTES // 10**6} MB; to upload it there, build with --target claude-ai."
        )
    if target == "claude-ai" and (word := RESERVED_IN_NAMES.search(name)):
        found.append(f"claude.ai refuses names that contain {word[0]!r}; choose another name.")
    return found
