"""Downloads API descriptions: those that a viewer names, and the files that their `$ref`s lead to."""

import asyncio
from dataclasses import replace

from scrapy.http import Response, TextResponse

from webtoskill import urls
from webtoskill.crawl.downloads import Downloads
from webtoskill.crawl.workers import Workers
from webtoskill.readers.openapi.load import MOST_MEGABYTES, looks_like_description
from webtoskill.readers.openapi.references import files_named
from webtoskill.readers.openapi.sources import Description, FoundApis, Viewer, ViewerKind
from webtoskill.readers.openapi.viewers import is_viewer_page, listed_in, viewer_in_script
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Failed, Reason, Skipped

# Descriptions that keep each operation and schema in a file of its own have up to some 3,000.
MOST_FILES = 10_000
# A viewer's set-up script is nearly always the first that is tried.
MOST_SCRIPTS = 5

_Result = tuple[list[Description], list[Failed]]


class Descriptions:
    def __init__(self, downloads: Downloads, workers: Workers) -> None:
        self._downloads, self._workers = downloads, workers
        self._known: dict[tuple[str, str], _Result] = {}  # many pages may show one description
        self._is_viewer: dict[str, bool] = {}
        self._one_viewer_at_once = asyncio.Lock()

    async def in_file(self, response: Response, url: str) -> FoundApis:
        """The description that a URL itself has turned out to be."""
        return FoundApis(url, ViewerKind.OTHER, *await self._with_files(Description(url, text=_text(response))))

    async def behind(self, viewer: Viewer, page_url: str) -> FoundApis | None:
        """What a viewer shows; None if only running it would tell."""
        async with self._one_viewer_at_once:
            viewer = await self._set_up(viewer, page_url)
            found: dict[tuple[str, str], Description] = {}
            failures: list[Failed] = []
            for named in viewer.descriptions:
                if (key := (named.url, named.text)) not in self._known:
                    self._known[key] = await self._complete(named, page_url)
                descriptions, failed = self._known[key]
                found = found | {(one.url, one.text): found.get((one.url, one.text), one) for one in descriptions}
                failures += failed
        if not viewer.descriptions:
            return None
        # A viewer also downloads the files that a description refers to, and those may look like descriptions.
        shown: list[Description] = []
        for description in found.values():
            if not any(description.url in earlier.files for earlier in shown):
                shown.append(description)
        return FoundApis(page_url, viewer.kind, shown, list(dict.fromkeys(failures)))

    async def leads_into_viewer(self, link: str) -> bool:
        """Whether a link's fragment, such as #/pets/addPet, opens an operation in a viewer, and so is no page."""
        url, _, fragment = link.partition("#")
        if not fragment:
            return False
        async with self._one_viewer_at_once:
            if url not in self._is_viewer:
                response = await self._downloads.file(url)
                html = _text(response) if isinstance(response, Response) else ""
                self._is_viewer[url] = bool(html) and await self._workers.run(is_viewer_page, html, url)
        return self._is_viewer[url]

    def page_of(self, url: str) -> str:
        """The URL without its fragment, if that is known to be a viewer's."""
        page = url.partition("#")[0]
        return page if self._is_viewer.get(page) else url

    async def _set_up(self, viewer: Viewer, page_url: str) -> Viewer:
        for url in viewer.scripts[:MOST_SCRIPTS]:
            response = await self._download(url)
            code = _text(response) if isinstance(response, Response) else ""
            if code and (found := await self._workers.run(viewer_in_script, code, page_url)):
                return found
        return viewer

    async def _complete(self, named: Description, page_url: str, may_be_list: bool = True) -> _Result:
        if named.text:
            return await self._with_files(named)
        if isinstance(response := await self._download(named.url), Failed):
            return [], [response]
        text = _text(response)
        if looks_like_description(response.body):
            return await self._with_files(replace(named, url=urls.clean(response.url) or named.url, text=text))
        listed = await self._workers.run(listed_in, text, page_url) if may_be_list else []
        if not listed:
            return [], [Failed(named.url, Reason.DAMAGED, "it is not an OpenAPI or Swagger description")]
        results = [await self._complete(entry, page_url, may_be_list=False) for entry in listed]
        return [one for found, _ in results for one in found], [one for _, failed in results for one in failed]

    async def _with_files(self, description: Description) -> _Result:
        """The description with every file that it refers to. It is still read if some of those fail."""
        files: dict[str, str] = {}
        failures: list[Failed] = []
        queue, seen, size = [description.url], {description.url}, len(description.text)
        for url in queue:
            if url != description.url:
                if isinstance(response := await self._download(url), Failed):
                    failures.append(response)
                    continue
                files[url], size = _text(response), size + len(response.body)
            try:
                named = await self._workers.run(files_named, files.get(url, description.text), url)
            except Unreadable as refusal:
                failures.append(Failed(url, refusal.reason, refusal.detail))
                if url == description.url:
                    return [], failures
                del files[url]
                continue
            queue += (file for file in named if file not in seen)
            seen.update(named)
            if excess := _excess(len(queue) - 1, size):
                return [], [Failed(description.url, Reason.TOO_LARGE, excess)]
        return [replace(description, files=files)], failures

    async def _download(self, url: str) -> Response | Failed:
        response = await self._downloads.file(url, download_maxsize=MOST_MEGABYTES * 10**6, dont_obey_robotstxt=False)
        if isinstance(response, Skipped):
            return Failed(url, Reason.TIMEOUT, "it was skipped after too many timeouts or refusals")
        return response


def _excess(files: int, size: int) -> str:
    if files > MOST_FILES:
        return f"it refers to more than {MOST_FILES:,} files"
    return f"its files have more than {MOST_MEGABYTES} MB" if size > MOST_MEGABYTES * 10**6 else ""


def _text(response: Response) -> str:
    return (response if isinstance(response, TextResponse) else response.replace(cls=TextResponse)).text
