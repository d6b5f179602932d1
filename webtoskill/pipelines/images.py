"""Downloads images beside the crawl, and saves each once, under a name made from its content."""

import asyncio
from collections import Counter, defaultdict

from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.url import parse_data_uri

from webtoskill import urls
from webtoskill.content.image_files import as_image_file
from webtoskill.network.referrer import Referrer
from webtoskill.pipelines import Pipeline
from webtoskill.records.outcomes import Failed, Reason, Saved
from webtoskill.records.reading import image_key

MOST_FAILURES = 4  # timeouts or refusals in a row on one host, each of which may cost minutes


class Images(Pipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._saving: dict[str, asyncio.Task[str]] = {}
        self._streaks = Counter[str]()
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
        paths = {url: path for url, path in paths.items() if path and url in wanted}
        return paths | self._behind_placeholders(paths)

    def cancel(self) -> None:
        for task in self._saving.values():
            task.cancel()

    async def _save(self, url: str, referrer: Referrer) -> str:
        data = _decoded(url) if url.startswith("data:") else await self._download(url, referrer)
        image = as_image_file(data) if isinstance(data, bytes) else None
        is_gone = isinstance(data, Failed) and data.is_gone and not data.detour
        if not image and not is_gone:  # a notice may come under any media type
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
            is_given_up = self._streaks[site] >= MOST_FAILURES
            fetch = self.session.downloads.image
            response = Failed(url, Reason.UNREACHABLE) if is_given_up or not site else await fetch(url, referrer)
        assert isinstance(response, Response | Failed)
        if not is_given_up:
            counts = isinstance(response, Failed) and (response.reason == Reason.TIMEOUT or response.status == 429)
            self._streaks[site] = self._streaks[site] + 1 if counts else 0
        return response.body if isinstance(response, Response) else response

    def _behind_placeholders(self, paths: dict[str, str]) -> dict[str, str]:
        """The last good paths of images that differed and have all become one new picture, such as "no hotlinking"."""
        last = self.session.last_crawl
        known, by_picture = set(last.manifest.images.values()), defaultdict[str, dict[str, str]](dict)
        for url, path in paths.items():
            if path not in known and (before := last.image_path(url)):
                by_picture[path][url] = before
        kept = {
            url: path for group in by_picture.values() if len(set(group.values())) > 1 for url, path in group.items()
        }
        if kept:
            self.session.report.warn(
                f"{len(kept)} images that differed now show one picture, so their last copies were kept; "
                "--fresh accepts it."
            )
        return kept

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
