"""A task folder: one crawl, its metadata and its zip."""

from collections.abc import Sequence
from pathlib import Path

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.store import url_list
from webtoskill.store.crawl import CrawlFolder


def state_beside(list_file: Path) -> Path:
    return list_file.parent / ".state"


class TaskFolder:
    def __init__(self, path: Path, debug: bool = False) -> None:
        self.path = path
        self.crawl = CrawlFolder(path / ("crawl-debug" if debug else "crawl"))
        # A trial keeps everything to itself, so that it never replaces a full build.
        products = self.crawl.path if debug else path
        self.metadata = products / "skill-metadata.json"
        self.zips = products / "generate_skill"
        self.draft_record = state_beside(self.crawl.url_list) / "drafted-metadata"
        self._owner = state_beside(self.crawl.url_list) / "start-urls.txt"

    def claim(self, starts: Sequence[str]) -> None:
        """Refuses other start addresses than those of the crawl that the folder holds."""
        if self.crawl.index.exists() and (owners := self._other_owners(starts)):
            more = f" and {len(owners) - 1} more" if owners[1:] else ""
            raise WebToSkillError(f"{self.path} belongs to {owners[0]}{more}; choose another folder with --task-dir.")
        url_list.write(self._owner, starts)

    def _other_owners(self, starts: Sequence[str]) -> list[str]:
        if self._owner.exists():
            owners = url_list.read(self._owner)
            return [] if set(map(urls.page_key, owners)) == set(map(urls.page_key, starts)) else owners
        # The stage commands made the folder, or its state was deleted: only the site is known.
        saved = [row["url"] for row in self.crawl.finished_rows()]
        return saved[:1] if set(map(urls.site, saved)).isdisjoint(map(urls.site, starts)) else []
