"""The `webtoskill` command. Each module here adds its commands, and imports its work only when one runs."""

import errno
import importlib
import io
import os
import pkgutil
import sys

import click

from webtoskill import __version__
from webtoskill.errors import WebToSkillError, explain
from webtoskill.portable.text import printable


class _Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if "://" in args[0]:  # click's own message would repeat it, with any login
            raise click.UsageError("Put a command before the address, as in `webtoskill skill URL`.", ctx)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        if sys.getfilesystemencoding() == "ascii":
            # Chinese in an argument, a path or a worker's would be lost, and only a new interpreter can change that.
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
        try:
            return super().invoke(ctx)
        except (WebToSkillError, OSError) as error:
            if isinstance(error, OSError) and error.errno == errno.EPIPE:
                raise
            raise click.ClickException(printable(explain(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="webtoskill")
def main() -> None:
    """Turn public online documentation into an Agent Skill."""


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
