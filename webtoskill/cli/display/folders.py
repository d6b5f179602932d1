"""The closing summaries of `docs` and `mirror`."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import click

from webtoskill.cli.display.progress import say
from webtoskill.cli.display.summary import show_conversion, show_notes
from webtoskill.crawl.coverage import counted
from webtoskill.crawl.result import Result
from webtoskill.discovery.refusals import Refusal
from webtoskill.discovery.routes.breadth_first import BreadthFirstRoute
from webtoskill.discovery.routes.section import SectionRoute
from webtoskill.outputs.docs.write import Written
from webtoskill.plan import Plan
from webtoskill.portable.text import printable
from webtoskill.records.outcomes import Duplicate


def show_collection(folder: Path, route: SectionRoute, written: Written, plan: Plan, result: Result) -> None:
    _list("Files", (f"{path}  {url}" for path, url in written.pages.items()))
    _list("Kept", written.kept)
    _list("Removed", written.removed)
    _list("Failed", (f"{url}: {why}" for url, why in route.failures.items()))
    _list("Skipped", (f"{refused.url}: {refused}" for refused in route.skipped))
    click.echo(printable("\n".join([f"{folder}/", *_tree(written)])))
    pages, images = counted(len(written.pages), "page"), counted(len(written.images), "image")
    click.echo(f"Saved {pages} and {images}; {len(route.failures)} failed.")
    for language in route.missing_languages:
        say(f"The site shows no {language} version of this page, and nothing is translated.")
    if not route.has_links and route.has_links_beside:
        say("Every link lies outside the start page's directory; --scope same-domain would take them.")
    elif not route.has_links:
        say("No links to other pages of the site were found.")
    _show_route_notes(route, plan, result)


def show_mirror(folder: Path, route: BreadthFirstRoute, names: Mapping[str, str], plan: Plan, result: Result) -> None:
    _list("Pages", (f"{url} -> {folder / name}" for url, name in names.items()))
    _list("Failed", (f"{url}: {why}" for url, why in route.failures.items()))
    _list("Skipped", (f"{refused.url}: {refused}" for refused in route.skipped))
    counts = f"{len(names)} fetched, {len(route.failures)} failed, {len(route.skipped)} skipped"
    click.echo(f"{counts}; {route.waiting} still queued.")
    if route.outside and not route.has_links:
        say("No link lies under the start page's path; to take its neighbours, start from their folder.")
    _show_route_notes(route, plan, result)


def _show_route_notes(route: BreadthFirstRoute, plan: Plan, result: Result) -> None:
    if route.waiting:
        say(f"The page limit was reached with {counted(route.waiting, 'link')} left; raise --max-pages for the rest.")
    if excluded := sum(refused.reason is Refusal.ROBOTS for refused in route.skipped):
        say(f"robots.txt excludes {counted(excluded, 'page')}; if the site is yours, pass --ignore-robots.")
    for outcome in result.outcomes:
        if isinstance(outcome, Duplicate) and outcome.detail:
            say(f"{outcome.url} was left out: {outcome.detail}.")
    for _, page in route.pages:
        if page.partial:
            say(f"{page.final_url} had not finished loading, so it may be incomplete.")
    show_conversion(plan, result)
    show_notes(result)


def _list(heading: str, lines: Iterable[str]) -> None:
    if listed := list(lines):
        click.echo(printable("\n  ".join([f"{heading} ({len(listed)}):", *listed])))


def _tree(written: Written) -> Iterator[str]:
    folders: dict[str, list[str]] = {}
    images = dict.fromkeys(f"{path.partition('/')[0]}/images/" for path in written.images)
    for path in (*written.indexes, *sorted([*written.pages, *written.kept]), *images):
        top, _, name = path.partition("/")
        folders.setdefault(f"{top}/" if name else top, []).extend(filter(None, [name]))
    for branch, trunk, top in _branches(sorted(folders)):
        yield branch + top
        yield from (trunk + twig + name for twig, _, name in _branches(folders[top]))


def _branches(names: list[str]) -> Iterator[tuple[str, str, str]]:
    for number, name in enumerate(names, 1):
        yield ("└── ", "    ", name) if number == len(names) else ("├── ", "│   ", name)
