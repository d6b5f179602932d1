"""What the Markdown folders of `docs` and `mirror` share: names for files, and pages that link to each other."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, count
from urllib.parse import quote

from webtoskill import urls
from webtoskill.content.write.links import localize_markdown
from webtoskill.crawl.link_table import LinkTable, parts_by_source
from webtoskill.crawl.result import Result
from webtoskill.plan import Plan
from webtoskill.records.outcomes import Saved
from webtoskill.store import state

LONGEST_NAME = 100
# Coding agents load files of these names as instructions, and a site's text must never become one.
INSTRUCTION_STEMS = frozenset({"agents", "agent", "claude", "gemini", "qwen", "skill", "copilot-instructions"})


def is_instruction_file(name: str) -> bool:
    return name.lower().removesuffix(".md") in INSTRUCTION_STEMS


class Names:
    """Hands out file names that are free on every file system, also one that ignores case."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {name.lower() for name in taken}
        self._numbers: dict[str, Iterator[int]] = {}

    def take(self, *stems: str) -> str:
        """The first of these slugs that is free, else the last with a number."""
        cut = [stem[:LONGEST_NAME].strip("-") for stem in stems]
        cut = [f"{stem}-page" if is_instruction_file(stem) else stem for stem in cut]
        numbered = (f"{cut[-1]}-{number}" for number in self._numbers.setdefault(cut[-1], count(2)))
        usable = (f"{stem}.md" for stem in chain(cut, numbered) if not urls.RESERVED_ON_WINDOWS.fullmatch(stem))
        name = next(name for name in usable if name not in self._taken)
        self._taken.add(name)
        return name


def pages_by_source(result: Result) -> dict[str, list[Saved]]:
    """The saved pages of each final URL: several for a long document, and none for one that only repeats others."""
    pages: dict[str, list[Saved]] = {}
    for page in result.outcomes:
        if isinstance(page, Saved):
            pages.setdefault(page.part_of or page.final_url, []).append(page)
    return pages


class LinkedPages:
    """The text of a finished crawl's pages, with links that lead to each other's files."""

    def __init__(
        self, plan: Plan, result: Result, paths: Mapping[str, str], respell: Callable[[str], str] = str
    ) -> None:
        """`paths` has each page's file, by address. `respell` gives a second address to try for a link."""
        self._plan, self._paths, self._respell = plan, paths, respell
        anchors = {page.final_url: page.page.anchors for page in result.outcomes if isinstance(page, Saved)}
        targets = {urls.page_key(url): (url, anchors.get(url, {})) for url in paths}
        self._table = LinkTable(targets, result.site.aliases, {}, parts_by_source(result.outcomes))

    def markdown(self, url: str, image: Callable[[str], str] = str) -> str:
        folder = posixpath.dirname(self._paths[url])

        def local(link: str) -> str:
            if not (found := self._table.find(link) or self._table.find(self._respell(link))):
                return link
            target, _, slug = found
            return quote(posixpath.relpath(f"/{self._paths[target]}", f"/{folder}")) + "#" * bool(slug) + slug

        [page] = state.pages(self._plan.state, [urls.page_key(url)])
        return localize_markdown(page.markdown, local, image)
