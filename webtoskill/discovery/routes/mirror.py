"""The route of `mirror`: everything under the start page's path, except folders that seldom hold documentation."""

import re
from collections.abc import Iterator

from webtoskill import urls
from webtoskill.discovery.refusals import Refusal, Refused
from webtoskill.discovery.routes.base import start_failure
from webtoskill.discovery.routes.breadth_first import BreadthFirstRoute, FolderScope, Node, start_folder
from webtoskill.records.outcomes import Saved, Visit
from webtoskill.urls import path_segments

SKIPPED_FOLDERS = frozenset({"api", "auth", "login", "signup", "download", "changelog"})
_PAGE_FILE = re.compile(r"\.(x?html?|shtml|php|aspx?|jsp)$", re.IGNORECASE)


class MirrorScope(FolderScope):
    def request_url(self, link: str) -> str:
        return urls.with_origin(link, self.origin) if urls.site(link) == urls.site(self.start) else link

    def refusals(self, url: str) -> Iterator[Refused]:
        yield from super().refusals(url)
        skipped = SKIPPED_FOLDERS.difference(map(str.lower, path_segments(self.start)))
        yield from (
            Refused(url, Refusal.SKIPPED_FOLDER, name) for name in path_segments(url) if name.lower() in skipped
        )


class MirrorRoute(BreadthFirstRoute):
    def __init__(self, depth: int) -> None:
        super().__init__(depth, MirrorScope())

    def started(self, start: Node, visit: Visit) -> None:
        if not isinstance(page := visit.outcome, Saved):
            raise start_failure(page)  # type: ignore[arg-type]
        is_folder = not _PAGE_FILE.search(path_segments(page.final_url)[-1])
        start.scope.start, start.scope.origin = page.final_url, urls.origin(page.final_url)
        start.scope.folder = start_folder(start.url, page.final_url, is_folder)
