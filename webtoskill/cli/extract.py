"""`extract`: one page, as JSON."""

from pathlib import Path
from typing import Any

import click

from webtoskill.cli import main
from webtoskill.cli.options import FILE, FOLDER, page_options

INLINE_CHARACTERS = 20_000


@main.command()
@click.argument("source", metavar="URL")
@click.option("--out-dir", type=FOLDER, default="output/extract", show_default=True, help="Where the files go.")
@click.option("--format", "form", type=click.Choice(["json", "markdown"]), default="json", help="Default: json.")
@click.option(
    "--max-chars",
    type=click.IntRange(0),
    metavar="N",
    help=f"Print at most this much of the text; 0 is all. Default: {INLINE_CHARACTERS} in JSON, else all.",
)
@click.option(
    "--engine",
    type=click.Choice(["auto", "web_fetch", "mineru"]),
    default="auto",
    help="web_fetch stays local; mineru sends even a private address or a file to that service. Default: auto.",
)
@click.option(
    "--mineru-timeout",
    type=click.FloatRange(0),
    default=600,
    metavar="SECONDS",
    help="How long to wait for MinerU. Default: 600.",
)
@click.option(
    "--difficult-domains",
    type=FILE,
    envvar="WEBTOSKILL_DIFFICULT_DOMAINS",
    show_envvar=True,
    help="More domains that go straight to MinerU, one a line.",
)
@page_options
def extract(
    source: str,
    out_dir: Path,
    form: str,
    max_chars: int | None,
    engine: str,
    mineru_timeout: float,
    difficult_domains: Path | None,
    **given: Any,
) -> None:
    """Print one page as Markdown, in JSON that says where it came from.

    URL may also be a PDF, an Office file or a page saved from a browser. It tries a plain request, then the local
    browser, then the MinerU service if MINERU_TOKEN is set. A failure prints the same JSON, with exit status 1.
    """
    import json

    from webtoskill import extraction
    from webtoskill.cli.display.progress import say

    report = extraction.extract(source, extraction.Choices(out_dir, engine, mineru_timeout, difficult_domains, given))
    if form == "json":
        report.cut(INLINE_CHARACTERS if max_chars is None else max_chars)
        click.echo(json.dumps(report.as_json(), ensure_ascii=False, indent=2))
    else:
        report.cut(max_chars or 0)
        click.echo(report.markdown, nl=report.ok and not report.markdown.endswith("\n"))
        for note in report.notes:
            say(note)
    if not report.ok:
        raise SystemExit(1)
