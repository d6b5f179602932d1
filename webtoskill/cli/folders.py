"""`docs` and `mirror`: part of a site as a folder of Markdown."""

from pathlib import Path
from typing import Any

import click

from webtoskill.cli import main
from webtoskill.cli.options import FOLDER, ignore_robots_option, page_options


@main.command()
@click.argument("url")
@click.option("--output-dir", type=FOLDER, help="Default: docs/fetched/<domain-slug>.")
@click.option("--lang", default="", metavar="CODE", help="en, ua, both or another code. Default: the start page's.")
@click.option(
    "--scope",
    type=click.Choice(["path-prefix", "same-domain"]),
    default="path-prefix",
    show_default=True,
    help="Links in the start URL's directory, or anywhere on its host.",
)
@click.option("--depth", type=click.IntRange(1, 2), default=1, show_default=True, help="How many links away to go.")
@click.option("--max-pages", type=click.IntRange(1), default=30, metavar="N", help="With the start page. Default: 30.")
@click.option("--parallel", type=click.IntRange(1, 5), default=1, show_default=True, help="Pages in flight.")
@click.option("--select", multiple=True, metavar="LINKS", help="1,3,5-8, all or none. Give it again for depth 2.")
@click.option("--follow-redirect", is_flag=True, help="Follow a start page to another host.")
@click.option("--existing", type=click.Choice(["overwrite", "merge", "new"]), help="If the folder has Markdown.")
@page_options
@ignore_robots_option
def docs(
    url: str,
    output_dir: Path | None,
    lang: str,
    scope: str,
    depth: int,
    select: tuple[str, ...],
    follow_redirect: bool,
    existing: str | None,
    **given: Any,
) -> None:
    """Save the section at URL as a Markdown collection.

    On a terminal it lists the links found and asks which to take; elsewhere it takes all.
    """
    from webtoskill import urls
    from webtoskill.cli.display.folders import show_collection
    from webtoskill.cli.display.progress import Progress, watched_run
    from webtoskill.cli.display.questions import Asker, check_selection
    from webtoskill.discovery.routes.section import SectionRoute
    from webtoskill.outputs.docs.folder import default_folder, has_markdown, languages_for, new_folder
    from webtoskill.outputs.docs.write import Writer
    from webtoskill.plan import Options
    from webtoskill.scratch import scratch_plan

    start, languages, progress = urls.from_user(url), languages_for(lang), Progress()
    for selection in select:
        check_selection(selection)
    asker, folder = Asker(select, follow_redirect, progress), output_dir or default_folder(start)
    if has_markdown(folder) and (existing := existing or asker.existing(folder)) == "new":
        folder = new_folder(folder)
    route = SectionRoute(depth, languages, scope == "same-domain", asker)
    with scratch_plan(url, Options.given(given), route=route.attach) as plan:
        result = watched_run(plan, progress)
        written = Writer(folder, plan, result, merge=existing == "merge").write(route.pages_by_language, route.failures)
    show_collection(folder, route, written, plan, result)


@main.command()
@click.argument("url")
@click.option("-o", "--output", type=FOLDER, default="output", show_default=True, help="The folder to write to.")
@click.option("-d", "--depth", type=click.IntRange(0), default=2, show_default=True, help="How many links away to go.")
@click.option("--max-pages", type=click.IntRange(1), default=50, metavar="N", help="With the start page. Default: 50.")
@click.option(
    "--delay", type=click.FloatRange(0, 3600), default=1, metavar="SECONDS", help="Between pages. Default: 1."
)
@page_options
@ignore_robots_option
def mirror(url: str, output: Path, depth: int, **given: Any) -> None:
    """Save the pages under URL as a flat folder of Markdown.

    A file that this command did not write, or that was edited since, is never overwritten.
    """
    from webtoskill.cli.display.folders import show_mirror
    from webtoskill.cli.display.progress import watched_run
    from webtoskill.discovery.routes.mirror import MirrorRoute
    from webtoskill.outputs.mirror import write_mirror
    from webtoskill.plan import Options
    from webtoskill.scratch import scratch_plan

    route = MirrorRoute(depth)
    with scratch_plan(url, Options.given(given), route=route.attach, images=False) as plan:
        result = watched_run(plan)
        names = write_mirror(output, plan, result, [page for _, page in route.pages])
    show_mirror(output, route, names, plan, result)
