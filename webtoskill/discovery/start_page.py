"""What the start page tells about its manual: where it lies, and whether a platform lists its pages."""

from dataclasses import dataclass

from webtoskill import urls
from webtoskill.content.dom.document import parse
from webtoskill.discovery.context import Context
from webtoskill.discovery.editions import Editions
from webtoskill.discovery.lists.site_lists import SiteLists
from webtoskill.discovery.lists.sitemaps import sitemap_pages
from webtoskill.discovery.root_search import ParsedPage, RootSearch
from webtoskill.discovery.routes.base import start_failure
from webtoskill.discovery.scope import ManualScope
from webtoskill.items import Failed, Reason, Saved, Skipped, SourceKind, Visit
from webtoskill.platforms.base import Platform, StartPage, TableOfContents, platform_for
from webtoskill.urls import Segments

_WEB_PAGES = (SourceKind.HTML, SourceKind.MARKDOWN, SourceKind.TEXT)


@dataclass(frozen=True)
class Manual:
    scope: ManualScope
    platform: Platform
    contents: TableOfContents | None


async def find_manual(context: Context, visit: Visit, lists: SiteLists) -> Manual:
    """The manual that the start page belongs to. Raises if the page failed."""
    start = _final_url(visit)
    profile = context.profiles.match(start, visit.html)
    platform = platform_for(profile)
    robots = await context.robots(urls.origin(start))

    async def sitemap_urls(folder: Segments) -> list[str]:
        return await sitemap_pages(urls.origin(start), folder, (), lists.get, lambda _: None)

    if isinstance(visit.outcome, Saved) and not visit.html and visit.outcome.kind not in _WEB_PAGES:
        contents: TableOfContents | None = TableOfContents(start, [])  # a document is a whole manual
    else:
        contents = await platform.contents(StartPage(start, visit.html, lists.get, sitemap_urls))
    page = ParsedPage(parse(visit.html, start), visit.survey, profile)
    if (root := platform.root(start)) is None:
        root = page.root if contents else await RootSearch(context, robots, page).root()
    language = visit.outcome.page.language if isinstance(visit.outcome, Saved) else ""
    scope = ManualScope(start, root, Editions(page.document, page.survey, profile, language, root), context.options)
    if contents:
        scope.close_with(entry.url for entry in contents.menu if entry.url)
    context.report.log("scope", "prepare", url=start, scope=contents.scope if contents else scope.root_url)
    return Manual(scope, platform, contents)


def _final_url(visit: Visit) -> str:
    """Where the start page is. One with links and no text will do."""
    match outcome := visit.outcome:
        case Saved() if not outcome.stale:
            return outcome.final_url
        case Failed(reason=Reason.EMPTY) if visit.survey.addresses:
            return visit.final_url or outcome.url
        case Saved() | Failed() | Skipped():
            raise start_failure(outcome)
    return visit.final_url or outcome.url
