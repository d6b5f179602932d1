"""The route of `extract`: one page, tried again in the browser if a plain request is turned away."""

import re
from typing import Self

from webtoskill.discovery.context import Context
from webtoskill.discovery.routes.base import Route
from webtoskill.records.outcomes import Failed, Outcome, Reason, Saved, Visit
from webtoskill.records.reading import SourceKind

_TEXT = re.compile(r"text/(plain|(x-)?markdown)", re.IGNORECASE)


class PageRoute(Route):
    """Made before the run, and read after it. `attach` is the plan's `route`."""

    def __init__(self) -> None:
        super().__init__(())
        self.turned_away: Failed | None = None  # the plain request, if the browser came after it
        self.outcome: Outcome | None = None
        self.text = ""  # of an address that serves Markdown or plain text

    def attach(self, context: Context) -> Self:
        self._context, self._url = context, context.start_urls[0]
        self.queue.append(self._url)
        return self

    async def visited(self, visit: Visit) -> Outcome | None:
        outcome = visit.outcome
        if isinstance(outcome, Saved) and not outcome.page.markdown.partition("\n")[2].strip():
            outcome = Failed(self._url, Reason.EMPTY, "the page has only a title")
        self.outcome = outcome
        if _is_text(visit.outcome):
            self.text = getattr(await self._context.download.file(self._url), "text", "")
            return outcome
        may_help = not self.turned_away and self._context.options.render_mode == "auto"
        if may_help and isinstance(outcome, Failed) and outcome.reason in (Reason.BLOCKED, Reason.EMPTY):
            self.turned_away = outcome
            self._context.download.use_browser(self._url)
            self.queue.append(self._url)
            return None
        return outcome

    def arranged(self) -> list[str]:
        return [self._url]


def _is_text(outcome: Outcome) -> bool:
    if isinstance(outcome, Saved):
        return outcome.kind in (SourceKind.MARKDOWN, SourceKind.TEXT)
    return isinstance(outcome, Failed) and outcome.reason is Reason.NOT_HTML and bool(_TEXT.match(outcome.detail))
