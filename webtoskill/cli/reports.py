"""`validate`, `outline` and `changes`: reports on a finished crawl."""

import json
from pathlib import Path

import click

from webtoskill.cli import main
from webtoskill.cli.options import FILE, FOLDER, short_lived

index_option = click.option("--index", required=True, type=FILE, help="The crawl's index.jsonl.")


@main.command()
@index_option
@short_lived
def validate(index: Path) -> None:
    """Check that a crawl is whole, and report what failed."""
    from webtoskill.outputs.validate import validate

    report = validate(index)
    click.echo(json.dumps(report, ensure_ascii=False))
    if report["status"] == "error":
        raise click.ClickException(report["errors"][0])


@main.command()
@index_option
@short_lived
def outline(index: Path) -> None:
    """Print an even sample of at most 60 of a crawl's pages, guides first, with their main headings."""
    from webtoskill.outputs.outline import outline

    click.echo(json.dumps(outline(index), ensure_ascii=False))


@main.command()
@click.argument("task_dir", type=FOLDER)
@click.option("--format", "form", type=click.Choice(["markdown", "json"]), default="markdown", show_default=True)
def changes(task_dir: Path, form: str) -> None:
    """Print what the last accepted refresh changed."""
    from webtoskill.outputs.changes import as_markdown
    from webtoskill.store.changes import read

    found = read(task_dir)
    click.echo(json.dumps(found, ensure_ascii=False) if form == "json" else as_markdown(found))
