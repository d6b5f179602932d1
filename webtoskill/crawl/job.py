"""One run from start to end: lock the folder, walk, publish, check, and build what the plan asks for."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import ExitStack, aclosing, contextmanager
from dataclasses import asdict

from scrapy.crawler import Crawler

from webtoskill import urls
from webtoskill.crawl.downloads import Fetcher
from webtoskill.crawl.finish import protect_last_crawl
from webtoskill.crawl.loop import Walk
from webtoskill.crawl.result import Watcher
from webtoskill.crawl.route_context import route_context
from webtoskill.crawl.run import Run
from webtoskill.crawl.visits import Reader
from webtoskill.crawl.workers import Workers
from webtoskill.discovery.routes.base import Route
from webtoskill.discovery.routes.manual import ManualRoute
from webtoskill.errors import WebToSkillError
from webtoskill.items import Outcome, Saved
from webtoskill.plan import Plan
from webtoskill.profiles import Profiles
from webtoskill.store import files, log, state, url_list
from webtoskill.store.crawl import FORMAT_VERSION
from webtoskill.store.site import SiteRecord
from webtoskill.store.task import state_beside


@contextmanager
def opened(plan: Plan, crawler: Crawler, workers: Workers, watcher: Watcher) -> Iterator[Run]:
    """The run, holding its folder. An interrupted one stays open in the state, so that the next resumes it."""
    options = plan.options
    builtin = crawler.settings.getbool("WEBTOSKILL_BUILTIN_PROFILES")
    profiles = Profiles.load(options.profile, builtin, options.selector, options.drop)
    with ExitStack() as stack:
        for folder in dict.fromkeys(path.resolve() for path in (plan.state, state_beside(plan.crawl.url_list))):
            stack.enter_context(state.locked(folder))
        files.remove_drafts(plan.state, *((plan.crawl.path, plan.task.path, plan.task.zips) if plan.task else ()))
        log.trim(plan.crawl.log)
        stored = stack.enter_context(state.opened(plan.state))
        previous = {urls.page_key(row["url"]): row for row in plan.crawl.finished_rows()}
        if plan.task:
            plan.task.claim(plan.urls)
        if not plan.save and stored.note("listed") == stored.note("run"):
            stored.end_run()  # whoever prepares a finished list again wants to see what has changed
        stored.begin_run()
        earlier_site = SiteRecord(**stored.note("site") or {})
        run = Run(plan, profiles, stored, Fetcher(crawler, plan.parallel), workers, watcher, previous, earlier_site)
        if not plan.discover and plan.save and earlier_site.start == plan.urls[0]:
            run.site, run.follows_discovery = earlier_site, True
        if not options.fresh:
            # Without a working browser, their plain text would pass for the whole page.
            run.needs_browser |= {row["url"] for row in previous.values() if row.get("fetched_by") == "browser"}
        if plan.save:
            is_cut_list = options.debug and not plan.discover
            run.log("run.start", format=FORMAT_VERSION, url_list=plan.list_file.name, debug=is_cut_list)
        try:
            yield run
        except WebToSkillError as error:
            if not run.is_done:
                is_refresh = bool(previous) and (plan.discover or any(map(run.previous_key, plan.urls)))
                run.log("error", detail=str(error), last_crawl_kept=is_refresh)
            stored.end_run()
            raise
        if plan.save:
            stored.end_run()  # only now, so that a kill while the zip is written costs no download


async def outcomes(run: Run) -> AsyncGenerator[Outcome]:
    """Visits what the plan names, and leaves the ledger in the order of the list."""
    plan, reader = run.plan, Reader(run)
    for site in run.site.rendered_hosts:
        reader.hosts[site].render = True
    is_listed = not plan.discover and not plan.route
    if is_listed and not (plan.save and run.previous):  # a refresh changes nothing until it has proved good
        _write_given(plan)
    if is_listed and not plan.save:
        run.state.set_note("site", None)
        run.log("list.written", urls=len(plan.urls))
        return

    order: list[str] = []
    for route in _routes(run):
        async with aclosing(Walk(run, reader, route).outcomes()) as walk:
            async for outcome in walk:
                if plan.save:
                    yield outcome
        order += route.arranged()
    protect_last_crawl(run)
    run.ledger.arrange(order)
    if is_listed:
        _write_given(plan)
    else:
        _write_discovered(run, reader)


def _routes(run: Run) -> list[Route]:
    context = route_context(run)
    if run.plan.route:
        route = run.plan.route(context)
        run.may_follow = route.may_redirect
        return [route]
    return [ManualRoute(context, url) for url in run.plan.urls] if run.plan.discover else [Route(run.plan.urls)]


def _write_given(plan: Plan) -> None:
    if plan.list_file != plan.source_list:
        url_list.write(plan.list_file, plan.urls)


def _write_discovered(run: Run, reader: Reader) -> None:
    found = run.ledger.outcomes
    # A page is listed where it ended, unless that address has an outcome of its own.
    moved = {page.url: page.final_url for page in run.ledger.all(Saved) if page.final_url not in found}
    listed = [moved.get(url, url) for url in found]
    url_list.write(run.plan.list_file, listed)
    run.site.start, run.site.aliases = listed[0], run.ledger.aliases
    run.site.rendered_hosts = [site for site, host in reader.hosts.items() if host.render]
    run.state.set_note("site", asdict(run.site))
    run.state.set_note("listed", run.state.note("run"))
    run.log("list.written", "prepare", urls=len(listed))
