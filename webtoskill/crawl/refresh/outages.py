"""Tells an outage that answers 200 from a real change, by comparison with the last good crawl.

Some pages give themselves away as they arrive. The others that have lost their text are suspects until the end of
the run, when they are compared with each other and with the healthy pages, and a few are asked for a second time.
"""

from collections import Counter

from webtoskill import urls
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.crawl.refresh.layouts import Layouts
from webtoskill.crawl.refresh.likeness import Text, alike_groups
from webtoskill.crawl.refresh.suspects import Suspect, as_suspect, groups_that_became_alike, sent_to
from webtoskill.readers import detect
from webtoskill.records.outcomes import Redirect, Saved, Visit
from webtoskill.records.reading import SourceKind
from webtoskill.store.state import State

KEPT_SHARE = 0.5  # a page that still has this much of its text was edited, not replaced
RETITLED_KEPT_SHARE = 0.9  # under another title at another URL it needs more: sister pages share whole sentences
MOST_NOTICES = 20  # kept for the next run; each suspect is compared with all of them
MOST_SECOND_REQUESTS = 5  # more pages that became short, each in words of its own, are a rewrite
RUNS_UNTIL_BELIEVED = 3  # accepted runs in a row in which a page points to its successor in the same words
_NOTICES_NOTE = "notices"


