"""Which of the URLs that a manual's route visits go on the list, as pages or as failures."""

from collections.abc import Iterable
from urllib.parse import unquote

from webtoskill import languages, urls
from webtoskill.discovery import copies, edition_names, endings, non_pages
from webtoskill.discovery.context import Context
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.refusals import Refusal, Refused
from webtoskill.discovery.scope import ManualScope
from webtoskill.discovery.soft_404 import CatchAll
from webtoskill.records.outcomes import Failed, Reason, Saved
from webtoskill.records.reading import SourceKind

_NO_PAGE = frozenset({Refusal.NOT_FOUND, Refusal.DUPLICATE, Refusal.ONLY_LINKS, Refusal.FILE_LISTING, Refusal.FILE})


class Selection:
    def __init__(self, context: Context, start: str, scope: ManualScope, frontier: Frontier) -> None:
        self._context, self._start, self._scope, self._frontier = context, start, scope, frontier
        self._postponed: dict[str, bool] = {}  # true while the URL waits for its second visit
        self._held: dict[str, Failed] = {}  # by page key: failures that another spelling may still mend
        self._first_without_text: Failed | None = None
        self.catch_all: CatchAll | None = None
        self.unlinked: set[str] = set()  # page keys known only from a list, which may be out of date
        self.documents_outside: set[str] = set()  # URLs outside the scope that were requested as documents
        self.guessed_root = ""  # the manual's root, if it was requested although nothing links to it

    @property
    def held(self) -> int:
        return len(self._held)

    def is_page(self, page: Saved) -> bool:
        """Whether the page is part of the manual, so that its links count."""
        if page.url != self._start and (refused := self._why_no_page(page)):
            self._frontier.refuse(refused)
            return False
        self._held.pop(urls.page_key(page.url), None)
        return True

    def wants(self, page: Saved) -> bool:
        """Whether a page of the manual is also one to save."""
        return self._scope.is_included(page.url if _is_document(page) else page.final_url)

    def html_pages(self) -> dict[str, str]:
        """By page key, every URL seen that has a page of its own, whether or not it is saved."""
        frontier, outcomes = self._frontier, self._context.results.outcomes
        found = {key: refused.url for key, refused in frontier.refused.items() if refused.reason not in _NO_PAGE}
        for page in (outcome for outcome in outcomes.values() if isinstance(outcome, Saved)):
            found |= dict.fromkeys(map(urls.page_key, (page.url, page.final_url)), page.final_url)
        return found

    def original_of(self, page: Saved, canonical: str) -> str:
        """The other page of the manual that this one names as canonical, or is only a place in. Else ""."""
        whole, _, fragment = page.final_url.partition("#")
        # An id such as Prolog's `!/0` looks like a hash route.
        if fragment and (other := self._context.saved_page(whole)) and unquote(fragment) in other.anchors:
            return whole
        url = canonical and self._scope.request_url(canonical)
        return url if url and copies.names_another(page.final_url, url) and self._scope.holds(url) else ""

    def postpones(self, page: Saved, original: str) -> bool:
        """A page that may be a copy, or the front of another edition, is visited again once the others are known."""
        url = page.final_url
        has_twin = urls.page_key(self._scope.editions.in_own_version(url)) in self._frontier
        is_in_doubt = any((original, has_twin, self._scope.is_undecided(url), non_pages.may_be_all_in_one(url)))
        return is_in_doubt and not _is_document(page) and self._postponed.setdefault(page.url, True)

    def is_copy(self, page: Saved, original: str) -> bool:
        if original and copies.is_variant(page.page, self._context.saved_page(original)):
            self._context.results.alias(page.url, original)
            self._frontier.refuse(Refused(page.url, Refusal.DUPLICATE, original))
        elif not _is_document(page) and copies.is_print_edition(page, self._context.results):
            self._frontier.refuse(Refused(page.url, Refusal.WHOLE_MANUAL))
        else:
            return False
        return True

    def reports(self, failure: Failed, has_new_links: bool) -> bool:
        """Whether the failure goes on the list now. One that is held back comes with `leftovers`."""
        if refused := self._why_no_failure(failure, has_new_links):
            if refused.reason is Refusal.ONLY_LINKS:
                self._first_without_text = self._first_without_text or failure
            self._frontier.refuse(refused)
            return False
        if failure.is_gone or failure.status == 403:
            self._held[urls.page_key(failure.url)] = failure
            return False
        return True

    def other_spellings(self) -> list[str]:
        """Untried spellings of the URLs that failed. Each takes the place of its failure."""
        found = {key: self._frontier.other_spelling(failure.url) for key, failure in self._held.items()}
        self._held = {key: failure for key, failure in self._held.items() if not found[key]}
        return list(filter(None, found.values()))

    def release_postponed(self) -> list[str]:
        waiting = [url for url, waits in self._postponed.items() if waits]
        self._postponed = dict.fromkeys(self._postponed, False)
        return waiting

    def leftovers(self) -> Iterable[Failed]:
        if self._first_without_text and not self._context.results.all(Saved):
            yield self._first_without_text  # so that a run without any page has a reason to show
        yield from self._held.values()

    def _why_no_page(self, page: Saved) -> Refused | None:
        if _is_document(page):  # it may lie anywhere, and downloads often redirect to a CDN
            return None
        key = urls.page_key(page.final_url)
        if page.url in self.documents_outside:
            return Refused(page.url, Refusal.OUT_OF_SCOPE, self._scope.root_url)
        if key != urls.page_key(page.url) and not self._may_end_at(page.final_url):
            return Refused(page.url, Refusal.REDIRECTS_AWAY, page.final_url)
        if self.catch_all and key != urls.page_key(self._scope.root_url) and self.catch_all.answered(page):
            return Refused(page.url, Refusal.NOT_FOUND, "it shows this one for any address")
        if page.url == self.guessed_root and non_pages.is_file_listing(page.page.title):
            return Refused(page.url, Refusal.FILE_LISTING)
        if non_pages.is_search_form(page.final_url, page.page):
            return Refused(page.url, Refusal.SEARCH_PAGE)
        return Refused(page.url, Refusal.OTHER_EDITION) if self._is_other_edition(page) else None

    def _may_end_at(self, url: str) -> bool:
        """Whether a redirect to the URL stays in the manual."""
        if urls.page_key(url) in self._frontier:
            return True
        return self._scope.holds(url) and not (non_pages.is_tool(url) or non_pages.is_error_page(url))

    def _is_other_edition(self, page: Saved) -> bool:
        """By its text, or by what has been learned about its URL since it was admitted."""
        if self._scope.is_closed:
            return False
        url, editions = page.final_url, self._scope.editions
        twin = editions.in_own_version(url)
        if twin and copies.is_variant(page.page, self._context.saved_page(twin), copies.SIMILAR_TEXT):
            editions.rule_out_version(url)
        is_ruled_out = any(refused.reason is Refusal.OTHER_EDITION for refused in self._scope.refusals(url))
        return is_ruled_out or self._is_translation(page)

    def _is_translation(self, page: Saved) -> bool:
        """Whether its URL names its language, and is undecided or has a twin in the manual's language."""
        url, editions = page.final_url, self._scope.editions
        language = languages.primary(page.page.language)
        if language in ("", editions.language) or editions.names_own_language(url):
            return False
        twins = edition_names.in_language(url, language, editions.language)
        return any(self._scope.is_undecided(url) or urls.page_key(twin) in self._frontier for twin in twins)

    def _why_no_failure(self, failure: Failed, has_new_links: bool) -> Refused | None:
        url = failure.url
        if failure.reason is Reason.ROBOTS:
            return Refused(url, Refusal.ROBOTS)
        if failure.reason is Reason.NOT_HTML:
            return Refused(url, Refusal.FILE, failure.detail)
        if url in self.documents_outside and not endings.is_document(url) and not failure.may_pass:
            return Refused(url, Refusal.OUT_OF_SCOPE, self._scope.root_url)
        if (endings.is_code(url) and failure.is_gone) or (endings.is_other_file(url) and not failure.may_pass):
            return Refused(url, Refusal.FILE)
        if not self._scope.is_included(url) and url != self._start:
            return Refused(url, Refusal.NOT_INCLUDED)
        if failure.reason is Reason.EMPTY and (has_new_links or url == self._start):
            return Refused(url, Refusal.ONLY_LINKS)
        if failure.has_no_text and non_pages.is_search_address(url):
            return Refused(url, Refusal.SEARCH_PAGE)
        if failure.reason is Reason.NOT_FOUND or self._was_wrong_lead(failure):
            return Refused(url, Refusal.NOT_FOUND, str(failure))
        return None

    def _was_wrong_lead(self, failure: Failed) -> bool:
        """Whether the URL was only a guess, or an old entry of a list."""
        if failure.url == self.guessed_root:
            return not failure.may_pass
        return failure.is_gone and urls.page_key(failure.url) in self.unlinked


def _is_document(page: Saved) -> bool:
    """Whether it came from anything but HTML. The page of an API viewer counts, for the description behind it."""
    return page.kind is not SourceKind.HTML or bool(page.parts)
