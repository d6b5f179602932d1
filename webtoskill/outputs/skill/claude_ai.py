"""Fitting a skill into the limits of claude.ai's uploader: bundle pages, then leave out snapshots, then images."""

import posixpath
from collections.abc import Callable

from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import bundles, tree
from webtoskill.outputs.skill.documents import SkillRow
from webtoskill.outputs.skill.metadata import RESERVED_IN_NAMES, Metadata, shortened

MOST_FILES = 200
MOST_BYTES = 30_000_000
LONGEST_DESCRIPTION = 200
FEWEST_BUNDLES = 30  # more files go to images only while a bundle stays small enough to read in ranges
LEFT_OUT = "left-out.md"

# The skill's other files, given its rows and further sentences for its coverage note.
Framer = Callable[[list[SkillRow], list[str]], tree.Files]


def fitted(rows: list[SkillRow], pages: tree.Files, frame: Framer) -> tuple[tree.Files, list[str]]:
    """All the files of the skill, and a sentence if some were left out. `pages` is by path in the crawl."""
    if _fits(whole := frame(rows, []) | tree.in_references(pages)):
        return whole, []
    snapshots = {row["html_path"]: pages[row["html_path"]] for row in rows}
    markdown = {row["markdown_path"]: tree.read(pages[row["markdown_path"]]).decode(errors="replace") for row in rows}
    images = [path for path in pages if path not in snapshots and path not in markdown]
    images.sort(key=lambda path: tree.size(pages[path]))
    room = MOST_FILES - (len(whole) - len(pages)) - 1
    fewest = min(FEWEST_BUNDLES, len(rows))

    def attempt(kept: list[str], with_snapshots: bool) -> tree.Files:
        dropped = sorted(set(images) - set(kept))
        count = room - len(kept) - len(snapshots) * with_snapshots
        new_rows, texts = bundles.bundled(rows, markdown, count, dict.fromkeys(dropped, LEFT_OUT))
        files: tree.Files = {path: text.encode() for path, text in texts.items()} | {path: pages[path] for path in kept}
        if with_snapshots:
            return frame(new_rows, []) | tree.in_references(files | snapshots)
        for row in new_rows:
            row["html_path"] = ""
            row["images"] = [path for path in row.get("images", []) if path in files]
        files[LEFT_OUT] = _left_out(rows, dropped).encode()
        return frame(new_rows, [_note(len(dropped))]) | tree.in_references(files)

    if len(snapshots) + len(images) + fewest <= room and _fits(files := attempt(images, with_snapshots=True)):
        return files, []
    kept = images[: room - fewest]
    while not _fits(files := attempt(kept, with_snapshots=False)):
        excess = sum(map(tree.size, files.values())) - MOST_BYTES
        if not kept:
            raise WebToSkillError(
                f"The text alone is {excess / 1e6:.1f} MB over claude.ai's limit of {MOST_BYTES // 10**6} MB; "
                "build from a part of the site, or without --target claude-ai."
            )
        while kept and excess > 0:
            excess -= tree.size(pages[kept.pop()])
    return files, [_note(len(images) - len(kept))]


def with_short_description(metadata: Metadata) -> tuple[Metadata, list[str]]:
    """The metadata with a description that the uploader takes, and a sentence with the words that were left out."""
    whole = metadata["description"]
    if len(whole) <= LONGEST_DESCRIPTION:
        return metadata, []
    short = shortened(whole, LONGEST_DESCRIPTION)
    rest = whole[len(short.removesuffix("…")) :].lstrip(" ,;，；、")
    note = f"To fit claude.ai, the description was cut to {LONGEST_DESCRIPTION} characters; left out: {rest}"
    return metadata | {"description": short}, [note]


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


def _note(images: int) -> str:
    also = f" and {images} images" if images else ""
    return f"To fit claude.ai, the HTML snapshots{also} were left out (references/{LEFT_OUT})."


def _fits(files: tree.Files) -> bool:
    return len(files) <= MOST_FILES and sum(map(tree.size, files.values())) <= MOST_BYTES


def _left_out(rows: list[SkillRow], images: list[str]) -> str:
    shown_on = {path: row["url"] for row in reversed(rows) for path in row.get("images", [])}
    lines = [
        "# Left out to fit claude.ai",
        "",
        f"- The HTML snapshots of all {len(rows)} pages. All their text is here.",
    ]
    lines += [f"- The image `{posixpath.basename(path)}`, shown on <{shown_on[path]}>" for path in images]
    return "\n".join(lines) + "\n"
