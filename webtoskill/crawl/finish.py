"""How a run ends: refused if it would spoil a good crawl, else published, counted and checked."""

from collections import Counter

from webtoskill import urls
from webtoskill.crawl.publish import publish
from webtoskill.crawl.run import Run
from webtoskill.errors import WebToSkillError
from webtoskill.items import Duplicate, Failed, Saved, Skipped
from webtoskill.store.crawl import RunDone


async def finish(run: Run, paths: dict[str, str], timeout_limit: int, refused_hosts: list[str]) -> RunDone:
    saved = run.ledger.all(Saved)
    wanted = {url for page in saved for url in page.page.images}
    changes = await publish(run, paths) if saved else {}

    kinds = Counter(map(type, run.ledger.outcomes.values()))
    done: RunDone = {
        "requested": kinds.total(),
        "attempted": kinds.total() - kinds[Skipped],
        "succeeded": kinds[Saved],
        "failed": kinds[Failed],
        "duplicate_final_urls": kinds[Duplicate],
        "max_consecutive_timeouts": timeout_limit,
        "stopped_by_consecutive_timeouts": run.stopped_by_timeouts,
        "skipped_pages_after_timeout_stop": kinds[Skipped],
        "partial": sum(page.partial for page in saved),
        "stale": sum(bool(page.stale) for page in saved),
        "lost_words": sum(bool(page.page.lost_words) for page in saved),
        "images": len(set(paths.values())),
        "images_failed": len(wanted) - len(paths),
        "robots_excluded": run.site.robots_excluded,
        "other_files": run.site.other_files,
        "limits": run.site.limits,
        "refused_hosts": refused_hosts,
        "debug": run.plan.options.debug,
    }
    done.update(changes)  # type: ignore[typeddict-item]
    if not saved:
        run.plan.crawl.replace_index([])
    elif not run.plan.options.debug and not run.plan.shares_state:
        run.state.prune(
            [url for url in wanted if url[:5] != "data:"], [urls.page_key(page.final_url) for page in saved]
        )
    run.log("run.done", **done)
    run.is_done = True
    if not saved:
        raise WebToSkillError(f"No page was saved, and {_usual_failure(run)}; see {run.plan.crawl.log}.")
    return done


def protect_last_crawl(run: Run) -> None:
    """Refuses a run that must not replace the one before it."""
    fresh, options = sum(not page.stale for page in run.ledger.all(Saved)), run.plan.options
    if run.previous and not fresh:
        raise WebToSkillError(
            f"No page could be read, and {_usual_failure(run)}; the last crawl was kept, so try again later."
        )
    # Counted, not matched: a site that only moved its pages has lost none. Nor has it lost what the options leave out.
    addresses = (row["url"] for row in run.previous.values())
    wanted = sum(
        urls.matches(url, options.include or ("*",)) and not urls.matches(url, options.exclude) for url in addresses
    )
    if run.plan.task and not options.fresh and not options.debug and 2 * fresh < min(wanted, run.plan.max_pages):
        raise WebToSkillError(
            f"Only {fresh} of the last run's {len(run.previous)} pages could be read, so the last skill was kept; "
            "pass --fresh to accept the site as it is now."
        )


def _usual_failure(run: Run) -> str:
    failures = [
        (item.url, item.stale if isinstance(item, Saved) else str(item))
        for item in run.ledger.outcomes.values()
        if isinstance(item, Saved | Failed)
    ]
    usual = Counter(why for _, why in failures).most_common(1)[0][0]
    return next(f"{url} failed: {why}" for url, why in failures if why == usual)
