"""Second looks in the browser: for text that scripts add to pages that seem whole, and for links in their menus."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from webtoskill.content.classify.shells import is_loading_a_part
from webtoskill.crawl.outcomes import Outcomes
from webtoskill.crawl.render_policy import PROBES, Host, gains_from_scripts, is_content
from webtoskill.crawl.visits import Visitor
from webtoskill.discovery.routes.base import Route
from webtoskill.items import Failed, Reason, Saved, Visit

FEWEST_PAGES = 10


class Probes:
    def __init__(
        self, visitor: Visitor, route: Route, outcomes: Outcomes, visit_again: Callable[[Iterable[str]], None]
    ) -> None:
        self._visitor, self._route, self._outcomes, self._visit_again = visitor, route, outcomes, visit_again
        self._policy, self._report = visitor.policy, visitor.report
        self._menuless_start: Visit | None = None

    async def complete(self, visit: Visit) -> tuple[Visit, bool]:
        """Adds what scripts load to a plain page that is seen for the first time. Also returns whether it is one."""
        host = self._policy.host(url := visit.outcome.url)
        if not visit.is_plain or url in host.plain_pages:
            return visit, False
        host.plain_pages[url] = None
        return await self._with_loaded_parts(await self._with_scripted_menu(visit, host), host), True

    async def _with_loaded_parts(self, visit: Visit, host: Host) -> Visit:
        """A host whose placeholders stand for nothing of the page, such as comments, is soon left alone."""
        page = visit.outcome
        assert isinstance(page, Saved)
        if host.idle_placeholders < PROBES and is_loading_a_part(page.page.markdown) and self._policy.may_change(visit):
            rendered = await self._visitor.in_browser(visit)
            if isinstance(rendered.outcome, Saved) and gains_from_scripts(page.page, rendered.outcome.page):
                self._policy.render_url(page.url)
                return rendered
            host.idle_placeholders += 1
        return visit

    async def look_at_copy(self, visit: Visit, original: str) -> None:
        """An app may send its finished front page for every address, and draw the right one over it."""
        host = self._policy.host(visit.outcome.url)
        if original in host.copied and not host.has_probed_copy and self._policy.may_change(visit):
            host.has_probed_copy = True
            await self._probe(visit, host)
        host.copied.add(original)

    async def look_past_dead_end(self) -> bool:
        """Even a static site may have a menu that scripts build. It is asked for when links lead almost nowhere."""
        start, self._menuless_start = self._menuless_start, None
        if not start or len(self._outcomes.outcomes) >= FEWEST_PAGES or self._policy.mode != "auto":
            return False
        return self._route.take_links(await self._visitor.probe(start))

    async def catch_up(self, site: str) -> bool:
        """Probes one of the host's short pages, if it had too few with content. Returns whether there was one."""
        host = self._policy.hosts[site]
        if not host.unprobed or not self._policy.is_undecided(host.unprobed[-1]):
            return False
        host.probes_left -= 1
        visit = await self._visitor.visit(host.unprobed.pop())
        if visit.is_plain:
            await self._probe_and_follow(visit, host)
        return True

    async def _with_scripted_menu(self, visit: Visit, host: Host) -> Visit:
        """The scope is read off the start page's menu, so one that scripts build is needed at once."""
        if not self._route.is_start(visit.outcome.url) or visit.survey.menu or not visit.survey.scripts:
            return visit
        if not self._may_probe(visit, host):
            self._menuless_start = visit
            return visit
        rendered = await self._probe(visit, host)
        return replace(visit, survey=rendered.survey) if rendered.survey.menu else visit

    async def look_closer(self, visit: Visit) -> None:
        assert isinstance(visit.outcome, Saved)
        url, route = visit.outcome.url, self._route
        host = self._policy.host(url)
        if not visit.is_plain:
            # Only the start page is rendered with its groups open, and another section may have groups of its own.
            if route.is_start(url):
                host.note_opened(url, had_links=True)
            elif route.menu_grew or (not visit.survey.menu and host.may_hide_links(url)):
                host.note_opened(url, route.take_links(await self._visitor.probe(visit)))
        elif self._may_probe(visit, host):
            is_unusual = bool(host.probed_scripts) and visit.survey.scripts not in host.probed_scripts
            if not route.is_start(url) and (is_unusual or is_content(visit.outcome.page)):
                await self._probe_and_follow(visit, host)
            elif not (route.is_start(url) and host.probed_scripts):
                host.unprobed.append(url)
        elif visit.survey.scripts and host.may_hide_links(url):
            await self._probe_and_follow(visit, host)

    def _may_probe(self, visit: Visit, host: Host) -> bool:
        return host.needs_probe(visit.survey.scripts) and self._policy.may_change(visit)

    async def _probe_and_follow(self, visit: Visit, host: Host) -> None:
        had_links = self._route.take_links(await self._probe(visit, host))
        host.note_opened(visit.outcome.url, had_links)
        if had_links:
            host.probes_left = PROBES  # the pages that only scripts link to may have such menus of their own

    async def _probe(self, plain: Visit, host: Host) -> Visit:
        assert isinstance(plain.outcome, Saved)
        url = plain.outcome.url
        rendered = await self._visitor.probe(plain)
        host.probed_scripts.add(plain.survey.scripts)
        host.probes_left -= is_content(plain.outcome.page)
        if isinstance(rendered.outcome, Saved):
            text_was_missing = self._policy.note_probe(url, plain.outcome.page, rendered.outcome.page)
            self._report.log("render.probe", url=url, text_was_missing=text_was_missing)
            if text_was_missing:
                self._visit_again(host.plain_pages)
        elif isinstance(rendered.outcome, Failed) and rendered.outcome.reason == Reason.NEEDS_BROWSER:
            host.has_no_browser = True
            self._report.warn(f"Pages have scripts that may add text, which was not checked. {rendered.outcome.detail}")
        return rendered
