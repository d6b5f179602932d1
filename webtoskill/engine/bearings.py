"""What discovery finds out before it sets off: where the manual begins, and how the site says "not found"."""

from dataclasses import dataclass
from urllib.parse import unquote

from scrapy.http import HtmlResponse

from webtoskill import urls
from webtoskill.content.document import parse
from webtoskill.content.template import Template
from webtoskill.discovery.root import Steps, address_of, find_root, is_named_root, steps
from webtoskill.discovery.survey import survey
from webtoskill.engine import reading
from webtoskill.engine.hosts import words
from webtoskill.engine.robots import Robots
from webtoskill.engine.run import Run
from webtoskill.errors import WebToSkillError
from webtoskill.items import Page, Saved, Survey

LONGEST_NOTICE = 2000


async def climbed(run: Run, robots: Robots, start: str, seen: Survey, root: Steps) -> Steps:
    """A leaf may show only its own chapter, whose front page then shows the way further up."""
    below = start
    while root and "#" not in start and not is_named_root(root):
        url = address_of(urls.origin(start), root)
        if urls.page_key(url) == urls.page_key(below) or not robots.allows(url):
            break
        response = await run.fetcher.page(url, run.profiles.match(url), kind="probe")
        if not isinstance(response, HtmlResponse) or steps(response.url) != steps(url):
            break
        try:
            document, profile = parse(response.text, url), run.profiles.match(url, response.text)
        except WebToSkillError:
            break
        front = survey(document, profile)
        linked = map(urls.page_key, filter(None, (*front.links, *(entry.url for entry in front.menu))))
        # A product's landing page is built apart from its manual, and has the whole site's menu.
        if urls.page_key(below) not in linked or (seen.menu and seen.scripts != front.scripts):
            break
        below, root = url, min(root, find_root(document, front, profile), key=len)
    return root


@dataclass(frozen=True)
class CatchAll:
    """The page that a site gives with status 200 for any address that it does not have."""

    page: Page

    @classmethod
    async def of(cls, run: Run, response: HtmlResponse, start: Saved) -> "CatchAll | None":
        """From the answer for a text file that is not there."""
        profile = run.profiles.match(response.url, response.text)
        try:
            found = await run.workers.run(reading.read, response.text, response.url, False, profile, Template())
        except WebToSkillError:
            return None
        if not found.page or len(found.page.markdown) > LONGEST_NOTICE:
            return None
        return None if (notice := cls(found.page)).answered(start) else notice

    def answered(self, saved: Saved) -> bool:
        """The notice may quote the address."""
        if saved.page.title != self.page.title or len(saved.page.markdown) > 2 * LONGEST_NOTICE:
            return False
        known = words(self.page.markdown).keys() | words(f"{saved.final_url} {unquote(saved.final_url)}").keys()
        return words(saved.page.markdown).keys() <= known and set(saved.page.images) <= set(self.page.images)
