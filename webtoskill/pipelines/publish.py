"""Ends an accepted run: has the pipelines write what they hold, swaps it in, and logs what changed and the totals."""

import json
import time
from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from scrapy.crawler import Crawler

from webtoskill import urls
from webtoskill.content.self_check import unusual_removals
from webtoskill.crawl import coverage
from webtoskill.crawl.link_table import LinkTable, parts_by_source
from webtoskill.crawl.page_files import Written
from webtoskill.crawl.refresh.guard import usual_failure
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.crawl.result import Result
from webtoskill.crawl.session import Session
from webtoskill.errors import WebToSkillError
from webtoskill.pipelines import Pipeline
from webtoskill.pipelines.images import Images
from webtoskill.pipelines.index import Index
from webtoskill.pipelines.snapshot import Snapshot
from webtoskill.readers.detect import is_binary_name
from webtoskill.records.outcomes import Duplicate, Failed, Outcome, Saved, Skipped, StopReason
from webtoskill.store import changes, manifest
from webtoskill.store.changes import Change, Changes
from webtoskill.store.crawl import RunDone

Kind = TypeVar("Kind", bound=Pipeline)


async def publish(session: Session, crawler: Crawler, result: Result) -> None:
    """Fills in the result's `images`, `changes` and `done`."""
    pages = [outcome for outcome in result.outcomes if isinstance(outcome, Saved)]
    if not pages and session.last_crawl.rows:
        raise WebToSkillError(f"No page was saved, and {usual_failure(result.outcomes)}; the last crawl was kept.")
    for url, count in Counter(urls.page_key(saved.final_url) for saved in pages).most_common(1):
        if count > 1:
            raise WebToSkillError(f"{count} pages have the URL {url}; an item pipeline must give each its own.")
    images = crawler.get_item_pipeline(Images)
    result.images = await images.paths(pages) if images else {}
    written = await _write_pages(session, _required(crawler, Snapshot), pages, result.images)
    _required(crawler, Index).write(pages, {url: page.digest for url, page in written.items()}, result.images)
    result.changes = _changes(session.last_crawl, result.outcomes, written)
    session.staging.write(changes.NAME, json.dumps(result.changes, ensure_ascii=False))
    session.accept()

    if pages and not session.plan.options.debug and not session.plan.shares_state:
        web_images = {url for saved in pages for url in saved.page.images if not url.startswith("data:")}
        crawled = (session.items.crawled_urls.get(saved.url, saved.final_url) for saved in pages)
        session.state.prune(web_images, set(map(urls.page_key, crawled)))
    for kind, listed in changes.by_kind(result.changes):
        for change in listed:
            session.report.log(f"change.{kind}", url=change["url"], title=change["title"])
    if session.plan.task and any(saved.url in session.outages.confirmed for saved in pages):
        session.report.warn("If a page that seems to be in an outage has really changed, --fresh accepts it.")
    result.unusual_removals = _log_unusual_removals(session, pages)
    result.done = _totals(session, crawler, result, result.changes)
    session.log_totals(dict(result.done))
    if not pages:
        raise WebToSkillError(f"No page was saved, and {usual_failure(result.outcomes)}; see {session.plan.crawl.log}.")


def _log_unusual_removals(session: Session, pages: list[Saved]) -> dict[str, int]:
    by_url = {saved.final_url: saved.page for saved in pages}
    found = unusual_removals(by_url)
    for url, words in found.items():
        session.report.log("cleaning.unusual", url=url, words=words, removed=by_url[url].removed)
    return found


def _required(crawler: Crawler, kind: type[Kind]) -> Kind:
    if not (pipeline := crawler.get_item_pipeline(kind)):
        raise WebToSkillError(f"The {kind.__name__} pipeline writes the crawl; leave it switched on in ITEM_PIPELINES.")
    return pipeline


