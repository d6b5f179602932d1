"""The route of `docs`: the links that the user picks in a section, in one language or two."""

from typing import Protocol

from webtoskill import urls
from webtoskill.content.dom.document import parse
from webtoskill.discovery import editions, translations
from webtoskill.discovery.anchors import with_pagination_only
from webtoskill.discovery.routes.levels import Area, Levels, Stop, start_folder
from webtoskill.discovery.start_page import start_failure
from webtoskill.errors import WebToSkillError
from webtoskill.items import Saved, Visit


class Questions(Protocol):
    def select(self, found: list[Stop]) -> list[Stop]: ...

    def follow(self, url: str, target: str) -> bool: ...


class SectionRoute(Levels):
    def __init__(self, depth: int, languages: tuple[str, ...], whole_site: bool, questions: Questions) -> None:
        """No `languages` means the start page's own."""
        super().__init__(depth)
        self._languages, self._whole_site, self._questions = languages, whole_site, questions
        self._untried: dict[Area, list[str]] = {}  # where else another language's start page may be
        self._folders: list[Area] = []  # each language's own folder, whatever the scope
        self._versions: dict[str, str] = {}  # page key -> the language that the site names it as
        self._first: Stop | None = None

    @property
    def missing_languages(self) -> list[str]:
        """Those that were asked for, and that the site showed no version in."""
        found = {editions.primary(area.language) for area in self._folders}
        return [language for language in self._languages if editions.primary(language) not in found]

    @property
    def has_links_beside(self) -> bool:
        """Whether a wider scope would take more."""
        return not self._whole_site and any(
            urls.origin(url) == area.origin for url in self.outside for area in self._folders
        )

    @property
    def pages_by_language(self) -> dict[str, list[tuple[Stop, Saved]]]:
        """The user's word counts where the site has no other version: many pages declare the wrong language."""
        if len(self._languages) == 1:
            return {self._languages[0]: self.pages}
        found: dict[str, list[tuple[Stop, Saved]]] = {}
        for stop, page in self.pages:
            found.setdefault(stop.area.language, []).append((stop, page))
        return found

    def spelled(self, url: str, area: Area) -> str:
        return with_pagination_only(url)

    def is_inside(self, url: str, area: Area) -> bool:
        """Another language's pages are outside, even where its folder lies in this one's."""
        if not area.holds(url):
            return False
        holders = [folder for folder in self._folders if folder.holds(url)]
        deepest = max((len(folder.folder) for folder in holders), default=0)
        languages = {folder.language for folder in holders if len(folder.folder) == deepest}
        if named := self._versions.get(urls.page_key(url)):
            languages = {named}
        return not languages or editions.primary(area.language) in map(editions.primary, languages)

    def chosen(self, found: list[Stop]) -> list[Stop]:
        return self._questions.select(found)

    def leaves_host(self, start: Stop, target: str) -> bool:
        if self._first:
            return False
        if not self._questions.follow(start.url, target):
            raise WebToSkillError(f"{start.url} redirects to {target}, which was not followed; nothing was written.")
        return True

    def started(self, start: Stop, visit: Visit) -> None:
        page = visit.outcome
        if self._first:
            self._started_translation(start, page if isinstance(page, Saved) else None)
            return
        if not isinstance(page, Saved):
            raise start_failure(page)  # type: ignore[arg-type]
        self._first, detected = start, translations.language_of(page.page, page.final_url)
        own = next((code for code in self._languages if editions.primary(code) == detected), detected)
        self._settle(start, page, own)
        named = translations.translations(parse(visit.html, page.final_url))
        self._versions = {urls.page_key(url): code for url, code in named.items()}
        for language in self.missing_languages:
            area = Area(language=language)
            self._untried[area] = translations.candidates(page.final_url, named, editions.primary(language))
            self._try_next(area)

    def _started_translation(self, start: Stop, page: Saved | None) -> None:
        assert self._first
        # A guessed address may answer with the original language; one that the site names is believed.
        is_named = urls.page_key(start.url) in self._versions
        language = editions.primary(start.area.language)
        if not page or not (is_named or translations.language_of(page.page, page.final_url) == language):
            del self.stops[start.url]
            self._try_next(start.area)
            return
        self._settle(start, page, start.area.language)
        if self._first.area.language not in self._languages:
            self.stops.pop(self._first.url, None)
            self._counted.discard(self._first.url)

    def _settle(self, start: Stop, page: Saved, language: str) -> None:
        folder = Area(urls.origin(page.final_url), start_folder(start.url, page.final_url), language)
        self._folders.append(folder)
        start.area.origin, start.area.language = folder.origin, language
        start.area.folder = () if self._whole_site else folder.folder

    def _try_next(self, area: Area) -> None:
        while self._untried[area]:
            if (url := self._untried[area].pop(0)) not in self.stops:
                self._add(Stop(url, area))
                return
