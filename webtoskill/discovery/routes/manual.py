"""The route through a whole manual: its menus and links first, then what the site's own lists add."""

from collections.abc import Iterable

from webtoskill import urls
from webtoskill.discovery.context import Context
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.hierarchy import Hierarchy
from webtoskill.discovery.lists.site_lists import SiteLists
from webtoskill.discovery.parameters import IdleParameters
from webtoskill.discovery.refusals import Refusal, Refused
from webtoskill.discovery.routes.base import Route
from webtoskill.discovery.selection import Selection
from webtoskill.discovery.soft_404 import CatchAll
from webtoskill.discovery.start_page import find_manual
from webtoskill.discovery.traps import Traps, shape_of
from webtoskill.errors import WebToSkillError
from webtoskill.items import Duplicate, Failed, Outcome, Saved, Skipped, Survey, Visit

# A server that answers every path with one page makes each of its relative links a new URL.
MOST_LINKS_OF_COPIES = 100


class ManualRoute(Route):
    def __init__(self, context: Context, start: str) -> None:
        super().__init__([start])
        self._context, self._report, self._start = context, context.report, start
        self._frontier, self._lists = Frontier(context), SiteLists(context)
        self._hierarchy, self._traps, self._parameters = Hierarchy(), Traps(), IdleParameters()
        self._suspects: list[str] = []  # URLs that seem to be part of a trap
        self._links_of_copies: dict[str, None] = {}  # the same text in another folder may link to other pages
        self._not_included: list[str] = []  # pages that may lead to those that `--include` names
        self._has_links = False  # to a page to save
        self._in_flight: set[str] = set()
        self._visited: dict[str, None] = {}
        self._passes = 0
        self._all_arrived = True

    def next(self) -> str | None:
        results = self._context.results
        held = self._selection.held if self._visited else 0
        while self.queue and len(results.outcomes) + held + len(self._in_flight) < self._context.max_pages:
            url = self.queue.popleft()
            if url != self._start and self._traps.is_endless(url):
                self._suspects.append(url)
            elif urls.page_key(first := self._parameters.first_spelling(url)) != urls.page_key(url):
                results.alias(url, first)
            elif url == self._start or url not in results.outcomes:  # else an earlier start URL's manual has it
                self._in_flight.add(url)
                return url
        return None

    def is_start(self, url: str) -> bool:
        return url == self._start

    async def visited(self, visit: Visit) -> Outcome | None:
        outcome, url = visit.outcome, visit.outcome.url
        self._in_flight.discard(url)
        if not self._visited:
            await self._begin(visit)
        self._visited[url] = None
        self.menu_grew = False
        match outcome:
            case Saved():
                return outcome if self._take_page(visit, outcome) else None
            case Failed():
                self._all_arrived &= not outcome.may_pass
                has_new_links = outcome.has_no_text and self.take_links(visit) and not visit.survey.menu
                return outcome if self._selection.reports(outcome, has_new_links) else None
            case Duplicate():
                self._take_copy(visit, outcome)
                return None
        return outcome

    def take_links(self, visit: Visit) -> bool:
        if not isinstance(page := visit.outcome, Saved):
            self._hierarchy.add(visit.final_url or page.url, Survey(menu=visit.survey.menu))
            return bool(self._follow(visit.survey.addresses))
        self._hierarchy.add(page.final_url, visit.survey)
        from_menu = self._follow(entry.url for entry in visit.survey.menu)
        found = from_menu + self._follow(visit.survey.links)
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
        if self._passes == 1 and not self._scope.is_closed:
            await self._follow_lists()
        await self._judge_suspects()
        self.queue += self._selection.other_spellings()
        # Each of these needs to know every page that the steps before it lead to.
        for step in (
            self._follow_undecided,
            self._follow_not_included,
            self._revisit_postponed,
            self._follow_last_crawl,
        ):
            if not self.queue:
                step()
        return bool(self.queue)

    def leftovers(self) -> Iterable[Outcome]:
        site, excluded = self._context.site, len(self._frontier.refused_for(Refusal.ROBOTS))
        site.other_files += len(self._frontier.refused_for(Refusal.FILE))
        site.robots_excluded += excluded
        self._report.log(
            "discovery.done", "prepare", visited=len(self._visited), passes=self._passes, converged=self._has_converged
        )
        if excluded and not self._has_links:
            raise WebToSkillError(
                f"The site's robots.txt excludes all {excluded} pages that were found; "
                "if the site is yours, pass --ignore-robots."
            )
        options = self._context.options
        if options.include and not self._has_links and not self._scope.wants(self._scope.start):
            self._report.warn(
                f"No page matches --include {' '.join(options.include)}, so only the start page was taken."
            )
        is_narrowed = any((self._scope.is_closed, self.queue, options.include, options.exclude))
        if self._platform.always_has_many_pages and not is_narrowed and len(self._context.results.all(Saved)) < 2:
            raise WebToSkillError(
                f"Only the start page of {self._start} was found, not its table of contents; "
                "check that the book is public, or list its pages' addresses."
            )
        return self._selection.leftovers()

    def arranged(self) -> list[str]:
        results, site = self._context.results, self._context.site
        outcomes = (results.outcomes.get(url) for url in self._visited)
        pages = {urls.page_key(page.final_url): page for page in outcomes if isinstance(page, Saved)}
        titles = {key: page.page.title for key, page in pages.items()}
        start, root = urls.page_key(self._scope.start), urls.page_key(self._scope.root_url)
        trails = self._hierarchy.trails(root if root in pages else start, titles, results.aliases)
        site.trails |= trails
        site.labels |= {key: label for key, label in self._hierarchy.labels.items() if label and key in pages}
        return [self._start, *(pages[key].url for key in trails), *self._visited]

    @property
    def _has_converged(self) -> bool:
        return not (self.queue or self._context.site.limits or self._context.results.all(Skipped))

    async def _begin(self, visit: Visit) -> None:
        manual = await find_manual(self._context, visit, self._lists)
        self._scope, self._platform = manual.scope, manual.platform
        self._robots = await self._frontier.load_robots(self._scope.origin)
        self._selection = Selection(self._context, self._start, self._scope, self._frontier)
        self._frontier.mark(self._start)
        self._frontier.mark(self._scope.start)
        if contents := manual.contents:
            if contents.is_ordered:
                self._hierarchy.add(self._scope.start, Survey(menu=contents.menu))
            self._follow(entry.url for entry in contents.menu)
        elif (answer := await self._lists.read_llms_txt(self._scope, visit.survey.addresses)) and isinstance(
            visit.outcome, Saved
        ):
            self._selection.catch_all = await CatchAll.of(self._context, answer, visit.outcome)

    def _follow(self, links: Iterable[str]) -> list[str]:
        """Queues the links that lead to new pages to save, and returns their URLs."""
        return self._enqueue(self._frontier.admit(links, self._scope))

    def _enqueue(self, admitted: list[str]) -> list[str]:
        if include := self._context.options.include:
            self._not_included += (url for url in admitted if not urls.matches(url, include))
            admitted = [url for url in admitted if urls.matches(url, include)]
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
        self.take_links(visit)
        if page.url == self._start:
            return True
        if not self._scope.wants(page.final_url):
            return False
        original = selection.original_of(page, visit.survey.canonical)
        if selection.postpones(page, original):
            selection.unlinked.update(self._follow([original]))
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
        self._selection.leave_out(Refused(url, Refusal.DUPLICATE, original))

    async def _follow_lists(self) -> None:
        """Queues what no page of the manual links to: listed pages, the links of copies, and the root."""
        scope = self._scope
        listed = await self._lists.pages(scope, self._robots.sitemaps, self._frontier)
        self._traps.trust(map(scope.request_url, listed))
        behind_copies = [url for url in self._links_of_copies if self._is_new(url) and scope.wants(url)]
        candidates = filter(self._is_new, [*listed, *behind_copies[:MOST_LINKS_OF_COPIES]])
        self._selection.unlinked.update(self._follow(candidates))
        if self._robots.allows(scope.root_url) and self._is_new(scope.root_url) and self._follow([scope.root_url]):
            self._selection.guessed_root = scope.root_url

    def _is_new(self, url: str) -> bool:
        """Lists often spell with `.html` what links spell without, or the other way round."""
        key = urls.page_key(self._scope.request_url(url))
        return not any(spelling in self._frontier for spelling in (key, key.removesuffix(".html"), f"{key}.html"))

    async def _judge_suspects(self) -> None:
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
        answer = await self._context.download.file(url) if self._robots.allows(url) else None
        return isinstance(answer, Failed) and answer.is_gone

    def _follow_undecided(self) -> None:
        undecided = self._frontier.refused_for(Refusal.UNDECIDED)
        self._scope.decide_editions(undecided, self._frontier)
        self._enqueue(self._frontier.judge_again(undecided, self._scope))

    def _follow_not_included(self) -> None:
        """Goes through pages that `--include` leaves out, as long as none that it names has been found."""
        if not self._has_links:
            self.queue += self._not_included
            self._not_included = []

    def _revisit_postponed(self) -> None:
        self.queue += self._selection.release_postponed()

    def _follow_last_crawl(self) -> None:
        """A page is removed only when it has left a site that was seen whole."""
        if self._scope.is_closed or (self._all_arrived and self._lists.all_arrived and self._has_converged):
            return
        known = (row["url"] for row in self._context.last_crawl)
        site = urls.site(self._scope.start)
        self._selection.unlinked.update(self._follow(url for url in known if urls.site(url) == site))
