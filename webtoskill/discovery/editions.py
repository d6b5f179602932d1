"""Tells the start page's edition of a manual from its other languages and versions.

A folder such as `fr/` or `v2.1/` is another edition by its name. One such as `it/` or `next/` may be a topic, so it
stays undecided until the manual's own pages are known, and is then judged by whether it repeats their names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from enum import Enum
from urllib.parse import quote, urlencode, urlsplit, urlunsplit

from webtoskill import languages, urls
from webtoskill.content.dom.document import Document
from webtoskill.content.navigation.links import link_reader
from webtoskill.discovery import edition_names as names
from webtoskill.discovery.edition_names import Kind
from webtoskill.profiles import Profile
from webtoskill.records.reading import Survey
from webtoskill.urls import Segments, path_segments

# With fewer pages, a shared name may be chance and a new name may be a renamed page.
FEWEST_PAGES_TO_JUDGE = 3


class Edition(Enum):
    OWN = "own"
    OTHER = "other"
    UNDECIDED = "undecided"


class Editions:
    def __init__(self, start: str, survey: Survey, language: str, root: Segments, translations: set[str]) -> None:
        self._start, self._root = start, root
        self.language = languages.primary(language)
        self._kinds_in_root = set(map(names.kind, root)) - {None}
        self._own_query = names.in_query(self._start)
        self._own_versions = names.versions_in_query(start)  # by parameter
        self._shared_versions = _versions_shared_with_links(start, survey.addresses)
        self._other_versions: set[tuple[str, str]] = set()  # parameter and value
        self._chapters = {self._folder(entry.url) for entry in survey.menu if self._may_be_in_chapter(entry.url)}
        self._translations = translations
        self._decided = {self._folder(url): Edition.OTHER for url in self._translations if self._folder(url)}
        self._has_twin = defaultdict[Segments, dict[str, bool]](dict)  # by folder, then by URL
        self._file_twins = defaultdict[str, set[str]](set)  # by the language in their file names
        self._file_language = names.file_language(self._start) or self._usual_file_language(survey.addresses)
        self._own_folders = self._find_own_folders(survey.addresses)

    def of(self, url: str) -> Edition:
        """Which edition a URL below the root belongs to."""
        file_language = names.file_language(url)
        has_other_suffix = file_language not in ("", self._file_language)
        if url in self._translations or (has_other_suffix and self._file_language) or self._has_other_query(url):
            return Edition.OTHER
        if not (folder := self._folder(url)) or folder in self._own_folders:
            return Edition.UNDECIDED if has_other_suffix else Edition.OWN
        return self._decided.get(folder) or (Edition.OTHER if self._is_other_by_name(folder) else Edition.UNDECIDED)

    def names_own_language(self, url: str) -> bool:
        """Whether the URL says that it is in the manual's language, whatever its page declares."""
        if self._file_language and names.file_language(url) == self._file_language:
            return True
        folder = self._folder(url)
        return Kind.LANGUAGE in map(names.kind, self._root + (folder if folder in self._own_folders else ()))

    def in_own_version(self, url: str) -> str:
        """Where the page would be in the start page's version, if its query may select another. Else ""."""
        if "?" not in url or not (other := dict(self._foreign_versions(url))):
            return ""
        own = [(name, self._own_versions[name]) for name in other if name in self._own_versions]
        parts = urlsplit(urls.clean(url, tuple(other)) or url)
        return urlunsplit(parts._replace(query="&".join(filter(None, (parts.query, urlencode(own))))))

    def rule_out_version(self, url: str) -> None:
        """Notes that the URL's query has turned out to select another version."""
        self._other_versions.update(self._foreign_versions(url))

    def decide(self, undecided: Iterable[str], known: Container[str]) -> None:
        """Judges undecided URLs by their twins: the `known` page keys that differ only in the edition's name."""
        for url in undecided:
            self._look_for_twin(url, known)
        for folder, has_twin in self._has_twin.items():
            if 2 * sum(has_twin.values()) > len(has_twin):
                self._decided[folder] = Edition.OTHER
            elif len(has_twin) >= FEWEST_PAGES_TO_JUDGE:
                self._decided[folder] = Edition.OWN
        for code, copies in self._file_twins.items():
            # A few names such as `user.id.html` beside `user.html` are members of an API.
            if names.is_unambiguous(code) or len(copies) >= FEWEST_PAGES_TO_JUDGE:
                self._translations |= copies

    def _look_for_twin(self, url: str, known: Container[str]) -> None:
        if code := names.file_language(url):
            if urls.page_key(re.sub(rf"(?i)\.{code}(?=\.\w+$|$)", "", url)) in known:
                self._file_twins[code].add(url)
            return
        folder = self._folder(url)
        name = quote("/".join(folder) if names.is_archive(folder) else folder[-1])
        if not self._is_front(url):
            self._has_twin[folder][url] = urls.page_key(url.replace(f"/{name}/", "/", 1)) in known

    def _may_be_in_chapter(self, url: str) -> bool:
        """Whether an entry of the menu may be a page of a folder that is only named like another edition."""
        folder = self._folder(url) if url else ()
        return bool(folder) and (names.kind(folder[-1]) is Kind.VERSION or not self._is_front(url))

    def _is_front(self, url: str) -> bool:
        return path_segments(url)[len(self._root + self._folder(url)) :] in ((), ("",))

    def _folder(self, url: str) -> Segments:
        """The language and version folders right below the root. A kind that the root names is not looked for."""
        below, kinds = path_segments(url)[len(self._root) :], set(self._kinds_in_root)
        if names.is_archive(below):
            return below[:2]
        for count, name in enumerate(below):
            is_folder = count < len(below) - 1 or names.is_unambiguous(name)
            if not is_folder or not (kind := names.kind(name)) or kind in kinds:
                return below[:count]
            kinds.add(kind)
        return below

    def _is_other_by_name(self, folder: Segments) -> bool:
        """An entry in the menu puts the name in doubt. A switcher's link to the front of `es/` alone does not."""
        if names.is_archive(folder) or not names.is_unambiguous(folder[-1]):
            return False
        return folder not in self._chapters

    def _has_other_query(self, url: str) -> bool:
        if "?" not in url:
            return False
        if any(self._own_query.get(kind) != value for kind, value in names.in_query(url).items()):
            return True
        other = self._foreign_versions(url)
        return any(name in self._shared_versions or (name, value) in self._other_versions for name, value in other)

    def _foreign_versions(self, url: str) -> list[tuple[str, str]]:
        """The parameters whose value looks like a version, and is not the start page's."""
        return [item for item in names.versions_in_query(url).items() if item not in self._own_versions.items()]

    def _find_own_folders(self, linked: list[str]) -> set[Segments]:
        """The start page's edition. A landing page or language chooser stands for the one that it links most."""
        counts = Counter(self._folder(url) for url in linked if path_segments(url)[: len(self._root)] == self._root)
        own = self._folder(self._start)
        plain_pages = counts.pop((), 0)
        if not own and counts:
            best = max(counts, key=lambda folder: (languages.primary(folder[0]) == self.language, counts[folder]))
            own = best if counts[best] > plain_pages else ()
        return {own[:end] for end in range(1, len(own) + 1)}

    def _usual_file_language(self, linked: list[str]) -> str:
        """`index.html` is often a copy of `index.en.html`, or only offers the languages."""
        counts = Counter(map(names.file_language, linked))
        return max(counts, key=lambda code: (counts[code], languages.primary(code) == self.language), default="")


def _versions_shared_with_links(start: str, linked: list[str]) -> set[str]:
    """The parameters that select the manual's version: different pages carry the start page's value, and few others."""
    shared = set()
    for name, own in names.versions_in_query(start).items():
        values = [(urlsplit(url).path, value) for url in linked if (value := names.versions_in_query(url).get(name))]
        same = {path for path, value in values if value == own}
        others = {path for path, value in values if value != own}
        if len(same | {urlsplit(start).path}) >= FEWEST_PAGES_TO_JUDGE and len(same) > len(others):
            shared.add(name)
    return shared


def declared_translations(document: Document, profile: Profile, language: str) -> set[str]:
    """The URLs that the page links with the `hreflang` of another language."""
    read_link, language = link_reader(document, profile), languages.primary(language)
    found = {
        read_link(link.get("href", ""))
        for link in document.root.iter("link", "a")
        if languages.primary(link.get("hreflang") or language) not in (language, "x")
    }
    return {url for url in found if url and urls.page_key(url) != urls.page_key(document.url)}
