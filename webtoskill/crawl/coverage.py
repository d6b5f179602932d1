"""What a crawl knows to be missing, in sentences that the summary and the skill's coverage note share."""

from collections import Counter
from collections.abc import Iterable, Iterator

from webtoskill.records.outcomes import Failed, Outcome, Saved
from webtoskill.store.site import SiteRecord

MOST_KINDS = 8  # that a sentence names


def dead_links(site: SiteRecord, outcomes: Iterable[Outcome]) -> list[Failed]:
    """The failures that are the site's own fault: it links a page that it does not have."""
    linked = set(site.dead_links)
    return [
        outcome for outcome in outcomes if isinstance(outcome, Failed) and outcome.is_gone and outcome.url in linked
    ]


def gaps(site: SiteRecord, outcomes: Iterable[Outcome]) -> Iterator[str]:
    if site.few_rendered_pages:
        yield (
            f"Only {counted(site.few_rendered_pages, 'page')} turned up on a site that scripts draw; "
            "if it has more, its menu was not understood."
        )
    if missing := site.listed_but_missing:
        yield f"The site's own lists name {counted(len(missing), 'page')} that could not be saved."
    if site.other_files:
        kinds = f" ({_by_kind(Counter(site.file_kinds))})" if site.file_kinds else ""
        yield f"Left out {counted(site.other_files, 'link')} to other kinds of file{kinds}."
    if site.foreign_documents:
        yield f"Left out {counted(site.foreign_documents, 'document')} on other sites; the links to them stay."
    if incomplete := [item.page.missing for item in outcomes if isinstance(item, Saved) and item.page.missing]:
        things = Counter(phrase for phrases in incomplete for phrase in phrases)
        yield f"Not saved, on {counted(len(incomplete), 'page')}: {_by_kind(things)}."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _by_kind(counts: Counter[str]) -> str:
    named = [f"{count} × {kind}" for kind, count in counts.most_common(MOST_KINDS)]
    return ", ".join(named + ["and others"] * (len(counts) > MOST_KINDS))
