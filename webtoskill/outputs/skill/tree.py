"""The files of a skill other than its pages and its search index."""

import json
from pathlib import Path

from webtoskill.outputs.skill import documents, resources
from webtoskill.outputs.skill.documents import SkillRow
from webtoskill.outputs.skill.metadata import Alias, Metadata
from webtoskill.portable.skill_files import FORMAT_VERSION, MANIFEST, WEB_INDEX
from webtoskill.store.files import json_line

Files = dict[str, bytes | Path]


def frame(metadata: Metadata, rows: list[SkillRow], coverage: list[str]) -> Files:
    """By path in the skill. The paths in `rows` are relative to its `references` folder."""
    name, title = metadata["name"], metadata["title"]
    texts = {
        "SKILL.md": documents.skill_md(metadata, rows, coverage),
        "agents/openai.yaml": documents.openai_yaml(
            name, title, metadata["description"], f"answer my question from {title}"
        ),
        MANIFEST: manifest(name, metadata.get("aliases", [])),
        "references/contents.md": documents.contents(metadata, rows),
        WEB_INDEX: "".join(map(_index_line, rows)),
    }
    return {**{path: text.encode(errors="replace") for path, text in texts.items()}, **resources.scripts()}


def manifest(name: str, aliases: list[Alias]) -> str:
    groups = [[alias["canonical"], *alias["aliases"]] for alias in aliases]
    fields = {"generator": "webtoskill", "format_version": FORMAT_VERSION, "name": name, "aliases": groups}
    return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"


def in_references(files: Files) -> Files:
    return {f"references/{path}": source for path, source in files.items()}


def size(source: bytes | Path) -> int:
    return len(source) if isinstance(source, bytes) else source.stat().st_size


def read(source: bytes | Path) -> bytes:
    return source if isinstance(source, bytes) else source.read_bytes()


def _index_line(row: SkillRow) -> str:
    moved: dict[str, object] = {
        "html_path": row["html_path"] and f"references/{row['html_path']}",
        "markdown_path": f"references/{row['markdown_path']}",
    }
    if "images" in row:
        moved["images"] = [f"references/{path}" for path in row["images"]]
    # Sorted, because a resumed crawl may have set the same fields in another order.
    return json_line(dict(sorted((row | moved).items(), key=lambda field: (field[0] != "url", field[0]))))
