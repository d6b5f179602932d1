"""The real manuals: how each is unpacked from Debian 12's packages, and what its pages say."""

import shutil
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from bench.manuals import facts
from bench.measure import Failed, measure
from bench.report import progress

START = "/docs/"
LARGEST_ICON = 2048  # bytes; a conversion may drop a smaller picture


@dataclass(frozen=True)
class Manual:
    name: str
    packages: tuple[str, ...]
    folder: str  # of the HTML, inside the packages
    # Selectors for a page's text, for what is not part of it, and for what a conversion may keep or drop.
    content: str
    boilerplate: str
    optional: str
    optional_pages: tuple[str, ...] = ()  # that a crawl may take or leave, as globs on `facts.page_key`

    def is_optional(self, key: str) -> bool:
        return any(fnmatch(key, pattern) for pattern in self.optional_pages)


MANUALS = {
    manual.name: manual
    for manual in (
        Manual(
            "python",
            ("python3.11-doc", "libjs-jquery", "libjs-underscore", "libjs-sphinxdoc"),
            "usr/share/doc/python3.11/html",
            content="div.body[role=main]",
            boilerplate="a.headerlink",
            optional="nav.contents, div.contents",
            optional_pages=("docs/genindex*", "docs/py-modindex", "docs/search", "docs/contents"),
        ),
        Manual(
            "postgres",
            ("postgresql-doc-15",),
            "usr/share/doc/postgresql-doc-15/html",
            content="body",
            boilerplate="div.navheader, div.navfooter, a.id_link",
            optional="div.toc",
            optional_pages=("docs/bookindex",),
        ),
        Manual(
            "handbook-zh",
            ("debian-handbook",),
            "usr/share/doc/debian-handbook/html/zh-CN",
            content="body",
            boilerplate="#banner, p#title, ul.docnav",
            optional="div.toc",
        ),
    )
}


def fetch(manual: Manual, root: Path) -> None:
    """Unpacks the manual into `root`/docs, unless it is there. Nothing is installed, and root is not needed."""
    if root.exists():
        return
    if not shutil.which("apt-get"):
        raise Failed("The manuals are Debian 12 packages; run this on Debian 12, or in a container of it.")
    progress(f"fetching {manual.name}")
    root.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=root.parent) as scratch:
        work = Path(scratch)
        (work / "lists" / "partial").mkdir(parents=True)
        apt = ("apt-get", "-qq", "-o", f"Dir::State::Lists={work / 'lists'}", "-o", f"Dir::Cache={work}")
        measure((*apt, "update"), work, is_online=True)
        measure((*apt, "download", *manual.packages), work, is_online=True)
        for package in work.glob("*.deb"):
            measure(("dpkg", "-x", package, work / "tree"))
        # Some files are links into packages that were not fetched, and no page needs those.
        shutil.copytree(work / "tree" / manual.folder, work / "site" / "docs", ignore=_broken_links)
        (work / "site").rename(root)


def _broken_links(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not Path(folder, name).exists()]


@cache
def true_pages(manual: Manual, root: Path) -> dict[str, facts.Facts]:
    """The facts of every page that links lead to from the start page."""
    pages, queue, seen = {}, [f"{START}index.html"], {facts.page_key(START)}
    for url in queue:
        file = _file(root, url)
        if file.suffix != ".html" or not file.is_file() or manual.is_optional(facts.page_key(url)):
            continue
        html = file.read_text(encoding="utf-8")
        page = pages[facts.page_key(url)] = facts.of_html(html, manual.content, manual.boilerplate, manual.optional)
        page.images = [source for source in page.images if _is_figure(root, urljoin(url, source))]
        for link in LexborHTMLParser(html).css("a[href]"):
            target = urlsplit(urljoin(url, (link.attributes["href"] or "").strip()))
            if not target.scheme and target.path.startswith(START) and (key := facts.page_key(target.path)) not in seen:
                seen.add(key)
                queue.append(target.path)
    return pages


def _file(root: Path, url: str) -> Path:
    file = root / unquote(urlsplit(url).path).lstrip("/")
    return file / "index.html" if file.is_dir() else file


def _is_figure(root: Path, url: str) -> bool:
    file = _file(root, url)
    return not urlsplit(url).scheme and file.is_file() and file.stat().st_size > LARGEST_ICON
