"""The finished crawl that a run refreshes. Its own files are the last good copies, so `.state/` holds nothing vital."""

import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from webtoskill import urls
from webtoskill.content.comparison import word_counts
from webtoskill.content.write.links import destination
from webtoskill.records.outcomes import Failed, Reason, Saved
from webtoskill.records.reading import Page, Part, Reading, SourceKind
from webtoskill.store.crawl import CrawlFolder, Row
from webtoskill.store.manifest import Manifest

_FRONT_MATTER = re.compile(r"---\n.*?\n---\n\n", re.DOTALL)
_MARKDOWN_LINK = re.compile(r"(?<=\]\()([a-z0-9-]+-[0-9a-f]{8})\.md(?:#([^)\s]*))?(?=\))")
_HTML_LINK = re.compile(r'(?<=<a href=")([a-z0-9-]+-[0-9a-f]{8})\.html')
_IMAGE = re.compile(r'(?:(?<=\]\()|(?<=<img src="))\.\./(images/[0-9a-f]{16}\.[a-z]+)')


class LastCrawl:
    def __init__(self, folder: CrawlFolder, is_trusted: bool = True) -> None:
        """One that is not trusted, as under --fresh, is compared with but stands in for nothing."""
        self._folder = folder
        self.published = {urls.page_key(row["url"]): row for row in folder.finished_rows()}
        self.manifest = Manifest.read(folder.path) if self.published else Manifest()
        # The same rows under the URLs at which their pages were crawled, which a pipeline may have changed.
        self.rows: dict[str, Row] = {}
        for key, row in self.published.items():
            if url := self.manifest.crawled_urls.get(row["url"]):
                self.rows[urls.page_key(url)] = row | {"url": url}
            else:
                self.rows[key] = row
        self.is_trusted = is_trusted and bool(self.rows)
        self._keys_by_stem = {Path(row["markdown_path"]).stem: key for key, row in self.rows.items()}

    def key_of(self, url: str) -> str:
        """The key under which the URL's page was saved, or "" if there is no copy to rely on."""
        key = urls.page_key(url)
        key = key if key in self.rows else self.manifest.aliases.get(key, "")
        return key if key in self.rows and self.is_trusted else ""

    def inner_pages(self, addresses: Iterable[str]) -> set[str]:
        """The keys of the saved pages among these URLs, without the start page, to which notices link too."""
        return set(map(self.key_of, addresses)) - {"", next(iter(self.rows), "")}

    def file_name(self, key: str) -> str:
        return Path(self.rows[key]["markdown_path"]).name

    def markdown(self, key: str) -> str:
        """A page's text as it was published, without its front matter; "" if the file is gone."""
        text = self._read(self.rows[key]["markdown_path"]).decode(errors="replace")
        return text[found.end() :] if (found := _FRONT_MATTER.match(text)) else text

    def whole_text(self, url: str) -> str:
        """The URL's text, unless it was partial."""
        key = self.key_of(urls.clean(url) or url)
        return self.markdown(key) if key and not self.rows[key].get("partial") else ""

    def has_parts(self, url: str) -> bool:
        """Whether the URL gave several pages."""
        key = self.key_of(url)
        return bool(key) and any(row.get("part_of") == self.rows[key]["url"] for row in self.rows.values())

    def is_removed_by(self, failure: Failed) -> bool:
        """Whether the failure shows that the saved page is gone, and is not that of another URL on a detour."""
        if failure.moved_to and urls.page_key(failure.moved_to) != self.key_of(failure.url):
            return True
        is_about_the_page = not failure.detour or urls.page_key(failure.detour) == self.key_of(failure.url)
        return is_about_the_page and (failure.status in (404, 410) or failure.reason is Reason.ROBOTS)

    def image_path(self, url: str) -> str:
        """Where the image's last good copy is in the crawl folder, or ""."""
        path = self.manifest.images.get(urls.digest(url, 16), "")
        return path if path and self.is_trusted and (self._folder.path / path).is_file() else ""

    def image(self, url: str) -> bytes:
        return self._read(path) if (path := self.image_path(url)) else b""

    def stale_copy(self, url: str, why: str) -> Saved | None:
        """The URL's page as the converter once gave it: with absolute links, and its images as data: URLs."""
        if not (key := self.key_of(url)) or not self.markdown(key):
            return None
        row = self.rows[key]
        facts = row.get("site", ""), row.get("fetched_by", "plain"), "", row.get("partial", False), why
        parts = [(name, part) for name, part in self.rows.items() if part.get("part_of") == row["url"]]
        return Saved(url, row["url"], self._page(key), *facts, kind=_kind(row)).with_parts(
            Part(part["url"], self._page(name), _kind(part)) for name, part in parts if self.markdown(name)
        )

    def _page(self, key: str) -> Page:
        row, markdown = self.rows[key], self.markdown(key)
        html = self._read(row["html_path"]).decode(errors="replace")
        images = {path: f"data:image/*;base64,{b64encode(self._read(path)).decode()}" for path in row.get("images", ())}

        def with_images(text: str) -> str:
            return _IMAGE.sub(lambda found: images.get(found[1], found[0]), text)

        return Page(
            title=row["title"],
            description=row["description"],
            language=row.get("language", ""),
            markdown=with_images(_MARKDOWN_LINK.sub(self._markdown_link, markdown)),
            html=with_images(_HTML_LINK.sub(self._html_link, html)),
            images=list(images.values()),
            anchors=self._anchors(key),
            heading_ids=row.get("heading_ids", {}),
            keywords=row["keywords"],
            fingerprint=self.manifest.fingerprints.get(key) or urls.digest(markdown),
        )

    def _anchors(self, key: str) -> dict[str, str]:
        of_headings = {name: slug for slug, name in self.rows[key].get("heading_ids", {}).items()}
        return self.manifest.anchors.get(key, of_headings)

    def _markdown_link(self, link: re.Match[str]) -> str:
        if not (key := self._keys_by_stem.get(link[1])):
            return link[0]
        row, slug = self.rows[key], link[2]
        names = (name for name, target in self._anchors(key).items() if target == slug)
        name = slug and (row.get("heading_ids", {}).get(slug) or next(names, ""))
        return destination(row["url"] + (f"#{name}" if name else ""))

    def _html_link(self, link: re.Match[str]) -> str:
        key = self._keys_by_stem.get(link[1])
        return self.rows[key]["url"].replace("&", "&amp;") if key else link[0]

    def _read(self, path: str) -> bytes:
        try:
            return (self._folder.path / path).read_bytes()
        except FileNotFoundError:
            return b""


def before_pipelines(copy: Saved, reading: Reading) -> Saved:
    """A stale copy without the edits of the user's pipelines, which would else be made again every night."""
    copy, page = replace(copy, site_title=reading.survey.title), reading.page
    if not page or page.fingerprint != copy.page.fingerprint:
        return copy
    originals = {part.url: part.page for part in reading.parts}
    parts = tuple(replace(part, page=_unedited(part.page, originals.get(part.url, part.page))) for part in copy.parts)
    return replace(copy, final_url=reading.url, page=_unedited(copy.page, page), parts=parts)


def _unedited(published: Page, original: Page) -> Page:
    """The published page is preferred, because it holds its images. Its keywords were thinned out for the index."""
    is_edited = published.title != original.title or word_counts(published.markdown) != word_counts(original.markdown)
    return original if is_edited else replace(published, keywords=original.keywords)


def _kind(row: Row) -> SourceKind:
    return SourceKind(row.get("source_type", SourceKind.HTML))
