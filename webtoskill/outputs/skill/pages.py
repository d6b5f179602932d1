"""The part of a build that is done page by page: indexing and compressing. Worker processes share it."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import NamedTuple

from webtoskill.outputs.skill.compression import Compressed, compress
from webtoskill.portable.search.indexing import IndexedPage, index_page
from webtoskill.store.crawl import Row

BATCH = 16  # pages for each trip to a worker
MOST_WAITING = 12  # batches, whose results are held in memory


class PreparedPage(NamedTuple):
    indexed: IndexedPage
    files: list[Compressed]  # its Markdown and its snapshot


def prepared(
    folder: Path, rows: Sequence[Row], workers: Executor | None, with_files: bool = True
) -> Iterator[PreparedPage]:
    """Each page of a crawl folder, in the rows' order."""
    waiting: deque[Future[list[PreparedPage]]] = deque()
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        if workers and len(rows) > BATCH:
            waiting.append(workers.submit(_prepare, folder, batch, with_files))
        else:
            yield from _prepare(folder, batch, with_files)
        if len(waiting) == MOST_WAITING:
            yield from waiting.popleft().result()
    while waiting:
        yield from waiting.popleft().result()


def _prepare(folder: Path, rows: Sequence[Row], with_files: bool) -> list[PreparedPage]:
    pages = []
    for row in rows:
        contents = {path: (folder / path).read_bytes() for path in (row["markdown_path"], row["html_path"])}
        markdown, snapshot = (contents[row[name]].decode(errors="replace") for name in ("markdown_path", "html_path"))
        files = [compress(f"references/{path}", content) for path, content in contents.items() if with_files]
        pages.append(PreparedPage(index_page(row, markdown, snapshot), files))
    return pages
