"""Turns one URL into a visit: plain if that is enough, rendered if not, the last good copy if both fail."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from scrapy.http import Response, TextResponse

from webtoskill import urls
from webtoskill.crawl.api_pages import ApiPages
from webtoskill.crawl.conversion import Converter
from webtoskill.crawl.descriptions import Descriptions
from webtoskill.crawl.downloads import Downloads
from webtoskill.crawl.refresh.last_crawl import LastCrawl, before_pipelines
from webtoskill.crawl.render_policy import RenderPolicy
from webtoskill.crawl.report import Report
from webtoskill.discovery import non_pages
from webtoskill.middlewares import RequestKind, redirect_of
from webtoskill.middlewares.cache import cache_keys
from webtoskill.network.media_types import media_type
from webtoskill.platforms.base import PartialHtml, UnreadablePage, platform_for
from webtoskill.profiles import Profile, Profiles
from webtoskill.readers import HTML, OPENAPI, Resource, detect
from webtoskill.records.outcomes import Failed, Reason, Redirect, Saved, Skipped, Visit
from webtoskill.records.reading import BrowserNeed, Reading, Survey, Verdict
from webtoskill.store.state import State
from webtoskill.url_secrets import secret_pairs

MOST_DOCUMENTS_AT_ONCE = 4  # they download faster than they convert, and each waits in memory
LONGEST_WALL = 100  # words, of a page without a menu that stands in front of a document

_ALLOW = "; allow one with --render auto"


@dataclass
class Visitor:
    downloads: Downloads
    descriptions: Descriptions
    converter: Converter
    policy: RenderPolicy
    profiles: Profiles
    state: State
    last_crawl: LastCrawl
    report: Report
    is_discovery: bool
    _met_in_browser: set[str] = field(default_factory=set)  # hosts whose cookies the browser has
    _documents_at_once: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(MOST_DOCUMENTS_AT_ONCE))

    def __post_init__(self) -> None:
        self._api_pages = ApiPages(self.converter, self.last_crawl, self.report)

    async def visit(self, url: str, explore: bool = False, on_response: Callable[[int], None] | None = None) -> Visit:
        """With `explore`, a rendered page has its menu opened. `on_response` is told the size of the first answer."""
        self.converter.template_of(url).take_as_sample(url)
        if detect.by_name(url) or detect.is_data_name(url) or await self.descriptions.leads_into_viewer(url):
            async with self._documents_at_once:
                visit, _ = await self._attempt(url, on_response, render=False, explore=False)
            if _is_page_for_document(visit):
                self._forget(url, visit.final_url)
                visit = Visit(Failed(url, Reason.BLOCKED, "a web page answers in place of the document"))
            if not visit.html or visit.apis:  # else a page is only named like a file
                return self._or_last_good(visit)
            on_response = None
        rendered = self.policy.wants_browser(url)
        visit, wants_browser = await self._attempt(url, on_response, render=rendered, explore=explore and rendered)
        if wants_browser and self.policy.mode == "auto":
            if not _has_content(visit):
                self.policy.note_shell(url, visit.html)
                self.report.log(
                    "render.shell", url=url, reason=getattr(visit.outcome, "detail", "").removesuffix(_ALLOW)
                )
            else:
                self.report.log("render.needed", url=url, reason=visit.survey.browser_need or BrowserNeed.PLACEHOLDER)
            in_browser = await self.in_browser(visit, explore=explore)
            if _has_content(in_browser) or not _has_content(visit):
                visit = in_browser
        return self._or_last_good(visit)

    async def with_api_pages(self, visit: Visit, has_page: Callable[[str], bool]) -> Visit:
        """Completes a visit that has found API descriptions. To be called in the crawl's order."""
        return self._or_last_good(await self._api_pages.add_to(visit, has_page))

    async def probe(self, visit: Visit, explore: bool) -> Visit:
        """The page in the browser, for comparison only: nothing is kept of it."""
        return await self.in_browser(visit, explore, kind=RequestKind.PROBE)

    async def in_browser(self, visit: Visit, explore: bool = False, **meta: Any) -> Visit:
        """The browser is handed a page that is here already, but downloads a host's first, for its cookies."""
        url = visit.outcome.url
        documents = {visit.final_url: visit.html} if visit.is_plain and urls.site(url) in self._met_in_browser else {}
        rendered = (await self._attempt(url, None, render=True, explore=explore, documents=documents, **meta))[0]
        if documents and isinstance(visit.outcome, Saved) and isinstance(rendered.outcome, Saved):
            # The browser was handed the page without its headers.
            return replace(rendered, outcome=replace(rendered.outcome, referrer_policy=visit.outcome.referrer_policy))
        return rendered

    def in_outage(self, url: str, evidence: str) -> Visit:
        """The visit to a URL whose answer has turned out to be a notice. Nothing is kept of that answer."""
        self.take_back(url)
        return self._or_last_good(Visit(Failed(url, Reason.OUTAGE, evidence)))

    def take_back(self, url: str) -> None:
        """Forgets this run's answer from the URL, so that the next visit asks the site."""
        self._forget(url)
        self.state.restore_reading(self.last_crawl.key_of(url))

    async def _attempt(self, url: str, on_response: Callable[[int], None] | None, **meta: Any) -> tuple[Visit, bool]:
        """The visit, and whether the browser could do better."""
        response = await self._download(url, meta)
        if on_response:
            on_response(len(response.body) if isinstance(response, Response) else 0)
        if not isinstance(response, Response):
            return Visit(response), False
        if (kind := media_type(response)) == OPENAPI:
            in_file = await self.descriptions.in_file(response, final_url := urls.clean(response.url) or url)
            return Visit(Failed(url, Reason.EMPTY), Survey(), "", final_url, _redirect(response), in_file), False
        html = response.text if kind == HTML else ""
        profile = self.profiles.match(response.url, html)
        self.downloads.keep_distance(response.url, profile)  # a generator's profile is known only now
        try:
            resource = await self._resource(url, response, profile)
        except UnreadablePage as problem:
            if problem.reason is not Reason.NEEDS_BROWSER:
                self._forget(url, response.url)
            return Visit(Failed(url, problem.reason, problem.detail)), problem.reason is Reason.NEEDS_BROWSER
        found = await self.converter.read(url, resource, profile, keep="kind" not in meta)
        if isinstance(found, Failed):
            return Visit(found), False

        is_partial = "partial" in response.flags or isinstance(resource.content, PartialHtml)
        outcome = _outcome(url, found, profile, is_partial)
        if isinstance(outcome, Saved) and (policies := response.headers.getlist("Referrer-Policy")):
            outcome = replace(outcome, referrer_policy=b",".join(policies).decode("latin-1"))
        is_shell = isinstance(outcome, Failed) and outcome.reason is Reason.NEEDS_BROWSER
        apis = await self.descriptions.behind(found.viewer, found.url) if found.viewer else None
        if not (found.page or is_shell or apis):
            self._forget(url, response.url)
        is_search_form = self.is_discovery and non_pages.is_search_address(url)
        has_gap = bool(found.survey.browser_need)
        if found.viewer:  # the browser is needed to tell what it shows, or to draw the app that it is part of
            is_shell, has_gap = is_shell and not (apis and found.viewer.has_place), has_gap or not apis
        visit = Visit(outcome, found.survey, html, found.url, _redirect(response), apis, resource)
        return visit, (is_shell and not is_search_form) or (has_gap and not found.rendered)

    async def _download(self, url: str, meta: dict[str, Any]) -> Response | Failed | Skipped:
        profile = self.profiles.match(url)
        if meta["explore"] and profile.navigation_timeout:
            meta["download_timeout"] = profile.navigation_timeout
        if meta["render"] and "kind" not in meta:
            meta["last_text"] = self.last_crawl.whole_text
        response = await self.downloads.page(url, profile, **meta)
        if isinstance(response, Response):
            if "rendered" in response.flags and "cached" not in response.flags:
                self._met_in_browser.add(urls.site(url))
            if exploration := response.meta.get("exploration"):
                self.report.explored(url, **exploration)
        elif isinstance(response, Failed) and response.reason is Reason.EMPTY:
            self._forget(url)
        return response

    async def _resource(self, url: str, response: Response, profile: Profile) -> Resource:
        """What to convert. A platform may have the page's text in a better form than its HTML."""
        rendered = "rendered" in response.flags
        kind = media_type(response)
        is_text = isinstance(response, TextResponse) and kind.startswith("text/")
        content: str | bytes = response.text if is_text else response.body
        if kind == HTML:
            try:
                content = await platform_for(profile).page_html(response.url, response.text, self._endpoint)
            except UnreadablePage as problem:
                if problem.reason is not Reason.NEEDS_BROWSER or not rendered:
                    raise
        final_url = self.descriptions.page_of(urls.final_url(url, response.url, profile.private_parameters))
        if kind != HTML and secret_pairs(final_url):
            final_url = url  # a file store signs its URL anew for each download, and the signature runs out
        is_plain_html = kind == HTML and not rendered
        sheets = await self.converter.sheets.of(str(content), response.url) if is_plain_html else ()
        return Resource(final_url, kind, content, rendered, sheets)

    async def _endpoint(self, url: str) -> bytes:
        response = await self.downloads.file(url)
        return response.body if isinstance(response, Response) else b""

    def _forget(self, *addresses: str) -> None:
        """A wall or a blank must not be served again when the user comes back."""
        for url in dict.fromkeys(addresses):
            for key in cache_keys(url):
                self.state.forget_response(key)

    def _or_last_good(self, visit: Visit) -> Visit:
        """A page that failed keeps its last good copy, unless there is evidence that it is gone."""
        failure = visit.outcome
        if isinstance(failure, Failed) and not visit.apis:
            if self.last_crawl.is_removed_by(failure):
                return visit
            why = str(failure)
        elif isinstance(failure, Skipped):
            why = Skipped.WHY
        else:
            return visit
        if not (saved := self.last_crawl.stale_copy(failure.url, why)):
            return visit
        # What the converter once made of the page still has its links.
        if not (stored := self.state.reading(urls.page_key(saved.final_url))):
            return Visit(saved, Survey())
        return Visit(before_pipelines(saved, stored.reading), stored.reading.survey)


