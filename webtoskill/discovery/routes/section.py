"""The route of `docs`: the links that the user picks in a section, in one language or two."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from webtoskill import urls
from webtoskill.content.dom.document import parse
from webtoskill.discovery import translations
from webtoskill.discovery.link_texts import with_pagination_only
from webtoskill.discovery.refusals import Refused
from webtoskill.discovery.routes.base import start_failure
from webtoskill.discovery.routes.breadth_first import BreadthFirstRoute, FolderScope, Node, start_folder
from webtoskill.errors import WebToSkillError
from webtoskill.languages import primary
from webtoskill.records.outcomes import Saved, Visit


class Questions(Protocol):
    def select(self, found: list[Node]) -> list[Node]: ...

    def follow(self, url: str, target: str) -> bool: ...


@dataclass
class SiteLanguages:
    """Where the site keeps each language."""

    folders: list[FolderScope] = field(default_factory=list)  # of each start page, even with `--scope same-domain`
    declared: dict[str, str] = field(default_factory=dict)  # page key -> the language that the site says it is in

    def of(self, url: str) -> set[str]:
        """The languages of the innermost folders that hold the URL; none if that is unknown."""
        if declared := self.declared.get(urls.page_key(url)):
            return {primary(declared)}
        holders = [scope for scope in self.folders if scope.holds(url)]
        deepest = max((len(scope.folder) for scope in holders), default=0)
        return {primary(scope.language) for scope in holders if len(scope.folder) == deepest}


class SectionScope(FolderScope):
    def __init__(self, site_languages: SiteLanguages, language: str = "") -> None:
        super().__init__(language=language)
        self._site_languages = site_languages

    def request_url(self, link: str) -> str:
        return with_pagination_only(link)

    def refusals(self, url: str) -> Iterator[Refused]:
        """Another language's pages are outside, even where its folder lies inside this one."""
        languages = self._site_languages.of(url)
        if not self.holds(url) or (languages and primary(self.language) not in languages):
            yield self.outside(url)


class SectionRoute(BreadthFirstRoute):
    def __init__(self, depth: int, languages: tuple[str, ...], whole_site: bool, questions: Questions) -> None:
        """No `languages` means the start page's own."""
        self._site_languages = SiteLanguages()
        super().__init__(depth, SectionScope(self._site_languages))
        self._languages, self._whole_site, self._questions = languages, whole_site, questions
        self._untried: dict[FolderScope, list[str]] = {}  # where else another language's start page may be
        self._first: Node | None = None  # the start page that the user gave, once it has arrived

    @property
    def missing_languages(self) -> list[str]:
        """The languages that were asked for and not found."""
        found = {primary(scope.language) for scope in self._site_languages.folders}
        return [language for language in self._languages if primary(language) not in found]

    @property
    def has_links_beside(self) -> bool:
        """Whether a wider scope would take more."""
        origins = {scope.origin for scope in self._site_languages.folders}
        return not self._whole_site and any(urls.origin(url) in origins for url in self.outside)

    @property
    def pages_by_language(self) -> dict[str, list[tuple[Node, Saved]]]:
        """With one language asked for, all pages count as that one, since many declare the wrong language."""
        if len(self._languages) == 1:
            return {self._languages[0]: self.pages}
        found: dict[str, list[tuple[Node, Saved]]] = {}
        for node, page in self.pages:
            found.setdefault(node.scope.language, []).append((node, page))
        return found

    def select(self, found: list[Node]) -> list[Node]:
        return self._questions.select(found)

    def may_leave_host(self, start: Node, target: str) -> bool:
        if self._first:
            return False
        if not self._questions.follow(start.url, target):
            raise WebToSkillError(f"{start.url} redirects to {target}, which was not followed; nothing was written.")
        return True

    def started(self, start: Node, visit: Visit) -> None:
        page = visit.outcome
        if self._first:
            self._started_translation(start, page if isinstance(page, Saved) else None)
            return
        if not isinstance(page, Saved):
            raise start_failure(page)  # type: ignore[arg-type]
        self._first, detected = start, translations.language_of(page.page, page.final_url)
        self._fill_scope(start, page, next((code for code in self._languages if primary(code) == detected), detected))
        declared = translations.translations(parse(visit.html, page.final_url))
        self._site_languages.declared = {urls.page_key(url): code for url, code in declared.items()}
        for language in self.missing_languages:
            scope = SectionScope(self._site_languages, language)
            self._untried[scope] = translations.candidates(page.final_url, declared, primary(language))
            self._try_next_start(scope)

    def _started_translation(self, start: Node, page: Saved | None) -> None:
        assert self._first
        # A guessed URL may answer with the original language; one that the site names is believed.
        is_declared = urls.page_key(start.url) in self._site_languages.declared
        language = primary(start.scope.language)
        if not page or not (is_declared or translations.language_of(page.page, page.final_url) == language):
            del self.nodes[start.url]
            self._try_next_start(start.scope)
            return
        self._fill_scope(start, page, start.scope.language)
        if self._first.scope.language not in self._languages:
            self.nodes.pop(self._first.url, None)
            self._counted.discard(self._first.url)

    def _fill_scope(self, start: Node, page: Saved, language: str) -> None:
        origin, folder = urls.origin(page.final_url), start_folder(start.url, page.final_url)
        self._site_languages.folders.append(FolderScope(page.final_url, origin, folder, language))
        scope = start.scope
        scope.start, scope.origin, scope.language = page.final_url, origin, language
        scope.folder = () if self._whole_site else folder

    def _try_next_start(self, scope: FolderScope) -> None:
        while self._untried[scope]:
            if (url := self._untried[scope].pop(0)) not in self.nodes:
                self._add(Node(url, scope))
                return
