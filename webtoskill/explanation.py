"""Explains one page: how it was fetched, what cleaning removed from it, and what becomes of its links."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from webtoskill import readers, runner, urls
from webtoskill.content.clean.template import Template
from webtoskill.content.convert import Conversion, convert_with_account
from webtoskill.crawl.conversion import PAGE_OPTIONS_NOTE, template_note
from webtoskill.crawl.result import Watcher
from webtoskill.discovery import link_fates
from webtoskill.discovery.context import RobotsRules
from webtoskill.discovery.routes.page import PageRoute
from webtoskill.errors import WebToSkillError
from webtoskill.middlewares.cache import cache_key
from webtoskill.plan import Options, Plan
from webtoskill.profiles import Profile, Profiles
from webtoskill.readers.html import document_of
from webtoskill.records.outcomes import Outcome, Saved, Visit
from webtoskill.records.reading import SourceKind
from webtoskill.scratch import scratch_plan
from webtoskill.store import log, state
from webtoskill.store.crawl import CrawlFolder
from webtoskill.store.log import Event
from webtoskill.store.state import StoredResponse
from webtoskill.store.task import TaskFolder, state_beside


@dataclass(frozen=True)
class Explanation:
    visit: Visit
    fetched: str  # how, and why in that way
    profile: Profile
    has_template: bool  # a crawl's knowledge of what repeats on the site was used
    conversion: Conversion | None  # None if there is no HTML page
    links: list[link_fates.Fate]


@dataclass
class _Crawled:
    """What a task folder knows about a page and its site."""

    template: Template | None = None
    events: list[Event] = field(default_factory=list)
    page_options: dict[str, str] = field(default_factory=dict)
    responses: dict[str, StoredResponse] = field(default_factory=dict)  # the page and its style sheets, by cache key
    render: str = ""  # the mode that fetches the page as that crawl did


class _Route(PageRoute):
    visit: Visit | None = None
    robots: RobotsRules | None = None

    async def visited(self, visit: Visit) -> Outcome | None:
        self.visit = visit
        if not self._context.options.ignore_robots:
            self.robots = await self._context.robots(urls.origin(visit.outcome.url))
        return await super().visited(visit)


class _Events(Watcher):
    def __init__(self) -> None:
        self.events: list[Event] = []

    def event(self, event: Event) -> None:
        self.events.append(event)


def explain(typed: str, options: Options) -> Explanation:
    """With `options.task_dir`, the page is taken as that crawl saved it, and cleaned with what the crawl learned."""
    url = Plan.scratch([typed], Path(), options).urls[0]  # without its secrets
    crawled = _read_task(options.task_dir, url) if options.task_dir else _Crawled()
    given = {name: value for name, value in vars(options).items() if value != getattr(Options, name)}
    options = replace(Options.parse(crawled.page_options), **{"render": crawled.render, **given, "task_dir": None})
    route, watcher = _Route(), _Events()
    with scratch_plan(typed, replace(options, max_pages=1), route=route.attach, images=False) as plan:
        _seed(plan, crawled.responses)
        try:
            runner.run(plan, watcher)
        except runner.RunFailed:
            if route.visit is None:
                raise
    assert route.visit
    visit, profiles = route.visit, Profiles.load(options.profile, True, options.selector, options.drop, options.keep)
    profile = profiles.match(visit.final_url or url, visit.html)
    conversion = None
    if visit.resource and visit.resource.media_type == readers.HTML and isinstance(visit.outcome, Saved):
        conversion = convert_with_account(document_of(visit.resource), profile, crawled.template or Template())
    fates = link_fates.predicted(visit.final_url or url, visit.html, visit.survey, profile, options, route.robots)
    fetched = _how_fetched(visit, [*crawled.events, *watcher.events], given.get("render", ""), profile)
    if crawled.responses:
        fetched += "; this is the copy in the task folder"
    fates = link_fates.as_logged(fates, crawled.events)
    return Explanation(visit, fetched, profile, crawled.template is not None, conversion, fates)


def _read_task(folder: Path, url: str) -> _Crawled:
    # `skill` crawls into a folder inside the task's, and `crawl` into the one that it is given.
    crawls = TaskFolder(folder).crawl, CrawlFolder(folder), TaskFolder(folder, debug=True).crawl
    if not (crawl := next((crawl for crawl in crawls if crawl.index.exists()), None)):
        raise WebToSkillError(f"{folder} holds no crawl; give the --task-dir of an earlier `webtoskill skill`.")
    crawled = _Crawled(events=log.events(crawl.log))
    row = next((row for row in crawl.rows() if urls.page_key(row["url"]) == urls.page_key(url)), None)
    if row:
        crawled.render = "always" if row.get("fetched_by") == "browser" else "never"
    if not state_beside(crawl.url_list).exists():
        return crawled
    with state.opened(state_beside(crawl.url_list)) as stored:
        learned = stored.note(template_note(url))
        crawled.template = Template.from_json(learned) if learned else None
        crawled.page_options = stored.note(PAGE_OPTIONS_NOTE) or {}
        is_rendered = crawled.render == "always"
        if row and (page := stored.last_good_response(cache_key(row["url"], is_rendered))):
            others = {key: stored.response(key) for key in stored.response_keys("text/css")}
            others[urls.origin(url) + "/robots.txt"] = stored.response(urls.origin(url) + "/robots.txt")
            crawled.responses = {key: found for key, found in others.items() if found}
            crawled.responses[cache_key(url, is_rendered)] = page
    return crawled


def _seed(plan: Plan, responses: dict[str, StoredResponse]) -> None:
    """Stores the responses as those of an unfinished run, which the plan then joins in place of downloading them."""
    plan.state.mkdir(parents=True, exist_ok=True)
    with state.opened(plan.state) as stored:
        stored.begin_run(resume=False, has_last_crawl=False)
        for key, response in responses.items():
            stored.keep_response(key, replace(response, cookie_names=[]))


def _how_fetched(visit: Visit, events: list[Event], render: str, profile: Profile) -> str:
    outcome = visit.outcome
    if not isinstance(outcome, Saved):
        return f"not saved: {outcome}"
    if outcome.fetched_by != "browser":
        if outcome.kind is not SourceKind.HTML:
            return f"with a plain request, and read as {outcome.kind.value}, not as HTML"
        if need := visit.survey.browser_need:
            return f"with a plain request, although {need}"
        why = "--render never forbids the browser" if render == "never" else "nothing shows that its HTML lacks text"
        return f"with a plain request, because {why}"
    keys = {urls.page_key(outcome.url), urls.page_key(outcome.final_url)}
    needs = [why for event in events if (why := _browser_need(event)) and urls.page_key(event["url"]) in keys]
    if render == "always":
        why = "--render always asks for it"
    elif profile.render == "always":
        why = f"the profile {profile.name} asks for it"
    else:
        why = needs[-1] if needs else "scripts add text to this site's pages"
    return f"in the browser, because {why}"


def _browser_need(event: Event) -> str:
    match event:
        case {"event": "render.needed" | "render.shell", "reason": str(reason)}:
            return reason
        case {"event": "render.probe", "text_was_missing": True}:
            return "it had more text there than in its HTML"
    return ""
