"""The URL list: UTF-8, one address a line."""

import re
from collections.abc import Iterable
from pathlib import Path

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.store import files

_COMMENT = re.compile(r"(^|\s)#.*")
_SEVERAL = re.compile(r"\s|[,;，；]https?://")


def read(path: Path) -> list[str]:
    """The cleaned addresses in order, each once."""
    return list(dict.fromkeys(map(urls.from_user, read_as_typed(path))))


def read_as_typed(path: Path) -> list[str]:
    """The addresses with their logins, once each is known to be valid. Blank lines and `#` comments are skipped."""
    found = []
    for number, line in enumerate(files.read_text(path).split("\n"), 1):
        if not (address := _COMMENT.sub("", line.lstrip("\ufeff")).strip()):
            continue
        if _SEVERAL.search(address):
            raise WebToSkillError(f"{path}, line {number}: expected one address alone; write a space in one as %20.")
        try:
            urls.from_user(address)
        except WebToSkillError as error:
            raise WebToSkillError(f"{path}, line {number}: {error}") from None
        found.append(address + urls.ROUTE_COMMENT * line.rstrip().endswith(urls.ROUTE_COMMENT))
    if not found:
        raise WebToSkillError(f"{path} lists no addresses; put one on each line.")
    return found


def dump(addresses: Iterable[str]) -> str:
    return "".join(f"{url}{urls.ROUTE_COMMENT * ('#' in url and urls.clean(url) != url)}\n" for url in addresses)


def write(path: Path, addresses: Iterable[str]) -> None:
    files.write(path, dump(addresses))
