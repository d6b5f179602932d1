"""Builds the `Context` that a route is given from the parts of the crawl."""

from functools import partial

from scrapy.http import Response, TextResponse

from webtoskill import readers, urls
from webtoskill.content.clean.template import Template
from webtoskill.crawl.outcomes import Outcomes
from webtoskill.crawl.visits import Visitor
from webtoskill.crawl.workers import Workers
from webtoskill.discovery.context import Context, Download
from webtoskill.errors import WebToSkillError
from webtoskill.middlewares import RequestKind
from webtoskill.network.media_types import media_type
from webtoskill.plan import Plan
from webtoskill.profiles import Profiles
from webtoskill.records.outcomes import Failed, Skipped
from webtoskill.records.reading import Page, Reading
from webtoskill.store.site import SiteRecord
from webtoskill.store.state import State


def route_context(plan: Plan, visitor: Visitor, workers: Workers, outcomes: Outcomes, site: SiteRecord) -> Context:
    last_crawl = visitor.last_crawl
    return Context(
        start_urls=plan.urls,
        options=plan.options,
        max_pages=plan.max_pages,
        profiles=visitor.profiles,
        download=_Downloader(visitor),
        robots=visitor.downloads.robots_rules,
        read=partial(_read, workers, visitor.profiles),
        results=outcomes,
        saved_page=partial(_saved_page, outcomes, visitor.state),
        last_crawl=[row for row in last_crawl.rows.values() if last_crawl.is_trusted and "part_of" not in row],
        site=site,
        report=visitor.report,
    )


class _Downloader:
    def __init__(self, visitor: Visitor) -> None:
        self._downloads, self._profiles = visitor.downloads, visitor.profiles
        self._state, self._policy = visitor.state, visitor.policy

    async def file(self, url: str) -> Download | Failed | Skipped:
        return _download(await self._downloads.file(url))

    async def page(self, url: str) -> Download | Failed | Skipped:
        return _download(await self._downloads.page(url, self._profiles.match(url), kind=RequestKind.PROBE))

    def worked_before(self, url: str) -> bool:
        if stored := self._state.last_good_response(url):
            self._state.confirm_response(url)
        return bool(stored)

    def use_browser(self, url: str) -> None:
        self._policy.render_url(url)


def _download(response: Response | Failed | Skipped) -> Download | Failed | Skipped:
    if not isinstance(response, Response):
        return response
    text = response.text if isinstance(response, TextResponse) else ""
    return Download(response.url, response.status, media_type(response), response.body, text)


async def _read(workers: Workers, profiles: Profiles, download: Download) -> Reading | None:
    resource = readers.Resource(download.url, readers.HTML, download.text)
    try:
        return await workers.run(readers.read, resource, profiles.match(download.url, download.text), Template())
    except WebToSkillError:
        return None


def _saved_page(outcomes: Outcomes, state: State, url: str) -> Page | None:
    stored = state.reading(urls.page_key(url)) if outcomes.has_page(url) else None
    return stored.reading.page if stored else None
