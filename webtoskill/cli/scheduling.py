"""`schedule`: many skills, built on scrapyd nodes."""

from pathlib import Path

import click

from webtoskill.cli import main
from webtoskill.cli.options import FILE


@main.command()
@click.argument("sites", type=FILE)
@click.argument("more_nodes", metavar="", nargs=-1)
@click.option(
    "--node",
    "nodes",
    metavar="URL...",
    multiple=True,
    envvar="WEBTOSKILL_NODES",
    help="scrapyd nodes. Default: $WEBTOSKILL_NODES, else http://127.0.0.1:6800/.",
)
@click.option("--wait", is_flag=True, help="Wait for the jobs, print each one's zip, and fail if any job did.")
def schedule(sites: Path, more_nodes: tuple[str, ...], nodes: tuple[str, ...], wait: bool) -> None:
    """Send a job to scrapyd for each site in a TOML file.

    Each table in SITES has a url and any of skill's options. Prints a line for each job, with tabs between its
    state, its site, its node, and its id, zip or error.
    """
    from webtoskill.scheduling import jobs, site_list
    from webtoskill.scheduling.node import LOCAL, Node

    if more_nodes and not nodes:
        raise click.UsageError("Give one site list, and put --node before the nodes.")

    def show(job: jobs.Job, err: bool = False) -> None:
        state = "failed" if job.error else "done" if job.zip else "queued"
        columns = state, job.site.label, job.node.url, job.error or job.zip or job.id
        click.echo("\t".join("".join(c if c.isprintable() else " " for c in text) for text in columns), err=err)

    chosen = [Node.parse(address) for address in (*nodes, *more_nodes) or (LOCAL,)]
    sent = []
    for job in jobs.submit(site_list.read(sites), chosen):
        sent.append(job)
        show(job, err=wait and not job.error)
    for job in jobs.as_finished([job for job in sent if wait and not job.error]):
        show(job)
    if failed := sum(bool(job.error) for job in sent):
        raise click.ClickException(f"{failed} of {len(sent)} jobs failed; each one's line gives the cause.")
