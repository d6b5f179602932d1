"""The route through a whole manual: its menus and links first, then what the site's own lists add."""

from collections.abc import Iterable

from webtoskill import urls
from webtoskill.discovery.context import Context
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.hierarchy import Hierarchy
from webtoskill.discovery.parameters import IdleParameters
from webtoskill.discovery.routes.listed import Route
from webtoskill.discovery.selection import Sieve
from webtoskill.discovery.site_lists import SiteLists
from webtoskill.discovery.start_page import take_bearings
from webtoskill.discovery.traps import Traps, shape_of
from webtoskill.errors import WebToSkillError
from webtoskill.items import Duplicate, Failed, Outcome, Saved, Skipped, Survey, Visit

MOST_LINKS_OF_COPIES = 100


class Manual(Route):
    def __init__(self, context: Context, start: str) -> None:
        super().__init__([start])
        self._context, self._start = context, start
        self._report, self._site = context.report, context.site
        self._hierarchy, self._traps = Hierarchy(), Traps()
        self._parameters = IdleParameters()
        self._lists = SiteLists(context)
        self._suspects: list[str] = []  # addresses that seem to be part of a trap
        self._behind_copies: dict[str, None] = {}  # the same text in another folder may link to other pages
        self._out: set[str] = set()  # handed out, and not yet visited
        self._visited: dict[str, None] = {}
        self._passes = 0
        self._all_arrived = True

    def next(self) -> str | None:
        held = self._sieve.held if self._visited else 0
        while self.queue and len(self._context.results.outcomes) + held + len(self._out) < self._context.max_pages:
            url = self.queue.popleft()
            if url != self._start and self._traps.is_endless(url):
                self._suspects.append(url)
            elif urls.page_key(first := self._parameters.first_spelling(url)) != urls.page_key(url):
                self._context.results.alias(url, first)
            elif url == self._start or url not in self._context.results.outcomes:  # else another manual has it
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
                return outcome if self._take_page(visit, outcome) else None
            case Failed():
                self._all_arrived &= not outcome.may_pass
                leads_on = outcome.has_no_text and self.take_links(visit) and not visit.survey.menu
                return outcome if self._sieve.reports(outcome, leads_on) else None
            case Duplicate():
                self._take_copy(visit, outcome)
                return None
        return outcome

    def take_links(self, visit: Visit) -> bool:
        if not isinstance(page := visit.outcome, Saved):
            self._hierarchy.add(visit.final_url or page.url, Survey(menu=visit.survey.menu))
            return bool(self._frontier.add(visit.survey.addresses))
        self._hierarchy.add(page.final_url, visit.survey)
        from_menu = self._frontier.add(entry.url for entry in visit.survey.menu)
        found = from_menu + self._frontier.add(visit.survey.links)
        if found:
            self._traps.visited(page.url, page.page.markdown, found)
        self.menu_grew = bool(from_menu)
        return bool(found)

    async def refill(self) -> bool:
        if self.queue:
            if not self._context.options.debug:
                limit = self._context.max_pages
                self._report.reached_limit(f"The limit of {limit} pages was reached; raise --max-pages for the rest.")
            return False
        self._passes += 1
        if self._passes == 1 and not self._frontier.is_closed:
            await self._add_unlinked()
        await self._settle_suspects()
        self._sieve.try_other_spellings()
        if not self.queue and not self._frontier.release_doubtful() and not self._frontier.bridge():
            self.queue += self._sieve.release_postponed()
        if not self.queue and not (self._all_arrived and self._lists.all_arrived and self._has_converged):
            # A page is removed only when it has left a site that was seen whole.
            known = (row["url"] for row in self._context.last_crawl)
            self._sieve.unlinked.update(
                self._frontier.add(url for url in known if urls.site(url) == urls.site(self._scope.start))
            )
        return bool(self.queue)

    def leftovers(self) -> Iterable[Outcome]:
        site, frontier = self._context.site, self._frontier
        site.other_files += len(frontier.files)
        site.robots_excluded += len(frontier.robots_excluded)
        self._report.log(
            "discovery.done", "prepare", visited=len(self._visited), passes=self._passes, converged=self._has_converged
        )
        if frontier.robots_excluded and not frontier.admitted:
            raise WebToSkillError(
                f"The site's robots.txt excludes all {len(frontier.robots_excluded)} pages that were found; "
                "if the site is yours, pass --ignore-robots."
            )
        options = self._context.options
        if options.include and not frontier.admitted and not frontier.wants(self._scope.start):
            self._report.warn(
                f"No page matches --include {' '.join(options.include)}, so only the start page was taken."
            )
        is_narrowed = frontier.is_closed or self.queue or options.include or options.exclude
        if self._source.always_has_many_pages and not is_narrowed and len(self._context.results.all(Saved)) < 2:
            raise WebToSkillError(
                f"Only the start page of {self._start} was found, not its table of contents; "
                "check that the book is public, or list its pages' addresses."
            )
        return self._sieve.leftovers()

    def arranged(self) -> list[str]:
        ledger = self._context.results
        outcomes = (ledger.outcomes.get(url) for url in self._visited)
        pages = {urls.page_key(page.final_url): page for page in outcomes if isinstance(page, Saved)}
        titles = {key: page.page.title for key, page in pages.items()}
        start, root = urls.page_key(self._scope.start), urls.page_key(str(self._scope))
        trails = self._hierarchy.trails(root if root in pages else start, titles, ledger.aliases)
        self._site.trails |= trails
        self._site.labels |= {key: label for key, label in self._hierarchy.labels.items() if label and key in pages}
        return [self._start, *(pages[key].url for key in trails), *self._visited]

    @property
    def _has_converged(self) -> bool:
        return not (self.queue or self._site.limits or self._context.results.all(Skipped))

    async def _begin(self, visit: Visit) -> None:
        bearings, options = await take_bearings(self._context, visit, self._lists), self._context.options
        self._scope, self._robots, self._source = bearings.scope, bearings.robots, bearings.source
        self._frontier = Frontier(self.queue, self._scope, self._robots.allows, options.include, options.exclude)
        self._sieve = Sieve(self._context, self._start, bearings, self._frontier)
        self._frontier.mark(self._start)
        self._frontier.mark(self._scope.start)
        if directory := bearings.directory:
            if directory.is_ordered:
                self._hierarchy.add(self._scope.start, Survey(menu=directory.menu))
            self._frontier.close_with(entry.url for entry in directory.menu)

    def _take_page(self, visit: Visit, page: Saved) -> bool:
        """Follows its links. True if it also goes on the list."""
        if not self._sieve.is_page(page):
            return False
        self._frontier.mark(page.final_url)
        self._parameters.note_page(page.url)
        self.take_links(visit)
        return self._sieve.keeps(page, visit.survey.canonical)

    def _take_copy(self, visit: Visit, copy: Duplicate) -> None:
        url, original = copy.url, copy.duplicate_of
        self._context.results.alias(url, original)
        self._parameters.note_copy(url, original)
        if url == self._start:
            self.take_links(visit)
        elif not self._passes and url.partition("?")[0] != original.partition("?")[0]:
            self._behind_copies |= dict.fromkeys(visit.survey.addresses)
        self._sieve.leave_out(url, f"it is the same page as {original}")

    async def _add_unlinked(self) -> None:
        scope, frontier = self._scope, self._frontier
        listed = await self._lists.pages(scope, self._robots.sitemaps, frontier)
        self._traps.trust(map(scope.adopted, listed))
        unknown = [url for url in self._behind_copies if urls.page_key(url) not in frontier and frontier.wants(url)]
        self._sieve.unlinked.update(frontier.add_listed([*listed, *unknown[:MOST_LINKS_OF_COPIES]]))
        if self._robots.allows(str(scope)) and frontier.add_listed([str(scope)]):
            self._sieve.guessed = str(scope)

    async def _settle_suspects(self) -> None:
        suspects, self._suspects = self._suspects, []
        for url in suspects:
            await self._traps.look_for_end(url, self._is_gone)
            if self._traps.is_endless(url):
                self._report.reached_limit(
                    f"Addresses like {shape_of(url)[:200]} seem endless; the rest were left out."
                )
            else:
                self.queue.append(url)

    async def _is_gone(self, url: str) -> bool:
        response = await self._context.download.file(url) if self._robots.allows(url) else None
        return isinstance(response, Failed) and response.is_gone
