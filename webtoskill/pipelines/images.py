"""Downloads images beside the crawl, and saves each once, under a name made from its content."""

import asyncio
from collections import Counter

from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.url import parse_data_uri

from webtoskill import urls
from webtoskill.content.image_files import as_image_file
from webtoskill.items import Failed, Reason, Saved, image_key
from webtoskill.network.referrer import Referrer
from webtoskill.pipelines import Pipeline

MOST_TIMEOUTS = 4  # in a row on one host, which a firewall may be swallowing


class Images(Pipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._saving: dict[str, asyncio.Task[str]] = {}
        self._silences = Counter[str]()
        self._turn = asyncio.Semaphore(
            max(map(crawler.settings.getint, ("WEBTOSKILL_IMAGES_IN_FLIGHT", "CONCURRENT_REQUESTS")))
        )

    def take_page(self, saved: Saved) -> None:
        for url in saved.page.images if self.session.plan.images else ():
            if (key := image_key(url)) not in self._saving:
                self._saving[key] = asyncio.create_task(self._save(url, _referrer(saved, url)))

    async def paths(self, pages: list[Saved]) -> dict[str, str]:
        """Waits for all downloads; gives the path in the crawl folder of each image that arrived, by `image_key`."""
        paths = dict(zip(self._saving, await asyncio.gather(*self._saving.values()), strict=True))
        wanted = {url for saved in pages for url in saved.page.images}
        return {url: path for url, path in paths.items() if path and url in wanted}

    def cancel(self) -> None:
        for task in self._saving.values():
            task.cancel()

    async def _save(self, url: str, referrer: Referrer) -> str:
        data = _decoded(url) if url.startswith("data:") else await self._download(url, referrer)
        image = as_image_file(data) if isinstance(data, bytes) else None
        if not image and not (isinstance(data, Failed) and data.is_gone):  # a notice may come under any media type
            image = as_image_file(last_good) if (last_good := self._last_good(url)) else None
        if image:
            return self.session.staging.write_image(*image)
        reason = data.label if isinstance(data, Failed) else "not an image"
        self.session.report.log("image.failed", url=url[:300], reason=reason)
        return ""

    async def _download(self, address: str, referrer: Referrer) -> bytes | Failed:
        url = address.partition("#")[0]
        site = urls.origin(url) if urls.clean(url) else ""
        async with self._turn:
            is_silent = self._silences[site] >= MOST_TIMEOUTS
            fetch = self.session.downloads.image
            response = Failed(url, Reason.UNREACHABLE) if is_silent or not site else await fetch(url, referrer)
        assert isinstance(response, Response | Failed)
        if not is_silent:
            timed_out = isinstance(response, Failed) and response.reason == Reason.TIMEOUT
            self._silences[site] = self._silences[site] + 1 if timed_out else 0
        return response.body if isinstance(response, Response) else response

    def _last_good(self, url: str) -> bytes:
        """From the last crawl or, for a folder without a manifest, from its state."""
        stored = self.session.state.last_good_response(url.partition("#")[0])
        return self.session.last_crawl.image(url) or (stored.body if stored else b"")


def _referrer(saved: Saved, image: str) -> Referrer:
    """The image's own policy overrides the page's `meta` tag, and that overrides the header."""
    if saved.image_referer:
        return Referrer(saved.image_referer, policies=None)
    return Referrer(saved.final_url, f"{saved.referrer_policy},{saved.page.image_policies.get(image, '')}")


def _decoded(url: str) -> bytes:
    try:
        return parse_data_uri(url).data
    except ValueError:
        return b""
