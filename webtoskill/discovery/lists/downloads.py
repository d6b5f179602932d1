"""Downloads each of a site's lists once, and remembers which could not be read."""

import asyncio

from webtoskill.discovery.context import Context, Download
from webtoskill.records.outcomes import Failed, Reason


class ListDownloads:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._started: dict[str, asyncio.Task[Download | None]] = {}
        self.failures: dict[str, Failed] = {}
        self.problems: set[str] = set()  # sentences for the user
        self.any_failed = False  # a list that exists, or may exist, could not be read whole
        self.html_in_place = False  # a page came for a list that was only guessed, as it does on many sites

    def get(self, url: str) -> asyncio.Task[Download | None]:
        """Starts the download at once, unless it has been started before."""
        if url not in self._started:
            self._started[url] = asyncio.create_task(self._download(url))
        return self._started[url]

    async def body(self, url: str) -> bytes:
        """b"" if the download fails."""
        download = await self.get(url)
        return download.body if download else b""

    def note_problem(self, sentence: str) -> None:
        self.problems.add(sentence)
        self.any_failed = True

    def note_unreadable(self, download: Download, is_named: bool) -> None:
        """For an answer that is not the list that was asked for. One that `is_named` by the site should be there."""
        if download.is_html and not is_named:
            self.html_in_place = True
        else:
            self.any_failed = True
            self._context.report.log("directory.failed", "prepare", url=download.url, reason="not a list")

    def cancel(self) -> None:
        for task in self._started.values():
            task.cancel()

    async def _download(self, url: str) -> Download | None:
        answer = await self._context.download.file(url)
        if isinstance(answer, Download):
            return answer
        if not isinstance(answer, Failed):
            self.any_failed = True
            return None
        self.failures[url] = answer
        if not answer.is_gone:
            self._note_failure(answer)
        return None

    def _note_failure(self, failure: Failed) -> None:
        # Many hosts answer 403 for a list that they never had.
        self.any_failed |= self._context.download.worked_before(failure.url) or failure.may_pass
        self._context.report.log("directory.failed", "prepare", url=failure.url, reason=failure.label)
        if failure.reason is Reason.TOO_LARGE:
            self.note_problem(f"{failure.url} is over the size limit and was not read.")
