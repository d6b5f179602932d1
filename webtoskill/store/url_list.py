"""The URL list: UTF-8, one address a line."""

import re
from collections.abc import Iterable
from pathlib import Path

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.store import files


def read(path: Path) -> list[str]:
    """The cleaned addresses in order, each once. Blank lines and `#` comments are skipped."""
    found = []
    for number, line in enumerate(files.read_text(path).split("\n"), 1):
        if not (address := re.sub(r"(^|\s)#.*", "", line.lstrip("\ufeff")).strip()):
            continue
        if re.search(r"\S\s+\S|[,;，；]https?://", address):
            raise WebToSkillError(f"{path}, line {number}: expected one address alone; write a space in one as %20.")
        try:
            found.append(urls.from_user(address))
        except WebToSkillError as error:
            raise WebToSkillError(f"{path}, line {number}: {error}") from None
    if not found:
        raise WebToSkillError(f"{path} lists no addresses; put one on each line.")
    return list(dict.fromkeys(found))


def dump(addresses: Iterable[str]) -> str:
    return "".join(f"{url}\n" for url in addresses)


def write(path: Path, addresses: Iterable[str]) -> None:
    files.write(path, dump(addresses))
