"""A crawler with only the network and browser add-ons, in a process of its own, that downloads what a test asks."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from parsel import Selector

from support.commands import environment

USER_AGENT = "WebToSkill-test"


class Downloader:
    def __init__(self, urls=(), allow_host=(), settings=None, env=None):
        setup = {"urls": urls, "allow_host": allow_host, "settings": settings or {}}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "support.downloads", json.dumps(setup)],
            cwd=Path(__file__).parents[1],
            env=environment(**(env or {})),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def send(self, *urls, **meta):
        print(json.dumps([urls, meta]), file=self.process.stdin, flush=True)

    def receive(self):
        results = [SimpleNamespace(**result) for result in json.loads(self.process.stdout.readline())]
        for result in results:
            result.css = Selector(result.text or "<p></p>", type="html").css
        return results

    def get(self, url, **meta):
        self.send(url, **meta)
        return self.receive()[0]

    def render(self, url, **meta):
        return self.get(url, render=True, **meta)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        try:
            self.process.communicate(timeout=60)
        finally:
            self.process.kill()


def main(setup):
    from scrapy import Request, Spider
    from scrapy.crawler import AsyncCrawlerProcess

    from webtoskill import signals
    from webtoskill.access import Access
    from webtoskill.profiles import Profile

    refused = set()

    def note_refusal(place):
        refused.add(place)

    class Asked(Spider):
        name = "asked"

        async def start(self):
            self.crawler.signals.connect(note_refusal, signals.address_refused)
            while line := await asyncio.to_thread(sys.stdin.readline):
                urls, meta = json.loads(line)
                meta["profile"] = Profile(**meta.get("profile", {}))
                print(json.dumps(await asyncio.gather(*(self.download(url, meta) for url in urls))), flush=True)
            return
            yield

        async def download(self, url, meta):
            request = Request(url, meta=meta)
            try:
                response = await self.crawler.engine.download_async(request)
            except Exception as error:
                result = {"error": type(error).__name__, "message": str(error), "text": ""}
            else:
                result = {"error": None, "url": response.url, "status": response.status, "flags": response.flags}
                result["text"] = response.body.decode(errors="replace")
                result["content_type"] = response.headers.get("Content-Type", b"").decode()
            return result | {
                "exploration": request.meta.get("exploration"),
                "refused": sorted(refused),
                "imported_playwright": "playwright" in sys.modules,
            }

    settings = {
        "ADDONS": {"webtoskill.browser.addon.Browser": 1, "webtoskill.middlewares.address_guard.SafeNetwork": 2},
        "CONCURRENT_REQUESTS_PER_DOMAIN": 5,
        "DOWNLOAD_TIMEOUT": 60,
        "LOG_LEVEL": "ERROR",
        "REMOTE_CONTROL_ENABLED": False,
        "RETRY_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "TWISTED_DNS_RESOLVER": "webtoskill.network.resolver.PinnedResolver",
        "USER_AGENT": USER_AGENT,
    }
    process = AsyncCrawlerProcess(settings | setup.pop("settings"))
    process.crawl(Asked, access=Access.given(setup["urls"], setup["allow_host"]))
    process.start()


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
