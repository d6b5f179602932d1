"""The order in which a crawl visits addresses."""

from collections import deque
from collections.abc import Iterable

from webtoskill.items import Outcome, Visit


class Route:
    """A fixed list. Subclasses add to it as pages arrive."""

    menu_grew = False  # whether the last visit's menu had addresses that were new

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
        """What goes on the list for this visit, if anything. An address may be visited again."""
        return visit.outcome

    def take_links(self, visit: Visit) -> bool:
        """Follows another view of a visited page. True if it had new addresses."""
        return False

    async def refill(self) -> bool:
        """Called when nothing is left. True if there is more now."""
        return False

    def leftovers(self) -> Iterable[Outcome]:
        """Outcomes that were held back until the end."""
        return ()

    def arranged(self) -> list[str]:
        """The visited addresses in the order of the finished list."""
        return self._listed
