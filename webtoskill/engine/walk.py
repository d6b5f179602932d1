"""The crawl loop: read ahead along a route, and take the results in order."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable
from dataclasses import replace

from webtoskill.discovery.route import Route
from webtoskill.engine import reading
from webtoskill.engine.hosts import PROBES, Host, gains_from_scripts, is_content
from webtoskill.engine.reader import Reader
from webtoskill.engine.run import Run
from webtoskill.items import NEEDS_BROWSER, Failed, Outcome, Saved, Visit

READ_AHEAD = 128  # keeps the other workers busy behind one very large page
QUERIES_AHEAD = 48  # among addresses with queries, a request made early often proves needless


class Walk:
    """Results are taken in the order that they were asked for, so timing never changes what is found."""

    def __init__(self, run: Run, reader: Reader, route: Route) -> None:
        self._run, self._reader, self._route = run, reader, route
        self._ahead: deque[asyncio.Task[Visit]] = deque()

    async def outcomes(self) -> AsyncGenerator[Outcome]:
        """An address comes again when its host turns out to have a template or to need the browser."""
        route, last = self._route, ""
        try:
            while True:
                while (not self._ahead or self._has_room(last)) and (url := route.next()):
                    self._ahead.append(asyncio.create_task(self._reader.visit(url, route.is_start(url))))
                    last = url
                self._run.show_progress(len(self._ahead) + route.waiting)
                if self._ahead:
                    if outcome := await self._take(await self._ahead.popleft()):
                        yield outcome
                elif not await route.refill() and not await self._conclude():
                    break
            for outcome in route.leftovers():
                self._run.ledger.record(outcome)
                yield outcome
        finally:
            for task in self._ahead:
                task.cancel()
            await asyncio.gather(*self._ahead, return_exceptions=True)

    def _has_room(self, last: str) -> bool:
        """Whether to read further ahead than the address `last`. An app's shells would be downloaded in vain."""
        most = QUERIES_AHEAD if "?" in last else READ_AHEAD
        return len(self._ahead) < most and not self._reader.host(last).may_be_app

    async def _take(self, visit: Visit) -> Outcome | None:
        url = visit.outcome.url
        host = self._reader.host(url)
        if visit.is_plain and host.render:
            visit = await self._reader.visit(url)
        is_new = url not in host.plain_pages
        if visit.is_plain and is_new:
            host.plain_pages[url] = None
            visit = await self._with_scripted_menu(visit, host)
        if host.is_sample(url):
            host.samples[url] = visit.html if isinstance(visit.outcome, Saved) else ""

        outcome = await self._route.visited(self._run.ledger.judged(visit))
        if outcome:
            self._run.ledger.record(outcome)
        if isinstance(outcome, Saved) and not outcome.stale and (is_new or not visit.is_plain):
            await self._look_closer(visit, host)
        if host.has_all_samples and not host.has_template.is_set():
            await self._learn(host)
        return outcome

    async def _with_scripted_menu(self, visit: Visit, host: Host) -> Visit:
        """The scope is read off the start page's menu, so one that scripts build is needed at once."""
        if self._route.is_start(visit.outcome.url) and not visit.survey.menu and self._may_probe(visit, host):
            rendered = await self._probe(visit, host)
            if rendered.survey.menu:
                return replace(visit, survey=rendered.survey)
        return visit

    async def _look_closer(self, visit: Visit, host: Host) -> None:
        assert isinstance(visit.outcome, Saved)
        url, route = visit.outcome.url, self._route
        if not visit.is_plain:
            if route.menu_grew and not route.is_start(url):
                route.take_links(await self._reader.probe(visit))
        elif self._may_probe(visit, host):
            is_unusual = bool(host.probed_scripts) and visit.survey.scripts not in host.probed_scripts
            if not route.is_start(url) and (is_unusual or is_content(visit.outcome.page)):
                await self._probe_and_follow(visit, host)
            elif not (route.is_start(url) and host.probed_scripts):
                host.unprobed.append(url)

    def _may_probe(self, visit: Visit, host: Host) -> bool:
        if self._run.plan.options.render_mode != "auto" or not host.needs_probe(visit.survey.scripts):
            return False
        return self._run.profiles.match(visit.outcome.url, visit.html).render != "static"

    async def _probe_and_follow(self, visit: Visit, host: Host) -> None:
        if self._route.take_links(await self._probe(visit, host)):
            host.probes_left = PROBES  # the pages that only scripts link to may have such menus of their own

    async def _probe(self, plain: Visit, host: Host) -> Visit:
        assert isinstance(plain.outcome, Saved)
        url = plain.outcome.url
        rendered = await self._reader.probe(plain)
        host.probed_scripts.add(plain.survey.scripts)
        host.probes_left -= is_content(plain.outcome.page)
        if isinstance(rendered.outcome, Saved):
            host.render = gains_from_scripts(plain.outcome.page, rendered.outcome.page)
            self._run.log("render.probe", url=url, text_was_missing=host.render)
            if host.render:
                self._read_again(host.plain_pages)
        elif isinstance(rendered.outcome, Failed) and rendered.outcome.reason == NEEDS_BROWSER:
            host.has_no_browser = True
            self._run.warn(f"Pages have scripts that may add text, which was not checked. {rendered.outcome.detail}")
        return rendered

    async def _learn(self, host: Host) -> None:
        samples = {url: html for url, html in host.samples.items() if html}
        before = host.template
        if len(samples) > 1:
            profile = self._run.profiles.match(*next(iter(samples.items())))
            host.template = await self._run.workers.run(reading.learn_template, samples, profile)
        host.render = host.render or (len(host.shells) >= len(samples) > 2 and not host.plain_pages)
        host.samples.clear()
        host.has_template.set()
        if host.template != before or self._run.previous:
            self._read_again(samples)

    async def _conclude(self) -> bool:
        """Settles what a small site left open. True if that gave more to do."""
        for host in list(self._reader.hosts.values()):
            if host.unprobed and host.probes_left > 0 and not host.render and not host.has_no_browser:
                host.probes_left -= 1
                visit = await self._reader.visit(host.unprobed.pop())
                if visit.is_plain:
                    await self._probe_and_follow(visit, host)
                return True
            if not host.has_template.is_set():
                await self._learn(host)
                return True
        return False

    def _read_again(self, addresses: Iterable[str]) -> None:
        """From the cache, and before anything else, so that later pages are compared with the final text."""
        self._ahead.extendleft(reversed([asyncio.create_task(self._reader.visit(url)) for url in addresses]))
