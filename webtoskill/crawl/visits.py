"""From one address to its visit: plain if that is enough, rendered if not, the last good copy if both fail."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from scrapy.http import HtmlResponse, Response

from webtoskill import __version__, urls
from webtoskill.crawl.hosts import Host
from webtoskill.crawl.run import Run
from webtoskill.discovery import non_pages
from webtoskill.errors import WebToSkillError
from webtoskill.items import Failed, Reading, Reason, Saved, Skipped, Verdict, Visit
from webtoskill.middlewares.cache import cache_key
from webtoskill.platforms.base import PartialHtml, UnreadablePage, platform_for
from webtoskill.profiles import Profile
from webtoskill.readers import html as html_reader
from webtoskill.store.state import StoredReading


class Reader:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._mode = run.plan.options.render_mode
        self.hosts = defaultdict[str, Host](Host)

    def host(self, url: str) -> Host:
        return self.hosts[urls.site(url)]

    def wants_browser(self, url: str) -> bool:
        if self._mode != "auto":
            return self._mode == "always"
        is_known = self.host(url).render or url in self._run.needs_browser
        return is_known or "#" in url or self._run.profiles.match(url).render == "always"

    async def visit(self, url: str, explore: bool = False) -> Visit:
        self.host(url).is_sample(url)
        rendered = self.wants_browser(url)
        visit, wants_browser = await self._attempt(url, render=rendered, explore=explore and rendered)
        if wants_browser and self._mode == "auto":
            if not isinstance(visit.outcome, Saved):
                self.host(url).note_shell(url, visit.html)
            in_browser = await self.in_browser(visit, explore=explore)
            visit = (
                in_browser if isinstance(in_browser.outcome, Saved) or not isinstance(visit.outcome, Saved) else visit
            )
        return visit if isinstance(visit.outcome, Saved) else self._last_good(visit)

    async def probe(self, visit: Visit) -> Visit:
        """The page in the browser with its menu opened, for comparison only: nothing is kept of it."""
        return await self.in_browser(visit, explore=True, kind="probe")

    async def in_browser(self, visit: Visit, explore: bool = False, **meta: Any) -> Visit:
        """The browser is handed a page that is here already, but downloads a host's first, for its cookies."""
        url = visit.outcome.url
        documents = {visit.final_url: visit.html} if visit.is_plain and self.host(url).has_met_browser else {}
        return (await self._attempt(url, render=True, explore=explore, documents=documents, **meta))[0]

    async def _attempt(self, url: str, **meta: Any) -> tuple[Visit, bool]:
        """The visit, and whether the browser could do better."""
        profile = self._run.profiles.match(url)
        if meta["explore"] and profile.navigation_timeout:
            meta["download_timeout"] = profile.navigation_timeout
        response = await self._run.fetcher.page(url, profile, **meta)
        if not isinstance(response, HtmlResponse):
            if isinstance(response, Failed) and response.reason == Reason.EMPTY:
                self._forget(url)
            return Visit(response), False
        self.host(url).has_met_browser |= "rendered" in response.flags and "cached" not in response.flags
        if response.request and (exploration := response.request.meta.get("exploration")):
            self._run.explored(url, **exploration)

        profile = self._run.profiles.match(response.url, response.text)
        try:
            html = await platform_for(profile).page_html(response.url, response.text, self._endpoint)
        except UnreadablePage as problem:
            if problem.reason != Reason.NEEDS_BROWSER:
                self._forget(url, response.url)
            if problem.reason != Reason.NEEDS_BROWSER or "rendered" not in response.flags:
                return Visit(Failed(url, problem.reason, problem.detail)), problem.reason == Reason.NEEDS_BROWSER
            html = response.text
        found = await self._read(url, response, html, profile, keep="kind" not in meta)
        if isinstance(found, Failed):
            return Visit(found), False

        outcome = self._outcome(url, found, profile, "partial" in response.flags or isinstance(html, PartialHtml))
        is_shell = isinstance(outcome, Failed) and outcome.reason == Reason.NEEDS_BROWSER
        if not found.page and not is_shell:
            self._forget(url, response.url)
        is_search_form = self._run.plan.discover and non_pages.is_search_address(url)
        has_gap = found.survey.has_placeholder or (found.survey.has_frames and profile.render != "static")
        visit = Visit(outcome, found.survey, response.text, found.url)
        return visit, (is_shell and not is_search_form) or (has_gap and not found.rendered)

    def _outcome(self, url: str, found: Reading, profile: Profile, partial: bool) -> Saved | Failed:
        if found.page and non_pages.says_not_found(found.page):
            return Failed(url, Reason.NOT_FOUND, "the page says so")
        if found.page:
            return self._saved(url, found, profile, partial)
        if found.verdict is Verdict.SHELL and not found.rendered:
            return Failed(url, Reason.NEEDS_BROWSER, f"{found.reason}; allow one with --render auto")
        return Failed(url, Reason.BLOCKED if found.verdict is Verdict.BLOCKED else Reason.EMPTY, found.reason)

    async def _endpoint(self, url: str) -> bytes:
        response = await self._run.fetcher.directory(url)
        return response.body if isinstance(response, Response) else b""

    async def _read(
        self, url: str, response: HtmlResponse, html: str, profile: Profile, keep: bool
    ) -> Reading | Failed:
        host, state = self.host(url), self._run.state
        rendered = "rendered" in response.flags
        if not (is_sample := host.is_sample(url)):
            await host.has_template.wait()
        final_url = urls.clean(response.url, profile.private_parameters) or url
        key = urls.page_key(final_url)
        body = urls.digest(response.body if html is response.text else html)
        source = urls.digest(f"{body} {final_url} {rendered} {profile} {__version__}")
        template = urls.digest(repr(host.template))
        stored = state.reading(key) if keep else None
        # A crawl keeps what discovery made of a page, although its own first pages differ.
        any_template = is_sample or (stored and stored.is_current and self._run.follows_discovery)
        if stored and stored.source == source and (any_template or stored.template == template):
            return stored.reading
        try:
            found = await self._run.workers.run(html_reader.read, html, final_url, rendered, profile, host.template)
        except Exception as error:  # whatever one page does to the converter, the others are still wanted
            return Failed(url, Reason.NOT_CONVERTED, str(error) if isinstance(error, WebToSkillError) else repr(error))
        if keep and found.page and not non_pages.says_not_found(found.page):
            state.keep_reading(key, StoredReading(found, source, template))
        return found

    def _saved(self, url: str, found: Reading, profile: Profile, partial: bool = False) -> Saved:
        assert found.page
        fetched_by = "browser" if found.rendered else "plain"
        referer = profile.image_referer or found.url.partition("#")[0]
        partial = partial or found.verdict is not Verdict.OK
        return Saved(url, found.url, found.page, found.survey.title, fetched_by, referer, partial)

    def _forget(self, *addresses: str) -> None:
        """A wall or a blank must not be served again when the user comes back."""
        for url in addresses:
            for key in (cache_key(url), cache_key(url, rendered=True), cache_key(url, explored=True)):
                self._run.state.forget_response(key)

    def _last_good(self, visit: Visit) -> Visit:
        failure = visit.outcome
        key = self._run.previous_key(failure.url)
        if not key or (isinstance(failure, Failed) and failure.is_gone) or not (stored := self._run.state.reading(key)):
            return visit
        saved = self._saved(failure.url, stored.reading, self._run.profiles.match(failure.url))
        why = "skipped after timeouts" if isinstance(failure, Skipped) else str(failure)
        return Visit(replace(saved, stale=why), stored.reading.survey)
