"""`skill` and its first two stages."""

from pathlib import Path
from typing import Any

import click

from webtoskill.cli import main
from webtoskill.cli.options import FILE, FOLDER, allow_host_option, ignore_robots_option, skill_options


@main.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@skill_options
def skill(urls: tuple[str, ...], dry_run: bool, **given: Any) -> None:
    """Build a skill from the manual at URL.

    One URL stands for the whole manual that it belongs to; several are saved as given. Running again refreshes
    the skill, or continues an interrupted run. The last line printed is the zip's path.
    """
    from webtoskill.cli.display.progress import watched_run
    from webtoskill.cli.display.summary import show_summary, show_tree
    from webtoskill.plan import Options, Plan

    plan = Plan.skill(urls, Options.given(given))
    if dry_run:
        from dataclasses import replace
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as scratch:
            listing = Plan.prepare(urls, Path(scratch, "url-list.txt"), replace(plan.options, discover=plan.discover))
            show_tree(listing, watched_run(listing))
        return
    result = watched_run(plan)
    show_summary(plan, result)
    click.echo(result.zip)


@main.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@click.option("--out", type=FILE, required=True, help="The URL list to write.")
@allow_host_option
@ignore_robots_option
def prepare(urls: tuple[str, ...], out: Path, **given: Any) -> None:
    """Stage 1: list the pages of the manual at URL.

    Several URLs are only cleaned and listed, without any request.
    """
    from webtoskill.cli.display.progress import say, watched_run
    from webtoskill.cli.display.summary import show_listing
    from webtoskill.plan import Options, Plan
    from webtoskill.urls import shown

    plan = Plan.prepare(urls, out, Options.given(given))
    show_listing(plan, watched_run(plan))
    if any(shown(url) != url.strip() for url in urls):
        say("The list holds no login or token; for `crawl`, put the whole address in WEBTOSKILL_LOGINS.")
    click.echo(out)


@main.command()
@click.option("--url-list", type=FILE, required=True, help="One URL a line.")
@click.option("--out-dir", type=FOLDER, required=True, help="Where the index, the pages and the log go.")
@click.option("--debug", is_flag=True, help="Take only the first five URLs.")
@allow_host_option
def crawl(url_list: Path, out_dir: Path, **given: Any) -> None:
    """Stage 2: save the pages of a URL list."""
    from webtoskill.cli.display.progress import watched_run
    from webtoskill.cli.display.summary import show_summary
    from webtoskill.plan import Options, Plan

    plan = Plan.fetch_list(url_list, out_dir, Options.given(given))
    show_summary(plan, watched_run(plan))
    click.echo(plan.crawl.index)
