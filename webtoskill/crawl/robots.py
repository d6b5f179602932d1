"""What a site's robots.txt says to discovery."""

from typing import Self

from protego import Protego
from scrapy.http import Response

from webtoskill import urls
from webtoskill.crawl.run import Run

ROBOT_NAME = "WebToSkill"


class Robots:
    def __init__(self, origin: str, text: str, obey: bool) -> None:
        self._rules, self._obey = Protego.parse(text), obey
        self.sitemaps = list(map(urls.resolver(f"{origin}/"), self._rules.sitemaps))
        self.delay = (obey and self._rules.crawl_delay(ROBOT_NAME)) or 0.0

    @classmethod
    async def fetch(cls, run: Run, origin: str) -> Self:
        """Also slows the run down to the site's Crawl-delay."""
        response = await run.fetcher.directory(f"{origin}/robots.txt")
        text = response.body.decode("utf-8-sig", "replace") if isinstance(response, Response) else ""
        robots = cls(origin, text, obey=not run.plan.options.ignore_robots)
        if robots.delay:
            run.crawl_delays[origin] = robots.delay
        return robots

    def allows(self, url: str) -> bool:
        return not self._obey or self._rules.can_fetch(url, ROBOT_NAME)
