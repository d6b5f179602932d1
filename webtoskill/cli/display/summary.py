"""What a run saved, failed and skipped, in a few lines."""

from collections.abc import Iterator

import click

from webtoskill import urls
from webtoskill.cli.display.progress import say
from webtoskill.crawl.coverage import counted, dead_links, gaps
from webtoskill.crawl.result import Result
from webtoskill.items import Duplicate, Failed, Saved
from webtoskill.plan import Plan
from webtoskill.portable.text import clip, printable
from webtoskill.store.changes import Changes, by_kind

EXAMPLES = 5
NAMED_CHANGES = 3  # of each kind
LONGEST_TITLE = 80
MOST_HOSTS = 20


def show_summary(plan: Plan, result: Result) -> None:
    done = result.done
    assert done
    dead = {item.url for item in dead_links(result.site, result.outcomes)}
    failed = [item for item in result.outcomes if isinstance(item, Failed) and item.url not in dead]
    say(
        f"Saved {counted(done['succeeded'], 'page')} and {counted(done['images'], 'image')}; {len(failed)} failed, "
        f"{done['skipped_pages_after_timeout_stop']} skipped, {counted(done['duplicate_final_urls'], 'duplicate')}."
    )
    if result.changes and result.changes["is_refresh"]:
        _show_changes(result.changes)
    if done.get("stopped_by_consecutive_refusals"):
        say("The crawl stopped because the site refused several pages in a row; run it again later to continue.")
    if done["stopped_by_consecutive_timeouts"]:
        say(f"The crawl stopped after {done['max_consecutive_timeouts']} timeouts in a row; run it again later.")
    saved = [page for page in result.outcomes if isinstance(page, Saved)]
    _show_pages(plan, "Failed", [f"{item.url}: {item}" for item in failed])
    _show_pages(plan, "Dead links, to pages that the site does not have", sorted(dead))
    repeats = [f"{item.url}: {item.detail}" for item in result.outcomes if isinstance(item, Duplicate) and item.detail]
    _show_pages(plan, "Left out", repeats)
    _show_pages(plan, "Stale, kept from the last run", [f"{page.url}: {page.stale}" for page in saved if page.stale])
    _show_pages(plan, "Partial, may be incomplete", [page.url for page in saved if page.partial])
    lossy = [f"{page.url}: {page.page.lost_words}" for page in saved if page.page.lost_words]
    _show_pages(plan, "Lost words in conversion", lossy)
    cleaned = [f"{url}: {words} words more than usual" for url, words in result.unusual_removals.items()]
    _show_pages(plan, "Much removed as boilerplate", cleaned)
    if plan.task and (lossy or cleaned):
        say(f"`webtoskill explain URL --task-dir {plan.task.path}` shows what is gone; --keep CSS keeps it.")
    if plan.options.selector or plan.options.profile:
        _show_pages(plan, "Fell back", [f"{page.url}: {page.page.notes[0]}" for page in saved if page.page.notes])
    unlinked = [page.final_url for page in saved if urls.page_key(page.final_url) in result.site.unlinked_runs]
    _show_pages(plan, "No longer linked or listed, kept for now", unlinked)
    _show_pages(plan, "Listed by the site but not saved", result.site.listed_but_missing)
    if done["images_failed"]:
        say(f"{counted(done['images_failed'], 'image')} could not be saved; the web address is linked instead.")
    if plan.task and result.waited_on_network:
        say("Most of the time went to waiting for the site. If it is yours or allows it, --parallel 8 is far faster.")
    if plan.task and not plan.discover:
        say("The URLs were saved as given; --discover would take each one's whole manual.")
    show_notes(result)


def _show_changes(changes: Changes) -> None:
    """The counts and the first titles. Stale pages are shown with the failures."""
    kinds = [(kind, listed) for kind, listed in by_kind(changes) if kind != "stale"]
    say(f"Since the last run: {', '.join(f'{len(listed)} {kind}' for kind, listed in kinds)}.")
    for kind, listed in kinds:
        for change in listed[:NAMED_CHANGES]:
            say(f"  {kind.title()}: {clip(change['title'], LONGEST_TITLE)}  {change['url']}")
    if any(listed[NAMED_CHANGES:] for _, listed in kinds):
        say("  `webtoskill changes TASK_DIR` shows more.")


def show_listing(plan: Plan, result: Result) -> None:
    say(f"Listed {counted(len(result.outcomes) if plan.discover else len(plan.urls), 'URL')}.")
    show_notes(result)


def show_notes(result: Result) -> None:
    """What any command has to say about its run."""
    if refused := result.refused_hosts:
        say(f"Refused as not public: {', '.join(refused[:MOST_HOSTS])}; allow one with --allow-host.")
    for note in (*_coverage_notes(result), *result.warnings):
        say(note)


def show_tree(plan: Plan, result: Result) -> None:
    """Each page under the sections that lead to it."""
    shown: list[str] = []
    for outcome in result.outcomes:
        if not isinstance(outcome, Saved):
            click.echo(printable(f"{outcome.url}  ({outcome if isinstance(outcome, Failed) else 'skipped'})"))
            continue
        key = urls.page_key(outcome.final_url)
        trail = result.site.trails.get(key, [])
        for depth, section in enumerate(trail):
            if shown[: depth + 1] != trail[: depth + 1]:
                click.echo(printable("  " * depth + section))
        click.echo(printable(f"{'  ' * len(trail)}{outcome.page.title}  {outcome.final_url}"))
        shown = [*trail, result.site.labels.get(key, outcome.page.title)]
    if not plan.discover:
        click.echo("\n".join(plan.urls))
    show_listing(plan, result)


def _coverage_notes(result: Result) -> Iterator[str]:
    if excluded := result.site.robots_excluded:
        yield f"robots.txt excludes {counted(excluded, 'page')}."
    yield from gaps(result.site, result.outcomes)
    yield from result.site.limits


def _show_pages(plan: Plan, heading: str, lines: list[str]) -> None:
    if lines:
        more = [f"and {len(lines) - EXAMPLES} more, in {plan.crawl.log}"] if lines[EXAMPLES:] else []
        say("\n  ".join([f"{heading} ({len(lines)}):", *lines[:EXAMPLES], *more]))
