"""The route through a whole manual: its menus and links first, then what the site's own lists add."""

import asyncio
from collections.abc import Iterable

from webtoskill import urls
from webtoskill.discovery import endings
from webtoskill.discovery.account import Account
from webtoskill.discovery.context import Context, RobotsRules
from webtoskill.discovery.files import FileSamples, documents_outside, repeats_of_pages
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.hierarchy import Hierarchy
from webtoskill.discovery.lists.downloads import ListDownloads
from webtoskill.discovery.lists.site_lists import SiteLists
from webtoskill.discovery.parameters import IdleParameters
from webtoskill.discovery.refusals import AS_DOCUMENT, IN_MENU, NO_HINTS, Hints, Refusal, Refused
from webtoskill.discovery.routes.base import Route
from webtoskill.discovery.selection import Selection
from webtoskill.discovery.soft_404 import CatchAll
from webtoskill.discovery.start_page import find_manual
from webtoskill.discovery.traps import Traps, shape_of
from webtoskill.discovery.unlinked import admit_unlinked
from webtoskill.items import Duplicate, Failed, Outcome, Saved, Skipped, Survey, Visit

# A server that answers every path with one page makes each of its relative links a new URL.
MOST_LINKS_OF_COPIES = 100


class ManualRoute(Route):
    def __init__(self, context: Context, start: str) -> None:
        super().__init__([start])
        self._context, self._report, self._start = context, context.report, start
        self._frontier, self._downloads = Frontier(), ListDownloads(context)
        self._lists: SiteLists | None = None  # None where the manual has a complete list of its pages
        self._hierarchy, self._traps, self._parameters = Hierarchy(), Traps(), IdleParameters()
        self._account, self._files = Account(context, self._frontier), FileSamples()
        self._suspects: list[str] = []  # URLs that seem to be part of a trap
        self._links_of_copies: dict[str, None] = {}  # the same text in another folder may link to other pages
        self._not_included: list[str] = []  # pages that may lead to those that `--include` names
        self._has_links = False  # to a page to save
        self._may_lack_links = False  # whether a page came without links that it may have
        self._in_flight: set[str] = set()
        self._visited: dict[str, None] = {}
        self._passes = 0
        self._early_robots: asyncio.Future[RobotsRules] | None = None

    def next(self) -> str | None:
        results = self._context.results
        held = self._selection.held if self._visited else 0
        while self.queue and len(results.outcomes) + held + len(self._in_flight) < self._context.max_pages:
            url = self.queue.popleft()
            if url != self._start and self._traps.is_endless(url):
                self._suspects.append(url)
            elif urls.page_key(first := self._parameters.first_spelling(url)) != urls.page_key(url):
                results.alias(url, first)
                self._frontier.refuse(Refused(url, Refusal.DUPLICATE, first))
            elif url == self._start or url not in results.outcomes:  # else an earlier start URL's manual has it
                self._in_flight.add(url)
                if not self._visited and self._context.options.parallel > 1:  # saves a round trip
                    self._early_robots = asyncio.ensure_future(self._context.robots(urls.origin(url)))
                return url
        return None

    def is_start(self, url: str) -> bool:
        return url == self._start

    async def visited(self, visit: Visit) -> Outcome | None:
        outcome, url = visit.outcome, visit.outcome.url
        self._in_flight.discard(url)
        if not self._visited:
            await self._begin(visit)
        elif len(self._visited) == 1 and url != self._start:
            await self._look_for_catch_all()
        self._visited[url] = None
        self.menu_grew = False
        if url == self._start and self._manual.start_is_list:
            return None
        match outcome:
            case Saved():
                return outcome if self._take_page(visit, outcome) else None
            case Failed():
                has_new_links = outcome.has_no_text and self.take_links(visit) and not visit.survey.menu
                return outcome if self._selection.reports(outcome, has_new_links) else None
            case Duplicate():
                self._take_copy(visit, outcome)
                return None
        return outcome

    def take_links(self, visit: Visit) -> bool:
        page, survey = visit.outcome, visit.survey
        if page.url in self._selection.documents_outside:
            return False
        url = page.final_url if isinstance(page, Saved) else visit.final_url or page.url
        self._hierarchy.add(url, survey if isinstance(page, Saved) else Survey(menu=survey.menu))
        menu = [entry.url for entry in survey.menu if entry.url]
        from_menu = self._follow(menu, IN_MENU if self._scope.is_own_menu(url, menu) else NO_HINTS)
        found = from_menu + self._follow(survey.links)
        self._follow(link for link in survey.documents_elsewhere if urls.share_domain(link, url))
        self._account.note_page(url, survey)
        if self._lists:
            self._lists.look_for_inventory(visit)
        if isinstance(page, Saved):
            self.menu_grew = bool(from_menu)
            if found:
                self._traps.visited(page.url, page.page.markdown, found)
        return bool(found)

    async def refill(self) -> bool:
        if self.queue:
            if not self._context.options.debug:
                limit = self._context.max_pages
                self._report.reached_limit(f"The limit of {limit} pages was reached; raise --max-pages for the rest.")
            return False
        self._passes += 1
        if self._lists:
            self._follow_listed(await self._lists.take(self._frontier))
            if self._passes == 1:
                self._follow_guesses()
        await self._judge_suspects()
        self.queue += self._selection.other_spellings()
        # Each of these needs to know every page that the steps before it lead to.
        for step in (self._follow_undecided, self._follow_not_included, self._revisit_postponed, self._follow_files):
            if not self.queue:
                step()
        if not self.queue and self._context.last_crawl:
            unlinked = admit_unlinked(self._context, self._frontier, self._scope, await self._saw_whole_site())
            self._selection.unlinked.update(map(urls.page_key, unlinked))
            self.queue += filter(self._scope.is_included, unlinked)
        return bool(self.queue)

    def leftovers(self) -> Iterable[Outcome]:
        held = list(self._selection.leftovers())
        for url in self.queue:
            self._frontier.refuse(Refused(url, Refusal.PAGE_LIMIT))
        for url in filter(self._is_new, self._links_of_copies):
            self._frontier.refuse(self._frontier.check(url, self._scope) or Refused(url, Refusal.LINKED_FROM_COPY))
        for sentence in sorted(self._downloads.problems):
            self._report.reached_limit(sentence)
        self._account.close(self._start, held)
        self._report.log(
            "discovery.done", "prepare", visited=len(self._visited), passes=self._passes, converged=self._has_converged
        )
        self._account.check(self._manual, self._saved(), self._has_links, is_cut_short=bool(self.queue))
        return held

    def arranged(self) -> list[str]:
        results, site = self._context.results, self._context.site
        pages = {urls.page_key(page.final_url): page for page in self._saved()}
        titles = {key: page.page.title for key, page in pages.items()}
        start, root = urls.page_key(self._scope.start), urls.page_key(self._scope.root_url)
        trails = self._hierarchy.trails(root if root in pages else start, titles, results.aliases)
        site.trails |= trails
        site.labels |= {key: label for key, label in self._hierarchy.labels.items() if label and key in pages}
        return [self._start, *(pages[key].url for key in trails), *self._visited]

    def close(self) -> None:
        self._downloads.cancel()
        if self._early_robots:
            self._early_robots.cancel()
        if self._lists:
            self._lists.cancel()

    @property
    def _has_converged(self) -> bool:
        return not (self.queue or self._context.site.limits or self._context.results.all(Skipped))

    def _saved(self) -> list[Saved]:
        outcomes = map(self._context.results.outcomes.get, self._visited)
        return [outcome for outcome in outcomes if isinstance(outcome, Saved)]

    async def _begin(self, visit: Visit) -> None:
        self._manual = manual = await find_manual(self._context, visit, self._downloads)
        self._scope, self._start_outcome = manual.scope, visit.outcome
        robots = self._frontier.robots[self._scope.origin] = await self._context.robots(self._scope.origin)
        self._selection = Selection(self._context, self._start, self._scope, self._frontier)
        self._frontier.mark(self._start)
        self._frontier.mark(self._scope.start)
        if not (contents := manual.contents):
            self._lists = SiteLists(self._downloads, self._scope, visit, robots.sitemaps)
            return
        if contents.is_ordered:
            self._hierarchy.add(self._scope.start, Survey(menu=contents.menu))
        self._follow((entry.url for entry in contents.menu), IN_MENU)
        self._selection.unlinked.update(map(urls.page_key, manual.guessed))

    async def _look_for_catch_all(self) -> None:
        answer = await self._lists.page_for_missing_file() if self._lists else None
        if answer and isinstance(self._start_outcome, Saved):
            self._selection.catch_all = await CatchAll.of(self._context, answer, self._start_outcome)

    def _follow(self, links: Iterable[str], despite: Hints = NO_HINTS) -> list[str]:
        """Queues the links that lead to new pages to save, and returns their URLs."""
        admitted = self._frontier.admit(links, self._scope, despite)
        if self._context.options.include:
            for url in (url for url in admitted if not self._scope.is_included(url)):
                self._not_included.append(url)
                self._frontier.refuse(Refused(url, Refusal.NOT_INCLUDED))
            admitted = list(filter(self._scope.is_included, admitted))
        self.queue += admitted
        self._has_links |= bool(admitted)
        return admitted

    def _take_page(self, visit: Visit, page: Saved) -> bool:
        """Follows the page's links. True if it also goes on the list."""
        selection = self._selection
        if not selection.is_page(page):
            return False
        self._frontier.mark(page.final_url)
        self._parameters.note_page(page.url)
        self._may_lack_links |= bool(page.stale) and not visit.survey.addresses
        self.take_links(visit)
        if page.url == self._start:
            return True
        if not selection.wants(page):
            self._frontier.refuse(Refused(page.url, Refusal.NOT_INCLUDED))
            return False
        original = selection.original_of(page, visit.survey.canonical)
        if selection.postpones(page, original):
            selection.unlinked.update(map(urls.page_key, self._follow([original])))
            return False
        return not selection.is_copy(page, original)

    def _take_copy(self, visit: Visit, copy: Duplicate) -> None:
        url, original = copy.url, copy.duplicate_of
        self._context.results.alias(url, original)
        self._parameters.note_copy(url, original)
        if url == self._start:
            self.take_links(visit)
        elif not self._passes and url.partition("?")[0] != original.partition("?")[0]:
            self._links_of_copies |= dict.fromkeys(visit.survey.addresses)
        self._frontier.refuse(Refused(url, Refusal.DUPLICATE, original))

    def _follow_listed(self, listed: list[str]) -> None:
        """Queues the pages of the manual that its lists name and no page links to."""
        pages = list(filter(self._scope.holds, listed))
        self._traps.trust(pages)
        self._account.note_listed(pages)
        new = list(filter(self._is_new, pages))
        self._selection.unlinked.update(key for key in map(urls.page_key, new) if key not in self._frontier.refused)
        self._follow(new, frozenset({Refusal.FILE}))

    def _follow_guesses(self) -> None:
        """Queues the links of copies, and the manual's root if nothing links to it."""
        behind_copies = [url for url in self._links_of_copies if self._is_new(url) and self._scope.holds(url)]
        self._selection.unlinked.update(map(urls.page_key, self._follow(behind_copies[:MOST_LINKS_OF_COPIES])))
        root = self._scope.root_url
        if self._is_new(root) and not self._frontier.check(root, self._scope) and self._follow([root]):
            self._selection.guessed_root = root

    def _is_new(self, url: str) -> bool:
        """Lists often spell with `.html` what links spell without, or the other way round."""
        key = urls.page_key(self._scope.request_url(url))
        return not any(spelling in self._frontier for spelling in (key, key.removesuffix(".html"), f"{key}.html"))

    async def _judge_suspects(self) -> None:
        suspects, self._suspects = self._suspects, []
        for url in suspects:
            await self._traps.look_for_end(url, self._is_gone)
            if self._traps.is_endless(url):
                shape = shape_of(url)[:200]
                self._frontier.refuse(Refused(url, Refusal.ENDLESS, shape))
                self._report.reached_limit(f"Addresses like {shape} seem endless; the rest were left out.")
            else:
                self.queue.append(url)

    async def _is_gone(self, url: str) -> bool:
        answer = None if self._frontier.check(url, self._scope) else await self._context.download.file(url)
        return isinstance(answer, Failed) and answer.is_gone

    def _follow_undecided(self) -> None:
        """Those that their twins do not show to be another edition are requested, for their text to tell."""
        undecided = self._frontier.never_admitted(Refusal.UNDECIDED)
        pages = (url for url in undecided if not endings.is_file(url))
        self._scope.editions.decide(pages, self._frontier)
        self._follow(undecided, frozenset({Refusal.UNDECIDED}))

    def _follow_not_included(self) -> None:
        """Goes through pages that `--include` leaves out, as long as none that it names has been found."""
        if not self._has_links:
            self.queue += self._not_included
            self._not_included = []

    def _revisit_postponed(self) -> None:
        self.queue += self._selection.release_postponed()

    def _follow_files(self) -> None:
        """Queues the documents, and some of the other links that end like files."""
        frontier = self._frontier
        if files := frontier.never_admitted(Refusal.FILE):
            picked = files if self._context.options.include else self._files.pick_among(files, self._saved())
            self._follow(picked, frozenset({Refusal.FILE, Refusal.UNDECIDED}))
        outside = [] if self._manual.start_is_list else documents_outside(frontier)
        if documents := frontier.never_admitted(Refusal.DOCUMENT) + outside:
            repeats = repeats_of_pages(documents, self._selection.html_pages(), self._scope.root_url)
            for refused in repeats.values():
                frontier.refuse(refused)
            followed = self._follow((url for url in documents if url not in repeats), AS_DOCUMENT)
            self._selection.documents_outside.update(set(followed).intersection(outside))

    async def _saw_whole_site(self) -> bool:
        """Whether this run would have found any link to a page, and any entry for it in a list."""
        if self._may_lack_links or not self._has_converged:
            return False
        return await self._lists.were_read_whole() if self._lists else not self._downloads.any_failed
