"""Downloads the lists that a site publishes of itself, and remembers how that went."""

from collections.abc import Container

from scrapy.http import HtmlResponse, Response

from webtoskill.crawl.run import Run
from webtoskill.discovery import sitemaps
from webtoskill.discovery.scope import Scope
from webtoskill.items import Failed, Reason


class SiteLists:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._in_llms_txt: list[str] = []
        self._html_answer: HtmlResponse | None = None
        self.all_arrived = True

    async def get(self, url: str) -> bytes:
        response = await self._run.fetcher.directory(url)
        if isinstance(response, Failed) and not response.is_gone:
            # Many hosts answer 403 for a list that they never had.
            if was_there := self._run.state.last_good_response(url):
                self._run.state.confirm_response(url)  # so that the next run misses it too
            self.all_arrived &= not (response.may_pass or was_there)
            self._run.log("directory.failed", "prepare", url=url, reason=response.label)
            if response.reason is Reason.TOO_LARGE:
                self._run.reached_limit(f"{url} is over the size limit and was not read.")
        if isinstance(response, HtmlResponse) and response.url == url:
            self._html_answer = self._html_answer or response
        return response.body if isinstance(response, Response) else b""

    async def read_llms_txt(self, scope: Scope, linked: list[str]) -> HtmlResponse | None:
        """Returns the page that came in its place, on a site that answers every address."""
        self._html_answer = None
        suffix = ".html" if 2 * sum(url.endswith(".html") for url in linked) > len(linked) else ""
        self._in_llms_txt = await sitemaps.llms_pages(scope.origin, scope.root, suffix, self.get)
        return self._html_answer

    async def pages(self, scope: Scope, named: list[str], known: Container[str]) -> list[str]:
        """Those of the `named` sitemaps, of the sitemaps in the usual places, and of `llms.txt`."""
        listed = await sitemaps.sitemap_pages(scope.origin, scope.root, named, self.get, self._run.reached_limit)
        return [url for found in (listed, self._in_llms_txt) for url in sitemaps.rebased(found, str(scope), known)]
