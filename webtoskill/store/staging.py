"""Where a run writes its files until it is accepted, and the step that makes them the crawl."""

import shutil
from pathlib import Path

from webtoskill import urls
from webtoskill.store import files
from webtoskill.store.crawl import PAGE_FOLDERS, CrawlFolder
from webtoskill.store.spool import Spool

_ACCEPTED = ".accepted"


class Staging:
    """`.staging/` mirrors the crawl folder, and holds only the files that are new or have changed.

    Once it is marked as accepted, moving its files in can be repeated, so a kill leaves either crawl and no mixture.
    """

    def __init__(self, crawl: CrawlFolder) -> None:
        self.crawl = crawl
        self.path = crawl.path / ".staging"

    def open(self) -> None:
        """Finishes or discards what a killed run left. The folder must be locked."""
        self.close()
        for folder in PAGE_FOLDERS:
            (self.path / folder).mkdir(parents=True)

    def close(self) -> None:
        if (self.path / _ACCEPTED).exists():
            self._move_in()
        shutil.rmtree(self.path, ignore_errors=True)

    def spool(self, name: str) -> Spool:
        return Spool(self.path / f".{name}.spool")

    def write(self, path: str, content: str | bytes) -> bool:
        """Stages a file of the crawl folder. Returns false if the folder has it already, with this content."""
        data = content.encode() if isinstance(content, str) else content
        target, staged = self.crawl.path / path, self.path / path
        if _holds(target, data):
            return False
        with files.named_in_errors(target, staged):
            staged.write_bytes(data)
        return True

    def read(self, path: str) -> str:
        """A text file as the crawl folder will have it."""
        staged = self.path / path
        return (staged if staged.exists() else self.crawl.path / path).read_text("utf-8", "replace")

    def write_image(self, data: bytes, ending: str) -> str:
        """Returns the image's path, which comes from its content."""
        self.write(path := f"images/{urls.digest(data, 16)}.{ending}", data)
        return path

    def accept(self) -> None:
        (self.path / _ACCEPTED).touch()
        self._move_in()
        (self.path / _ACCEPTED).unlink()

    def _move_in(self) -> None:
        may_leave_unlisted = (self.path / self.crawl.index.name).exists() or any(self.path.glob("images/*"))
        for folder in PAGE_FOLDERS:
            _merge(self.path / folder, self.crawl.path / folder)
        for file in self.path.iterdir():
            if file.is_file() and not file.name.endswith((".spool", _ACCEPTED)):
                file.replace(self.crawl.path / file.name)
        if may_leave_unlisted and self.crawl.index.exists():
            self.crawl.remove_unlisted_files()


def _holds(file: Path, data: bytes) -> bool:
    try:
        return file.stat().st_size == len(data) and file.read_bytes() == data
    except OSError:
        return False


def _merge(staged: Path, folder: Path) -> None:
    if not staged.exists() or not (new_files := list(staged.iterdir())):
        return
    if not folder.exists():
        staged.rename(folder)
        return
    for file in new_files:
        file.replace(folder / file.name)
