"""`make deploy`: packs this copy of the project as an egg and sends it to scrapyd nodes."""

import io
import py_compile
import time
import zipfile
from contextlib import suppress
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from webtoskill import __version__
from webtoskill.errors import WebToSkillError
from webtoskill.scheduling.node import LOCAL, PROJECT, Node, NodeDown

PACKAGES = ("webtoskill", "spiders_config")
_SETTINGS = '''"""scrapyd puts the egg last on the path, where a copy installed on the node would hide it."""

import os
import sys

sys.path.insert(0, os.path.dirname(__file__))

from webtoskill.settings import *
'''


def egg() -> bytes:
    """Made here because setuptools would write into the source tree, and could not add the settings module above."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("EGG-INFO/PKG-INFO", f"Metadata-Version: 2.1\nName: {PROJECT}\nVersion: {__version__}\n")
        archive.writestr("EGG-INFO/entry_points.txt", "[scrapy]\nsettings = deployed_settings\n")
        archive.writestr("deployed_settings.py", _SETTINGS)
        for package in PACKAGES:
            root = Path(str(resources.files(package)))
            for file in sorted(root.rglob("*")):
                name = file.relative_to(root.parent)
                if not any(part == "__pycache__" or part.startswith(".") for part in name.parts):
                    archive.write(file, name)
                    if file.suffix == ".py":
                        archive.writestr(f"{name.as_posix()}c", _compiled(file, name))
    return packed.getvalue()


def _compiled(file: Path, name: Path) -> bytes:
    """Python caches nothing for a zip, so every job and worker would compile anew. Another version ignores this."""
    with TemporaryDirectory() as scratch:
        target, mode = Path(scratch, "module.pyc"), py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(str(file), str(target), str(name), doraise=True, invalidation_mode=mode)
        return target.read_bytes()


def deploy(node: Node, version: str, content: bytes) -> None:
    try:
        node.add_version(version, content)
    except NodeDown:
        raise
    except WebToSkillError:
        # scrapyd keeps an egg that it could not load, and would run the next jobs from it.
        with suppress(WebToSkillError):
            node.delete_version(version)
        raise


@click.command()
@click.argument("addresses", metavar="[NODE]...", nargs=-1, envvar="NODE")
def main(addresses: tuple[str, ...]) -> None:
    """Send the project to each NODE, or to the local one."""
    version, content = str(int(time.time())), egg()
    failures = []
    for address in addresses or (LOCAL,):
        try:
            deploy(node := Node.parse(address), version, content)
            click.echo(f"Deployed version {version} to {node.url}")
        except WebToSkillError as error:
            failures.append(str(error))
    if failures:
        raise click.ClickException("\n".join(failures))


if __name__ == "__main__":
    main()
