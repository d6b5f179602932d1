"""Pages of the last crawl that nothing leads to any more. A missing link is weak evidence, so they stay for a time."""

from webtoskill import urls
from webtoskill.discovery.context import Context
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.refusals import Refusal, Refused
from webtoskill.discovery.scope import ManualScope

RUNS_UNTIL_REMOVAL = 3  # accepted runs in a row that saw the whole site and no way to the page
_WERE_PAGES = frozenset({Refusal.FILE, Refusal.DOCUMENT, Refusal.BLOG, Refusal.ERROR_PAGE, Refusal.UNDECIDED})


def admit_unlinked(context: Context, frontier: Frontier, scope: ManualScope, saw_whole_site: bool) -> list[str]:
    """Returns those to request again, and leaves each one's count of runs in the site record."""
    rows = {urls.page_key(row["url"]): row for row in context.last_crawl if not row.get("part_of")}
    # The root is read off the start page, and may be narrower on a day when that page's menu is broken.
    is_same_manual = len(context.start_urls) == 1 and (scope.is_closed or urls.page_key(scope.start) in rows)
    despite = _WERE_PAGES | {Refusal.OUT_OF_SCOPE} if is_same_manual else _WERE_PAGES
    # A closed scope refuses every link that its list lacks, which is no more than a missing entry.
    judged = () if scope.is_closed else frontier.refused
    admitted = []
    for key, row in rows.items():
        # A page may turn out to be part of an outage, and so to lack its links, after this run was counted.
        is_recounted = key in context.site.unlinked_runs and not saw_whole_site
        if is_recounted:
            context.site.unlinked_runs[key] = row.get("unlinked_runs", 0)
        if key in frontier or (key in judged and not is_recounted) or frontier.check(row["url"], scope, despite):
            continue
        runs = row.get("unlinked_runs", 0) + saw_whole_site
        if runs >= RUNS_UNTIL_REMOVAL:
            frontier.refuse(Refused(row["url"], Refusal.UNLINKED, str(runs)))
        else:
            admitted += frontier.admit([row["url"]], scope, despite)
        context.site.unlinked_runs[key] = min(runs, RUNS_UNTIL_REMOVAL - 1)
    return admitted