async def _write_pages(
    session: Session, snapshot: Snapshot, pages: list[Saved], images: dict[str, str]
) -> dict[str, Written]:
    """Stages the pages and the manifest. Nothing is written if the last crawl's files came from the same inputs."""
    crawled_urls, last = session.items.crawled_urls, session.last_crawl  # where a pipeline gave a page another URL
    by_key = {urls.page_key(crawled_urls.get(saved.url, saved.final_url)): saved for saved in pages}
    targets = {urls.page_key(saved.final_url): (saved.final_url, saved.page.anchors) for saved in pages}
    moved = {key: urls.page_key(saved.final_url) for key, saved in by_key.items() if key not in targets}
    links = LinkTable(targets, session.site.aliases | moved, images, parts_by_source(pages))
    record = manifest.Manifest(
        aliases=session.site.aliases,
        crawled_urls={saved.final_url: crawled_urls[saved.url] for saved in pages if saved.url in crawled_urls},
        anchors={key: saved.page.anchors for key, saved in by_key.items()},
        fingerprints={key: saved.page.fingerprint for key, saved in by_key.items()},
        images={urls.digest(url, 16): path for url, path in images.items() if not url.startswith("data:")},
        notices=session.outages.notices,
        stubs=session.outages.stubs,
        robots_txt=session.downloads.robots_txt.copies,
        inputs=snapshot.inputs(pages, links),
    )
    # A stale page names its images by content, so their URLs are carried over.
    kept_paths = set(images.values())
    record.images = {url: path for url, path in last.manifest.images.items() if path in kept_paths} | record.images
    session.staging.write(manifest.NAME, record.dump())
    if record.inputs == last.manifest.inputs and session.plan.crawl.has_files(last.rows.values()):
        return {row["url"]: Written(row.get("digest", "")) for row in last.published.values()}
    return await snapshot.write(pages, links) if pages else {}


def _changes(last: LastCrawl, outcomes: list[Outcome], written: Mapping[str, Written]) -> Changes:
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    found = Changes(time=now, is_refresh=bool(last.rows), added=[], changed=[], removed=[], stale=[])
    pages = {urls.page_key(saved.final_url): saved for saved in outcomes if isinstance(saved, Saved)}
    for key, saved in pages.items() if last.rows else ():
        change, page = Change(url=saved.final_url, title=saved.page.title), written[saved.final_url]
        if saved.stale:
            found["stale"].append(change | {"reason": saved.stale})
        elif key not in last.published:
            found["added"].append(change)
        elif last.published[key].get("digest") != page.digest:
            found["changed"].append(change | {"diff": page.diff})
    failures = {urls.page_key(outcome.url): str(outcome) for outcome in outcomes if isinstance(outcome, Failed)}
    for key, row in last.published.items():
        if key not in pages:
            change = Change(url=row["url"], title=row["title"])
            found["removed"].append(change | {"reason": failures[key]} if key in failures else change)
    return found


def _totals(session: Session, crawler: Crawler, result: Result, changed: Changes) -> RunDone:
    kinds = Counter(map(type, result.outcomes))
    pages = [outcome for outcome in result.outcomes if isinstance(outcome, Saved)]
    wanted_images = {url for saved in pages for url in saved.page.images}
    site, report = session.site, session.report
    return {
        "requested": kinds.total(),
        "attempted": kinds.total() - kinds[Skipped],
        "succeeded": kinds[Saved],
        "failed": kinds[Failed],
        "duplicate_final_urls": kinds[Duplicate],
        "max_consecutive_timeouts": crawler.settings.getint("WEBTOSKILL_MAX_CONSECUTIVE_TIMEOUTS"),
        "stopped_by_consecutive_timeouts": report.stop_reason is StopReason.TIMEOUTS,
        "stopped_by_consecutive_refusals": report.stop_reason is StopReason.REFUSALS,
        "skipped_pages_after_timeout_stop": kinds[Skipped],
        "further_pages": len(session.listing.further_pages()),
        "unread_documents": [
            f"{failure.url}: {failure.label}"
            for failure in result.outcomes
            if isinstance(failure, Failed) and is_binary_name(failure.url)
        ],
        "repeated_documents": sum(isinstance(item, Duplicate) and bool(item.detail) for item in result.outcomes),
        "partial": sum(saved.partial for saved in pages),
        "stale": sum(bool(saved.stale) for saved in pages),
        "lost_words": sum(bool(saved.page.lost_words) for saved in pages),
        "unusual_removals": len(result.unusual_removals),
        "images": len(set(result.images.values())),
        "images_failed": len(wanted_images) - len(result.images),
        "robots_excluded": site.robots_excluded,
        "other_files": site.other_files,
        "dead_links": len(coverage.dead_links(site, result.outcomes)),
        "gaps": list(coverage.gaps(site, result.outcomes)),
        "limits": site.limits,
        "refused_hosts": sorted(report.refused_hosts),
        "debug": session.plan.options.debug,
        "added": len(changed["added"]) if changed["is_refresh"] else len(pages),
        "changed": len(changed["changed"]),
        "removed": len(changed["removed"]),
    }
