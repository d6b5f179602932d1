"""The route through a whole manual: its menus and links first, then what the site's own lists add."""

import asyncio
from collections.abc import Iterable

from webtoskill import urls
from webtoskill.discovery.account import Account
from webtoskill.discovery.context import Context, RobotsRules
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.hierarchy import Hierarchy
from webtoskill.discovery.leads import Leads
from webtoskill.discovery.link_queue import LinkQueue
from webtoskill.discovery.lists.downloads import ListDownloads
from webtoskill.discovery.lists.site_lists import SiteLists
from webtoskill.discovery.parameters import IdleParameters
from webtoskill.discovery.refusals import IN_MENU, NO_HINTS, Refusal, Refused
from webtoskill.discovery.routes.base import Route
from webtoskill.discovery.selection import Selection
from webtoskill.discovery.soft_404 import CatchAll
from webtoskill.discovery.start_page import find_manual
from webtoskill.discovery.traps import Traps, shape_of
from webtoskill.discovery.unlinked import admit_unlinked
from webtoskill.records.outcomes import Duplicate, Failed, Outcome, Saved, Skipped, Visit
from webtoskill.records.reading import Survey


class ManualRoute(Route):
    follows_links = True

    def __init__(self, context: Context, start: str) -> None:
        super().__init__([start])
        self._context, self._report, self._start = context, context.report, start
        self._frontier, self._downloads = Frontier(), ListDownloads(context)
        self._lists: SiteLists | None = None  # None where the manual has a complete list of its pages
        self._hierarchy, self._traps, self._parameters = Hierarchy(), Traps(), IdleParameters()
        self._account = Account(context, self._frontier)
        self._suspects: list[str] = []  # URLs that seem to be part of a trap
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
        from_menu = self._links.follow(menu, IN_MENU if self._scope.is_own_menu(url, menu) else NO_HINTS)
        found = from_menu + self._links.follow(survey.links)
        self._links.follow(link for link in survey.documents_elsewhere if urls.share_domain(link, url))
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
            entries = await self._lists.take(self._frontier)
            listed = list(filter(self._scope.holds, entries))
            self._traps.trust(listed)
            self._account.note_listed(listed, entries)
            self._leads.follow_listed(listed)
            if self._passes == 1:
                self._leads.follow_guesses()
        await self._judge_suspects()
        self.queue += self._selection.other_spellings()
        # Each of these needs to know every page that the steps before it lead to.
        for step in (self._leads.follow_undecided, self._links.follow_not_included, self._revisit_postponed):
            if not self.queue:
                step()
        if not self.queue:
            self._leads.follow_files(self._saved())
        if not self.queue and self._context.last_crawl:
            unlinked = admit_unlinked(self._context, self._frontier, self._scope, await self._saw_whole_site())
            self._selection.unlinked.update(map(urls.page_key, unlinked))
            self.queue += filter(self._scope.is_included, unlinked)
        return bool(self.queue)

    def leftovers(self) -> Iterable[Outcome]:
        held = list(self._selection.leftovers())
        for url in self.queue:
            self._frontier.refuse(Refused(url, Refusal.PAGE_LIMIT))
        self._leads.refuse_the_rest()
        for sentence in sorted(self._downloads.problems):
            self._report.reached_limit(sentence)
        self._account.close(self._start, held)
        self._report.log(
            "discovery.done", "prepare", visited=len(self._visited), passes=self._passes, converged=self._has_converged
        )
        self._account.check(self._manual, self._saved(), self._links.has_links, is_cut_short=bool(self.queue))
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
        has_include = bool(self._context.options.include)
        self._links = LinkQueue(self.queue, self._frontier, self._scope, has_include)
        self._leads = Leads(manual, self._frontier, self._links, self._selection, has_include)
        self._frontier.mark(self._start)
        self._frontier.mark(self._scope.start)
        if not (contents := manual.contents):
            self._lists = SiteLists(self._downloads, self._scope, visit, robots.sitemaps)
            return
        if contents.is_ordered:
            self._hierarchy.add(self._scope.start, Survey(menu=contents.menu))
        self._links.follow((entry.url for entry in contents.menu), IN_MENU)
        self._selection.unlinked.update(map(urls.page_key, manual.guessed))

    async def _look_for_catch_all(self) -> None:
        answer = await self._lists.page_for_missing_file() if self._lists else None
        if answer and isinstance(self._start_outcome, Saved):
            self._selection.catch_all = await CatchAll.of(self._context, answer, self._start_outcome)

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
            selection.unlinked.update(map(urls.page_key, self._links.follow([original])))
            return False
        return not selection.is_copy(page, original)

    def _take_copy(self, visit: Visit, copy: Duplicate) -> None:
        url, original = copy.url, copy.duplicate_of
        self._context.results.alias(url, original)
        self._parameters.note_copy(url, original)
        if url == self._start:
            self.take_links(visit)
        elif not self._passes and url.partition("?")[0] != original.partition("?")[0]:
            self._leads.note_links_of_copy(visit.survey.addresses)
        self._frontier.refuse(Refused(url, Refusal.DUPLICATE, original))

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

    def _revisit_postponed(self) -> None:
        self.queue += self._selection.release_postponed()

    async def _saw_whole_site(self) -> bool:
        """Whether this run would have found any link to a page, and any entry for it in a list."""
        if self._may_lack_links or not self._has_converged:
            return False
        return await self._lists.were_read_whole() if self._lists else not self._downloads.any_failed
