"""Adds the pages of API descriptions to the visit that found them. A description is saved once, for its first page."""

from collections.abc import Callable
from dataclasses import replace

from webtoskill import urls
from webtoskill.crawl.conversion import Converter
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.crawl.report import Report
from webtoskill.profiles import Profile
from webtoskill.readers import OPENAPI, Resource
from webtoskill.readers.openapi.deep_links import DeepLinks
from webtoskill.readers.openapi.sources import UNREAD_DESCRIPTION, Description, FoundApis, Placement
from webtoskill.records.outcomes import Duplicate, Failed, Outcome, Reason, Saved, Visit
from webtoskill.records.reading import Part, SourceKind


class ApiPages:
    """Takes visits in the crawl's order, so that timing never decides which page gets a description."""

    def __init__(self, converter: Converter, last_crawl: LastCrawl, report: Report) -> None:
        self._converter, self._last_crawl, self._report = converter, last_crawl, report
        self._owners: dict[str, str] = {}  # a description's digest -> the page that has it

    async def add_to(self, visit: Visit, has_page: Callable[[str], bool]) -> Visit:
        """`visit.outcome` is the prose around the viewer, if there is any. `has_page` says whether a URL was saved."""
        apis, url = visit.apis, visit.outcome.url
        assert apis
        prose = visit.outcome if isinstance(visit.outcome, Saved) else None
        failures, references, owner = list(apis.failures), [], ""
        for number, description in enumerate(apis.descriptions):
            is_alone = not prose and len(apis.descriptions) == 1
            placement = Placement(apis.page_url, apis.kind, is_alone, number)
            found = await self._read(description, placement, has_page)
            if isinstance(found, Failed):
                failures.append(found)
            elif isinstance(found, Duplicate):
                owner = found.duplicate_of
            else:
                references.append(found)

        outcome: Outcome
        if failure := self._fatal(url, failures, has_prose=bool(prose), has_api=bool(references or owner)):
            outcome = failure
        elif prose or references:
            outcome = self._saved(visit, apis, references, failures)
        else:
            outcome = Duplicate(url, owner)
        return replace(visit, outcome=outcome, apis=None)

    async def _read(
        self, description: Description, placement: Placement, has_page: Callable[[str], bool]
    ) -> list[Part] | Failed | Duplicate:
        def earlier(digest: str) -> Duplicate | None:
            owner = self._owners.get(digest)
            if owner and owner != placement.page_url and has_page(owner):
                return Duplicate(description.url, owner)
            self._owners[digest] = placement.page_url
            return None

        digest = urls.digest("\0".join([description.text, *description.files.values()]))
        if duplicate := earlier(digest):
            return duplicate
        identity = f"{digest} {description.url} {description.name} {placement}"
        resource = Resource(
            DeepLinks(placement, description.name).overview, OPENAPI, identity, api=(description, placement)
        )
        reading = await self._converter.read(description.url, resource, Profile(), keep=True)
        if isinstance(reading, Failed):
            return reading
        assert reading.page
        # Only the parsed description tells that openapi.yaml is the same as openapi.json.
        if duplicate := earlier(reading.page.fingerprint):
            self._owners[digest] = duplicate.duplicate_of
            return duplicate
        return [Part(reading.url, reading.page, SourceKind.OPENAPI), *reading.parts]

    def _fatal(self, url: str, failures: list[Failed], has_prose: bool, has_api: bool) -> Failed | None:
        """The failure of the whole page: nothing was read, or its last good copy has what today's would lack."""
        if has_prose or has_api:
            last = self._last_crawl
            # A copy that lacked something too is no reason to hold back today's operations.
            has_copy = last.has_parts(url) and (not has_api or last.whole_text(url))
            failures = [one for one in failures if has_copy and not one.is_gone and one.reason is not Reason.ROBOTS]
        if not failures:
            return None
        first = failures[0]
        detail = first.detail if first.url == url else ": ".join(filter(None, (f"in {first.url}", first.detail)))
        return replace(first, url=url, detail=detail)

    def _saved(self, visit: Visit, apis: FoundApis, references: list[list[Part]], failures: list[Failed]) -> Saved:
        from webtoskill.readers.openapi.read import list_of_apis

        parts = [part for reference in references for part in reference]
        if isinstance(visit.outcome, Saved):
            saved = visit.outcome
        else:
            is_alone = parts[0].url == apis.page_url
            page = parts.pop(0).page if is_alone else list_of_apis([first for first, *_ in references], apis.page_url)
            facts = page.title, "plain", apis.page_url.partition("#")[0]
            saved = Saved(visit.outcome.url, apis.page_url, page, *facts, kind=SourceKind.OPENAPI)
        for failure in failures:
            self._report.warn(f"The API reference at {apis.page_url} lacks {failure.url}: {failure}.")
        saved = saved.with_parts(parts)
        missing = [phrase for phrase in saved.page.missing if phrase != UNREAD_DESCRIPTION]
        page = replace(saved.page, missing=missing + [UNREAD_DESCRIPTION] * len(failures))
        return replace(saved, page=page, partial=saved.partial or bool(failures))
