"""What the crawl loop asks of a route, and the simplest route: a fixed list."""

from collections import deque
from collections.abc import Iterable

from webtoskill.errors import WebToSkillError
from webtoskill.records.outcomes import Failed, Outcome, Saved, Skipped, Visit


class Route:
    """Says which URL to visit next, and which visits go on the list. Subclasses queue more URLs as pages arrive."""

    follows_links = False  # without this, opening a menu is of no use
    menu_grew = False  # whether the menu of the last visit had new URLs

    def __init__(self, addresses: Iterable[str]) -> None:
        self.queue = deque(addresses)
        self._listed = list(self.queue)

    @property
    def waiting(self) -> int:
        return len(self.queue)

    def next(self) -> str | None:
        return self.queue.popleft() if self.queue else None

    def is_start(self, url: str) -> bool:
        """Whether the rest depends on this page's menu, which the browser then opens."""
        return False

    def may_redirect(self, url: str, target: str) -> bool:
        """Whether the visit to `url` may follow a redirect to `target`."""
        return True

    async def visited(self, visit: Visit) -> Outcome | None:
        """Returns what goes on the list for this visit, if anything. A URL may be visited more than once."""
        return visit.outcome

    def take_links(self, visit: Visit) -> bool:
        """Follows the links of a second view of a page, such as the browser's. True if any were new."""
        return False

    async def refill(self) -> bool:
        """Called when every queued URL has been visited. True if there are more now."""
        return False

    def leftovers(self) -> Iterable[Outcome]:
        """Outcomes that were held back until the end."""
        return ()

    def arranged(self) -> list[str]:
        """The visited URLs in the order of the finished list."""
        return self._listed

    def close(self) -> None:
        """Cancels any download that the route has started and not awaited."""


def start_failure(outcome: Failed | Saved | Skipped) -> WebToSkillError:
    """The error for a start page that gave no page, or only its copy from an earlier run."""
    if isinstance(outcome, Skipped):
        return WebToSkillError(f"{outcome.url} was skipped after too many timeouts; try again later.")
    why = outcome.stale if isinstance(outcome, Saved) else str(outcome)
    step = "" if ";" in why else "; check the address in a browser and try again"
    return WebToSkillError(f"The start page {outcome.url} failed: {why}{step}.")
