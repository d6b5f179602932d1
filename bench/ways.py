"""The parts that need only a generated site: every way in, start-up times, and scale."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench.generated import LONG_PAGE, QUERY, served
from bench.measure import BIN, WEBTOSKILL, Command, Cost, Failed, measure
from bench.report import Row, Table, progress

SMALL = 30
STARTUP_RUNS = 11
MOST_MB = 600


@dataclass(frozen=True)
class Generated:
    large: int  # pages
    seed: int

    def ways(self) -> Iterator[Table]:
        rows: dict[str, Row] = {}
        for pages in (SMALL, self.large):
            with self._site(pages) as (origin, work):
                page = f"{origin}/docs/" if pages == SMALL else f"{origin}/{LONG_PAGE}"
                for name, command in _ways(f"{origin}/docs/", page, pages, work):
                    progress(f"{pages} pages: {name}")
                    cost = measure(command)
                    # A job's memory is its node's, and a very short command ends before the first sample.
                    memory = None if name == "scrapyd job" else cost.summed_mb or None
                    row = rows.setdefault(name, {"way in": name})
                    row |= {f"seconds, {pages} pages": cost.seconds, f"summed MB, {pages} pages": memory}
                    if name in ("docs", "mirror"):  # their depth may leave pages out
                        row[f"files, {pages} pages"] = len(list((work / name).rglob("*.md")))
        yield Table("ways", "Every way in, on a generated site (extract: one page, then 2 MB)", list(rows.values()))

    def startup(self) -> Iterator[Table]:
        rows = []
        for pages in (SMALL, self.large):
            with self._site(pages) as (origin, work):
                _, skill = _build(origin, work, pages)
                for name, command in _quick_ways(work, skill).items():
                    rows.append(_against_import(f"{name}, {pages} pages", command, "click", 3))
                if pages == SMALL:
                    extract = (WEBTOSKILL, "extract", f"{origin}/docs/", "--out-dir", work / "page")
                    rows.append(_against_import("extract", extract, "scrapy", 2.5))
        yield Table("startup", f"Start-up, median of {STARTUP_RUNS} runs", rows)

    def scale(self) -> Iterator[Table]:
        rows: list[Row] = []
        for pages in (self.large, 10 * self.large):
            with self._site(pages) as (origin, work):
                cost, _ = _build(origin, work, pages)
            rows.append({"pages": pages, "seconds": cost.seconds, "summed MB": cost.summed_mb})
        ratio = rows[1]["seconds"] / rows[0]["seconds"]
        is_met = ratio <= 12 and rows[1]["summed MB"] < MOST_MB
        rows[1] |= {"times the first": ratio, "target": f"12 times, {MOST_MB} MB", "met": is_met}
        yield Table("scale", "Ten times the pages", rows)

    @contextmanager
    def _site(self, pages: int) -> Iterator[tuple[str, Path]]:
        progress(f"generating {pages} pages")
        with served(pages, self.seed) as origin, TemporaryDirectory() as work:
            yield origin, Path(work)


def _build(origin: str, work: Path, pages: int) -> tuple[Cost, Path]:
    progress(f"{pages} pages: skill")
    cost = measure((WEBTOSKILL, "skill", f"{origin}/docs/", "--task-dir", work))
    _expect(pages, work / "crawl" / "index.jsonl")
    return cost, Path(cost.stdout.splitlines()[-1])


def _expect(pages: int, listing: Path) -> None:
    """A time counts only for the whole job."""
    if (found := len(listing.read_bytes().splitlines())) != pages:
        raise Failed(f"{listing.name} has {found} of the {pages} pages")


def _quick_ways(task: Path, skill: Path) -> dict[str, Command]:
    index = task / "crawl" / "index.jsonl"
    return {
        "--help": (WEBTOSKILL, "--help"),
        "validate": (WEBTOSKILL, "validate", "--index", index),
        "outline": (WEBTOSKILL, "outline", "--index", index),
        "search": (WEBTOSKILL, "search", skill, QUERY),
    }


def _ways(url: str, page: str, pages: int, work: Path) -> Iterator[tuple[str, Command]]:
    """Each command has run by the time that the next is asked for, and may use what the earlier ones left."""
    task, listed, skill = work / "task", work / "stages" / "url-list.txt", work / "skill.zip"
    for name in ("skill", "skill again (refresh)"):
        yield name, (WEBTOSKILL, "skill", url, "--task-dir", task)
    _expect(pages, task / "crawl" / "index.jsonl")
    yield "prepare", (WEBTOSKILL, "prepare", "--out", listed, url)
    yield "crawl after prepare", (WEBTOSKILL, "crawl", "--url-list", listed, "--out-dir", listed.parent)
    _expect(pages, index := listed.with_name("index.jsonl"))
    yield (
        "build",
        (WEBTOSKILL, "build", "--index", index, "--metadata", task / "skill-metadata.json", "--zip-out", skill),
    )
    yield from _quick_ways(task, skill).items()
    yield "install", (WEBTOSKILL, "install", skill, "--to", work / "skills")
    script = next((work / "skills").glob("*/scripts/search_index.py"))
    yield "the skill's search script", (sys.executable, script, "--query", QUERY)

    crawl, plain_list = (BIN / "scrapy", "crawl"), work / "list.txt"
    yield "spider discover", (*crawl, "discover", "-a", f"url={url}", "-a", f"out={work / 'found' / 'list.txt'}")
    _expect(pages, work / "found" / "list.txt")
    plain_list.write_bytes(listed.read_bytes())
    yield "spider pages, a list", (*crawl, "pages", "-a", f"url_list={plain_list}", "-a", f"out_dir={work / 'pages'}")
    _expect(pages, work / "pages" / "index.jsonl")
    yield "spider pages, all stages", (*crawl, "pages", "-a", f"url={url}", "-a", f"task_dir={work / 'job'}")

    limit = ("--max-pages", pages)
    yield "docs", (WEBTOSKILL, "docs", url, "--output-dir", work / "docs", "--depth", 2, *limit)
    yield "mirror", (WEBTOSKILL, "mirror", url, "-o", work / "mirror", "-d", 10, "--delay", 0, *limit)
    yield "extract", (WEBTOSKILL, "extract", page, "--out-dir", work / "page")

    (work / "sites.toml").write_text(f'[generated]\nurl = "{url}"\n', encoding="utf-8")
    with _scrapyd(work) as node:
        yield "deploy", (sys.executable, "-m", "webtoskill.scheduling.deploy", node)
        yield "scrapyd job", (WEBTOSKILL, "schedule", work / "sites.toml", "--node", node, "--wait")


def _against_import(name: str, command: Command, module: str, target: float) -> Row:
    """The two take turns, so that a change in the machine's load hits both."""
    progress(name)
    baseline = (sys.executable, "-c", f"import {module}")
    pairs = [(measure(command).seconds, measure(baseline).seconds) for _ in range(STARTUP_RUNS)]
    own, base = map(median, zip(*pairs, strict=True))
    row = {"command": name, "seconds": own, "against": f"import {module}", "its seconds": base}
    return row | {"ratio": own / base, "target": target, "met": own / base < target}


@contextmanager
def _scrapyd(folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    (folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {address[1]}\npoll_interval = 0.1\n")
    with subprocess.Popen([BIN / "scrapyd"], cwd=folder, stdout=subprocess.DEVNULL) as node:
        try:
            while node.poll() is None and not _listens(address):
                time.sleep(0.1)
            yield f"http://127.0.0.1:{address[1]}/"
        finally:
            node.terminate()


def _listens(address: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0
