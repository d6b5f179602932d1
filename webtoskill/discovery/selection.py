"""Which of the addresses that discovery visits go on the list, as pages or as failures."""

from collections.abc import Iterable

from webtoskill import urls
from webtoskill.discovery import copies, editions, non_pages
from webtoskill.discovery.context import Context
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.scope import Place
from webtoskill.discovery.start_page import Bearings
from webtoskill.items import Failed, Reason, Saved


class Sieve:
    def __init__(self, context: Context, start: str, bearings: Bearings, frontier: Frontier) -> None:
        self._context, self._start, self._frontier = context, start, frontier
        self._scope, self._catch_all = bearings.scope, bearings.catch_all
        self._postponed: dict[str, bool] = {}  # true while it still waits for its second visit
        self._held: dict[str, Failed] = {}  # by page key, until no other spelling can turn up
        self._signpost: Failed | None = None  # the first page with nothing but links
        self.unlinked: set[str] = set()  # known only from a list, which may be out of date
        self.guessed = ""  # the manual's root, if nothing leads there

    @property
    def held(self) -> int:
        return len(self._held)

    def is_page(self, page: Saved) -> bool:
        """Whether it is part of the manual, so that its links count."""
        if page.url != self._start and (why := self._why_no_page(page)):
            self.leave_out(page.url, why)
            return False
        self._held.pop(urls.page_key(page.url), None)
        return True

    def keeps(self, page: Saved, canonical: str) -> bool:
        return page.url == self._start or (self._frontier.wants(page.final_url) and self._is_original(page, canonical))

    def reports(self, failure: Failed, leads_on: bool) -> bool:
        """False also for one that `leftovers` may still report. One that `leads_on` has new links in place of text."""
        url = failure.url
        if failure.reason == Reason.NOT_HTML or (failure.is_gone and non_pages.may_be_file(url)):
            self._frontier.files.add(urls.page_key(url))
        elif failure.reason == Reason.EMPTY and (leads_on or url == self._start):
            self._signpost = self._signpost or failure
            self.leave_out(url, "it only leads to other pages")
        elif failure.has_no_text and non_pages.is_search_address(url):
            self.leave_out(url, "it is a search page")
        elif failure.reason == Reason.NOT_FOUND or self._was_only_a_lead(failure):
            self.leave_out(url, str(failure))
        elif failure.is_gone or failure.status == 403:
            self._held[urls.page_key(url)] = failure
        else:
            return True
        return False

    def leave_out(self, url: str, why: str) -> None:
        self._context.report.log("link.left_out", "prepare", url=url, detail=why)

    def try_other_spellings(self) -> None:
        self._held = {key: failure for key, failure in self._held.items() if not self._frontier.respell(failure.url)}

    def release_postponed(self) -> list[str]:
        waiting = [url for url, waits in self._postponed.items() if waits]
        self._postponed = dict.fromkeys(self._postponed, False)
        return waiting

    def leftovers(self) -> Iterable[Failed]:
        if self._signpost and not self._context.results.all(Saved):
            yield self._signpost
        yield from self._held.values()

    def _why_no_page(self, page: Saved) -> str:
        has_moved = urls.page_key(page.final_url) != urls.page_key(page.url)
        if has_moved and (not self._frontier.wants(page.final_url) or non_pages.is_tool(page.final_url)):
            return f"it leads out of the manual, to {page.final_url}"
        is_front = urls.page_key(page.final_url) == urls.page_key(str(self._scope))
        if self._catch_all and not is_front and self._catch_all.answered(page):
            return "the site shows this for any address that it does not have"
        if page.url == self.guessed and non_pages.is_file_listing(page.page.title):
            return "it is the server's list of files"
        if non_pages.is_search_form(page.final_url, page.page):
            return "it is a search page"
        return "it is in another language" if self._is_translation(page) else ""

    def _is_original(self, page: Saved, canonical: str) -> bool:
        """A page that may be a copy, or the front of another edition, waits until the real ones are known."""
        canonical = canonical and self._scope.adopted(canonical)
        if canonical and not (copies.names_another(page.final_url, canonical) and self._frontier.wants(canonical)):
            canonical = ""
        is_doubtful = self._scope.place(page.final_url) is Place.DOUBTFUL
        if not canonical and not is_doubtful and not non_pages.may_be_all_in_one(page.final_url):
            return True
        if self._postponed.setdefault(page.url, True):
            self.unlinked.update(self._frontier.add([canonical]))
        elif canonical and copies.is_variant(self._context, page, canonical):
            self._context.results.alias(page.url, canonical)
            self.leave_out(page.url, f"it is a copy of {canonical}")
        elif copies.is_print_edition(self._context, page):
            self.leave_out(page.url, "it repeats the whole manual")
        else:
            return True
        return False

    def _is_translation(self, page: Saved) -> bool:
        """Its address names its language, and it is in a doubtful place or has a twin in the manual's language."""
        language = editions.primary(page.page.language)
        if language in ("", self._scope.language) or self._scope.is_in_own_language(page.final_url):
            return False
        originals = editions.originals(page.final_url, language, self._scope.language)
        is_doubtful = self._scope.place(page.final_url) is Place.DOUBTFUL
        return any(is_doubtful or urls.page_key(url) in self._frontier for url in originals)

    def _was_only_a_lead(self, failure: Failed) -> bool:
        """Whether nobody would miss the address: an old entry of a list, a guess, or a way to the included pages."""
        url = failure.url
        is_wrong = not failure.may_pass if url == self.guessed else failure.is_gone and url in self.unlinked
        return url != self._start and (is_wrong or not self._frontier.wants(url))
