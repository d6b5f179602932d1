"""Runs the chosen parts one after another."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from bench.manuals.catalog import MANUALS
from bench.manuals.race import LATENCY, LOOPBACK, Race
from bench.measure import PROJECT, Failed
from bench.peers import PEERS
from bench.report import Table, hardware, progress
from bench.ways import Generated

RACES = ("loopback", "latency")
ON_MANUALS = (*RACES, "pace", "refresh")
PARTS = (*ON_MANUALS, "startup", "ways", "scale")
option = partial(click.option, show_envvar=True, show_default=True)


def _check_peers(context: click.Context, parameter: click.Parameter, peers: tuple[str, ...]) -> tuple[str, ...]:
    for name, colon, in_flight in (peer.partition(":") for peer in peers):
        if name not in PEERS or (colon and not in_flight.isdecimal()):
            raise click.BadParameter(f"name one of {', '.join(PEERS)}, as in crawl4ai-http or crawl4ai-http:16.")
    return peers


@click.command()
@option("--part", "parts", envvar="PARTS", type=click.Choice(PARTS), multiple=True, help="Default: all.")
@option("--site", "sites", envvar="SITES", type=click.Choice(MANUALS), multiple=True, help="Default: each part's own.")
@option(
    "--peer",
    "peers",
    envvar="PEERS",
    multiple=True,
    callback=_check_peers,
    help=f"{', '.join(PEERS)}; add :N to try only N pages in flight. Default: all.",
)
@option("--runs", envvar="RUNS", default=3, help="Runs of the product and of the best peer; the fastest counts.")
@option("--pages", envvar="PAGES", default=1000, help="Pages of the large generated site; scale adds ten times that.")
@option("--seed", envvar="SEED", default=1, help="Of the generated sites.")
@option(
    "--cache",
    envvar="CACHE",
    type=click.Path(path_type=Path),
    default="~/.cache/webtoskill-bench",
    help="Where the manuals and the peers are kept.",
)
@option("--out", type=click.Path(path_type=Path), default=PROJECT / "output" / "bench", show_default="output/bench")
def main(
    parts: tuple[str, ...],
    sites: tuple[str, ...],
    peers: tuple[str, ...],
    runs: int,
    pages: int,
    seed: int,
    cache: Path,
    out: Path,
) -> None:
    """Measure WebToSkill. Prints Markdown tables, and writes each as JSON. A variable may hold several words."""
    parts = parts or PARTS
    race, generated = Race(cache.expanduser().resolve(), sites, peers, runs), Generated(pages, seed)
    if set(parts) & set(ON_MANUALS):
        try:
            race.download(with_peers=bool(set(parts) & set(RACES)))
        except Failed as failure:
            raise click.ClickException(str(failure)) from None
        _leave_the_network()
    known: dict[str, Callable[[], Iterator[Table]]] = {
        "loopback": partial(race.compare, LOOPBACK),
        "latency": partial(race.compare, LATENCY),
        "pace": race.pace,
        "refresh": race.refresh,
        "startup": generated.startup,
        "ways": generated.ways,
        "scale": generated.scale,
    }

    click.echo(f"Measured on {hardware()}.\n")
    failures = []
    for part in parts:
        try:
            for table in known[part]():
                table.save(out)
                click.echo(table.markdown())
        except Failed as failure:
            failures.append(f"{part} failed: {failure}")
    if failures:
        raise click.ClickException("\n".join(failures))


def _leave_the_network() -> None:
    """Starts this command again where only loopback exists, since the manuals embed images from other hosts."""
    if os.environ.get("BENCH_IS_OFFLINE"):
        return
    unshare = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if shutil.which("unshare") and not subprocess.run([*unshare, "ip", "link", "set", "lo", "up"]).returncode:
        os.environ["BENCH_IS_OFFLINE"] = "1"
        os.execvp("unshare", [*unshare, "sh", "-c", 'ip link set lo up && exec "$@"', "-", *sys.orig_argv])
    progress("No network namespace could be made, so images on other hosts will be downloaded and timed too.")


main()
