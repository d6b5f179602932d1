"""One run of a plan: locks its folders, puts the parts of the crawl together, and ends in acceptance or refusal."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import ExitStack, aclosing, contextmanager
from dataclasses import asdict

from scrapy.crawler import Crawler

from webtoskill.crawl.conversion import PAGE_OPTIONS_NOTE, Converter
from webtoskill.crawl.descriptions import Descriptions
from webtoskill.crawl.downloads import Downloads
from webtoskill.crawl.item_tracker import ItemTracker
from webtoskill.crawl.listing import Listing
from webtoskill.crawl.loop import CrawlLoop
from webtoskill.crawl.outcomes import Outcomes
from webtoskill.crawl.refresh.catch_up import CatchUp
from webtoskill.crawl.refresh.guard import protect_last_crawl
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.crawl.refresh.outages import Outages
from webtoskill.crawl.render_policy import RenderPolicy
from webtoskill.crawl.repeats import Repeats
from webtoskill.crawl.report import Report
from webtoskill.crawl.result import Watcher
from webtoskill.crawl.route_context import route_context
from webtoskill.crawl.style_sheets import StyleSheets
from webtoskill.crawl.visits import Visitor
from webtoskill.crawl.workers import Workers
from webtoskill.discovery.routes.base import Route
from webtoskill.discovery.routes.manual import ManualRoute
from webtoskill.errors import WebToSkillError
from webtoskill.items import PageItem, UrlItem
from webtoskill.plan import Plan
from webtoskill.profiles import Profiles
from webtoskill.records.outcomes import Outcome, Skipped
from webtoskill.store import files, log, state, url_list
from webtoskill.store.crawl import FORMAT_VERSION, CrawlFolder
from webtoskill.store.site import SiteRecord
from webtoskill.store.staging import Staging
from webtoskill.store.state import State
from webtoskill.store.task import crawl_of, note_crawl_of, state_beside


@contextmanager
def opened(plan: Plan, crawler: Crawler, workers: Workers, watcher: Watcher) -> Iterator["Session"]:
    """A session that holds its folders. An interrupted one stays open in the state, so that the next resumes it."""
    options = plan.options
    builtin = crawler.settings.getbool("WEBTOSKILL_BUILTIN_PROFILES")
    profiles = Profiles.load(options.profile, builtin, options.selector, options.drop, options.keep)
    with ExitStack() as stack:
        for folder in dict.fromkeys(path.resolve() for path in (plan.state, state_beside(plan.crawl.url_list))):
            stack.enter_context(state.locked(folder))
        files.remove_drafts(
            plan.state,
            *((plan.crawl.path, plan.task.path, plan.task.zips, plan.task.previous_zips) if plan.task else ()),
        )
        log.trim(plan.crawl.log)
        stored = stack.enter_context(state.opened(plan.state))
        staging = Staging(plan.crawl)
        staging.open()
        stack.callback(staging.close)
        if plan.task:
            plan.task.claim(plan.urls, plan.discover, may_drop=options.fresh)
        session = Session(plan, crawler, profiles, stored, staging, workers, watcher)
        stack.callback(session.cancel_shared_downloads)
        try:
            yield session
        except WebToSkillError as error:
            session.refuse(error)
            raise
        session.end()


class Session:
    """The spider and the pipelines work with this. The parts below it are each given only what they need."""

    def __init__(
        self,
        plan: Plan,
        crawler: Crawler,
        profiles: Profiles,
        stored: State,
        staging: Staging,
        workers: Workers,
        watcher: Watcher,
    ) -> None:
        self.plan, self.state, self.staging, self.workers = plan, stored, staging, workers
        self.profiles = profiles
        self.last_crawl = LastCrawl(_last_crawl_folder(plan), is_trusted=not plan.options.fresh)
        self._begin_or_resume()
        prepared = SiteRecord(**stored.note("site") or {})
        self._after_prepare = plan.save and not plan.discover and prepared.start == plan.urls[0]
        self.site = prepared if self._after_prepare else SiteRecord()
        self.report = Report(plan.crawl.log, "crawl" if plan.save else "prepare", watcher, self.site.limits)
        self.report.listen(crawler.signals)
        self.downloads = Downloads(crawler, plan, stored, self.report)
        self.downloads.crawl_delays = self.site.crawl_delays
        self.downloads.robots_txt.copies |= self.last_crawl.manifest.robots_txt
        self.outages = Outages(self.last_crawl, stored)
        self.items = ItemTracker(crawler)
        self._outcomes = Outcomes()
        self.listing = Listing(plan, self._outcomes, self.items, self.report)
        self._has_ended_log = False

        self._policy = self._render_policy(profiles)
        self._catch_up = CatchUp(plan, stored, self.downloads, profiles, self._policy)
        converter = Converter(
            workers, stored, profiles, StyleSheets(self.downloads, workers, stored), self.report, self._after_prepare
        )
        descriptions = Descriptions(self.downloads, workers)
        self._visitor = Visitor(
            self.downloads,
            descriptions,
            converter,
            self._policy,
            profiles,
            stored,
            self.last_crawl,
            self.report,
            plan.discover,
        )

    async def run(self) -> AsyncGenerator[PageItem | UrlItem]:
        """Yields an item for each listed URL and further page. At its end all have left the pipelines."""
        plan = self.plan
        if plan.save:
            is_cut_list = plan.options.debug and not plan.discover
            self.report.log("run.start", format=FORMAT_VERSION, url_list=plan.list_file.name, debug=is_cut_list)
        start_urls = plan.urls if plan.discover or plan.route else ()
        repeats = Repeats(self.state, self.last_crawl, self.staging.spool("documents"), start_urls)
        try:
            async with aclosing(self._crawl()) as crawled, aclosing(repeats.filter(crawled)) as outcomes:
                async for outcome in outcomes:
                    for page in self.listing.pages_of(outcome):
                        yield self.listing.item_for(page)
                        await self.items.wait()
        except WebToSkillError as error:
            # Discovery knows only that nothing was allowed, and would blame the site's rules.
            raise WebToSkillError(self.report.robots_txt_problem or str(error)) from None
        await self.items.wait(for_all=True)
        self.site.aliases |= self._outcomes.aliases
        self._stage_list()

    def accept(self) -> None:
        """Makes what was staged the crawl, or for `prepare` the list."""
        self.staging.accept()
        if self.plan.discover:
            self.state.set_note("site", asdict(self.site))
            self.state.set_note("listed", self.state.note("run"))
        elif not self.plan.save:
            self.state.set_note("site", None)
        if self.plan.save:
            self.state.set_note(PAGE_OPTIONS_NOTE, self.plan.options.for_pages())
            if self.plan.shares_state and self.plan.source_list:
                note_crawl_of(self.plan.source_list, self.plan.crawl)
            self.state.accept()

    def log_totals(self, totals: dict[str, object]) -> None:
        """Logs `run.done`, which stays the last event even if building the skill fails."""
        self.report.log("run.done", "", **totals)
        self._has_ended_log = True

    def log_stop(self, reason: str, detail: str) -> None:
        """Logs that Scrapy closed the spider early, for a signal or a CLOSESPIDER_ setting."""
        if not self._has_ended_log:
            self.report.log("run.stopped", reason=reason, detail=detail, last_crawl_kept=bool(self.last_crawl.rows))

    def refuse(self, error: WebToSkillError) -> None:
        if not self._has_ended_log:
            is_refresh = bool(self.last_crawl.rows) and (
                self.plan.discover or any(map(self.last_crawl.key_of, self.plan.urls))
            )
            self.report.log("error", detail=str(error), last_crawl_kept=is_refresh)
            if self._catch_up.is_needed:
                return  # the next run goes on from here, or rolls it back after a day
            if self.last_crawl.rows:
                self.state.roll_back()
        self.state.end_run()

    def end(self) -> None:
        """Called after the zip is written, so that a kill before then costs no download."""
        # `crawl` goes on from `prepare`, and the next run from one that a streak stopped short of some pages.
        has_skipped = any(isinstance(outcome, Skipped) for outcome in self.items.outcomes.values())
        if self.plan.save and not (has_skipped or self._catch_up.is_needed):
            self.state.end_run()

    def cancel_shared_downloads(self) -> None:
        """Several pages wait for one robots.txt or style sheet, so cancelling the pages leaves those running."""
        self.downloads.robots_txt.cancel()
        self._visitor.converter.sheets.cancel()

    def _begin_or_resume(self) -> None:
        plan, stored = self.plan, self.state
        # Whoever prepares a finished list again wants to see what has changed.
        is_listed_already = not plan.save and stored.note("listed") == stored.note("run")
        # --fresh continues only a run that was fresh too, since any other holds pages that it never downloaded.
        is_too_old = plan.options.fresh and stored.note("fresh run") != stored.note("run")
        stored.begin_run(resume=not (is_listed_already or is_too_old), has_last_crawl=bool(self.last_crawl.rows))
        if plan.options.fresh:
            stored.set_note("fresh run", stored.note("run"))

    def _render_policy(self, profiles: Profiles) -> RenderPolicy:
        policy = RenderPolicy(self.plan.options.render_mode, profiles)
        for site in self.site.rendered_hosts:
            policy.render_host(site)
        # Without a working browser, their plain text would pass for the whole page.
        for row in self.last_crawl.rows.values() if self.last_crawl.is_trusted else ():
            if row.get("fetched_by") == "browser":
                policy.render_url(row["url"])
        return policy

    async def _crawl(self) -> AsyncGenerator[Outcome]:
        plan = self.plan
        if not (plan.save or plan.discover):  # `prepare` only lists several URLs
            for url in plan.urls:
                yield Skipped(url)
            return
        await self._catch_up.download()
        order: list[str] = []
        outages, spool = self.outages, self.staging.spool("held")
        for route in self._routes():
            self.downloads.may_redirect = route.may_redirect
            async with aclosing(CrawlLoop(route, self._visitor, self._outcomes, outages, spool).run()) as outcomes:
                async for outcome in outcomes:
                    if outcome.url not in self.items.listed:  # two manuals may share a page
                        yield outcome
            order += route.arranged()
        self._catch_up.note_progress(self._outcomes.outcomes.values(), bool(self.report.stop_reason))
        is_whole_site = plan.discover or self._after_prepare
        protect_last_crawl(plan, self.last_crawl, self._outcomes.outcomes.values(), is_whole_site)
        self._outcomes.arrange(order)

    def _routes(self) -> list[Route]:
        plan = self.plan
        context = route_context(plan, self._visitor, self.workers, self._outcomes, self.site)
        if plan.route:
            return [plan.route(context)]
        return [ManualRoute(context, url) for url in plan.urls] if plan.discover else [Route(plan.urls)]

    def _stage_list(self) -> None:
        plan, listed = self.plan, self.listing.lines()
        if plan.list_file != plan.source_list:  # the user's own file is never rewritten
            self.staging.write(plan.list_file.name, url_list.dump(listed))
        if plan.discover or plan.route:
            self.site.start, self.site.rendered_hosts = listed[0] if listed else "", self._policy.rendered_hosts
        if plan.discover or plan.route or not plan.save:
            self.report.log("list.written", "prepare", urls=len(listed))


def _last_crawl_folder(plan: Plan) -> CrawlFolder:
    """`prepare` needs the last crawl too, wherever it went: a page that an outage took off the list is lost."""
    return plan.crawl if plan.save or plan.crawl.index.exists() else crawl_of(plan.list_file) or plan.crawl
