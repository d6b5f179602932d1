"""The parts that use real manuals: the race against the peers in two settings, pace, and refresh."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.manuals.catalog import MANUALS, START, fetch, true_pages
from bench.manuals.score import saved_pages, score
from bench.measure import WEBTOSKILL, Command, Failed, TooSlow, measure
from bench.peers import PEERS
from bench.report import Row, Table, progress
from bench.server import serve

QUALIFYING_SHARE = 0.9  # of the pages, which a peer must find to count
QUALITY = ("found", "intact", "code", "images")
PACE_LATENCY_MS, PACE_TARGET = 50, 1.15
REFRESH_TARGET = 1 / 3


@dataclass(frozen=True)
class Setting:
    name: str
    title: str
    latency_ms: int
    options: tuple[str, ...]  # of `webtoskill skill`
    peers_in_flight: tuple[int, ...]  # each peer is tried with each of these
    targets: dict[str, int]  # times faster than the best peer


LOOPBACK = Setting("loopback", "On loopback, with default options", 0, (), (16, 5, 1), {"python": 7, "postgres": 6})
LATENCY = Setting(
    "latency",
    "With 100 ms of latency and 16 pages in flight on both sides",
    100,
    ("--parallel", "16"),
    (16,),
    {"python": 5, "postgres": 3},
)


@dataclass(frozen=True)
class Crawler:
    name: str
    title: str
    command: Callable[[str, Path], Command]  # for a start URL and an output folder


def webtoskill(*options: str) -> Crawler:
    return Crawler("webtoskill", "WebToSkill", lambda url, out: (WEBTOSKILL, "skill", url, "--task-dir", out, *options))


@dataclass(frozen=True)
class Race:
    cache: Path
    sites: Sequence[str]  # none for each part's own
    peers: Sequence[str]  # NAME or NAME:IN_FLIGHT; none for all
    runs: int

    def download(self, with_peers: bool) -> None:
        for site in self.sites or MANUALS:
            fetch(MANUALS[site], self._root(site))
        for name in (self.peers or PEERS) if with_peers else ():
            PEERS[name.partition(":")[0]].install(self.cache / "peers")

    def compare(self, setting: Setting) -> Iterator[Table]:
        summary = []
        for site in self.sites or MANUALS:
            crawler = webtoskill(*setting.options)
            product = self._repeated(site, crawler, setting, self._run(site, crawler, setting.latency_ms))
            tried, peer = self._best_peer(site, setting)
            row = {"site": site, "pages": product["pages"], "seconds": product["seconds"], "best peer": "none"}
            if peer:
                ratio, target = peer["seconds"] / product["seconds"], setting.targets.get(site)
                row |= {"best peer": peer["crawler"], "its seconds": peer["seconds"], "times faster": ratio}
                row |= {"target": target, "met": target and ratio >= target}
            row |= {name: f"{product.get(name, '-')} / {(peer or {}).get(name, '-')}" for name in QUALITY}
            summary.append(row | {"summed MB": product["summed_mb"]})
            shown = ("crawler", "seconds", "cpu_seconds", "summed_mb", "most_pages_in_flight", *QUALITY, "note")
            rows = [{name: run.get(name) for name in shown} for run in (product, *tried)]
            details = {"setting": setting.title, "product": product, "peer": peer}
            yield Table(f"race-{setting.name}-{site}", f"{setting.title}: every run on {site}", rows, details)
        yield Table(setting.name, f"{setting.title} (quality: WebToSkill / peer)", summary)

    def pace(self) -> Iterator[Table]:
        """With one page in flight, a crawl should take little longer than its waits for the server."""
        for site in self.sites or ["postgres"]:
            run = self._run(site, webtoskill(), PACE_LATENCY_MS)
            ratio = run["seconds"] / (run["pages"] * PACE_LATENCY_MS / 1000)
            row = {name: run[name] for name in ("pages", "seconds", "found", "most_pages_in_flight")}
            row |= {f"times pages × {PACE_LATENCY_MS} ms": ratio, "target": PACE_TARGET, "met": ratio <= PACE_TARGET}
            yield Table(f"pace-{site}", f"{site} with {PACE_LATENCY_MS} ms of latency and default options", [row], run)

    def refresh(self) -> Iterator[Table]:
        for site in self.sites or ["python"]:
            progress(f"{site}: a crawl and its refresh")
            with serve(self._root(site)) as host, TemporaryDirectory() as out:
                command = webtoskill().command(host.origin + START, Path(out))
                first, host.page_downloads = measure(command), 0
                second = measure(command)
            share = second.seconds / first.seconds
            row: Row = {"first seconds": first.seconds, "summed MB": first.summed_mb}
            row |= {"refresh seconds": second.seconds, "pages downloaded again": host.page_downloads}
            row |= {"share": share, "target": REFRESH_TARGET, "met": share <= REFRESH_TARGET}
            yield Table(f"refresh-{site}", f"Refreshing an unchanged {site}", [row])

    def _best_peer(self, site: str, setting: Setting) -> tuple[list[Row], Row | None]:
        """Every configuration's run, and the fastest that finds enough pages."""
        tried: list[Row] = []
        best: tuple[Crawler, Row] | None = None
        for crawler in self._peers(setting):
            try:
                run = self._run(site, crawler, setting.latency_ms, timeout=best[1]["seconds"] if best else None)
            except TooSlow:
                run = {"crawler": crawler.name, "note": "stopped: slower than the best"}
            except Failed as failure:
                run = {"crawler": crawler.name, "note": f"failed: {str(failure).splitlines()[-1]}"}
            else:
                if run["found"] < QUALIFYING_SHARE:
                    run["note"] = "finds too few pages"
                elif not best or run["seconds"] < best[1]["seconds"]:
                    best = crawler, run
            tried.append(run)
        return tried, self._repeated(site, best[0], setting, best[1]) if best else None

    def _peers(self, setting: Setting) -> Iterator[Crawler]:
        for chosen in self.peers or PEERS:
            name, _, given = chosen.partition(":")
            for in_flight in [int(given)] if given else setting.peers_in_flight:
                command = partial(PEERS[name].command, self.cache / "peers", in_flight=in_flight)
                yield Crawler(f"{name}:{in_flight}", PEERS[name].title, command)

    def _repeated(self, site: str, crawler: Crawler, setting: Setting, scored: Row) -> Row:
        """The scored run, with the time of the fastest of several and the memory of the largest."""
        runs = [scored, *(self._run(site, crawler, setting.latency_ms, is_scored=False) for _ in range(self.runs - 1))]
        scored |= min(runs, key=lambda run: run["seconds"]) | {"summed_mb": max(run["summed_mb"] for run in runs)}
        return scored

    def _run(
        self, site: str, crawler: Crawler, latency_ms: int, timeout: float | None = None, is_scored: bool = True
    ) -> Row:
        progress(f"{site}, {latency_ms} ms: {crawler.name}")
        root = self._root(site)
        with serve(root, latency_ms) as host, TemporaryDirectory() as out:
            cost = measure(crawler.command(host.origin + START, Path(out)), timeout=timeout)
            figures = score(true_pages(MANUALS[site], root), saved_pages(Path(out))) if is_scored else {}
        run = {"site": site, "crawler": crawler.name, "title": crawler.title, "seconds": cost.seconds}
        run |= {"cpu_seconds": cost.cpu_seconds, "summed_mb": cost.summed_mb}
        return run | {"most_pages_in_flight": host.most_pages_in_flight} | figures

    def _root(self, site: str) -> Path:
        return self.cache / "sites" / site
