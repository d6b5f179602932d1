"""Which addresses belong to the manual: those under its root, in its language and version, outside its blog."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from enum import Enum
from fnmatch import fnmatchcase
from functools import cache
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from webtoskill import urls
from webtoskill.content.dom.document import Document
from webtoskill.discovery import editions
from webtoskill.discovery.root import Steps, address_of, find_root, steps
from webtoskill.discovery.survey import address_reader
from webtoskill.items import Survey
from webtoskill.profiles import Profile

FEWEST_SIGNS = 3  # pages that tell an edition from a topic by their names alone
_BLOG = re.compile(r"blogs?", re.IGNORECASE)


class Place(Enum):
    INSIDE = "inside"
    OUTSIDE = "outside"
    DOUBTFUL = "doubtful"  # in a folder such as `it/` or `next/`, which may be a topic or an edition


class Scope:
    def __init__(self, document: Document, survey: Survey, profile: Profile, language: str, root: Steps | None) -> None:
        self.start = document.url
        self.origin = urls.origin(self.start)
        self.language = editions.primary(language)
        self.root = find_root(document, survey, profile) if root is None else root
        self._settled = {editions.kind(name) for name in self.root if editions.kind(name)}
        self._parameters = _edition_parameters(self.start)
        self._menu_pages = Counter(self._folder(entry.url) for entry in set(survey.menu) if entry.url)
        self._translations = _translations(document, profile, self.language)
        self._decided = {self._folder(url): Place.OUTSIDE for url in self._translations if self._edition(url)}
        self._twins = defaultdict[Steps, dict[str, bool]](dict)  # by folder: whether each page has one outside it
        self._file_twins = defaultdict[str, set[str]](set)  # by the language in their names
        linked = survey.addresses
        self._file_language = editions.file_language(urlsplit(self.start).path) or self._usual_file_language(linked)
        self._own_editions = self._find_own_editions(linked)
        self.place = cache(self._place)

    def __str__(self) -> str:
        if "#" in self.start:
            page = self.start.partition("#")[0]
            return page + "#/" + "".join(f"{name}/" for name in self.root[len(steps(page + "#/")) - 1 :])
        return address_of(self.origin, self.root)

    def adopted(self, url: str) -> str:
        """The address on the start page's scheme and host."""
        return self.origin + url[url.index("/", 8) :]

    def is_in_own_language(self, url: str) -> bool:
        """Whether the address says so. The start page itself may be a chooser, or not translated yet."""
        names = self._folder(url) if self._edition(url) in self._own_editions else self.root
        is_in_name = bool(self._file_language) and editions.file_language(urlsplit(url).path) == self._file_language
        return is_in_name or editions.LANGUAGE in map(editions.kind, names)

    def _place(self, url: str) -> Place:
        path = steps(url)
        if path[: len(self.root)] != self.root or self._is_other_edition(url):
            return Place.OUTSIDE
        below = path[len(self.root) :]
        if below and _BLOG.fullmatch(below[0]) and (len(below) > 1 or not self.root):
            return (
                Place.INSIDE if steps(self.start)[: len(self.root) + 1] == path[: len(self.root) + 1] else Place.OUTSIDE
            )
        if not (edition := self._edition(url)) or edition in self._own_editions:
            has_suffix = editions.file_language(urlsplit(url).path) not in ("", self._file_language)
            return Place.DOUBTFUL if has_suffix else Place.INSIDE
        return self._decided.get(self._folder(url)) or (Place.OUTSIDE if self._is_sure(url) else Place.DOUBTFUL)

    def settle(self, doubtful: list[str], known: Container[str]) -> None:
        """A folder is another edition if its pages repeat the names of the manual's own."""
        for url in doubtful:
            if code := editions.file_language(urlsplit(url).path):  # `a.fr.html` beside `a.html`, or a name with a dot
                if urls.page_key(re.sub(rf"(?i)\.{code}(?=\.\w+$|$)", "", url)) in known:
                    self._file_twins[code].add(url)
                continue
            edition = self._edition(url)
            name = quote("/".join(edition) if self._is_archived(edition) else edition[-1])
            if steps(url)[len(self._folder(url)) :] not in ((), ("",)):
                self._twins[self._folder(url)][url] = urls.page_key(url.replace(f"/{name}/", "/", 1)) in known
        for folder, twins in self._twins.items():
            if 2 * sum(twins.values()) > len(twins):
                self._decided[folder] = Place.OUTSIDE
            elif len(twins) >= FEWEST_SIGNS:  # an edition's first pages may have been renamed
                self._decided[folder] = Place.INSIDE
        for code, copies in self._file_twins.items():
            if editions.is_sure(code) or len(copies) >= FEWEST_SIGNS:  # else perhaps a member, as in `user.id.html`
                self._translations |= copies
        self.place.cache_clear()

    def _edition(self, url: str) -> Steps:
        """The language and version folders right below the root that the root leaves open."""
        below, kinds = steps(url)[len(self.root) :], set(self._settled)
        if self._is_archived(below):
            return below[:2]
        for count, name in enumerate(below):
            is_folder = count < len(below) - 1 or editions.is_sure(name)
            if not is_folder or not (kind := editions.kind(name)) or kind in kinds:
                return below[:count]
            kinds.add(kind)
        return below

    @staticmethod
    def _is_archived(path: Steps) -> bool:
        """`archive/1.0/` may be an old manual, or only its release notes."""
        return (
            len(path) > 1 and bool(editions.ARCHIVE.fullmatch(path[0])) and editions.kind(path[1]) == editions.VERSION
        )

    def _folder(self, url: str) -> Steps:
        return self.root + self._edition(url)

    def _is_sure(self, url: str) -> bool:
        """A menu may have such a folder as a chapter: `v2/` of an API, or with several pages `es/` for a product."""
        if self._is_archived(edition := self._edition(url)):
            return False
        name = edition[-1]
        fewest_entries = 1 if editions.kind(name) == editions.VERSION else 2
        return editions.is_sure(name) and self._menu_pages[self._folder(url)] < fewest_entries

    def _find_own_editions(self, linked: list[str]) -> set[Steps]:
        """A landing page or a language chooser leads into the edition that it links most."""
        counts = Counter(self._edition(url) for url in linked if steps(url)[: len(self.root)] == self.root)
        own = self._edition(self.start)
        plain_pages = counts.pop((), 0)
        if not own and counts:
            best = max(counts, key=lambda edition: (editions.primary(edition[0]) == self.language, counts[edition]))
            own = best if counts[best] > plain_pages else ()
        return {own[:end] for end in range(1, len(own) + 1)}

    def _usual_file_language(self, linked: list[str]) -> str:
        """`index.html` is often a copy of `index.en.html`, or only offers the languages."""
        counts = Counter(editions.file_language(urlsplit(url).path) for url in linked)
        return max(counts, key=lambda code: (counts[code], editions.primary(code) == self.language), default="")

    def _is_other_edition(self, url: str) -> bool:
        in_name = self._file_language and editions.file_language(urlsplit(url).path)
        if url in self._translations or in_name not in ("", self._file_language):
            return True
        return any(self._parameters.get(kind) != value for kind, value in _edition_parameters(url).items())


def matches(url: str, patterns: tuple[str, ...]) -> bool:
    """A pattern with `*` is matched against the whole path or address; any other may stand anywhere in it."""
    address = unquote(url)
    path = address[address.index("/", 8) :]
    return any(
        any(fnmatchcase(address, form) or fnmatchcase(path, form) for form in (pattern, f"*/{pattern.lstrip('/')}"))
        if "*" in pattern
        else pattern in (address if "://" in pattern else path)
        for pattern in map(unquote, patterns)
    )


def _edition_parameters(url: str) -> dict[str, str]:
    pairs = ((editions.PARAMETERS.get(name.lower()), value) for name, value in parse_qsl(urlsplit(url).query))
    return {kind: value for kind, value in pairs if kind and editions.kind(value) == kind}


def _translations(document: Document, profile: Profile, language: str) -> set[str]:
    address = address_reader(document, profile)
    found = {
        address(link.get("href", ""))
        for link in document.root.iter("link", "a")
        if editions.primary(link.get("hreflang") or language) not in (language, "x")
    }
    return {url for url in found if url and urls.page_key(url) != urls.page_key(document.url)}
