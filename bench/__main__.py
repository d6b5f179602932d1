"""Runs the chosen parts one after another."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from bench.measure import PROJECT, Failed
from bench.report import Table, hardware, progress
from bench.ways import Generated
from bench.yardstick import Yardstick

ON_YARDSTICK = ("peers", "latency", "refresh")
PARTS = (*ON_YARDSTICK, "startup", "ways", "scale")
option = partial(click.option, show_envvar=True, show_default=True)


@click.command()
@option("--yardstick", envvar="YARDSTICK", type=click.Path(path_type=Path), help="The yardstick's folder.")
@option("--part", "parts", envvar="PARTS", type=click.Choice(PARTS), multiple=True, help="Default: all.")
@option("--site", "sites", envvar="SITES", multiple=True, help="The yardstick's sites. Default: each part's own.")
@option(
    "--peer",
    "peers",
    envvar="PEERS",
    multiple=True,
    help="crawl4ai-http, crawl4ai-browser or skill-seekers, then :CONCURRENCY. Default: each at 16, 5 and 1.",
)
@option("--runs", envvar="RUNS", default=3, help="Runs of the product and of the best peer; the fastest counts.")
@option("--pages", envvar="PAGES", default=1000, help="Pages of the large generated site; scale adds ten times that.")
@option("--seed", envvar="SEED", default=1, help="Of the generated sites.")
@option("--out", type=click.Path(path_type=Path), default=PROJECT / "output" / "bench", show_default="output/bench")
def main(
    yardstick: Path | None,
    parts: tuple[str, ...],
    sites: tuple[str, ...],
    peers: tuple[str, ...],
    runs: int,
    pages: int,
    seed: int,
    out: Path,
) -> None:
    """Measure WebToSkill. Prints Markdown tables, and writes each as JSON. A variable may hold several words."""
    generated = Generated(pages, seed)
    known: dict[str, Callable[[], Iterator[Table]]] = {
        "startup": generated.startup,
        "ways": generated.ways,
        "scale": generated.scale,
    }
    if yardstick:
        folder = yardstick.expanduser().resolve()
        real = Yardstick(folder.parent if folder.is_file() else folder, runs)
        if not (real.folder / "yardstick").is_file():
            raise click.ClickException(f"There is no yardstick in {yardstick}; name its folder with YARDSTICK=PATH.")
        known["peers"] = partial(real.compare, sites, peers)
        known["latency"] = partial(real.latency, sites)
        known["refresh"] = partial(real.refresh, sites)
    elif absent := [part for part in parts or PARTS if part in ON_YARDSTICK]:
        sentence = f"The yardstick is absent, so {', '.join(absent)} cannot run; name its folder with YARDSTICK=PATH."
        if parts:
            raise click.ClickException(sentence)
        progress(sentence)

    click.echo(f"Measured on {hardware()}.\n")
    failures = []
    for part in parts or [part for part in PARTS if part in known]:
        try:
            for table in known[part]():
                table.save(out)
                click.echo(table.markdown())
        except Failed as failure:
            failures.append(f"{part} failed: {failure}")
    if failures:
        raise click.ClickException("\n".join(failures))


main()
