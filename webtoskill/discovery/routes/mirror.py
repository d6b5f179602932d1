"""The route of `mirror`: everything under the start page's path, except the usual noise."""

import re

from webtoskill import urls
from webtoskill.discovery.root import steps
from webtoskill.discovery.routes.levels import Area, Levels, Stop, start_folder
from webtoskill.discovery.start_page import start_failure
from webtoskill.items import Saved, Visit

SKIPPED_FOLDERS = frozenset({"api", "auth", "login", "signup", "download", "changelog"})
_PAGE_FILE = re.compile(r"\.(x?html?|shtml|php|aspx?|jsp)$", re.IGNORECASE)


class MirrorRoute(Levels):
    def started(self, start: Stop, visit: Visit) -> None:
        if not isinstance(page := visit.outcome, Saved):
            raise start_failure(page)  # type: ignore[arg-type]
        here = steps(page.final_url)
        start.area.origin = urls.origin(page.final_url)
        start.area.folder = start_folder(start.url, page.final_url, is_folder=not _PAGE_FILE.search(here[-1]))
        self._noise = SKIPPED_FOLDERS - {name.lower() for name in here}

    def spelled(self, url: str, area: Area) -> str:
        return area.origin + url[url.index("/", 8) :] if urls.site(url) == urls.site(f"{area.origin}/") else url

    def why_skipped(self, url: str, area: Area) -> str:
        if noise := next((name for name in steps(url) if name.lower() in self._noise), None):
            return f"in /{noise}/"
        return super().why_skipped(url, area)
