"""A route that goes breadth first from a start page, to a given depth and number of pages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Self
from urllib.parse import urlsplit, urlunsplit

from webtoskill import urls
from webtoskill.content.dom.document import parse
from webtoskill.discovery import endings
from webtoskill.discovery.context import Context, Download
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.link_texts import link_texts
from webtoskill.discovery.refusals import NO_HINTS, Refusal, Refused
from webtoskill.discovery.routes.base import Route
from webtoskill.errors import WebToSkillError
from webtoskill.records.outcomes import Duplicate, Failed, Outcome, Reason, Saved, Skipped, Visit
from webtoskill.urls import Segments, path_segments

_ANY_ENDING = frozenset({Refusal.FILE})


@dataclass(eq=False)
class FolderScope:
    """One folder of a site. It is filled in when its start page arrives."""

    start: str = ""
    origin: str = ""
    folder: Segments = ()
    language: str = ""

    def holds(self, url: str) -> bool:
        return urls.origin(url) == self.origin and path_segments(url)[: len(self.folder)] == self.folder

    def request_url(self, link: str) -> str:
        return link

    def refusals(self, url: str) -> Iterator[Refused]:
        if not self.holds(url):
            yield self.outside(url)

    def outside(self, url: str) -> Refused:
        return Refused(url, Refusal.OUT_OF_SCOPE, urls.folder_url(self.origin, self.folder))


@dataclass(eq=False)
class Node:
    """A page in the tree of links that grows from a start page."""

    url: str
    scope: FolderScope
    text: str = ""  # of the link that led here
    parent: "Node | None" = None
    depth: int = 0
    outcome: Outcome | None = None
    links: dict[str, str] = field(default_factory=dict)  # those that the frontier has not judged yet, with their text
    has_moved: bool = False  # to a second URL, which is tried only once


class BreadthFirstRoute(Route):
    """A command makes it, passes `attach` as the plan's `route`, and reads its pages after the run."""

    def __init__(self, depth: int, scope: FolderScope) -> None:
        super().__init__(())
        self._depth, self._first_scope, self.follows_links = depth, scope, bool(depth)
        self._counted: set[str] = set()  # towards the page limit: saved, or still on their way
        self._redirects: dict[str, str] = {}  # a URL -> the URL on another host that it redirects to
        self._has_dotted_names = False  # whether a URL that ends like a file has been a page
        self.nodes: dict[str, Node] = {}
        self.has_links = False  # to pages in scope

    def attach(self, context: Context) -> Self:
        self._context, self._frontier = context, Frontier()
        self._add(Node(context.start_urls[0], self._first_scope))
        return self

    @property
    def pages(self) -> list[tuple[Node, Saved]]:
        return [(node, node.outcome) for node in self.nodes.values() if isinstance(node.outcome, Saved)]

    @property
    def failures(self) -> dict[str, str]:
        return {
            node.url: str(node.outcome) if isinstance(node.outcome, Failed) else "not tried after too many timeouts"
            for node in self.nodes.values()
            if isinstance(node.outcome, Failed | Skipped)
        }

    @property
    def skipped(self) -> list[Refused]:
        """The links in scope that gave no page."""
        return [refused for refused in self._frontier.refused.values() if refused.reason is not Refusal.OUT_OF_SCOPE]

    @property
    def outside(self) -> list[str]:
        return self._frontier.refused_for(Refusal.OUT_OF_SCOPE)

    def select(self, found: list[Node]) -> list[Node]:
        """Which of one scope's new links to follow."""
        return found

    def may_leave_host(self, start: Node, target: str) -> bool:
        """Whether to follow a start page that redirects to another host."""
        return True

    def started(self, start: Node, visit: Visit) -> None:
        """Fills in the scope of a start page, at its first visit."""
        raise NotImplementedError

    def next(self) -> str | None:
        if not self.queue or (self._is_full and self.nodes[self.queue[0]].depth):
            return None
        self._counted.add(self.queue[0])
        return self.queue.popleft()

    def is_start(self, url: str) -> bool:
        return bool(self._depth) and url in self.nodes and not self.nodes[url].depth

    def may_redirect(self, url: str, target: str) -> bool:
        cleaned, node = urls.clean(target), self.nodes.get(url)
        if not cleaned or not node or urls.site(cleaned) == urls.site(url):
            return True
        if node.has_moved and not node.depth:  # it was allowed to leave its host, and may go on, as to a login
            return True
        self._redirects[url] = cleaned
        return False

    async def visited(self, visit: Visit) -> Outcome | None:
        """Only saved pages go on the list; failures stay in their nodes."""
        if not (node := self.nodes.get(visit.outcome.url)):
            return None
        self._counted.discard(node.url)
        if second_url := self._second_url(node, visit.outcome):
            self._move(node, second_url)
            return None
        self._set_outcome(node, visit)
        if not isinstance(page := node.outcome, Saved) or node.url not in self.nodes:
            return None
        self._counted.add(node.url)
        self._frontier.mark(node.url)
        self._frontier.mark(page.final_url)
        self.take_links(visit)
        node.outcome = replace(page, page=replace(page.page, markdown="", html=""))  # the state has the text
        return page

    def take_links(self, visit: Visit) -> bool:
        page, node = visit.outcome, self.nodes.get(visit.outcome.url)
        if not node or node.depth == self._depth or not isinstance(page, Saved):
            return False
        found = link_texts(parse(visit.html, page.final_url), self._context.profiles.match(page.final_url, visit.html))
        # The survey also knows frames, and menus that only the browser opens.
        others = {entry.url: entry.label for entry in visit.survey.menu} | dict.fromkeys(visit.survey.links, "")
        found |= {url: text for url, text in others.items() if url and url not in found}
        new = {url: text for url, text in found.items() if url not in node.links}
        node.links |= new
        targets = map(node.scope.request_url, new)
        return any(urls.page_key(url) not in self._frontier and not any(node.scope.refusals(url)) for url in targets)

    async def refill(self) -> bool:
        """Queues the next level."""
        while waiting := [node for node in self.nodes.values() if node.links]:
            depth = min(node.depth for node in waiting)
            by_scope: dict[FolderScope, list[Node]] = {}
            for node in waiting:
                if node.depth == depth:
                    by_scope.setdefault(node.scope, []).extend(await self._children(node))
            # At the page limit nobody is asked, and links are only counted.
            selected = [found if self._is_full else self.select(found) for found in by_scope.values() if found]
            # Scopes take turns, so that each gets its share of the limit.
            for child in filter(None, chain(*zip_longest(*selected))):
                self._add(child)
            if self.queue and not self._is_full:
                return True
        return False

    def leftovers(self) -> Iterable[Outcome]:
        if not self.has_links and self._frontier.refused_for(Refusal.ROBOTS):
            raise WebToSkillError(
                "The site's robots.txt excludes every page that was found; if the site is yours, pass --ignore-robots."
            )
        return ()

    def arranged(self) -> list[str]:
        return list(self.nodes)

    @property
    def _is_full(self) -> bool:
        return len(self._counted) >= self._context.max_pages

    def _add(self, node: Node) -> None:
        self._frontier.mark(node.url)
        self.nodes[node.url] = node
        self.queue.append(node.url)

    async def _children(self, parent: Node) -> list[Node]:
        scope, links, parent.links = parent.scope, parent.links, {}
        if scope.origin not in self._frontier.robots:
            self._frontier.robots[scope.origin] = await self._context.robots(scope.origin)
        named_like_files = await self._pages_named_like_files(links, scope)
        children = [
            Node(url, scope, text, parent, parent.depth + 1)
            for link, text in links.items()
            for url in self._frontier.admit([link], scope, _ANY_ENDING if link in named_like_files else NO_HINTS)
        ]
        self.has_links |= bool(children)
        return children

    async def _pages_named_like_files(self, links: Iterable[str], scope: FolderScope) -> set[str]:
        """Asks about endings such as `.map`. Once one of those was a page, it asks about `.zip` and the rest too."""
        pages = set()
        for link in sorted(filter(endings.is_other_file, links), key=endings.is_also_a_name, reverse=True):
            url = scope.request_url(link)
            is_new = urls.page_key(url) not in self._frontier and urls.page_key(url) not in self._frontier.refused
            is_likely = self._has_dotted_names or endings.is_also_a_name(url)
            if is_new and is_likely and not self._is_full and not self._frontier.check(url, scope, _ANY_ENDING):
                answer = await self._context.download.page(url)
                if isinstance(answer, Download) and answer.is_html:
                    pages.add(link)
                    self._has_dotted_names = True
        return pages

    def _second_url(self, node: Node, outcome: Outcome) -> str:
        """Where else to look for the node's page, or ""."""
        if node.has_moved or node.outcome:
            return ""
        if node.depth:
            # Links with and without a trailing slash count as one, but a server may know only the shorter.
            return _without_slash(node.url) if isinstance(outcome, Failed) and outcome.is_gone else ""
        target = self._redirects.get(node.url) or (outcome.final_url if isinstance(outcome, Saved) else node.url)
        return target if urls.site(target) != urls.site(node.url) and self.may_leave_host(node, target) else ""

    def _move(self, node: Node, url: str) -> None:
        """Gives the node another URL. It keeps its place in the order."""
        self.nodes = {url if other is node else key: other for key, other in self.nodes.items()}
        node.url, node.has_moved = url, True
        self._frontier.mark(url)
        self.queue.appendleft(url)

    def _set_outcome(self, node: Node, visit: Visit) -> None:
        earlier, outcome = node.outcome, visit.outcome
        node.outcome = outcome
        is_lost = isinstance(outcome, Failed) or not (node.depth or isinstance(outcome, Saved))
        if isinstance(earlier, Saved) and is_lost:
            node.outcome = replace(earlier, partial=True)  # the browser failed where a plain request had not
        elif not node.depth and not earlier:
            self.started(node, visit)
        elif refused := self._refusal(node, outcome):
            self._frontier.refuse(refused)
            node.outcome = None
        if isinstance(outcome, Duplicate):
            self._context.results.alias(outcome.url, outcome.duplicate_of)

    def _refusal(self, node: Node, outcome: Outcome) -> Refused | None:
        """Why the answer shows that the link was not one to follow."""
        if isinstance(outcome, Duplicate):
            return Refused(node.url, Refusal.DUPLICATE, outcome.duplicate_of)
        if isinstance(outcome, Failed) and outcome.reason in (Reason.NOT_HTML, Reason.ROBOTS):
            return Refused(node.url, Refusal.FILE if outcome.reason is Reason.NOT_HTML else Refusal.ROBOTS)
        target = outcome.final_url if isinstance(outcome, Saved) else self._redirects.get(node.url)
        if not node.depth or not target or target == node.url:
            return None
        refused = self._frontier.check(node.scope.request_url(target), node.scope, _ANY_ENDING)
        if refused and refused.reason is Refusal.OUT_OF_SCOPE:
            return Refused(node.url, Refusal.REDIRECTS_AWAY, target)
        return refused and refused._replace(url=node.url)


def start_folder(typed: str, final: str, is_folder: bool = False) -> Segments:
    """The folder of a start page. One that redirects to a page below it is itself the folder."""
    asked, reached = path_segments(typed), path_segments(final)
    own = asked if asked[-1] else asked[:-1]
    if len(reached) > len(own) and reached[: len(own)] == own and urls.site(typed) == urls.site(final):
        return own
    return reached if is_folder and reached[-1] else reached[:-1]


def _without_slash(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit(parts._replace(path=parts.path.rstrip("/"))) if parts.path[1:].endswith("/") else ""
