"""`explain`."""

from typing import Any

import click

from webtoskill.cli import main
from webtoskill.cli.options import FOLDER, page_options


@main.command()
@click.argument("url")
@click.option("--task-dir", type=FOLDER, help="Use the page, the options and the findings of this crawl.")
@page_options
def explain(url: str, **given: Any) -> None:
    """Show what becomes of the page at URL, and why.

    Prints how the page was fetched, the element taken as its content, each removed block with its rule, and each
    link with its fate. Nothing is written.
    """
    from webtoskill import explanation
    from webtoskill.cli.display.explanation import lines
    from webtoskill.plan import Options
    from webtoskill.portable.text import printable

    for line in lines(explanation.explain(url, Options.given(given))):
        click.echo(printable(line))
