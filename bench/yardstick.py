"""The parts that need the yardstick: real manuals on loopback, a scorer, and the two peers."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import WEBTOSKILL, Command, Failed, measure
from bench.report import Row, Table, progress

SPEED_TARGETS = {"mkdocs": 2, "vitepress": 2, "docusaurus": 2, "handbook-zh": 2, "postgres": 5, "python": 5}
# The usual winners come first, so that the others are stopped early.
PEERS = [f"{peer}:{pages}" for peer in ("crawl4ai-http", "skill-seekers", "crawl4ai-browser") for pages in (16, 5, 1)]
QUALIFYING_SHARE = 0.9
QUALITY = ("found", "faithful", "code", "images")
LATENCY_MS = 50
PRODUCT: Command = (WEBTOSKILL, "skill", "{url}", "--task-dir", "{out}")


@dataclass(frozen=True)
class Yardstick:
    folder: Path
    runs: int

    def compare(self, sites: Sequence[str], peers: Sequence[str]) -> Iterator[Table]:
        measure([self.folder / "peers" / "install"])
        summary = []
        for site in sites or SPEED_TARGETS:
            product = self._repeated(site, "WebToSkill", PRODUCT, self._run(site, "WebToSkill", PRODUCT))
            tried, peer = self._race(site, peers or PEERS)
            row = {"site": site, "pages": product["pages"], "seconds": product["seconds"]}
            if peer:
                ratio, target = peer["seconds"] / product["seconds"], SPEED_TARGETS.get(site)
                row |= {"best peer": peer["crawler"], "its seconds": peer["seconds"], "times faster": ratio}
                row |= {"target": target, "met": target and ratio >= target}
                row |= {name: f"{product.get(name, '-')} / {peer.get(name, '-')}" for name in QUALITY}
            else:
                row |= {"best peer": "none qualifies"} | {name: product.get(name) for name in QUALITY}
            summary.append(row | {"summed MB": product["summed_mb"]})
            shown = ("crawler", "seconds", "cpu_seconds", "summed_mb", *QUALITY, "note")
            rows = [{name: run.get(name) for name in shown} for run in (product, *tried)]
            yield Table(f"peers-{site}", f"Every run on {site}", rows, {"product": product, "peer": peer})
        yield Table("peers", "Against the best peer (quality: WebToSkill / peer)", summary)

    def latency(self, sites: Sequence[str]) -> Iterator[Table]:
        for site in sites or ["postgres"]:
            run = self._run(site, "WebToSkill, with latency", PRODUCT, "--latency-ms", LATENCY_MS)
            ratio = run["seconds"] / (run["pages"] * LATENCY_MS / 1000)
            row = {name: run[name] for name in ("pages", "seconds", "found", "most_pages_in_flight")}
            row |= {f"times pages × {LATENCY_MS} ms": ratio, "target": 1.15, "met": ratio <= 1.15}
            yield Table(f"latency-{site}", f"{site} with {LATENCY_MS} ms of latency", [row], run)

    def refresh(self, sites: Sequence[str]) -> Iterator[Table]:
        for site in sites or ["python"]:
            with TemporaryDirectory() as scratch:
                first, second = (
                    self._run_in(Path(scratch), site, f"WebToSkill, {name}", PRODUCT, "--no-score")
                    for name in ("first run", "refresh")
                )
            share = second["seconds"] / first["seconds"]
            row = {"first seconds": first["seconds"], "summed MB": first["summed_mb"]}
            row |= {"refresh seconds": second["seconds"], "pages downloaded again": second["page_downloads"]}
            row |= {"share": share, "target": 1 / 3, "met": share <= 1 / 3}
            yield Table(f"refresh-{site}", f"Refreshing an unchanged {site}", [row])

    def _race(self, site: str, peers: Sequence[str]) -> tuple[list[Row], Row | None]:
        """Every configuration's run, and the fastest that finds enough pages."""
        tried: list[Row] = []
        best: Row | None = None
        for name in peers:
            limit = ("timeout", "--verbose", "--kill-after=5", best["seconds"]) if best else ()
            try:
                run = self._run(site, name, (*limit, *self._peer(name)))
            except Failed as failure:
                is_slower = best and "timeout: sending signal" in str(failure)
                run = {"crawler": name, "note": "stopped: slower than the best" if is_slower else f"failed: {failure}"}
            else:
                if run["found"] < QUALIFYING_SHARE:
                    run["note"] = "finds too few pages"
                elif not best or run["seconds"] < best["seconds"]:
                    best = run
            tried.append(run)
        return tried, best and self._repeated(site, best["crawler"], self._peer(best["crawler"]), best)

    def _repeated(self, site: str, name: str, command: Command, scored: Row) -> Row:
        """The scored run, with the time of the fastest of several and the memory of the largest."""
        runs = [scored, *(self._run(site, name, command, "--no-score") for _ in range(self.runs - 1))]
        scored |= min(runs, key=lambda run: run["seconds"]) | {"summed_mb": max(run["summed_mb"] for run in runs)}
        return scored

    def _peer(self, name: str) -> Command:
        peer, _, concurrency = name.partition(":")
        program = ("crawl4ai", peer.removeprefix("crawl4ai-")) if peer.startswith("crawl4ai-") else (peer,)
        return (self.folder / "peers" / program[0], *program[1:], "{url}", "{out}", concurrency or 1)

    def _run(self, site: str, name: str, command: Command, *options: object) -> Row:
        with TemporaryDirectory() as scratch:
            return self._run_in(Path(scratch), site, name, command, *options)

    def _run_in(self, scratch: Path, site: str, name: str, command: Command, *options: object) -> Row:
        progress(f"{site}: {name}")
        harness = (self.folder / "yardstick", "run", site, "--out", scratch / "out", *options, "--")
        try:
            cost = measure((*harness, *command), children_only=True)
        except Failed as failure:
            log = scratch / "out.log"
            lines = log.read_text(errors="replace").strip().splitlines() if log.exists() else []
            stopped = [line for line in lines if "timeout: sending signal" in line]
            raise Failed((stopped or lines or str(failure).splitlines())[-1]) from None
        figures: Row = json.loads(cost.stdout)
        del figures["out"]
        return figures | {"crawler": name, "summed_mb": cost.summed_mb}
