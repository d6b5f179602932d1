"""The package's own files that go into skills. They may sit inside a zipped egg."""

from importlib.resources import files

_LAUNCHER = '''#!/usr/bin/env python3
"""Runs portable/{module}.py; see --help."""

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
    modules = sorted(files("webtoskill.portable").iterdir(), key=lambda module: module.name)
    copies = {f"scripts/portable/{file.name}": file.read_bytes() for file in modules if file.name.endswith(".py")}
    commands = ("search_index", "fetch_rendered_html")
    return {f"scripts/{name}.py": _LAUNCHER.format(module=name).encode() for name in commands} | copies
