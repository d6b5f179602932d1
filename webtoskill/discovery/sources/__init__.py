"""Platforms that publish their contents or their text in a form of their own.

A profile's `source` names a module here, whose `SOURCE` is a `Source`.
"""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cache

from webtoskill.discovery.root import Steps
from webtoskill.discovery.sitemaps import Get
from webtoskill.errors import WebToSkillError
from webtoskill.items import MenuEntry, Reason


@dataclass(frozen=True)
class Directory:
    """All pages of a manual, in order, with cleaned addresses. Links and sitemaps then add nothing."""

    scope: str  # shown to the user
    menu: list[MenuEntry]
    is_ordered: bool = True  # false leaves order and nesting to the pages' own menus


class Unreadable(Exception):
    """A response holds no page. With the reason "needs a browser", one that was rendered is converted as it is."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason, self.detail = reason, detail


class Partial(str):
    """HTML that is known to lack some of its page."""


class Source:
    """An ordinary site, which has nothing of the kind."""

    is_never_one_page = False  # finding only the start page then means that discovery failed

    async def directory(self, url: str, html: str, get: Get) -> Directory | None:
        """From the start page as it was received. None leaves discovery to menus, links and sitemaps."""
        return None

    def root(self, url: str) -> Steps | None:
        """The manual's folder, where the address alone tells it."""
        return None

    async def page(self, url: str, html: str, get: Get) -> str:
        """The HTML to convert in place of what was received. A shell that is left as it is gets rendered.

        May raise `Unreadable`, or return a `Partial`.
        """
        return html


@cache
def named(name: str) -> Source:
    if not name:
        return Source()
    known = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    if name not in known:
        raise WebToSkillError(f"The profile names an unknown source, {name!r}; use one of {', '.join(known)}.")
    source: Source = importlib.import_module(f"{__name__}.{name}").SOURCE
    return source
