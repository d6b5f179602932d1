"""The middlewares under a spider that knows nothing of this project, as with `scrapy fetch`."""

from scrapy import Request, Spider

from support.in_process import run_spider
from support.server import Reply, page, redirect


class Plain(Spider):
    name = "plain"

    async def start(self):
        self.results = {}
        for url in self.urls:
            yield Request(url, self.parse, errback=self.failed)

    def parse(self, response):
        self.results[response.url.rpartition("/")[2]] = response.status
        yield {"url": response.url}

    def failed(self, failure):
        self.results[failure.request.url.rpartition("/")[2]] = failure.type.__name__


def test_retry_redirect_robots_and_the_address_rule_need_no_run(serve):
    other = serve({"/other": page("Other")})
    routes = {"/busy": [Reply(status=503), page("Busy")], "/old": redirect("/new"), "/new": page("New")}
    server = serve(routes | {"/robots.txt": "User-agent: *\nDisallow: /private", "/detour": redirect("/private")})
    server.routes["/away"] = redirect(other.url("/other"))
    crawler = run_spider(Plain, urls=[server.url(path) for path in ("/busy", "/old", "/detour", "/away")])
    assert crawler.spider.results == {"busy": 200, "new": 200, "private": "ExcludedByRobots", "other": "AddressRefused"}
    assert crawler.stats.get_value("item_scraped_count") == 2
    assert not other.seen
