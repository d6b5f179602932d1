"""What became of a manual's links and listed pages: the log's entries, and the counts for the summary."""

import re
from collections import Counter
from collections.abc import Iterable

from webtoskill import urls
from webtoskill.discovery import endings
from webtoskill.discovery.context import Context
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.refusals import Refusal, Refused
from webtoskill.discovery.start_page import Manual
from webtoskill.errors import WebToSkillError
from webtoskill.records.outcomes import Failed, Outcome, Saved, Skipped
from webtoskill.records.reading import Survey

HANDFUL = 5  # pages; a manual that scripts draw seldom has so few, unless its menu was not understood
_MEDIA_TYPE = re.compile(r"[a-z]+/[a-z0-9.+-]{1,80}")
_LEFT_UNREAD = frozenset({Refusal.ROBOTS, Refusal.PAGE_LIMIT, Refusal.ENDLESS})


class Account:
    def __init__(self, context: Context, frontier: Frontier) -> None:
        self._context, self._frontier, self._site = context, frontier, context.site
        self._other_hosts: dict[str, dict[str, int]] = {}  # by page, which may be visited twice
        self._foreign_documents: set[str] = set()
        self._tools: dict[str, None] = {}
        self._listed: dict[str, str] = {}  # page key -> URL
        self._list_entries: list[str] = []

    def note_page(self, url: str, survey: Survey) -> None:
        self._other_hosts[url] = survey.other_hosts
        self._foreign_documents.update(link for link in survey.documents_elsewhere if not urls.share_domain(link, url))
        self._tools.update(dict.fromkeys(survey.tools))

    def note_listed(self, pages: list[str], entries: Iterable[str]) -> None:
        """`entries` are all that the site's lists name, and `pages` those of them that belong to the manual."""
        self._list_entries += entries
        self._listed |= {urls.page_key(url): url for url in pages}

    def check(self, manual: Manual, saved: list[Saved], has_links: bool, is_cut_short: bool) -> None:
        """Raises, warns or notes it if the manual came out suspiciously small. `has_links` means to pages to save."""
        options, scope = self._context.options, manual.scope
        if (excluded := self._frontier.refused_for(Refusal.ROBOTS)) and not has_links:
            raise WebToSkillError(
                f"The site's robots.txt excludes all {len(excluded)} pages that were found; "
                "if the site is yours, pass --ignore-robots."
            )
        if options.include and not has_links and not scope.holds(scope.start):
            patterns = " ".join(options.include)
            self._context.report.warn(f"No page matches --include {patterns}, so only the start page was taken.")
        if any((scope.is_closed, is_cut_short, options.include, options.exclude)):
            return
        if manual.platform.always_has_many_pages and len(self._context.results.all(Saved)) < 2:
            raise WebToSkillError(
                f"Only the start page of {scope.start} was found, not its table of contents; "
                "check that the book is public, or list its pages' addresses."
            )
        pages = [page for source in saved for page in source.pages]
        if len(pages) <= HANDFUL and 2 * sum(page.fetched_by == "browser" for page in pages) > len(pages):
            self._site.few_rendered_pages += len(pages)

    def close(self, start: str, held: list[Failed]) -> None:
        """Adds this manual to the site record. `held` are the failures that are not among the results yet."""
        context, left_out = self._context, self._context.left_out
        outcomes = [*context.results.outcomes.values(), *held]
        tools = {urls.page_key(url): Refused(url, Refusal.TOOL) for url in self._tools}
        left_out |= {key: refused for key, refused in tools.items() if key not in self._frontier}
        left_out |= self._frontier.refused
        for url in (*(outcome.url for outcome in outcomes), *(page.final_url for page in context.results.all(Saved))):
            left_out.pop(urls.page_key(url), None)

        self._site.dead_links = [item.url for item in outcomes if _is_dead(item) and item.url not in context.start_urls]
        self._site.listed_but_missing += self._listed_but_missing(outcomes)
        self._site.foreign_documents += len(self._foreign_documents.difference(context.start_urls))
        self._log_other_hosts()
        if start == context.start_urls[-1]:  # until then, another manual may take a link
            self._log_left_out()
            self._warn_of_unused_patterns()

    def _warn_of_unused_patterns(self) -> None:
        """A mistyped pattern would otherwise leave pages out, or let them in, without a word."""
        context, options = self._context, self._context.options
        if not (options.include or options.exclude) or options.debug:
            return
        seen = [item.url for item in (*context.results.outcomes.values(), *context.left_out.values())]
        seen += self._list_entries
        for option, patterns in (("--include", options.include), ("--exclude", options.exclude)):
            for pattern in patterns:
                if not any(urls.matches(url, (pattern,)) for url in seen):
                    context.report.warn(f"No link that was found matches {option} {pattern}.")

    def _listed_but_missing(self, outcomes: list[Outcome]) -> list[str]:
        """An entry for a page that the site no longer has, or that is left out on purpose, is not missing."""
        failed = (item for item in outcomes if isinstance(item, Failed | Skipped) and not _is_dead(item))
        missing = {urls.page_key(item.url) for item in failed}
        missing |= {key for key, refused in self._context.left_out.items() if refused.reason in _LEFT_UNREAD}
        return [url for key, url in self._listed.items() if key in missing]

    def _log_other_hosts(self) -> None:
        counts = Counter[str]()
        for hosts in self._other_hosts.values():
            counts.update(hosts)
        for host, count in counts.most_common():
            self._context.report.log("links.other_host", "prepare", host=host, links=count)

    def _log_left_out(self) -> None:
        context, kinds = self._context, Counter[str]()
        images = {url for page in context.results.all(Saved) for url in page.page.images}
        for refused in context.left_out.values():
            reason = refused.reason.name.lower()
            context.report.log("link.left_out", "prepare", url=refused.url, reason=reason, detail=str(refused))
            self._site.robots_excluded += refused.reason is Refusal.ROBOTS
            if refused.reason in (Refusal.FILE, Refusal.DOCUMENT) and refused.url not in images:
                kinds[_kind_of_file(refused)] += 1
        self._site.other_files, self._site.file_kinds = kinds.total(), dict(kinds.most_common())
        for url in self._site.listed_but_missing:
            context.report.log("listed.missing", "prepare", url=url)


def _kind_of_file(refused: Refused) -> str:
    """Its ending, else the media type that it came with."""
    if ending := endings.of(refused.url):
        return f".{ending}"
    return refused.evidence if _MEDIA_TYPE.fullmatch(refused.evidence) else "other"


def _is_dead(outcome: Outcome) -> bool:
    return isinstance(outcome, Failed) and outcome.is_gone
