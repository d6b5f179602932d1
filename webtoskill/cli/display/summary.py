"""What a run saved, failed and skipped, in a few lines."""

from collections.abc import Iterator
from pathlib import Path

import click

from webtoskill import urls
from webtoskill.cli.display.progress import say
from webtoskill.crawl.coverage import counted, dead_links, gaps
from webtoskill.crawl.result import Result
from webtoskill.plan import Plan
from webtoskill.portable.text import clip, printable
from webtoskill.profiles import is_for_other_hosts
from webtoskill.records.outcomes import Duplicate, Failed, Saved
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
        _show_changes(result.changes, plan.task.path if plan.task else plan.crawl.path)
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
    show_conversion(plan, result)
    unlinked = [page.final_url for page in saved if urls.page_key(page.final_url) in result.site.unlinked_runs]
    _show_pages(plan, "No longer linked or listed, kept for now", unlinked)
    _show_pages(plan, "Listed by the site but not saved", result.site.listed_but_missing)
    if plan.task and result.waited_on_network:
        say("Most of the time went to waiting for the site. If it is yours or allows it, --parallel 8 is far faster.")
    if plan.task and not plan.discover:
        say("The URLs were saved as given; --discover would take each one's whole manual.")
        if plan.options.include or plan.options.exclude or plan.options.max_pages < len(plan.urls):
            say("--include, --exclude and --max-pages choose among discovered pages, so they had no effect.")
    show_notes(result)


def show_conversion(plan: Plan, result: Result) -> None:
    """What the saved pages lack, and which of the user's selectors found nothing."""
    saved = [page for page in result.outcomes if isinstance(page, Saved)]
    lossy = [f"{page.url}: {page.page.lost_words}" for page in saved if page.page.lost_words]
    _show_pages(plan, "Lost words in conversion", lossy)
    cleaned = [f"{url}: {words} words more than usual" for url, words in result.unusual_removals.items()]
    _show_pages(plan, "Much removed as boilerplate", cleaned)
    if lossy or cleaned:
        task_dir = f" --task-dir {plan.task.path}" if plan.task else ""
        say(f"`webtoskill explain URL{task_dir}` shows what is gone; --keep CSS keeps it.")
    if plan.options.selector or plan.options.profile:
        _show_pages(plan, "Fell back", [f"{page.url}: {page.page.notes[0]}" for page in saved if page.page.notes])
    if plan.options.profile and is_for_other_hosts(plan.options.profile, [page.final_url for page in saved]):
        say(f"{plan.options.profile} was not used, because no page is on one of its hosts.")
    if plan.images and result.done and (failed := result.done["images_failed"]):
        say(f"{counted(failed, 'image')} could not be saved; the web address is linked instead.")


def _show_changes(changes: Changes, folder: Path) -> None:
    """The counts and the first titles. Stale pages are shown with the failures."""
    kinds = [(kind, listed) for kind, listed in by_kind(changes) if kind != "stale"]
    say(f"Since the last run: {', '.join(f'{len(listed)} {kind}' for kind, listed in kinds)}.")
    for kind, listed in kinds:
        for change in listed[:NAMED_CHANGES]:
            say(f"  {kind.title()}: {clip(change['title'], LONGEST_TITLE)}  {change['url']}")
    if any(listed[NAMED_CHANGES:] for _, listed in kinds):
        say(f"  `webtoskill changes {folder}` shows more.")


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
    """Prints each discovered page under the sections that lead to it, or else the URLs as they were given."""
    click.echo(printable("\n".join(_tree(result) if plan.discover else plan.urls)))
    show_listing(plan, result)


def _tree(result: Result) -> Iterator[str]:
    shown: list[str] = []
    for outcome in result.outcomes:
        if not isinstance(outcome, Saved):
            yield f"{outcome.url}  ({outcome if isinstance(outcome, Failed) else 'skipped'})"
            continue
        key = urls.page_key(outcome.final_url)
        trail = result.site.trails.get(key, [])
        for depth, section in enumerate(trail):
            if shown[: depth + 1] != trail[: depth + 1]:
                yield "  " * depth + section
        yield f"{'  ' * len(trail)}{outcome.page.title}  {outcome.final_url}"
        shown = [*trail, result.site.labels.get(key, outcome.page.title)]


def _coverage_notes(result: Result) -> Iterator[str]:
    if excluded := result.site.robots_excluded:
        yield f"robots.txt excludes {counted(excluded, 'page')}."
    yield from gaps(result.site, result.outcomes)
    yield from result.site.limits


def _show_pages(plan: Plan, heading: str, lines: list[str]) -> None:
    if lines:
        where = "" if plan.route else f", in {plan.crawl.log}"  # `docs` and `mirror` keep no log
        more = [f"and {len(lines) - EXAMPLES} more{where}"] if lines[EXAMPLES:] else []
        say("\n  ".join([f"{heading} ({len(lines)}):", *lines[:EXAMPLES], *more]))
