"""What the start URL tells about its manual: where it lies, and whether a list names all its pages."""

from dataclasses import dataclass, field

from webtoskill import urls
from webtoskill.content.dom.document import parse
from webtoskill.discovery.context import Context
from webtoskill.discovery.editions import Editions, declared_translations
from webtoskill.discovery.lists.downloads import ListDownloads
from webtoskill.discovery.lists.sitemaps import SitemapReader
from webtoskill.discovery.lists.start_list import listed_pages
from webtoskill.discovery.root_search import ParsedPage, RootSearch
from webtoskill.discovery.routes.base import start_failure
from webtoskill.discovery.scope import ManualScope
from webtoskill.platforms.base import Platform, StartPage, TableOfContents, platform_for
from webtoskill.records.outcomes import Failed, Reason, Saved, Skipped, Visit
from webtoskill.records.reading import MenuEntry, SourceKind, Survey
from webtoskill.urls import Segments

_WEB_PAGES = (SourceKind.HTML, SourceKind.MARKDOWN, SourceKind.TEXT)  # any other document is a whole manual


@dataclass(frozen=True)
class Manual:
    scope: ManualScope
    platform: Platform = field(default_factory=Platform)
    contents: TableOfContents | None = None
    start_is_list: bool = False
    guessed: frozenset[str] = frozenset()  # URLs in `contents` that the site may not have


async def find_manual(context: Context, visit: Visit, downloads: ListDownloads) -> Manual:
    """The manual that the start URL stands for. Raises if it failed."""
    outcome = visit.outcome
    if listed := await listed_pages(context, outcome, downloads):
        pages, guessed = listed
        # The scope takes its host from its start, and the list may lie on another.
        start = urls.with_origin(outcome.url, urls.origin(pages[0]))
        contents = TableOfContents(f"the pages in {outcome.url}", [MenuEntry(url, "", -1) for url in pages], False)
        manual = Manual(_plain_scope(context, start), contents=contents, start_is_list=True, guessed=guessed)
    elif isinstance(outcome, Saved) and not visit.html and not outcome.stale and outcome.kind not in _WEB_PAGES:
        manual = Manual(_plain_scope(context, outcome.final_url), contents=TableOfContents(outcome.final_url, []))
    else:
        manual = await _manual_of_page(context, visit, downloads)
    scope = manual.scope
    if manual.contents:
        scope.close_with(entry.url for entry in manual.contents.menu if entry.url)
    shown = manual.contents.scope if manual.contents else scope.root_url
    context.report.log("scope", "prepare", url=scope.start, scope=shown)
    return manual


def _plain_scope(context: Context, start: str) -> ManualScope:
    """For a start URL that is a list or a document, and so has no folder or edition to tell."""
    return ManualScope(start, (), Editions(start, Survey(), "", (), set()), context.options)


async def _manual_of_page(context: Context, visit: Visit, downloads: ListDownloads) -> Manual:
    start = _final_url(visit)
    profile = context.profiles.match(start, visit.html)
    platform = platform_for(profile)
    robots = await context.robots(urls.origin(start))

    async def sitemap_urls(folder: Segments) -> list[str]:
        return await SitemapReader(urls.origin(start), downloads).of_manual(folder)

    contents = await platform.contents(StartPage(start, visit.html, downloads.body, sitemap_urls))
    page = ParsedPage(parse(visit.html or "<p>", start), visit.survey, profile)
    if (root := platform.root(start)) is None:
        root = page.root if contents else await RootSearch(context, robots, page).root()
    language = visit.outcome.page.language if isinstance(visit.outcome, Saved) else ""
    editions = Editions(start, page.survey, language, root, declared_translations(page.document, profile, language))
    return Manual(ManualScope(start, root, editions, context.options), platform, contents)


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
