"""The crawl loop: read ahead along a route, and take the results in order."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable

from webtoskill.crawl.hosts import Host
from webtoskill.crawl.probes import Probes
from webtoskill.crawl.run import Run
from webtoskill.crawl.visits import Reader
from webtoskill.discovery.routes.base import Route
from webtoskill.items import Duplicate, Outcome, Saved, Visit
from webtoskill.readers import html as html_reader

READ_AHEAD = 128  # keeps the other workers busy behind one very large page
QUERIES_AHEAD = 48  # among addresses with queries, a request made early often proves needless


class Walk:
    """Results are taken in the order that they were asked for, so timing never changes what is found."""

    def __init__(self, run: Run, reader: Reader, route: Route) -> None:
        self._run, self._reader, self._route = run, reader, route
        self._ahead: deque[asyncio.Task[Visit]] = deque()
        self._probes = Probes(run, reader, route, self._read_again)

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
        was_listed = url in self._run.ledger.outcomes
        if is_new := visit.is_plain and url not in host.plain_pages:
            host.plain_pages[url] = None
            visit = await self._probes.with_loaded_parts(await self._probes.with_scripted_menu(visit, host), host)
        if host.is_sample(url):
            host.samples[url] = visit.html if isinstance(visit.outcome, Saved) else ""

        judged = self._run.ledger.judged(visit)
        outcome = await self._route.visited(judged)
        if outcome:
            self._run.ledger.record(outcome)
        if isinstance(outcome, Saved) and not outcome.stale and not (was_listed and visit.is_plain):
            await self._probes.look_closer(visit, host)
        elif is_new and isinstance(judged.outcome, Duplicate):
            await self._probes.look_at_copy(visit, host, judged.outcome.duplicate_of)
        if host.has_all_samples and not host.has_template.is_set():
            await self._learn(host)
        return outcome

    async def _learn(self, host: Host) -> None:
        samples = {url: html for url, html in host.samples.items() if html}
        before = host.template
        if len(samples) > 1:
            profile = self._run.profiles.match(*next(iter(samples.items())))
            host.template = await self._run.workers.run(html_reader.learn_template, samples, profile)
        host.render = host.render or (len(host.shells) >= len(samples) > 2 and not host.plain_pages)
        host.samples.clear()
        host.has_template.set()
        if host.template != before or self._run.previous:
            self._read_again(samples)

    async def _conclude(self) -> bool:
        """Settles what a small site left open. True if that gave more to do."""
        for host in list(self._reader.hosts.values()):
            if await self._probes.catch_up(host):
                return True
            if not host.has_template.is_set():
                await self._learn(host)
                return True
        return await self._probes.look_past_dead_end()

    def _read_again(self, addresses: Iterable[str]) -> None:
        """From the cache, and before anything else, so that later pages are compared with the final text."""
        self._ahead.extendleft(reversed([asyncio.create_task(self._reader.visit(url)) for url in addresses]))
