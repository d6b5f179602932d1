"""What discovery finds out from the start page before it sets off."""

from dataclasses import dataclass

from webtoskill import urls
from webtoskill.content.dom.document import parse
from webtoskill.discovery.context import Context, RobotsRules
from webtoskill.discovery.root_search import Climb, Rung
from webtoskill.discovery.scope import Scope
from webtoskill.discovery.site_lists import SiteLists
from webtoskill.discovery.sitemaps import sitemap_pages
from webtoskill.discovery.soft_404 import CatchAll
from webtoskill.errors import WebToSkillError
from webtoskill.items import Failed, Reason, Saved, Skipped, Visit
from webtoskill.platforms.base import Platform, StartPage, TableOfContents, platform_for


@dataclass(frozen=True)
class Bearings:
    scope: Scope
    robots: RobotsRules
    source: Platform
    directory: TableOfContents | None
    catch_all: CatchAll | None


def start_failure(outcome: Failed | Saved | Skipped) -> WebToSkillError:
    if isinstance(outcome, Skipped):
        return WebToSkillError(f"{outcome.url} was skipped after too many timeouts; try again later.")
    why = outcome.stale if isinstance(outcome, Saved) else str(outcome)
    step = "" if ";" in why else "; check the address in a browser and try again"
    return WebToSkillError(f"The start page {outcome.url} failed: {why}{step}.")


async def take_bearings(context: Context, visit: Visit, lists: SiteLists) -> Bearings:
    outcome = visit.outcome
    has_links = isinstance(outcome, Failed) and outcome.reason == Reason.EMPTY and bool(visit.survey.addresses)
    if (isinstance(outcome, Failed | Skipped) and not has_links) or (isinstance(outcome, Saved) and outcome.stale):
        raise start_failure(outcome)
    start = outcome.final_url if isinstance(outcome, Saved) else visit.final_url or outcome.url
    profile = context.profiles.match(start, visit.html)
    source = platform_for(profile)
    robots = await context.robots(urls.origin(start))

    async def sitemap_urls(folder: tuple[str, ...]) -> list[str]:
        return await sitemap_pages(urls.origin(start), folder, (), lists.get, lambda _: None)

    directory = await source.contents(StartPage(start, visit.html, lists.get, sitemap_urls))

    document, root = parse(visit.html, start), source.root(start)
    if root is None and not directory:
        root = await Climb(context, robots, Rung(document, visit.survey, profile)).root()
    scope = Scope(document, visit.survey, profile, outcome.page.language if isinstance(outcome, Saved) else "", root)
    context.report.log("scope", "prepare", url=start, scope=directory.scope if directory else str(scope))

    answer = None if directory else await lists.read_llms_txt(scope, visit.survey.addresses)
    catch_all = await CatchAll.of(context, answer, outcome) if answer and isinstance(outcome, Saved) else None
    return Bearings(scope, robots, source, directory, catch_all)
