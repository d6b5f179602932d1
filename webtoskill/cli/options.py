"""Options that several commands share."""

import gc
import os
from collections.abc import Callable
from functools import reduce, wraps
from pathlib import Path
from typing import Any

import click

Command = Callable[..., Any]


class _UserPath(click.Path):
    """Expands `~`, which a shell leaves alone in `--task-dir=~/skills` and inside quotes."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (pathlib raises for `~draft.txt`)


FILE = _UserPath(dir_okay=False, path_type=Path)
FOLDER = _UserPath(file_okay=False, path_type=Path)


def short_lived(command: Command) -> Command:
    """For a command that ends within moments. Looking for garbage would take a tenth of its time."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        gc.disable()
        try:
            command(**arguments)
        finally:
            gc.freeze()  # spares the last collection on the way out
            gc.enable()

    return run


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


allow_host_option = click.option(
    "--allow-host", metavar="HOST", multiple=True, help="Also allow this private host. Repeatable."
)
page_options = _together(
    click.option("--selector", metavar="CSS", help="The element that holds a page's content."),
    click.option("--drop", metavar="CSS", multiple=True, help="Elements to leave out. Repeatable."),
    click.option("--keep", metavar="CSS", multiple=True, help="Elements that no rule may remove. Repeatable."),
    click.option("--profile", type=FILE, help="A TOML profile for the site."),
    click.option(
        "--render",
        type=click.Choice(["auto", "always", "never"]),
        help="When to use the browser. Default: $WEBTOSKILL_RENDER, else auto.",
    ),
    allow_host_option,
    click.option(
        "--header",
        metavar="'NAME: VALUE'",
        multiple=True,
        help="Send this to the given URLs' origins only, such as a cookie. Repeatable; also from $WEBTOSKILL_HEADERS.",
    ),
)
ignore_robots_option = click.option("--ignore-robots", is_flag=True, help="For the site's owner: disregard robots.txt.")
target_option = click.option(
    "--target",
    type=click.Choice(["default", "claude-ai"]),
    default="default",
    help="claude-ai fits that uploader's limits of 200 files and 30 MB.",
)
skill_options = _together(
    click.option("--task-dir", type=FOLDER, help="The working folder. Default: output/<host and path>."),
    click.option("--name", help="The skill's name. Default: drafted from the site."),
    click.option("--metadata", type=FILE, help="A metadata file. Default: drafted from the site."),
    target_option,
    click.option("--install", is_flag=True, help="Also install the skill, as `webtoskill install` does."),
    click.option("--include", metavar="PATTERN", multiple=True, help="Take only addresses that match. Repeatable."),
    click.option("--exclude", metavar="PATTERN", multiple=True, help="Leave out addresses that match. Repeatable."),
    click.option("--max-pages", type=click.IntRange(1), metavar="N", help="Stop discovery here. Default: 50000."),
    click.option("--discover", is_flag=True, help="With several URLs, take each one's whole manual."),
    page_options,
    ignore_robots_option,
    click.option(
        "--parallel",
        type=click.IntRange(1, 16),
        metavar="N",
        help="Pages in flight, for a site that is yours or allows it. Default: 1.",
    ),
    click.option("--delay", type=click.FloatRange(0, 3600), metavar="SECONDS", help="Between requests. Default: 0."),
    click.option("--fresh", is_flag=True, help="Accept the site as it is now, even if it lost many pages."),
    click.option("--dry-run", is_flag=True, help="Show the pages that would be saved, and write nothing."),
    click.option("--debug", is_flag=True, help="Try five pages, in crawl-debug/."),
)
