"""Downloads the lists that a site publishes of itself, and remembers how that went."""

from collections.abc import Container, Sequence

from webtoskill.discovery.context import Context, Download
from webtoskill.discovery.lists import sitemaps
from webtoskill.discovery.scope import ManualScope
from webtoskill.items import Failed, Reason


class SiteLists:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._in_llms_txt: list[str] = []
        self._html_answer: Download | None = None
        self.all_arrived = True

    async def get(self, url: str) -> bytes:
        response = await self._context.download.file(url)
        if isinstance(response, Failed) and not response.is_gone:
            # Many hosts answer 403 for a list that they never had.
            was_there = self._context.download.worked_before(url)
            self.all_arrived &= not (response.may_pass or was_there)
            self._context.report.log("directory.failed", "prepare", url=url, reason=response.label)
            if response.reason is Reason.TOO_LARGE:
                self._context.report.reached_limit(f"{url} is over the size limit and was not read.")
        if isinstance(response, Download) and response.is_html and response.url == url:
            self._html_answer = self._html_answer or response
        return response.body if isinstance(response, Download) else b""

    async def read_llms_txt(self, scope: ManualScope, linked: list[str]) -> Download | None:
        """Returns the page that came in its place, on a site that answers every address."""
        self._html_answer = None
        suffix = ".html" if 2 * sum(url.endswith(".html") for url in linked) > len(linked) else ""
        self._in_llms_txt = await sitemaps.llms_pages(scope.origin, scope.root, suffix, self.get)
        return self._html_answer

    async def pages(self, scope: ManualScope, named: Sequence[str], known: Container[str]) -> list[str]:
        """Those of the `named` sitemaps, of the sitemaps in the usual places, and of `llms.txt`."""
        reached_limit = self._context.report.reached_limit
        listed = await sitemaps.sitemap_pages(scope.origin, scope.root, named, self.get, reached_limit)
        return [url for found in (listed, self._in_llms_txt) for url in sitemaps.rebased(found, scope.root_url, known)]
