"""Which of the URLs that a manual's route visits go on the list, as pages or as failures."""

from collections.abc import Iterable

from webtoskill import languages, urls
from webtoskill.discovery import copies, edition_names, non_pages
from webtoskill.discovery.context import Context
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.refusals import Refusal, Refused
from webtoskill.discovery.scope import ManualScope
from webtoskill.discovery.soft_404 import CatchAll
from webtoskill.items import Failed, Reason, Saved


class Selection:
    def __init__(self, context: Context, start: str, scope: ManualScope, frontier: Frontier) -> None:
        self._context, self._start, self._scope, self._frontier = context, start, scope, frontier
        self._postponed: dict[str, bool] = {}  # true while the URL waits for its second visit
        self._held: dict[str, Failed] = {}  # by page key: failures that another spelling may still mend
        self._first_without_text: Failed | None = None
        self.catch_all: CatchAll | None = None
        self.unlinked: set[str] = set()  # known only from a list, which may be out of date
        self.guessed_root = ""  # the manual's root, if it was requested although nothing links to it

    @property
    def held(self) -> int:
        return len(self._held)

    def is_page(self, page: Saved) -> bool:
        """Whether the page is part of the manual, so that its links count."""
        if page.url != self._start and (refused := self._why_no_page(page)):
            self.leave_out(refused)
            return False
        self._held.pop(urls.page_key(page.url), None)
        return True

    def original_of(self, page: Saved, canonical: str) -> str:
        """The other page of the manual that this one names as canonical, or ""."""
        url = canonical and self._scope.request_url(canonical)
        return url if url and copies.names_another(page.final_url, url) and self._scope.wants(url) else ""

    def postpones(self, page: Saved, original: str) -> bool:
        """A page that may be a copy, or the front of another edition, is visited again once the others are known."""
        url = page.final_url
        is_in_doubt = original or self._scope.is_undecided(url) or non_pages.may_be_all_in_one(url)
        return bool(is_in_doubt) and self._postponed.setdefault(page.url, True)

    def is_copy(self, page: Saved, original: str) -> bool:
        if original and copies.is_variant(page.page, self._context.saved_page(original)):
            self._context.results.alias(page.url, original)
            self.leave_out(Refused(page.url, Refusal.DUPLICATE, original))
        elif copies.is_print_edition(page, self._context.results):
            self.leave_out(Refused(page.url, Refusal.PRINT_EDITION))
        else:
            return False
        return True

    def reports(self, failure: Failed, has_new_links: bool) -> bool:
        """Whether the failure goes on the list now. One that is held back comes with `leftovers`."""
        if refused := self._why_no_failure(failure, has_new_links):
            if refused.reason is Refusal.ONLY_LINKS:
                self._first_without_text = self._first_without_text or failure
            self.leave_out(refused)
            return False
        if failure.is_gone or failure.status == 403:
            self._held[urls.page_key(failure.url)] = failure
            return False
        return True

    def leave_out(self, refused: Refused) -> None:
        self._frontier.refuse(refused)
        self._context.report.log("link.left_out", "prepare", url=refused.url, detail=str(refused))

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
        key = urls.page_key(page.final_url)
        has_moved = key != urls.page_key(page.url)
        if has_moved and (not self._scope.wants(page.final_url) or non_pages.is_tool(page.final_url)):
            return Refused(page.url, Refusal.REDIRECTS_AWAY, page.final_url)
        if self.catch_all and key != urls.page_key(self._scope.root_url) and self.catch_all.answered(page):
            return Refused(page.url, Refusal.NOT_FOUND, "it shows this one for any address")
        if page.url == self.guessed_root and non_pages.is_file_listing(page.page.title):
            return Refused(page.url, Refusal.FILE_LISTING)
        if non_pages.is_search_form(page.final_url, page.page):
            return Refused(page.url, Refusal.SEARCH_PAGE)
        return Refused(page.url, Refusal.OTHER_EDITION) if self._is_translation(page) else None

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
        if failure.reason is Reason.NOT_HTML or (failure.is_gone and non_pages.may_be_file(url)):
            return Refused(url, Refusal.FILE)
        if failure.reason is Reason.ROBOTS:
            return Refused(url, Refusal.ROBOTS)
        if failure.reason is Reason.EMPTY and (has_new_links or url == self._start):
            return Refused(url, Refusal.ONLY_LINKS)
        if failure.has_no_text and non_pages.is_search_address(url):
            return Refused(url, Refusal.SEARCH_PAGE)
        if failure.reason is Reason.NOT_FOUND or self._is_not_missed(failure):
            return Refused(url, Refusal.NOT_FOUND, str(failure))
        return None

    def _is_not_missed(self, failure: Failed) -> bool:
        """Whether the URL was an old entry of a list, a wrong guess, or only a way to the included pages."""
        url = failure.url
        is_wrong = not failure.may_pass if url == self.guessed_root else failure.is_gone and url in self.unlinked
        return url != self._start and (is_wrong or not self._scope.wants(url))
