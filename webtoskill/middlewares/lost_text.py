"""Keeps a rendered page that did not finish loading from replacing a whole copy of it."""

from scrapy import Request
from scrapy.http import Response

from webtoskill.content.comparison import FEWEST_MISSING_WORDS, word_counts
from webtoskill.network.errors import BrowserError


class LostText:
    """Compares with meta["last_text"]. As a browser error, the page is retried, and then its last good copy stays."""

    def process_response(self, request: Request, response: Response) -> Response:
        last_text = request.meta.get("last_text")
        if last_text and "rendered" in response.flags and "partial" in response.flags:
            missing = word_counts(last_text(response.url)).keys() - word_counts(response.text).keys()
            if len(missing) >= FEWEST_MISSING_WORDS:
                raise BrowserError("it did not finish loading, and lacks text that it had; --fresh accepts that")
        return response
