"""Second looks in the browser: for text that scripts add to pages that seem whole, and for links in their menus."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from webtoskill import urls
from webtoskill.content.classify.browser_hints import SCRIPTED_LINK
from webtoskill.crawl.outcomes import Outcomes
from webtoskill.crawl.render_policy import MOST_IDLE_PROBES, PROBES, gains_from_scripts
from webtoskill.crawl.visits import Visitor
from webtoskill.discovery.routes.base import Route
from webtoskill.records.outcomes import Failed, Reason, Saved, Visit
from webtoskill.records.reading import Survey

FEWEST_PAGES = 10  # a crawl that ends with fewer has its start page's menu opened, whatever the profile says


@dataclass
class Menus:
    """What opening the menus of a host's pages has given."""

    urls: set[str] = field(default_factory=set)  # pages that have been considered
    labels: set[str] = field(default_factory=set)  # of the rows and groups that were seen open
    folders: dict[str, bool] = field(default_factory=dict)  # folder -> whether a menu there gave new links
    idle: int = 0  # menus that gave none

    def note(self, url: str, survey: Survey, gave_links: bool) -> None:
        self.urls.add(url)
        self.labels.update(survey.closed_groups, (entry.label for entry in survey.menu))
        self.folders[_folder(url)] = gave_links or self.folders.get(_folder(url), False)
        self.idle += not gave_links

    def has_new_group(self, survey: Survey) -> bool:
        return not self.labels.issuperset(survey.closed_groups) and self.idle < MOST_IDLE_PROBES

    def may_have_own_menu(self, url: str) -> bool:
        """Whether the URL is the first of its folder, on a host where scripts build a menu for each folder."""
        results = [*self.folders.values()] if _folder(url) not in self.folders else []
        return any(results) and results.count(False) < PROBES


class Probes:
    def __init__(self, visitor: Visitor, route: Route, outcomes: Outcomes) -> None:
        self._visitor, self._route, self._outcomes = visitor, route, outcomes
        self._policy, self._report = visitor.policy, visitor.report
        self._menus = defaultdict[str, Menus](Menus)  # by host
        self._probed: Visit | None = None  # the rendered form of the page in hand, if it was probed
        self._unexplored_start: Visit | None = None

    async def complete(self, visit: Visit) -> Visit:
        """Returns the visit that stands for a page: the rendered one if a probe shows that the plain one lacks text."""
        url, survey = visit.outcome.url, visit.survey
        is_new_start = self._route.is_start(url) and visit.is_plain and url not in self._policy.host(url).plain_pages
        doubts = self._policy.doubts(visit)
        # The scope is read off the start page's menu, so that is needed whole and at once.
        needs_menu = is_new_start and survey.closed_groups and self._policy.may_probe(url)
        self._probed = await self._probe(visit) if doubts or needs_menu else None
        if not self._probed:
            if doubts:
                self._policy.note_failed_probe(url)
            self._unexplored_start = visit if is_new_start and survey.scripts else self._unexplored_start
            return visit
        assert isinstance(visit.outcome, Saved) and isinstance(self._probed.outcome, Saved)
        has_gained = gains_from_scripts(visit.outcome.page, self._probed.outcome.page, bool(survey.browser_hints))
        self._policy.note_probe(visit, doubts, has_gained)
        self._report.log("render.probe", url=url, doubts=doubts, text_was_missing=has_gained)
        # The response is in the cache by now. Unlike the probe, this visit is stored.
        rendered = await self._visitor.in_browser(visit, self._route.follows_links) if has_gained else None
        if rendered and isinstance(rendered.outcome, Saved):
            return rendered
        if is_new_start and len(self._probed.survey.menu) > len(survey.menu):
            return replace(visit, survey=self._probed.survey)
        return visit

    async def follow_menus(self, visit: Visit) -> None:
        """Gives the route the links that the page's menus show in the browser, if there may be new ones."""
        url, route = visit.outcome.url, self._route
        menus = self._menus[urls.site(url)]
        is_fresh = isinstance(visit.outcome, Saved) and not visit.outcome.stale and url not in menus.urls
        if not is_fresh or not route.follows_links or self._policy.mode == "never":
            return
        if route.is_start(url) and not visit.is_plain:
            menus.note(url, visit.survey, gave_links=True)  # a start page is rendered with its menu opened
        elif explored := self._probed or (self._may_hide_links(visit, menus) and await self._probe(visit)):
            menus.labels.update(visit.survey.closed_groups)
            menus.note(url, explored.survey, gave_links := route.take_links(explored))
            if gave_links and _hid_links_in_text(visit.survey, explored.survey):
                self._policy.confirm(url, SCRIPTED_LINK)

    def _may_hide_links(self, visit: Visit, menus: Menus) -> bool:
        url, survey = visit.outcome.url, visit.survey
        if visit.is_plain:
            is_scripted = bool(survey.scripts) and menus.may_have_own_menu(url)
            return self._policy.may_probe(url) and (menus.has_new_group(survey) or is_scripted)
        return (
            self._route.menu_grew or menus.has_new_group(survey) or (not survey.menu and menus.may_have_own_menu(url))
        )

    async def look_past_dead_end(self) -> bool:
        """Opens the start page's menu if links have led almost nowhere. Returns whether that gave new ones."""
        start, self._unexplored_start = self._unexplored_start, None
        if not start or start.survey.menu or len(self._outcomes.outcomes) >= FEWEST_PAGES:
            return False
        explored = await self._probe(start) if self._policy.may_probe(start.outcome.url) else None
        return bool(explored and self._route.take_links(explored))

    async def _probe(self, visit: Visit) -> Visit | None:
        """The page in the browser with its menus opened if links are wanted, provided that gives a page."""
        rendered = await self._visitor.probe(visit, explore=self._route.follows_links)
        if isinstance(rendered.outcome, Failed) and rendered.outcome.reason == Reason.NEEDS_BROWSER:
            self._policy.host(visit.outcome.url).has_no_browser = True
            self._report.warn(f"Pages have scripts that may add text, which was not checked. {rendered.outcome.detail}")
        return rendered if isinstance(rendered.outcome, Saved) else None


def _hid_links_in_text(plain: Survey, rendered: Survey) -> bool:
    return SCRIPTED_LINK in plain.browser_hints and not set(plain.addresses).issuperset(rendered.links)


def _folder(url: str) -> str:
    return url.rpartition("/")[0]
