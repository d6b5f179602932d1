"""Has a worker convert each response, unless `.state/` holds the result for the same bytes, options and code."""

import asyncio
from collections import defaultdict
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict, replace
from functools import cache, lru_cache
from importlib import resources
from importlib.resources.abc import Traversable
from zlib import crc32

from webtoskill import readers, urls
from webtoskill.content.learning import Sample, learn, shared_heading
from webtoskill.crawl.report import Report
from webtoskill.crawl.style_sheets import StyleSheets
from webtoskill.crawl.templates import HostTemplate
from webtoskill.crawl.workers import Workers
from webtoskill.discovery import non_pages
from webtoskill.errors import WebToSkillError
from webtoskill.profiles import Profile, Profiles
from webtoskill.readers import Resource
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Failed, Reason
from webtoskill.records.reading import Reading
from webtoskill.store.state import State, StoredReading

PAGE_OPTIONS_NOTE = "page options"  # in the state, for `explain`
SMALL_PAGE = 1 << 20  # characters; converting a larger one in every worker would multiply its memory


class Converter:
    def __init__(
        self,
        workers: Workers,
        state: State,
        profiles: Profiles,
        sheets: StyleSheets,
        report: Report,
        after_prepare: bool,
    ) -> None:
        """With `after_prepare`, what discovery made of a page is kept, although it learned from other first pages."""
        self._workers, self._state, self._profiles, self._report = workers, state, profiles, report
        self.sheets, self._after_prepare = sheets, after_prepare
        self.templates = defaultdict[str, HostTemplate](HostTemplate)  # by host
        self._has_converted = False

    def template_of(self, url: str) -> HostTemplate:
        return self.templates[urls.site(url)]

    async def read(self, url: str, resource: Resource, profile: Profile, keep: bool) -> Reading | Failed:
        """Converts what a request for `url` gave. With `keep`, the result is stored."""
        # Only HTML has a template to wait for.
        host = self.template_of(url) if resource.media_type == readers.HTML else HostTemplate()
        if not (is_sample := host.take_as_sample(url)):
            await host.is_learned.wait()
        key = urls.page_key(resource.url)
        content = urls.digest(resource.content)
        source = urls.digest(
            f"{content} {resource.url} {resource.rendered} {profile} {converter_version()}"
            f" {_digest_of_sheets(resource.sheets)}"
        )
        stored = self._state.reading(key) if keep else None
        digest = host.digest
        if stored and stored.source == source:
            if is_sample or (stored.is_current and self._after_prepare) or stored.template == digest:
                return stored.reading
            if (sample := host.observed.get(content)) and not sample.is_changed_by(host.template):
                self._state.keep_reading(key, replace(stored, template=digest))
                return stored.reading
        resource = replace(resource, is_sample=is_sample)
        self._warm_workers(resource, profile, host)
        try:
            run = self._workers.run_apart if resource.is_binary else self._workers.run
            found = await run(readers.read, resource, profile, host.template)
        except Unreadable as refusal:
            return Failed(url, refusal.reason, refusal.detail)
        except BrokenProcessPool:
            return Failed(url, Reason.NOT_CONVERTED, "the parser crashed or ran out of time")
        except Exception as error:  # whatever one page does to the converter, the others are still wanted
            if not isinstance(error, WebToSkillError):
                self._report.internal_error(url, error)
            return Failed(url, Reason.NOT_CONVERTED, str(error) if isinstance(error, WebToSkillError) else repr(error))
        if found.sample:
            host.observed[content] = found.sample
        # A viewer is not stored, so its page never counts as unchanged.
        if keep and found.page and not non_pages.says_not_found(found.page):
            self._state.keep_reading(key, StoredReading(found, "" if found.viewer else source, digest))
        return found

    def _warm_workers(self, resource: Resource, profile: Profile, host: HostTemplate) -> None:
        """While the crawl waits for its first page, each worker loads the site's CSS rules and perhaps a dictionary."""
        if not self._has_converted and resource.media_type == readers.HTML and len(resource.content) < SMALL_PAGE:
            self._workers.rehearse(readers.read, resource, profile, host.template)
        self._has_converted = True

    async def learn_template(self, host: HostTemplate) -> None:
        template, pages = host.template, host.samples
        if len(pages) > 1:
            samples = await asyncio.gather(*(self._sample(host, url, text) for url, text in pages.items()))
            if name := shared_heading(samples):
                samples = await asyncio.gather(*(self._sample(host, url, text, name) for url, text in pages.items()))
            template = learn(samples, name)
            self._state.set_note(template_note(next(iter(pages))), asdict(template))
        host.settle(template)

    async def _sample(self, host: HostTemplate, url: str, text: str, site_name: str = "") -> Sample:
        """The one that converting the page gave. A page that came from the state has to be cleaned for it."""
        if not site_name and (sample := host.observed.get(urls.digest(text))):
            return sample
        resource = Resource(url, readers.HTML, text, sheets=await self.sheets.of(text, url))
        return await self._workers.run(readers.read_sample, resource, self._profiles.match(url, text), site_name)


def template_note(url: str) -> str:
    """The name under which the state keeps the template of the URL's host, for `explain`."""
    return f"template {urls.site(url)}"


@lru_cache(maxsize=64)
def _digest_of_sheets(sheets: tuple[str | None, ...]) -> str:
    return urls.digest(repr(sheets))


@cache
def converter_version() -> int:
    """A checksum of the code that turns responses into pages, so that any change to it reaches old task folders."""
    package = resources.files("webtoskill")
    parts = ("content", "readers", "platforms", "portable", "records", "languages.py", "text.py", "urls.py")
    return crc32(b"".join(_code(package / name) for name in parts))


def _code(place: Traversable) -> bytes:
    if place.is_dir() and place.name != "__pycache__":
        return b"".join(_code(entry) for entry in sorted(place.iterdir(), key=lambda entry: entry.name))
    return place.read_bytes() if place.name.endswith(".py") else b""
