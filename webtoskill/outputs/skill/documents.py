"""The files that introduce a skill to an agent: SKILL.md, the contents list and agents/openai.yaml."""

import json
import re
from string import Template

from webtoskill.outputs.skill import resources
from webtoskill.outputs.skill.metadata import Metadata, TopicGroup, one_line
from webtoskill.outputs.skill.sites import sites_of
from webtoskill.portable.search.languages import language_names, languages
from webtoskill.portable.skill_files import FORMAT_VERSION
from webtoskill.portable.text import clip, clip_bytes, percent_encoded
from webtoskill.store.crawl import Row
from webtoskill.store.log import Event

MOST_TOKENS = 4700
MOST_SOURCES = 4  # sites that SKILL.md names
# Skill loaders fill in $NAME, $1 and ${NAME}, and read the file that @path names.
_LOADER_MARK = re.compile(r"\$(?=[\w{])|(?<![A-Za-z0-9])@(?=\S)")
_COUNTED = {
    "partial": "Saved only in part",
    "stale": "Kept from an earlier crawl because they failed this time",
    "lost_words": "Pages whose Markdown lacks some words of the live page",
    "unusual_removals": "Pages from which unusually much was removed as boilerplate",
    "dead_links": "Dead links, to pages that the site itself does not have",
    "robots_excluded": "Pages that robots.txt excluded",
    "repeated_documents": "Documents left out because they only repeat the HTML pages",
    "images_failed": "Images that could not be saved",
}


class SkillRow(Row, total=False):
    """A row of the skill's index. Where pages share a file, it has the page's lines, counted from 1."""

    first_line: int
    last_line: int


def coverage_note(done: Event) -> list[str]:
    """What the crawl did and did not get. Nothing here depends on the time or on an earlier run."""
    dead = done.get("dead_links", 0)
    note = [
        f"Of {done['requested'] - dead} pages requested: {done['succeeded']} succeeded, "
        f"{done['failed'] - dead} failed, {done['duplicate_final_urls']} redirect duplicates, "
        f"{done['skipped_pages_after_timeout_stop']} skipped after timeouts."
    ]
    if done.get("debug"):
        note.append("This is a debug build of the first few pages only.")
    note += [f"{label}: {done[count]}." for count, label in _COUNTED.items() if done.get(count)]
    if unread := done.get("unread_documents"):
        note.append(f"Documents that could not be read ({len(unread)}): {clip_bytes('; '.join(unread), 600)}.")
    return note + [clip_bytes(sentence, 200) for sentence in (*done.get("gaps", []), *done.get("limits", [])[:5])]


def skill_md(metadata: Metadata, rows: list[SkillRow], coverage: list[str]) -> str:
    """SKILL.md, with the metadata's longer texts cut until it fits; the contents file has them whole."""
    paths, names = _markdown_paths(rows), language_names(languages(rows))
    facts = _facts(rows, ", ".join(names))
    language = names[0] if len(names) == 1 else f"the manual's languages ({' and '.join(names)}), at least one in each"
    for room in (4000, 600, 400, 300, 200, 120, 60, 30):
        notes = [*coverage, *(clip_bytes(note, room) for note in metadata.get("coverage_notes", []))]
        topics = [_topic(group, paths, room) for group in metadata["topic_groups"]]
        if room < 4000:
            topics.append("\nShortened to fit; references/contents.md has the whole topic map and all notes.")
        text = Template(resources.template("skill.md")).substitute(
            quoted_name=_quoted(metadata["name"]),
            description=_quoted(metadata["description"]),
            format_version=FORMAT_VERSION,
            title=_escaped(metadata["title"]),
            summary=_escaped(clip_bytes(metadata["source_summary"], 3 * room)),
            facts=facts,
            language=language,
            topics="\n".join(topics),
            coverage=_bullets(notes),
        )
        if _tokens(text) <= MOST_TOKENS:
            break
    return _inert(text)


