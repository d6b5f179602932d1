"""Gives a route the parts of the run that it needs."""

from functools import partial

from scrapy.http import HtmlResponse, Response, TextResponse

from webtoskill import urls
from webtoskill.content.clean.template import Template
from webtoskill.crawl.robots import Robots
from webtoskill.crawl.run import Run
from webtoskill.discovery.context import Context, Download
from webtoskill.errors import WebToSkillError
from webtoskill.items import Failed, Page, Reading, Skipped
from webtoskill.readers import html as html_reader


def route_context(run: Run) -> Context:
    plan = run.plan
    return Context(
        start_urls=plan.urls,
        options=plan.options,
        max_pages=plan.max_pages,
        profiles=run.profiles,
        download=_Downloader(run),
        robots=partial(Robots.fetch, run),
        read=partial(_read, run),
        results=run.ledger,
        saved_page=partial(_saved_page, run),
        last_crawl=[] if plan.options.fresh else list(run.previous.values()),
        site=run.site,
        report=run,
    )


class _Downloader:
    def __init__(self, run: Run) -> None:
        self._run = run

    async def file(self, url: str) -> Download | Failed | Skipped:
        return _download(await self._run.fetcher.directory(url))

    async def page(self, url: str) -> Download | Failed | Skipped:
        return _download(await self._run.fetcher.page(url, self._run.profiles.match(url), kind="probe"))

    def worked_before(self, url: str) -> bool:
        if stored := self._run.state.last_good_response(url):
            self._run.state.confirm_response(url)
        return bool(stored)

    def use_browser(self, url: str) -> None:
        self._run.needs_browser.add(url)


def _download(response: Response | Failed | Skipped) -> Download | Failed | Skipped:
    if not isinstance(response, Response):
        return response
    declared = (response.headers.get("Content-Type") or b"").decode("latin-1").partition(";")[0].strip().lower()
    media_type = "text/html" if isinstance(response, HtmlResponse) else declared
    text = response.text if isinstance(response, TextResponse) else ""
    return Download(response.url, response.status, media_type, response.body, text)


async def _read(run: Run, download: Download) -> Reading | None:
    profile = run.profiles.match(download.url, download.text)
    try:
        return await run.workers.run(html_reader.read, download.text, download.url, False, profile, Template())
    except WebToSkillError:
        return None


def _saved_page(run: Run, url: str) -> Page | None:
    stored = run.state.reading(urls.page_key(url)) if run.ledger.has_page(url) else None
    return stored.reading.page if stored else None
