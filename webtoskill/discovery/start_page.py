"""What discovery finds out from the start page before it sets off."""

from dataclasses import dataclass

from webtoskill import urls
from webtoskill.content.dom.document import parse
from webtoskill.crawl.failures import start_failure
from webtoskill.crawl.robots import Robots
from webtoskill.crawl.run import Run
from webtoskill.discovery import sources
from webtoskill.discovery.root_search import Climb, Rung
from webtoskill.discovery.scope import Scope
from webtoskill.discovery.site_lists import SiteLists
from webtoskill.discovery.soft_404 import CatchAll
from webtoskill.items import Failed, Reason, Saved, Skipped, Visit


@dataclass(frozen=True)
class Bearings:
    scope: Scope
    robots: Robots
    source: sources.Source
    directory: sources.Directory | None
    catch_all: CatchAll | None


async def take_bearings(run: Run, visit: Visit, lists: SiteLists) -> Bearings:
    outcome = visit.outcome
    has_links = isinstance(outcome, Failed) and outcome.reason == Reason.EMPTY and bool(visit.survey.addresses)
    if (isinstance(outcome, Failed | Skipped) and not has_links) or (isinstance(outcome, Saved) and outcome.stale):
        raise start_failure(outcome)
    start = outcome.final_url if isinstance(outcome, Saved) else visit.final_url or outcome.url
    profile = run.profiles.match(start, visit.html)
    source = sources.named(profile.source)
    robots = await Robots.fetch(run, urls.origin(start))
    directory = await source.directory(start, visit.html, lists.get)

    document, root = parse(visit.html, start), source.root(start)
    if root is None and not directory:
        root = await Climb(run, robots, Rung(document, visit.survey, profile)).root()
    scope = Scope(document, visit.survey, profile, outcome.page.language if isinstance(outcome, Saved) else "", root)
    run.log("scope", "prepare", url=start, scope=directory.scope if directory else str(scope))

    answer = None if directory else await lists.read_llms_txt(scope, visit.survey.addresses)
    catch_all = await CatchAll.of(run, answer, outcome) if answer and isinstance(outcome, Saved) else None
    return Bearings(scope, robots, source, directory, catch_all)