def contents(metadata: Metadata, rows: list[SkillRow]) -> str:
    """Every page in the site's order, nested under its sections, and then the metadata in full."""
    lines = [f"# {_escaped(metadata['title'])}", "", "## Pages", ""]
    above: list[str] = []
    for row in rows:
        trail = row.get("trail", [])
        shared = next((depth for depth, title in enumerate(trail) if above[depth : depth + 1] != [title]), len(trail))
        lines += [f"{'  ' * depth}- {_escaped(trail[depth])}" for depth in range(shared, len(trail))]
        title = _escaped(row["title"]) or _escaped(row["url"])
        lines.append(f"{'  ' * len(trail)}- [{title}]({row['markdown_path']}){_line(row)}")
        above = [*trail, row["title"]]
    paths = _markdown_paths(rows)
    lines += ["", "## Topics", "", _escaped(metadata["source_summary"]), ""]
    lines += [_topic(group, paths, 4000) for group in metadata["topic_groups"]]
    if notes := metadata.get("coverage_notes"):
        lines += ["", "## Notes", "", _bullets(notes)]
    return "\n".join(lines) + "\n"


def openai_yaml(name: str, title: str, description: str, request: str) -> str:
    return (
        "interface:\n"
        f"  display_name: {_inert(_quoted(clip(title, 64)))}\n"
        f"  short_description: {_inert(_quoted(clip(description, 64)))}\n"
        f"  default_prompt: {_quoted(f'Use ${name} to {_inert(request)}.')}\n"
    )


def _markdown_paths(rows: list[SkillRow]) -> dict[str, str]:
    """Where each page is, by its URL."""
    return {row["url"]: f"`references/{row['markdown_path']}`{_line(row)}" for row in rows}


def _line(row: SkillRow) -> str:
    return f", line {row['first_line']}" if "first_line" in row else ""


def _facts(rows: list[SkillRow], language: str) -> str:
    sites = sites_of(rows)
    facts = []
    for site in sites[:MOST_SOURCES]:
        url = percent_encoded(clip(site.rows[0]["url"], 300), "$@")
        facts.append(f"Source: {url}" + (f" ({site.name})" if sites[1:] else ""))
    if others := sites[MOST_SOURCES:]:
        facts.append(f"Further sources: {len(others)}")
    if len(sites) == 1:
        facts.append(f"Version: {sites[0].version or 'not stated by the site'}")
    facts.append(f"Language: {language}")
    if date := max(row.get("date", "") for row in rows):
        facts.append(f"Date of the latest saved change: {date}")
    return _bullets(facts)


def _topic(group: TopicGroup, paths: dict[str, str], room: int) -> str:
    line = f"- **{_escaped(clip_bytes(group['name'], room))}**: {_escaped(clip_bytes(group['summary'], room))}"
    if group["query_terms"] and room > 60:
        line += f"\n  Search for: {_escaped(clip_bytes('|'.join(group['query_terms']), room))}"
    if pages := group["page_urls"][: room // 200]:
        line += "\n  Start at: " + "; ".join(paths[url] for url in pages)
    return line


def _bullets(sentences: list[str]) -> str:
    return "\n".join(f"- {_escaped(sentence)}" for sentence in sentences)


def _escaped(text: str) -> str:
    """Text that Markdown shows as it is: it cannot start a block, a link, a code span or a tag."""
    line = re.sub(r"[\\`*\[\]<>]|(?<![^\W_])_|^[#+=~|-]|(?<=`)!", r"\\\g<0>", one_line(text))
    return re.sub(r"^(\d+)([.)])(?= )", r"\1\\\2", line)


def _quoted(text: str) -> str:
    """A YAML string. Skill loaders refuse angle brackets, and some end the front matter at any three hyphens."""
    safe = re.sub("-{3,}", "—", one_line(text)).replace("<", "‹").replace(">", "›").replace("`", "'")
    return json.dumps(safe, ensure_ascii=False)


def _inert(text: str) -> str:
    """Text in which a skill loader finds nothing to act on: such marks become their full-width twins.

    A command between backticks after "!" cannot occur, since `_escaped` and `_quoted` leave no bare backtick.
    """
    return _LOADER_MARK.sub(lambda mark: "＄" if mark[0] == "$" else "＠", text)


def _tokens(text: str) -> float:
    """A high estimate: three ASCII characters to a token, and two bytes of anything else."""
    ascii_bytes = len(text.encode("ascii", errors="ignore"))
    return ascii_bytes / 3 + (len(text.encode()) - ascii_bytes) / 2
