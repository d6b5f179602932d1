"""The route through a whole manual: its menus and links first, then what the site's own lists add."""

from collections.abc import Iterable

from scrapy.http import HtmlResponse, Response

from webtoskill import urls
from webtoskill.content.document import parse
from webtoskill.discovery import directories, editions, non_pages, sources
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.hierarchy import Hierarchy
from webtoskill.discovery.parameters import IdleParameters
from webtoskill.discovery.root import find_root
from webtoskill.discovery.route import Route
from webtoskill.discovery.scope import Place, Scope
from webtoskill.discovery.traps import Traps, shape_of
from webtoskill.engine import copies
from webtoskill.engine.bearings import CatchAll, climbed
from webtoskill.engine.failures import start_failure
from webtoskill.engine.robots import Robots
from webtoskill.engine.run import Run
from webtoskill.errors import WebToSkillError
from webtoskill.items import (
    EMPTY,
    NEEDS_BROWSER,
    NOT_FOUND,
    NOT_HTML,
    Duplicate,
    Failed,
    Outcome,
    Saved,
    Skipped,
    Survey,
    Visit,
)

MOST_LINKS_OF_COPIES = 100


class Manual(Route):
    def __init__(self, run: Run, start: str) -> None:
        super().__init__([start])
        self._run, self._start = run, start
        self._hierarchy, self._traps = Hierarchy(), Traps()
        self._parameters = IdleParameters()
        self._catch_all: CatchAll | None = None
        self._html_answer: HtmlResponse | None = None  # to a request for a list
        self._in_llms_txt: list[str] = []
        self._suspects: list[str] = []  # addresses that seem to be part of a trap
        self._behind_copies: dict[str, None] = {}  # the same text in another folder may link to other pages
        self._guessed = ""  # the manual's root, if nothing leads there
        self._out: set[str] = set()  # handed out, and not yet visited
        self._visited: dict[str, None] = {}
        self._unlinked: set[str] = set()  # known only from a list, which may be out of date
        self._postponed: dict[str, bool] = {}  # true while it still waits for its second visit
        self._held: dict[str, Failed] = {}  # by page key, until no other spelling can turn up
        self._passes = 0
        self._is_complete = True

    def next(self) -> str | None:
        while (
            self.queue and len(self._run.ledger.outcomes) + len(self._held) + len(self._out) < self._run.plan.max_pages
        ):
            url = self.queue.popleft()
            if url != self._start and self._traps.is_endless(url):
                self._suspects.append(url)
            elif urls.page_key(first := self._parameters.first_spelling(url)) != urls.page_key(url):
                self._run.ledger.alias(url, first)
            elif url == self._start or url not in self._run.ledger.outcomes:  # else another manual has it
                self._out.add(url)
                return url
        return None

    def is_start(self, url: str) -> bool:
        return url == self._start

    async def visited(self, visit: Visit) -> Outcome | None:
        outcome, url = visit.outcome, visit.outcome.url
        self._out.discard(url)
        if not self._visited:
            await self._begin(visit)
        self._visited[url] = None
        self.menu_grew = False
        match outcome:
            case Saved():
                return self._page(visit, outcome)
            case Failed():
                return self._failure(visit, outcome)
            case Duplicate():
                self._run.ledger.alias(url, outcome.duplicate_of)
                self._parameters.note_copy(url, outcome.duplicate_of)
                if url == self._start:
                    self.take_links(visit)
                elif not self._passes and url.partition("?")[0] != outcome.duplicate_of.partition("?")[0]:
                    self._behind_copies |= dict.fromkeys(_addresses(visit.survey))
                self._leave_out(url, f"it is the same page as {outcome.duplicate_of}")
                return None
        return outcome

    def take_links(self, visit: Visit) -> bool:
        if not isinstance(page := visit.outcome, Saved):
            return bool(self._frontier.add(_addresses(visit.survey)))
        self._hierarchy.add(page.final_url, visit.survey)
        from_menu = self._frontier.add(entry.url for entry in visit.survey.menu)
        found = from_menu + self._frontier.add(visit.survey.links)
        if found:
            self._traps.visited(page.url, page.page.markdown, found)
        self.menu_grew = bool(from_menu)
        return bool(found)

    async def refill(self) -> bool:
        if self.queue:
            if not self._run.plan.options.debug:
                limit = self._run.plan.max_pages
                self._run.reached_limit(f"The limit of {limit} pages was reached; raise --max-pages for the rest.")
            return False
        self._passes += 1
        if self._passes == 1 and not self._frontier.is_closed:
            await self._add_unlinked()
        await self._settle_suspects()
        for key, failure in list(self._held.items()):
            if self._frontier.respell(failure.url):
                del self._held[key]
        if not self.queue and not self._frontier.release_doubtful() and not self._frontier.bridge():
            self.queue += [url for url, waits in self._postponed.items() if waits]
            self._postponed = dict.fromkeys(self._postponed, False)
        if not self.queue and (not self._is_complete or self._run.site.limits or self._run.stopped_by_timeouts):
            # A page is removed only when it has left a site that was seen whole.
            known = (row["url"] for key, row in self._run.previous.items() if self._run.previous_key(row["url"]))
            self._unlinked.update(
                self._frontier.add(url for url in known if urls.site(url) == urls.site(self._scope.start))
            )
        return bool(self.queue)

    def leftovers(self) -> Iterable[Outcome]:
        site, frontier = self._run.site, self._frontier
        site.other_files += len(frontier.files)
        site.robots_excluded += len(frontier.robots_excluded)
        converged = not (self.queue or site.limits or self._run.stopped_by_timeouts)
        self._run.log("discovery.done", "prepare", visited=len(self._visited), passes=self._passes, converged=converged)
        if frontier.robots_excluded and not frontier.admitted:
            raise WebToSkillError(
                f"The site's robots.txt excludes all {len(frontier.robots_excluded)} pages that were found; "
                "if the site is yours, pass --ignore-robots."
            )
        options = self._run.plan.options
        if options.include and not frontier.admitted and not frontier.wants(self._scope.start):
            self._run.warn(f"No page matches --include {' '.join(options.include)}, so only the start page was taken.")
        is_narrowed = frontier.is_closed or self.queue or options.include or options.exclude
        if self._source.is_never_one_page and not is_narrowed and len(self._run.ledger.all(Saved)) < 2:
            raise WebToSkillError(
                f"Only the start page of {self._start} was found, not its table of contents; "
                "check that the book is public, or list its pages' addresses."
            )
        return self._held.values()

    def arranged(self) -> list[str]:
        ledger = self._run.ledger
        outcomes = (ledger.outcomes.get(url) for url in self._visited)
        pages = {urls.page_key(page.final_url): page for page in outcomes if isinstance(page, Saved)}
        titles = {key: page.page.title for key, page in pages.items()}
        start, root = urls.page_key(self._scope.start), urls.page_key(str(self._scope))
        trails = self._hierarchy.trails(root if root in pages else start, titles, ledger.aliases)
        self._run.site.trails |= trails
        self._run.site.labels |= {key: label for key, label in self._hierarchy.labels.items() if label and key in pages}
        return [self._start, *(pages[key].url for key in trails), *self._visited]

    async def _begin(self, visit: Visit) -> None:
        run, outcome = self._run, visit.outcome
        has_links = (
            isinstance(outcome, Failed) and outcome.reason == EMPTY and bool(visit.survey.menu or visit.survey.links)
        )
        if (isinstance(outcome, Failed | Skipped) and not has_links) or (isinstance(outcome, Saved) and outcome.stale):
            raise start_failure(outcome)
        start = outcome.final_url if isinstance(outcome, Saved) else outcome.url
        language = outcome.page.language if isinstance(outcome, Saved) else ""
        profile = run.profiles.match(start, visit.html)
        self._source = sources.named(profile.source)
        self._robots = robots = await Robots.fetch(run, urls.origin(start))
        directory = await self._source.directory(start, visit.html, self._get)
        document, root = parse(visit.html, start), self._source.root(start)
        if root is None and not directory:
            root = await climbed(run, robots, start, visit.survey, find_root(document, visit.survey, profile))
        self._scope = Scope(document, visit.survey, profile, language, root)
        self._frontier = Frontier(
            self.queue, self._scope, robots.allows, run.plan.options.include, run.plan.options.exclude
        )
        self._frontier.mark(self._start)
        self._frontier.mark(start)

        run.log("scope", "prepare", url=start, scope=directory.scope if directory else str(self._scope))
        if directory:
            if directory.is_ordered:
                self._hierarchy.add(start, Survey(menu=directory.menu))
            self._frontier.close_with(entry.url for entry in directory.menu)
            return
        self._html_answer = None
        self._in_llms_txt = await directories.llms_pages(self._scope.origin, self._scope.root, self._get)
        if self._html_answer and isinstance(outcome, Saved):
            self._catch_all = await CatchAll.of(run, self._html_answer, outcome)

    def _page(self, visit: Visit, page: Saved) -> Saved | None:
        url, final_url = page.url, page.final_url
        if url != self._start and (why := self._why_no_page(page)):
            self._leave_out(url, why)
            return None
        self._frontier.mark(final_url)
        self._parameters.note_page(url)
        self.take_links(visit)
        self._held.pop(urls.page_key(url), None)
        if url == self._start:
            return page
        return page if self._frontier.wants(final_url) and self._is_original(page, visit.survey.canonical) else None

    def _why_no_page(self, page: Saved) -> str:
        if urls.page_key(page.final_url) != urls.page_key(page.url) and not self._frontier.wants(page.final_url):
            return f"it leads out of the manual, to {page.final_url}"
        is_front = urls.page_key(page.final_url) == urls.page_key(str(self._scope))
        if self._catch_all and not is_front and self._catch_all.answered(page):
            return "the site shows this for any address that it does not have"
        if page.url == self._guessed and page.page.title.startswith(("Index of /", "Directory listing for /")):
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
            self._unlinked.update(self._frontier.add([canonical]))
        elif canonical and copies.is_variant(self._run, page, canonical):
            self._run.ledger.alias(page.url, canonical)
            self._leave_out(page.url, f"it is a copy of {canonical}")
        elif copies.is_print_edition(self._run, page):
            self._leave_out(page.url, "it repeats the whole manual")
        else:
            return True
        return False

    def _is_translation(self, page: Saved) -> bool:
        if self._scope.place(page.final_url) is not Place.DOUBTFUL:
            return False
        language = editions.primary(page.page.language)
        return language != self._scope.language and f"/{language}/" in page.final_url

    def _failure(self, visit: Visit, failure: Failed) -> Failed | None:
        url, has_no_text = failure.url, failure.reason in (EMPTY, NEEDS_BROWSER)
        self._is_complete &= not failure.may_pass
        if has_no_text:
            self.take_links(visit)
        if failure.reason == NOT_HTML or (failure.is_gone and non_pages.may_be_file(url)):
            self._frontier.files.add(urls.page_key(url))
        elif has_no_text and non_pages.is_search_address(url):
            self._leave_out(url, "it is a search page")
        elif failure.reason == NOT_FOUND or self._was_only_a_lead(failure):
            self._leave_out(url, str(failure))
        elif failure.is_gone or "HTTP 403" in failure.detail:
            self._held[urls.page_key(url)] = failure
        else:
            return failure
        return None

    def _was_only_a_lead(self, failure: Failed) -> bool:
        """Whether nobody would miss the address: an old entry of a list, a guess, or a way to the included pages."""
        url = failure.url
        is_wrong = not failure.may_pass if url == self._guessed else failure.is_gone and url in self._unlinked
        return url != self._start and (is_wrong or not self._frontier.wants(url))

    def _leave_out(self, url: str, why: str) -> None:
        self._run.log("link.left_out", "prepare", url=url, detail=why)

    async def _add_unlinked(self) -> None:
        scope, frontier, sitemaps = self._scope, self._frontier, self._robots.sitemaps
        listed = await directories.sitemap_pages(scope.origin, scope.root, sitemaps, self._get, self._run.reached_limit)
        listed += self._in_llms_txt
        self._traps.trust(map(scope.adopted, listed))
        unknown = [url for url in self._behind_copies if urls.page_key(url) not in frontier and frontier.wants(url)]
        self._unlinked.update(frontier.add_listed([*listed, *unknown[:MOST_LINKS_OF_COPIES]]))
        if self._robots.allows(str(scope)) and frontier.add_listed([str(scope)]):
            self._guessed = str(scope)

    async def _settle_suspects(self) -> None:
        suspects, self._suspects = self._suspects, []
        for url in suspects:
            await self._traps.look_for_end(url, self._is_gone)
            if self._traps.is_endless(url):
                self._run.reached_limit(f"Addresses like {shape_of(url)[:200]} seem endless; the rest were left out.")
            else:
                self.queue.append(url)

    async def _is_gone(self, url: str) -> bool:
        response = await self._run.fetcher.directory(url) if self._robots.allows(url) else None
        return isinstance(response, Failed) and response.is_gone

    async def _get(self, url: str) -> bytes:
        response = await self._run.fetcher.directory(url)
        if isinstance(response, Failed) and not response.is_gone:
            self._is_complete &= not response.may_pass
            self._run.log("directory.failed", "prepare", url=url, reason=response.reason)
            if response.reason == "too large":
                self._run.reached_limit(f"{url} is over the size limit and was not read.")
        if isinstance(response, HtmlResponse) and response.url == url:
            self._html_answer = self._html_answer or response
        return response.body if isinstance(response, Response) else b""


def _addresses(survey: Survey) -> list[str]:
    return [*(entry.url for entry in survey.menu if entry.url), *survey.links]
