"""What a crawl does with each link of one page, for `explain`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from webtoskill import urls
from webtoskill.content.dom.document import parse
from webtoskill.discovery import endings
from webtoskill.discovery.context import RobotsRules
from webtoskill.discovery.editions import Editions, declared_translations
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.refusals import AS_DOCUMENT, IN_MENU, NO_HINTS, Refusal, Refused
from webtoskill.discovery.root import find_root
from webtoskill.discovery.scope import ManualScope
from webtoskill.profiles import Profile
from webtoskill.records.reading import Survey
from webtoskill.store.log import Event

if TYPE_CHECKING:
    from webtoskill.plan import Options


class Fate(NamedTuple):
    url: str
    is_followed: bool
    detail: str  # for the user


def predicted(
    url: str, html: str, survey: Survey, profile: Profile, options: "Options", robots: RobotsRules | None = None
) -> list[Fate]:
    """The fate of each link on the page's own site, if a crawl started at this page."""
    document = parse(html or "<p>", url)
    root, language = find_root(document, survey, profile), document.root.get("lang", "")
    editions = Editions(url, survey, language, root, declared_translations(document, profile, language))
    scope, frontier = ManualScope(url, root, editions, options), Frontier()
    if robots:
        frontier.robots[scope.origin] = robots
    menu = {entry.url for entry in survey.menu}

    def fate(link: str) -> Fate:
        despite = AS_DOCUMENT if endings.is_document(link) else IN_MENU if link in menu else NO_HINTS
        refused = frontier.check(scope.request_url(link), scope, despite)
        if not refused and not scope.is_included(link):
            refused = Refused(link, Refusal.NOT_INCLUDED)
        if refused and refused.reason in (Refusal.FILE, Refusal.UNDECIDED):
            return Fate(link, False, f"{refused}, going by its name; the rest of the crawl decides")
        return Fate(link, not refused, str(refused or "followed"))

    tools = [Fate(link, False, str(Refused(link, Refusal.TOOL))) for link in survey.tools]
    return [*map(fate, dict.fromkeys(survey.addresses)), *tools]


def as_logged(fates: list[Fate], events: Iterable[Event]) -> list[Fate]:
    """The same links with what a crawl did to them, where its log says. Later events count over earlier ones."""
    logged = {}
    for event in events:
        if fate := _logged_fate(event):
            logged[urls.page_key(fate.url)] = fate
    return [logged.get(urls.page_key(fate.url), fate)._replace(url=fate.url) for fate in fates]


def _logged_fate(event: Event) -> Fate | None:
    match event:
        case {"event": "link.left_out", "url": str(url), "detail": str(detail)}:
            return Fate(url, False, detail)
        case {"event": "page.saved", "url": str(url)}:
            return Fate(url, True, "saved")
        case {"event": "page.failed", "url": str(url), "reason": str(reason)}:
            return Fate(url, True, f"failed: {reason}")
    return None