class Outages:
    def __init__(self, last_crawl: LastCrawl, state: State) -> None:
        self._last, self._state = last_crawl, state
        # An outage may shrink to one page, which then has no other to be compared with. A refused run
        # writes no manifest, so the state has the later ones.
        remembered = state.note(_NOTICES_NOTE) or last_crawl.manifest.notices
        self._last_notices = [Text(0, frozenset(pairs), 0) for pairs in remembered]
        self._judged_notices: list[Text] = []
        self._last_fingerprints = set(last_crawl.manifest.fingerprints.values())
        self._layouts = Layouts()
        self._healthy: dict[str, str] = {}  # fingerprint -> URL, of the pages that have kept their text
        self._suspects: dict[str, Suspect] = {}
        self._confirmed_early: list[Suspect] = []  # on arrival; pages like them are notices too
        self._copies: dict[str, str] = {}  # fingerprint -> the URL of a suspect that has it
        self._displaced: dict[str, None] = {}  # healthy pages that pass for duplicates of a suspect
        self._first_answers: dict[str, str] = {}  # URL -> fingerprint, of the pages that are asked for twice
        self.to_ask_again: set[str] = set()
        self.confirmed: dict[str, str] = {}  # URL -> the evidence
        self.stubs: dict[str, int] = {}  # for the manifest

    def __contains__(self, url: object) -> bool:
        """Whether the URL's page is in doubt until `judge` has seen the whole site."""
        return url in self._suspects or url in self._displaced

    @property
    def notices(self) -> list[list[int]]:
        """This run's, as they are stored."""
        return [sorted(text.pairs) for text in self._judged_notices]

    def watch(self, visit: Visit) -> str:
        """Returns the evidence if this visit alone shows an outage, and else ""."""
        saved = visit.outcome
        self._suspects.pop(saved.url, None)
        if not self._last.is_trusted or not isinstance(saved, Saved) or saved.stale:
            return ""
        key = self._last.key_of(saved.url)
        if key and saved.page.fingerprint == self._last.manifest.fingerprints.get(key):
            self._note_healthy(visit, saved)
        elif self._has_moved_for_good(visit, saved, key):
            pass
        elif key:
            return self._watch_changed(visit, saved, key)
        else:
            self._suspects[saved.url] = as_suspect(visit, saved, self._last)
        return ""

    def judge(self) -> list[str]:
        """Judges the pages seen so far, and returns the URLs to visit again: most are now in `confirmed`."""
        suspects = [page for page in self._suspects.values() if not self._is_believed(page)]
        displaced, self._suspects, self._displaced, self._copies = list(self._displaced), {}, {}, {}
        for page in suspects:
            if evidence := self._evidence_at_the_end(page):
                self.confirmed[page.url] = evidence
        self._confirm_groups([*self._confirmed_early, *suspects])
        found = [page for page in suspects if page.url in self.confirmed]
        self._remember(found)
        self.stubs |= {page.fingerprint: self._runs_as_stub(page) for page in found if page.successors}
        return [*(page.url for page in found), *displaced, *self._choose_second_requests(suspects)]

    def _is_believed(self, page: Suspect) -> bool:
        """Pages withdrawn in the same words look like an outage, but no outage names a successor and then lasts."""
        return bool(page.successors) and self._runs_as_stub(page) >= RUNS_UNTIL_BELIEVED

    def _runs_as_stub(self, page: Suspect) -> int:
        return self._last.manifest.stubs.get(page.fingerprint, 0) + 1

    def _evidence_at_the_end(self, page: Suspect) -> str:
        # A manual of one page has no healthy layout to compare with.
        is_bare = page.form and page.stranded_layout == frozenset() and not self._healthy
        if is_bare or (page.stranded_layout is not None and self._layouts.is_foreign(page.stranded_layout)):
            return "a page without the site's layout answers in its place"
        if any(map(page.text.is_like, self._last_notices)):
            return "it shows the notice of the last run's outage"
        is_own_url = page.last_key == urls.page_key(page.url) and not page.sent_to  # an alias may show any page
        if is_own_url and (twin := self._healthy.get(page.fingerprint)):
            return f"it now shows the page {twin}"
        if page.form and self._first_answers.get(page.url, page.fingerprint) != page.fingerprint:
            return "it has lost its text, and says something else each time"
        if page.contradicts_menu:
            return "it has lost its text and the title that its menu still gives it"
        return ""

    def _confirm_groups(self, pages: list[Suspect]) -> None:
        # A notice sends all its readers to one place, so a page with a successor of its own was written by someone.
        counts = Counter(page.successors for page in pages)
        pages = [page for page in pages if not page.successors or counts[page.successors] > 1]
        like_notices = [
            (group, "says nearly the same")
            for group in alike_groups(((page, page.text) for page in pages), Text.is_like)
            if any(page.url in self.confirmed for page in group)
        ]
        for group, likeness in (*like_notices, *groups_that_became_alike(pages, self._last)):
            evidence = f"it now {likeness} as {len(group) - 1} other page{'s' * (len(group) > 2)}"
            for page in group:
                self.confirmed.setdefault(page.url, evidence)

    def _choose_second_requests(self, suspects: list[Suspect]) -> list[str]:
        """A lone notice looks like a page made short on purpose, but it may pass, or name another ticket."""
        short = [page for page in suspects if page.form and not page.sent_to and page.url not in self.confirmed]
        chosen = {page.url: page.fingerprint for page in short if page.url not in self._first_answers}
        if len(chosen) > MOST_SECOND_REQUESTS:
            return []
        self._first_answers |= chosen
        self.to_ask_again.update(chosen)
        return list(chosen)

    def _remember(self, found: list[Suspect]) -> None:
        """Leaves this run's notices for the next, even if this one is refused. Another page's text is no notice."""
        known, titles = self._judged_notices, {row["title"] for row in self._last.rows.values()}
        borrowed = self._healthy.keys() | {
            page.fingerprint for page in found if page.is_retitled and page.title in titles
        }
        for text in (page.text for page in found if page.fingerprint not in borrowed):
            if len(known) < MOST_NOTICES and not any(map(text.is_like, known)):
                known.append(text)
        self._state.set_note(_NOTICES_NOTE, self.notices)

    def _note_healthy(self, visit: Visit, saved: Saved) -> None:
        self._layouts.learn(visit.html)
        self._healthy[saved.page.fingerprint] = saved.final_url
        if self._copies.get(saved.page.fingerprint, saved.url) != saved.url:
            self._displaced[saved.url] = None

    def _has_moved_for_good(self, visit: Visit, saved: Saved, key: str) -> bool:
        """A script or a meta tag does not say how long it will redirect; one to an inner page is believed."""
        if not sent_to(saved, key):
            return False
        is_inner_page = bool(self._last.inner_pages([saved.final_url]))
        return visit.redirect is Redirect.PERMANENT or (visit.redirect is None and is_inner_page)

    def _watch_changed(self, visit: Visit, saved: Saved, key: str) -> str:
        before, now = Text.of(self._last.markdown(key)), Text.of(saved.page.markdown)
        evidence = self._own_evidence(visit, saved, key, before, now)
        is_elsewhere = sent_to(saved, key) or saved.page.fingerprint in self._last_fingerprints
        if before.share_in(now) < KEPT_SHARE or (is_elsewhere and not evidence):
            suspect = as_suspect(visit, saved, self._last, has_collapsed=now.length < KEPT_SHARE * before.length)
            if evidence:
                self._confirmed_early.append(suspect)
            else:
                self._suspects[saved.url] = suspect
                self._copies.setdefault(suspect.fingerprint, saved.url)
        elif not evidence:
            self._note_healthy(visit, saved)
        if evidence:
            self.confirmed[saved.url] = evidence
        return evidence

    def _own_evidence(self, visit: Visit, saved: Saved, key: str, before: Text, now: Text) -> str:
        """What shows an outage without another broken page to compare."""
        row, kept = self._last.rows[key], before.share_in(now)
        # A URL that was only an alias of the saved page is free to lead elsewhere.
        if key == urls.page_key(saved.url) and (evidence := self._redirect_evidence(visit, saved, key, kept)):
            return evidence
        is_partial = (saved.partial and not row.get("partial")) or self._layouts.ends_early(visit.html)
        if is_partial and now.length < before.length and now.share_in(before) >= KEPT_SHARE:
            return "it came without some of its text"
        if saved.kind is SourceKind.OPENAPI and not saved.parts and self._last.has_parts(saved.url):
            return "it has lost all of its operations"
        if kept >= KEPT_SHARE:
            return ""
        if not now.length and not saved.page.images:
            return "it has lost all but its headings"
        if saved.kind == row.get("source_type", SourceKind.HTML) or saved.parts:
            return ""
        is_file = detect.by_name(saved.url) or detect.is_data_name(saved.url) or self._last.has_parts(saved.url)
        has_collapsed = now.length < KEPT_SHARE * before.length
        return "another kind of file answers in its place" if is_file or has_collapsed else ""

    def _redirect_evidence(self, visit: Visit, saved: Saved, key: str, kept: float) -> str:
        """The evidence if the page is replaced by another, and has not just moved. `kept` is the share of its text."""
        if not (target := sent_to(saved, key)):
            return ""
        needed = KEPT_SHARE if saved.page.title == self._last.rows[key]["title"] else RETITLED_KEPT_SHARE
        is_replaced = target in self._last.rows or (visit.redirect is Redirect.TEMPORARY and kept < needed)
        return f"it redirects temporarily to {saved.final_url}" if is_replaced else ""
