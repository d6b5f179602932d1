"""A route that goes breadth first from a start page, to a given depth and number of pages."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Self
from urllib.parse import urlsplit, urlunsplit

from webtoskill import urls
from webtoskill.content.dom.document import parse
from webtoskill.discovery import non_pages
from webtoskill.discovery.anchors import anchors
from webtoskill.discovery.context import Context, RobotsRules
from webtoskill.discovery.root import Steps, steps
from webtoskill.discovery.routes.listed import Route
from webtoskill.errors import WebToSkillError
from webtoskill.items import Duplicate, Failed, Outcome, Reason, Saved, Skipped, Visit

FILE = "not a web page"
ROBOTS = "excluded by robots.txt"


@dataclass(eq=False)
class Area:
    """The part of a site that one start page stands for."""

    origin: str = ""
    folder: Steps = ()
    language: str = ""

    def holds(self, url: str) -> bool:
        return urls.origin(url) == self.origin and steps(url)[: len(self.folder)] == self.folder


@dataclass(eq=False)
class Stop:
    url: str
    area: Area
    text: str = ""  # of the link that led here
    parent: "Stop | None" = None
    depth: int = 0
    outcome: Outcome | None = None
    links: dict[str, str] = field(default_factory=dict)  # those not looked at yet, with their text
    has_moved: bool = False


class Levels(Route):
    """Made before the run, and read after it. `attach` is the plan's `route`."""

    def __init__(self, depth: int) -> None:
        super().__init__(())
        self._depth = depth
        self._met: set[str] = set()
        self._counted: set[str] = set()  # saved, or still on their way
        self._robots: dict[str, RobotsRules] = {}
        self._detours: dict[str, str] = {}  # an address -> where on another host it redirects to
        self.stops: dict[str, Stop] = {}
        self.skipped: dict[str, str] = {}  # an address -> why
        self.outside: set[str] = set()
        self.has_links = False  # to pages in scope

    def attach(self, context: Context) -> Self:
        self._context = context
        self._add(Stop(context.start_urls[0], Area()))
        return self

    @property
    def pages(self) -> list[tuple[Stop, Saved]]:
        return [(stop, stop.outcome) for stop in self.stops.values() if isinstance(stop.outcome, Saved)]

    @property
    def failures(self) -> dict[str, str]:
        return {
            stop.url: str(stop.outcome) if isinstance(stop.outcome, Failed) else "not tried after too many timeouts"
            for stop in self.stops.values()
            if isinstance(stop.outcome, Failed | Skipped)
        }

    def spelled(self, url: str, area: Area) -> str:
        """The address to ask for, given a link's."""
        return url

    def is_inside(self, url: str, area: Area) -> bool:
        return area.holds(url)

    def why_skipped(self, url: str, area: Area) -> str:
        if non_pages.is_file(url):
            return FILE
        return "" if self._robots[area.origin].allows(url) else ROBOTS

    def chosen(self, found: list[Stop]) -> list[Stop]:
        """Which of one area's new links to follow."""
        return found

    def leaves_host(self, start: Stop, target: str) -> bool:
        """Whether to follow a start page to another host."""
        return True

    def started(self, start: Stop, visit: Visit) -> None:
        """Sets the area of a start page, at its first visit."""
        raise NotImplementedError

    def next(self) -> str | None:
        if not self.queue or (self._is_full and self.stops[self.queue[0]].depth):
            return None
        self._counted.add(self.queue[0])
        return self.queue.popleft()

    def is_start(self, url: str) -> bool:
        return bool(self._depth) and url in self.stops and not self.stops[url].depth

    async def visited(self, visit: Visit) -> Outcome | None:
        """Only saved pages go on the list; the stops know the rest."""
        outcome = visit.outcome
        if not (stop := self.stops.get(outcome.url)):
            return None
        self._counted.discard(stop.url)
        if self._goes_elsewhere(stop, outcome):
            return None
        earlier, stop.outcome = stop.outcome, outcome
        if (
            isinstance(earlier, Saved)
            and not isinstance(outcome, Saved)
            and (isinstance(outcome, Failed) or not stop.depth)
        ):
            stop.outcome = replace(earlier, partial=True)  # the browser failed where a plain request had not
        elif not stop.depth and not earlier:
            self.started(stop, visit)
        elif why := self._why_left_out(stop, outcome):
            self.skipped[stop.url], stop.outcome = why, None
        if isinstance(outcome, Duplicate):
            self._context.results.alias(outcome.url, outcome.duplicate_of)
        if not isinstance(page := stop.outcome, Saved) or stop.url not in self.stops:
            return None
        self.skipped.pop(stop.url, None)
        self._counted.add(stop.url)
        self._met.add(urls.page_key(page.final_url))
        self.take_links(visit)
        stop.outcome = replace(page, page=replace(page.page, markdown="", html=""))  # the state has the text
        return page

    def take_links(self, visit: Visit) -> bool:
        page, stop = visit.outcome, self.stops.get(visit.outcome.url)
        if not stop or stop.depth == self._depth or not isinstance(page, Saved):
            return False
        found = anchors(parse(visit.html, page.final_url), self._context.profiles.match(page.final_url, visit.html))
        # The survey also knows frames, and menus that only the browser opens.
        others = {entry.url: entry.label for entry in visit.survey.menu} | dict.fromkeys(visit.survey.links, "")
        found |= {url: text for url, text in others.items() if url and url not in found}
        new = {url: text for url, text in found.items() if url not in stop.links}
        stop.links |= new
        spelled = (self.spelled(url, stop.area) for url in new)
        return any(urls.page_key(url) not in self._met and self.is_inside(url, stop.area) for url in spelled)

    async def refill(self) -> bool:
        while waiting := [stop for stop in self.stops.values() if stop.links]:
            depth = min(stop.depth for stop in waiting)
            levels: dict[Area, list[Stop]] = {}
            for stop in waiting:
                if stop.depth == depth:
                    await self._read_robots(stop.area.origin)
                    levels.setdefault(stop.area, []).extend(self._new_stops(stop))
            # At the limit, links are only counted. Before it, areas take turns, so that each gets its share.
            choose: Callable[[list[Stop]], list[Stop]] = list if self._is_full else self.chosen
            for added in chain(*zip_longest(*(choose(found) for found in levels.values() if found))):
                if added:
                    self._add(added)
            if self.queue and not self._is_full:
                return True
        return False

    def leftovers(self) -> Iterable[Outcome]:
        if not self.has_links and ROBOTS in self.skipped.values():
            raise WebToSkillError(
                "The site's robots.txt excludes every page that was found; if the site is yours, pass --ignore-robots."
            )
        return ()

    def arranged(self) -> list[str]:
        return list(self.stops)

    @property
    def _is_full(self) -> bool:
        return len(self._counted) >= self._context.max_pages

    def _add(self, stop: Stop) -> None:
        self._met.add(urls.page_key(stop.url))
        self.stops[stop.url] = stop
        self.queue.append(stop.url)

    def _move(self, stop: Stop, url: str) -> None:
        """Tries another address for a stop, which keeps its place in the order."""
        self.stops = {url if other is stop else key: other for key, other in self.stops.items()}
        stop.url = url
        self._met.add(urls.page_key(url))
        self.queue.appendleft(url)

    def may_redirect(self, url: str, target: str) -> bool:
        cleaned, stop = urls.clean(target), self.stops.get(url)
        # A start page that was let go to another host may go on from there, as to a login.
        if not cleaned or not stop or urls.site(cleaned) == urls.site(url) or (stop.has_moved and not stop.depth):
            return True
        self._detours[url] = cleaned
        return False

    def _goes_elsewhere(self, stop: Stop, outcome: Outcome) -> bool:
        """True if the stop is to be tried at another address."""
        if stop.has_moved or stop.outcome:
            return False
        if stop.depth:
            # Links with and without a trailing slash count as one, but a server may know only the shorter.
            if not (isinstance(outcome, Failed) and outcome.is_gone and (target := _without_slash(stop.url))):
                return False
        else:
            target = self._detours.get(stop.url) or (outcome.final_url if isinstance(outcome, Saved) else stop.url)
            if urls.site(target) == urls.site(stop.url) or not self.leaves_host(stop, target):
                return False
        stop.has_moved = True
        self._move(stop, target)
        return True

    def _why_left_out(self, stop: Stop, outcome: Outcome) -> str:
        if isinstance(outcome, Duplicate):
            return f"the same page as {outcome.duplicate_of}"
        if isinstance(outcome, Failed) and outcome.reason == Reason.NOT_HTML:
            return FILE
        target = outcome.final_url if isinstance(outcome, Saved) else self._detours.get(stop.url)
        if not stop.depth or not target or target == stop.url:
            return ""
        is_inside = self.is_inside(self.spelled(target, stop.area), stop.area)
        return self.why_skipped(target, stop.area) if is_inside else f"redirects out of scope, to {target}"

    def _new_stops(self, parent: Stop) -> list[Stop]:
        found, area, links, parent.links = [], parent.area, parent.links, {}
        for link, text in links.items():
            if (key := urls.page_key(url := self.spelled(link, area))) in self._met:
                continue
            if not self.is_inside(url, area):
                self.outside.add(url)
                continue
            self._met.add(key)
            if why := self.why_skipped(url, area):
                self.skipped[url] = why
            else:
                found.append(Stop(url, area, text, parent, parent.depth + 1))
        self.has_links |= bool(found)
        return found

    async def _read_robots(self, origin: str) -> None:
        if origin not in self._robots:
            self._robots[origin] = await self._context.robots(origin)


def start_folder(typed: str, final: str, is_folder: bool = False) -> Steps:
    """The folder of a start page. One that redirects to a page below it is itself the folder."""
    asked, reached = steps(typed), steps(final)
    own = asked if asked[-1] else asked[:-1]
    if len(reached) > len(own) and reached[: len(own)] == own and urls.site(typed) == urls.site(final):
        return own
    return reached if is_folder and reached[-1] else reached[:-1]


def _without_slash(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit(parts._replace(path=parts.path.rstrip("/"))) if parts.path[1:].endswith("/") else ""