def _has_content(visit: Visit) -> bool:
    return isinstance(visit.outcome, Saved) or bool(visit.apis)


def _is_page_for_document(visit: Visit) -> bool:
    """Whether a login form or a notice has come for a PDF or an Office file, and not a page that shows or names it."""
    saved, survey = visit.outcome, visit.survey
    if not (visit.html and isinstance(saved, Saved) and detect.is_binary_name(saved.url)):
        return False
    is_named = urls.path_segments(saved.url)[-1] in saved.page.title
    if is_named or visit.redirect is Redirect.PERMANENT or any(map(detect.is_binary_name, survey.addresses)):
        return False
    return visit.redirect is Redirect.TEMPORARY or (not survey.menu and saved.page.word_count < LONGEST_WALL)


def _outcome(url: str, found: Reading, profile: Profile, is_partial: bool) -> Saved | Failed:
    if found.page and non_pages.says_not_found(found.page):
        return Failed(url, Reason.NOT_FOUND, "the page says so")
    if found.page:
        fetched_by = "browser" if found.rendered else "plain"
        is_partial = is_partial or found.verdict is not Verdict.OK
        referer = profile.image_referer
        saved = Saved(url, found.url, found.page, found.survey.title, fetched_by, referer, is_partial, kind=found.kind)
        return saved.with_parts(found.parts)
    if found.verdict is Verdict.SHELL and not found.rendered:
        return Failed(url, Reason.NEEDS_BROWSER, found.reason + _ALLOW)
    return Failed(url, Reason.BLOCKED if found.verdict is Verdict.BLOCKED else Reason.EMPTY, found.reason)


def _redirect(response: Response) -> Redirect | None:
    return redirect_of(response.request) if response.request else None
