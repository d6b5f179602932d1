"""A collection's folder: what is in it already, and what its files are called."""

import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.portable.headings import headings
from webtoskill.urls import path_segments

README = "README.md"
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,2}")
_FRONT_MATTER = re.compile(r"---\n(.*?\n)---\n", re.DOTALL)


@dataclass(frozen=True)
class OldPage:
    name: str
    title: str
    markdown: str
    source: str  # "" unless the front matter is a collection's


def languages_for(option: str) -> tuple[str, ...]:
    """The languages that `--lang` asks for."""
    code = option.strip().lower().replace("_", "-")
    if code == "both":
        return "en", "ua"
    if code and not is_language(code):
        raise WebToSkillError(f"{option!r} is not a language; use en, ua, both or a code such as zh.")
    return (language_folder(code),) if code else ()


def language_folder(code: str) -> str:
    return "ua" if code.partition("-")[0] == "uk" else code if is_language(code) else "en"


def is_language(name: str) -> bool:
    return bool(_LANGUAGE.fullmatch(name)) and not urls.RESERVED_ON_WINDOWS.fullmatch(name)


def default_folder(url: str) -> Path:
    return Path("docs", "fetched", urls.folder_name(f"https://{urls.slug(urlsplit(url).hostname or '') or 'site'}/"))


def has_markdown(folder: Path) -> bool:
    return any(folder.rglob("*.md"))


def new_folder(folder: Path) -> Path:
    named = folder.resolve() if folder.name in ("", "..") else folder
    return next(path for number in count(2) if not (path := named.with_name(f"{named.name}-{number}")).exists())


def old_pages(folder: Path) -> list[OldPage]:
    found = []
    for path in sorted(folder.glob("*.md")):
        if path.name.lower() != README.lower() and path.is_file():
            text = path.read_text(encoding="utf-8-sig", errors="replace")
            front = _FRONT_MATTER.match(text)
            fields = dict(re.findall(r"^(\w+): *[\"']?(.*?)[\"']?$", front[1], re.MULTILINE)) if front else {}
            source = urls.clean(fields["source"]) if fields.keys() >= {"source", "fetched", "lang"} else ""
            if source and not urls.is_route(place := fields["source"].partition("#")[2]) and place:
                source += f"#{place}"  # a further page of a document
            markdown = text[front.end() :] if front else text
            title = next((title for _, level, title, _ in headings(markdown.split("\n")) if level == 1), path.stem)
            found.append(OldPage(path.name, title, markdown, source or ""))
    return found


def file_stem(url: str, title: str, start_folder: tuple[str, ...]) -> str:
    """The address without the folders that it shares with the start page's."""
    names = [name for name in path_segments(url) if name]
    for shared in start_folder:
        if names[:1] != [shared]:
            break
        del names[0]
    rest = re.sub(r"\.(x?html?|php|aspx?|md|pdf|docx?|xlsx?|pptx?|txt)$", "", "/".join(names), flags=re.IGNORECASE)
    stem = urls.slug(f"{rest or 'index'} {urlsplit(url).query}") or urls.slug(title) or "page-1"
    return f"page-{stem}" if stem.isdigit() else stem
