"""The package's own files that go into skills. They may sit inside a zipped egg."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

_COMMANDS = {"search_index": "search.command", "fetch_rendered_html": "fetch_rendered_html"}
_LAUNCHER = '''#!/usr/bin/env python3
"""Runs the module portable.{module}; see --help."""

import gc
import os
import sys

gc.disable()  # the process is too short-lived to gain from it
sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

from portable.{module} import main

status = main()
gc.freeze()  # nor is there a last collection on the way out
sys.exit(status)
'''


def is_launcher(path: str) -> bool:
    return path.rpartition("/")[0] == "scripts"


def template(path: str) -> str:
    return files("webtoskill.outputs.skill").joinpath(f"templates/{path}").read_text(encoding="utf-8")


def scripts() -> dict[str, bytes]:
    """The `portable` package and a launcher for each of its two commands, by path in the skill."""
    launchers = {f"scripts/{name}.py": _LAUNCHER.format(module=module).encode() for name, module in _COMMANDS.items()}
    return launchers | dict(_modules(files("webtoskill.portable"), "scripts/portable"))


def _modules(package: Traversable, path: str) -> Iterator[tuple[str, bytes]]:
    for entry in sorted(package.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _modules(entry, f"{path}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{path}/{entry.name}", entry.read_bytes()
