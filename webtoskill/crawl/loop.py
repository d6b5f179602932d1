"""The crawl loop: visits what a route names, a little ahead, and gives out each URL's outcome once it is final."""

from collections.abc import AsyncGenerator, Callable, Iterable
from functools import partial
from itertools import chain

from webtoskill import urls
from webtoskill.crawl.outcomes import Outcomes
from webtoskill.crawl.probes import Probes
from webtoskill.crawl.read_ahead import ReadAhead
from webtoskill.crawl.refresh.outages import Outages
from webtoskill.crawl.visits import Visitor
from webtoskill.discovery.routes.base import Route
from webtoskill.records.outcomes import Outcome, Saved, Visit
from webtoskill.store.spool import Spool

READ_AHEAD = 128  # keeps the other workers busy behind one very large page
QUERIES_AHEAD = 48  # among addresses with queries, a request made early often proves needless


class CrawlLoop:
    """Results are taken in the order that they were asked for, so timing never changes what is found.

    A URL is visited again when its host turns out to have a template, and when its page turns
    out to be part of an outage. Until none of that can happen, its outcome waits in the spool.
    """

    def __init__(self, route: Route, visitor: Visitor, outcomes: Outcomes, outages: Outages, spool: Spool) -> None:
        self._route, self._visitor, self._outcomes, self._outages = route, visitor, outcomes, outages
        self._converter, self._policy, self._spool = visitor.converter, visitor.policy, spool
        self._ahead = ReadAhead(visitor.downloads.limit.most)
        self._probes = Probes(visitor, route, outcomes)
        self._held: dict[str, int] = {}  # URL -> its outcome's place in the spool
        self._final: set[str] = set()
        self._revisits = 0  # at the front of the read-ahead
        self._unsettled_hosts: set[str] = set()  # that have held outcomes
        self._last_url = ""

    async def run(self) -> AsyncGenerator[Outcome]:
        route = self._route
        try:
            while True:
                self._read_ahead()
                if self._ahead:
                    self._revisits -= bool(self._revisits)
                    for outcome in await self._take(await self._ahead.take()):
                        yield outcome
                elif not await route.refill() and not await self._conclude():
                    break
            for outcome in self._release(list(self._held)):
                yield outcome
            for outcome in route.leftovers():
                self._outcomes.record(outcome)
                yield outcome
        finally:
            route.close()
            await self._ahead.cancel()

    def _read_ahead(self) -> None:
        while (not self._ahead or self._has_room()) and (url := self._route.next()):
            self._ahead.append(partial(self._visit, url, self._route.is_start(url)))
            self._last_url = url
        done = len(self._outcomes.outcomes)
        self._visitor.report.watcher.progress(done, done + len(self._ahead) + self._route.waiting)

    def _has_room(self) -> bool:
        """Whether to read further ahead. An app's shells would be downloaded in vain."""
        most = QUERIES_AHEAD if "?" in self._last_url else READ_AHEAD
        return len(self._ahead) < most and not self._policy.may_be_app(self._last_url)

    async def _visit(self, url: str, explore: bool, on_response: Callable[[int], None]) -> Visit:
        if evidence := self._outages.confirmed.get(url):
            on_response(0)
            return self._visitor.in_outage(url, evidence)
        if url in self._outages.to_ask_again:
            self._outages.to_ask_again.remove(url)
            self._visitor.take_back(url)
        return await self._visitor.visit(url, explore, on_response)

    async def _take(self, visit: Visit) -> Iterable[Outcome]:
        """Shows the visit to the route, and returns the outcomes that are final now."""
        url = visit.outcome.url
        if visit.is_plain and self._policy.renders_host_of(url):
            visit = await self._visitor.visit(url)
        visit = await self._probes.complete(visit)
        if visit.apis:
            visit = await self._visitor.with_api_pages(visit, self._outcomes.has_page)
        if evidence := self._outages.watch(visit):
            visit = self._visitor.in_outage(url, evidence)
        template = self._converter.template_of(url)
        template.note_html(url, visit.html if isinstance(visit.outcome, Saved) else "")

        judged = self._outcomes.judged(visit)
        if outcome := await self._route.visited(judged):
            self._outcomes.record(outcome)
        await self._probes.follow_menus(judged)
        if template.has_all_samples:
            await self._learn_template(urls.site(url))

        return self._settle(url, outcome)

    def _settle(self, url: str, outcome: Outcome | None) -> Iterable[Outcome]:
        self._held.pop(url, None)
        if not outcome or url in self._final:
            return ()
        if not self._is_final(url):
            self._held[url] = self._spool.put(outcome)
            if url not in self._outages:
                self._unsettled_hosts.add(urls.site(url))
            return ()
        self._final.add(url)
        if urls.site(url) not in self._unsettled_hosts:
            return [outcome]
        self._unsettled_hosts.remove(urls.site(url))
        return chain(self._release([held for held in self._held if self._is_final(held)]), [outcome])

    def _is_final(self, url: str) -> bool:
        is_learned = self._converter.template_of(url).is_learned.is_set()
        return is_learned and not (self._revisits or url in self._outages)

    def _release(self, held: list[str]) -> Iterable[Outcome]:
        self._final.update(held)
        return self._spool.read([self._held.pop(url) for url in held]) if held else ()

    async def _learn_template(self, site: str) -> None:
        host = self._converter.templates[site]
        samples, before = host.samples, host.template
        await self._converter.learn_template(host)
        self._policy.note_sampled(site, len(samples))
        # In a refresh the samples may have come from the state, converted with the last run's template.
        if host.template != before or self._visitor.last_crawl.rows:
            self._visit_again(samples)

    async def _conclude(self) -> bool:
        """Settles what needs the whole site, or what a small site left open. True if that gave more to do."""
        for site, host in list(self._converter.templates.items()):
            if not host.is_learned.is_set():
                await self._learn_template(site)
                return True
        if await self._probes.look_past_dead_end():
            return True
        self._visit_again(self._outages.judge())
        return bool(self._ahead)

    def _visit_again(self, addresses: Iterable[str]) -> None:
        """From the cache, and before anything else, so that later pages are compared with the final text."""
        again = [url for url in addresses if url not in self._final]
        self._revisits += len(again)
        self._ahead.prepend([partial(self._visit, url, False) for url in again])
