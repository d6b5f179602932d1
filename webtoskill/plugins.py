"""Finds the code that a profile names, in the folders of `webtoskill.platforms`.

It is loaded by name, as Scrapy loads the components that its settings name, so a site pays only for its own platform.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module, resources
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from webtoskill.content.dom.document import Document
    from webtoskill.platforms.base import Platform

_PACKAGE = "webtoskill.platforms"
RepairStep = Callable[["Document"], None]


def source_names() -> list[str]:
    """The values that a profile's `source` may have."""
    return list(_files_named("source.py"))


def step_names() -> list[str]:
    """The values that a profile's `steps` may have."""
    return [name for folder in _files_named("repairs.py") for name in _steps_in(folder)]


@cache
def source(name: str) -> "Platform":
    return cast("Platform", import_module(f"{_PACKAGE}.{name}.source").PLATFORM)


@cache
def repair_step(name: str) -> RepairStep:
    """A step's name starts with the name of its folder, as in `feishu-blocks`."""
    return _steps_in(name.partition("-")[0])[name]


def browser_scripts() -> list[str]:
    """The text of every platform's browser script."""
    return [file.read_text("utf-8") for file in _files_named("browser.js").values()]


def _steps_in(folder: str) -> dict[str, RepairStep]:
    return dict(import_module(f"{_PACKAGE}.{folder}.repairs").STEPS)


def _files_named(name: str) -> dict[str, Traversable]:
    """Each platform's file of this name, by folder."""
    folders = sorted(resources.files(_PACKAGE).iterdir(), key=lambda folder: folder.name)
    return {folder.name: folder / name for folder in folders if (folder / name).is_file()}
