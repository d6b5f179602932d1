"""Keeps a page that did not finish loading from replacing a whole copy of it."""

from scrapy import Request
from scrapy.http import Response

from webtoskill import urls
from webtoskill.browser.errors import BrowserError
from webtoskill.crawl.component import RunComponent
from webtoskill.crawl.hosts import FEWEST_MISSING_WORDS, words


class LostText(RunComponent):
    """As a browser error, the page is retried once, and then its last good copy stands in."""

    def process_response(self, request: Request, response: Response) -> Response:
        is_unfinished = {"rendered", "partial"} <= set(response.flags) and request.meta["kind"] == "page"
        if is_unfinished and (before := self._last_whole_text(response.url)):
            missing = words(before).keys() - words(response.text).keys()
            if len(missing) >= FEWEST_MISSING_WORDS:
                raise BrowserError("it did not finish loading, and lacks text that it had; --fresh accepts that")
        return response

    def _last_whole_text(self, url: str) -> str:
        key = self.run.previous_key(urls.clean(url) or url)
        stored = key and not self.run.previous[key].get("partial") and self.run.state.reading(key)
        return stored.reading.page.markdown if stored and stored.reading.page else ""
