"""Refuses a run that must not replace the crawl before it."""

from collections import Counter
from collections.abc import Collection

from webtoskill import urls
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.errors import WebToSkillError
from webtoskill.plan import Plan
from webtoskill.records.outcomes import Failed, Outcome, Saved, Skipped

SMALLEST_SHARE = 0.5  # of the last crawl's pages that a run must be able to read


def protect_last_crawl(plan: Plan, last: LastCrawl, outcomes: Collection[Outcome], is_whole_site: bool) -> None:
    """`is_whole_site` says that the list came from discovery, so that a page missing from it counts as lost."""
    read = sum(isinstance(outcome, Saved) and not outcome.stale for outcome in outcomes)
    if last.rows and not read:
        raise WebToSkillError(
            f"No page could be read, and {usual_failure(outcomes)}; the last crawl was kept, so try again later."
        )
    if plan.options.debug or not last.is_trusted:
        return
    for start in outcomes if plan.discover else ():
        if start.url in plan.urls and isinstance(start, Saved) and start.stale:
            raise WebToSkillError(
                f"The start page {start.url} failed: {start.stale}; the last crawl was kept, so try again later."
            )
    # Counted, not matched: a site that only moved its pages has lost none.
    if read < SMALLEST_SHARE * min(_expected_pages(plan, last, is_whole_site), plan.max_pages):
        kept, way = ("skill", "pass --fresh") if plan.task else ("crawl", "use another folder")
        example = f" ({usual_failure(outcomes)})" if any(map(_why, outcomes)) else ""
        raise WebToSkillError(
            f"Only {read} of the last run's {len(last.rows)} pages could be read{example}, so the last {kept} was "
            f"kept; try again later, or {way} to accept the site as it is now."
        )


def usual_failure(outcomes: Collection[Outcome]) -> str:
    """An example of the most frequent way in which pages failed."""
    failures = [(outcome.url, why) for outcome in outcomes if (why := _why(outcome))]
    failures = [(url, why) for url, why in failures if why != Skipped.WHY] or failures  # the cause, not its effect
    if not failures:
        return "none was listed"
    usual = Counter(why for _, why in failures).most_common(1)[0][0]
    return next(f"{url} failed: {why}" for url, why in failures if why == usual)


def _why(outcome: Outcome) -> str:
    """Why the URL was not read, or ""."""
    if isinstance(outcome, Saved):
        return outcome.stale
    if isinstance(outcome, Skipped):
        return Skipped.WHY
    return str(outcome) if isinstance(outcome, Failed) else ""


def _expected_pages(plan: Plan, last: LastCrawl, is_whole_site: bool) -> int:
    """The pages of the last crawl that the user has not left out, by an option or from a list of their own."""
    if plan.task or (is_whole_site and last.key_of(plan.urls[0])):
        include, exclude = plan.options.include or ("*",), plan.options.exclude
        saved = (row["url"] for row in last.rows.values() if "part_of" not in row)
        return sum(urls.matches(url, include) and not urls.matches(url, exclude) for url in saved)
    return len({urls.page_key(url) for url in plan.urls if last.key_of(url)})
