"""Continues a refresh that a streak of refusals or timeouts has stopped.

The pages that it did not read are downloaded first, so that a site with a quota is read to its end in a few runs.
Then the others are checked again for as long as the site answers, so that a healthy day leaves no page out of date.
The crawl that follows finds all of them in the cache.
"""

import asyncio
from collections.abc import Collection, Iterable

from webtoskill import urls
from webtoskill.crawl.downloads import Downloads
from webtoskill.crawl.render_policy import RenderPolicy
from webtoskill.middlewares.cache import cache_key
from webtoskill.plan import Plan
from webtoskill.profiles import Profiles
from webtoskill.records.outcomes import Failed, Outcome, Reason, Saved, Skipped
from webtoskill.store.state import State

_NOTE = "stopped refresh"


class CatchUp:
    def __init__(
        self, plan: Plan, state: State, downloads: Downloads, profiles: Profiles, policy: RenderPolicy
    ) -> None:
        self._state, self._downloads, self._profiles, self._policy = state, downloads, profiles, policy
        self._start = plan.urls[0]
        self._run = urls.digest(repr([state.note("run"), plan.options.for_pages()]))
        self.is_needed = False  # by the next run

    async def download(self) -> None:
        """Does nothing unless this run continues a stopped one."""
        stopped = self._state.note(_NOTE)
        if not stopped or stopped["run"] != self._run:
            return
        # The start page may set a cookie that the others need.
        if not await self._ask_for([self._start]):
            return
        await self._ask_for(url for url in stopped["unread"] if url != self._start)
        if await self._ask_for(url for url in stopped["read"] if url != self._start):
            # The crawl itself checks the rest again: sitemaps, images, opened menus and pages that were missing.
            pages = stopped["unread"] + stopped["read"]
            self._state.check_again(but=[cache_key(url, self._policy.wants_browser(url)) for url in pages])

    def note_progress(self, outcomes: Collection[Outcome], has_stopped: bool) -> None:
        """Leaves word for the next run, if this one has stopped short of a page that has a last good copy."""
        saved = [page for page in outcomes if isinstance(page, Saved)]
        stale = sorted((page for page in saved if page.stale), key=lambda page: page.stale != Skipped.WHY)
        unread = [page.url for page in outcomes if isinstance(page, Skipped)] + [page.url for page in stale]
        progress = {"run": self._run, "unread": unread, "read": [page.url for page in saved if not page.stale]}
        self.is_needed = has_stopped and bool(stale)
        self._state.set_note(_NOTE, progress if self.is_needed else None)

    async def _ask_for(self, addresses: Iterable[str]) -> bool:
        """Downloads these pages into the cache. False if it gave up, at the first refusal."""
        waiting, has_given_up = iter(addresses), False

        async def work() -> None:
            nonlocal has_given_up
            while not has_given_up and (url := next(waiting, None)):
                meta = {"render": self._policy.wants_browser(url), "recheck": True, "dont_retry": True}
                answer = await self._downloads.page(url, self._profiles.match(url), **meta)
                has_given_up |= isinstance(answer, Skipped) or (isinstance(answer, Failed) and _is_refusal(answer))

        await asyncio.gather(*(work() for _ in range(self._downloads.limit.most)))
        return not has_given_up


def _is_refusal(failure: Failed) -> bool:
    is_bot_check = failure.reason is Reason.BLOCKED and not failure.status
    return is_bot_check or failure.status in (429, 503) or failure.reason in (Reason.TIMEOUT, Reason.UNREACHABLE)
