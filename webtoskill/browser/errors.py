"""How rendering fails, apart from Scrapy's own timeout and size errors."""

from webtoskill.errors import WebToSkillError
from webtoskill.network.errors import BrowserError


class BrowserGone(BrowserError):
    """The tab or the browser had died before the page was opened, so asking again is no retry."""


class BrowserMissing(WebToSkillError):
    """No browser was found, or the one found does not start."""


class NotHtml(Exception):
    """The browser arrived at a file, which plain HTTP fetches better."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.url = url


def first_line(error: Exception) -> str:
    """Playwright's messages go on with a log of the call."""
    return str(error).partition("\n")[0] or type(error).__name__
