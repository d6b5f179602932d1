"""Writing a finished crawl into a collection's folder."""

import re
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from webtoskill import urls
from webtoskill.content.write.front_matter import front_matter
from webtoskill.crawl.result import Result
from webtoskill.discovery.link_texts import with_pagination_only
from webtoskill.discovery.routes.breadth_first import Node, start_folder
from webtoskill.outputs.docs import index
from webtoskill.outputs.docs.folder import README, OldPage, file_stem, is_language, language_folder, old_pages
from webtoskill.outputs.folders import LinkedPages, Names, pages_by_source
from webtoskill.plan import Plan
from webtoskill.records.outcomes import Saved
from webtoskill.records.reading import image_key
from webtoskill.store import files
from webtoskill.urls import path_segments

Pages = list[tuple[Node, Saved]]  # the start page first


@dataclass
class Written:
    """Paths are relative to the collection's folder."""

    pages: dict[str, str] = field(default_factory=dict)  # path -> address
    kept: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    indexes: list[str] = field(default_factory=list)
    images: set[str] = field(default_factory=set)


class Writer:
    def __init__(self, folder: Path, plan: Plan, result: Result, merge: bool) -> None:
        self._folder, self._plan, self._result, self._merge = folder, plan, result, merge
        self._paths: dict[str, str] = {}  # address -> path, also of pages that were there before
        self._date = time.strftime("%Y-%m-%d")
        self._written = Written()

    def write(self, saved: Mapping[str, Pages], failed: Collection[str]) -> Written:
        """Overwriting replaces the collection's own pages, unless they `failed` today, and files of the same name."""
        languages = {language_folder(language): self._with_parts(pages) for language, pages in saved.items()}
        old = {code: old_pages(self._folder / code) for code in languages}
        failed_keys = set(map(urls.page_key, failed))
        roots = {code: self._read_index(f"{code}/{README}") for code in languages}
        root = self._read_index(README)
        kept: dict[str, list[OldPage]] = {}
        for code, pages in languages.items():
            safe = [page for page in old[code] if self._merge or urls.page_key(page.source) in failed_keys]
            self._name_files(code, pages, old[code], safe)
            others = [page for page in old[code] if not page.source and not self._is_written(code, page)]
            kept[code] = list(dict.fromkeys(safe + others))
        linked = LinkedPages(self._plan, self._result, self._paths, _without_query)
        for code, pages in languages.items():
            entries = self._write_pages(code, pages, linked)
            entries += [index.Entry(page.name, page.title, index.excerpt(page.markdown)) for page in kept[code]]
            self._write_index(f"{code}/{README}", index.with_pages(roots[code] or self._head(pages), entries))
            self._tidy(code, old[code], kept[code])
        present = [path.parent.name for path in sorted(self._folder.glob(f"*/{README}")) if _is_edition(path.parent)]
        self._write_index(README, index.with_languages(root or self._head(next(iter(languages.values()))), present))
        return self._written

    def _with_parts(self, pages: Pages) -> Pages:
        published = pages_by_source(self._result)
        return [(node, part) for node, page in pages for part in published.get(page.final_url, ())]

    def _name_files(self, code: str, pages: Pages, old: list[OldPage], kept: list[OldPage]) -> None:
        replaced = {page.name for page in old} - {page.name for page in kept}
        names = Names([README, *(path.name for path in (self._folder / code).glob("*") if path.name not in replaced)])
        there = {urls.page_key(page.source): page for page in kept if page.source}
        self._paths |= {page.source: f"{code}/{page.name}" for page in there.values()}
        start, first = pages[0]
        folder = start_folder(start.url, first.final_url)
        for _, page in pages:
            url = page.final_url
            if earlier := there.get(urls.page_key(url)) or there.get(urls.page_key(page.url)):
                self._paths[url] = f"{code}/{earlier.name}"
            else:
                stem = file_stem(page.part_of or url, page.page.title, folder)
                stem = urls.slug(f"{stem} {page.page.title}") if page.part_of else stem
                self._paths[url] = f"{code}/{names.take(stem)}"
                self._written.pages[self._paths[url]] = url

    def _write_pages(self, code: str, pages: Pages, linked: LinkedPages) -> list[index.Entry]:
        """Returns the index's entries; a page at depth 2 stands under the page that led to it."""
        top: list[index.Entry] = []
        entries: dict[Node | None, index.Entry] = {}
        for node, page in pages:
            if (path := self._paths[url := page.final_url]) in self._written.pages:
                markdown = linked.markdown(url, lambda address: self._image(code, address))
                fields = {"source": url, "fetched": self._date, "lang": code}
                files.write(self._folder / path, front_matter(fields) + markdown)
                entry = index.Entry(Path(path).name, _title(node, page), index.excerpt(markdown))
                parent = entries.get(node) if page.part_of else entries.get(node.parent) if node.depth > 1 else None
                (parent.children if parent else top).append(entry)
                entries.setdefault(node, entry)
        return top

    def _image(self, code: str, address: str) -> str:
        if not (path := self._result.images.get(image_key(address))):
            return address
        if f"{code}/{path}" not in self._written.images:
            self._written.images.add(f"{code}/{path}")
            files.write(self._folder / code / path, (self._plan.crawl.path / path).read_bytes())
        return path

    def _is_written(self, code: str, page: OldPage) -> bool:
        return f"{code}/{page.name.lower()}" in self._written.pages

    def _tidy(self, code: str, old: list[OldPage], kept: list[OldPage]) -> None:
        """Removes the pages that this run replaced, with the images that only they showed."""
        gone = [f"{code}/{page.name}" for page in set(old) - set(kept) if not self._is_written(code, page)]
        for path in (*gone, *(_images(code, old) - _images(code, kept) - self._written.images)):
            (self._folder / path).unlink(missing_ok=True)
        self._written.removed += sorted(gone)
        self._written.kept += [f"{code}/{page.name}" for page in kept]

    def _head(self, pages: Pages) -> str:
        start = pages[0][1]
        return index.head(start.page.title, start.final_url, self._date)

    def _read_index(self, path: str) -> str:
        return files.read_text(self._folder / path) if self._merge and (self._folder / path).exists() else ""

    def _write_index(self, path: str, text: str) -> None:
        files.write(self._folder / path, text)
        self._written.indexes.append(path)


def _title(node: Node, page: Saved) -> str:
    """A page without a title is named after its address, and the link to it says more."""
    is_untitled = not page.site_title and page.page.title in path_segments(page.final_url)
    return node.text if is_untitled and node.text else page.page.title


def _without_query(link: str) -> str:
    return with_pagination_only(link) if urls.clean(link) else link


def _is_edition(folder: Path) -> bool:
    return is_language(folder.name) and any(page.source for page in old_pages(folder))


def _images(code: str, pages: list[OldPage]) -> set[str]:
    return {f"{code}/{path}" for page in pages for path in re.findall(r"images/[0-9a-f]{16}\.[a-z]+", page.markdown)}
