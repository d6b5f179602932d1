"""Tells an outage that answers 200 from a real change, by comparison with the last good crawl.

Some pages give themselves away as they arrive. The others that have lost their text are suspects until the end of
the run, when they are compared with each other and with the healthy pages.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from webtoskill import urls
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.crawl.refresh.layouts import Layout, Layouts, layout_of
from webtoskill.crawl.refresh.likeness import Likeness, Text, alike_groups
from webtoskill.items import Redirect, Saved, SourceKind, Visit
from webtoskill.readers import detect
from webtoskill.store.state import State
from webtoskill.text import words

KEPT_SHARE = 0.5  # a page that still has this much of its text was edited, not replaced
RETITLED_KEPT_SHARE = 0.9  # under another title at another URL it needs more: sister pages share whole sentences
LONGEST_NOTICE = 1000  # words; only this many are compared
FEWEST_OF_ONE_FORM = 3  # two pages may well be withdrawn in similar words
MOST_NOTICES = 20  # kept for the next run; each suspect is compared with all of them
_NOTICES_NOTE = "notices"


@dataclass(frozen=True)
class Suspect:
    """A page that has lost most of its text, or a new one that may be the same notice."""

    url: str
    last_key: str  # "" for a new page
    title: str
    text: Text
    form: Text | None  # the text without the words of its own title and URL, if it is under half as long as before
    images: tuple[str, ...]
    sent_to: str  # the key of the page that it redirects to, or ""
    stranded_layout: Layout | None  # its layout, if it has another title and no link into the manual


class Outages:
    def __init__(self, last_crawl: LastCrawl, state: State) -> None:
        self._last, self._state = last_crawl, state
        # An outage may shrink to one page, which then has no other to be compared with.
        self._last_notices = [Text(0, frozenset(pairs), 0) for pairs in state.note(_NOTICES_NOTE) or ()]
        self._judged_notices: list[Text] = []
        self._start_key = next(iter(last_crawl.rows), "")
        self._layouts = Layouts()
        self._unchanged: dict[str, str] = {}  # fingerprint -> URL
        self._suspects: dict[str, Suspect] = {}
        self._confirmed_early: list[Suspect] = []  # on arrival; pages like them are notices too
        self.confirmed: dict[str, str] = {}  # URL -> the evidence

    def __contains__(self, url: object) -> bool:
        """Whether the URL's page is in doubt until `judge` has seen the whole site."""
        return url in self._suspects

    def watch(self, visit: Visit) -> str:
        """Returns the evidence if this visit alone shows an outage, and else ""."""
        saved = visit.outcome
        self._suspects.pop(saved.url, None)
        if not self._last.is_trusted or not isinstance(saved, Saved) or saved.stale:
            return ""
        key = self._last.key_of(saved.url)
        if key and saved.page.fingerprint == self._last.manifest.fingerprints.get(key):
            self._unchanged[saved.page.fingerprint] = saved.final_url
            self._layouts.learn(visit.html)
        elif self._has_moved_for_good(visit, saved, key):
            pass
        elif key:
            return self._watch_changed(visit, saved, key)
        else:
            self._suspects[saved.url] = self._suspect(visit, saved, "", has_collapsed=False)
        return ""

    def judge(self) -> list[str]:
        """Ends the doubt about the pages seen so far, and returns the URLs that are part of an outage."""
        suspects, self._suspects = list(self._suspects.values()), {}
        for page in suspects:
            if page.stranded_layout is not None and self._layouts.is_foreign(page.stranded_layout):
                self.confirmed[page.url] = "a page without the site's layout answers in its place"
            elif any(map(page.text.is_like, self._last_notices)):
                self.confirmed[page.url] = "it shows the notice of the last run's outage"
        for group, likeness in self._groups([*self._confirmed_early, *suspects]):
            evidence = f"it now {likeness} as {len(group) - 1} other page{'s' * (len(group) > 2)}"
            for page in group:
                self.confirmed.setdefault(page.url, evidence)
        found = [page for page in suspects if page.url in self.confirmed]
        self._remember(page.text for page in found)
        return [page.url for page in found]

    def _remember(self, notices: Iterable[Text]) -> None:
        """Leaves this run's notices for the next, even if this one is refused."""
        known = self._judged_notices
        for text in notices:
            if len(known) < MOST_NOTICES and not any(map(text.is_like, known)):
                known.append(text)
        self._state.set_note(_NOTICES_NOTE, [sorted(text.pairs) for text in known])

    def _has_moved_for_good(self, visit: Visit, saved: Saved, key: str) -> bool:
        """A script or a meta tag does not say how long it will redirect; one to an inner page is believed."""
        if not (target := _sent_to(saved, key)):
            return False
        is_inner_page = target in self._last.rows and target != self._start_key
        return visit.redirect is Redirect.PERMANENT or (visit.redirect is None and is_inner_page)

    def _watch_changed(self, visit: Visit, saved: Saved, key: str) -> str:
        before, now = Text.of(self._last.markdown(key)), Text.of(saved.page.markdown)
        evidence = self._own_evidence(visit, saved, key, before, now)
        if before.share_in(now) < KEPT_SHARE or (_sent_to(saved, key) and not evidence):
            suspect = self._suspect(visit, saved, key, has_collapsed=now.length < KEPT_SHARE * before.length)
            if evidence:
                self._confirmed_early.append(suspect)
            else:
                self._suspects[saved.url] = suspect
        elif not evidence:
            self._layouts.learn(visit.html)
        if evidence:
            self.confirmed[saved.url] = evidence
        return evidence

    def _own_evidence(self, visit: Visit, saved: Saved, key: str, before: Text, now: Text) -> str:
        """What shows an outage without another broken page to compare."""
        row, kept = self._last.rows[key], before.share_in(now)
        # A URL that was only an alias of the saved page is free to lead elsewhere.
        if key == urls.page_key(saved.url) and (evidence := self._other_page_answers(visit, saved, key, kept)):
            return evidence
        is_partial = (saved.partial and not row.get("partial")) or self._layouts.ends_early(visit.html)
        if is_partial and now.length < before.length and now.share_in(before) >= KEPT_SHARE:
            return "it came without some of its text"
        if kept >= KEPT_SHARE:
            return ""
        if not now.length and not saved.page.images:
            return "it has lost all but its headings"
        if saved.kind == row.get("source_type", SourceKind.HTML) or saved.parts:
            return ""
        is_file = detect.by_name(saved.url) or detect.is_data_name(saved.url) or self._last.has_parts(saved.url)
        has_collapsed = now.length < KEPT_SHARE * before.length
        return "another kind of file answers in its place" if is_file or has_collapsed else ""

    def _other_page_answers(self, visit: Visit, saved: Saved, key: str, kept: float) -> str:
        """The evidence if the page is replaced by another, and has not just moved. `kept` is the share of its text."""
        if not (target := _sent_to(saved, key)):
            twin = self._unchanged.get(saved.page.fingerprint)
            return f"it now shows the page {twin}" if twin else ""
        needed = KEPT_SHARE if saved.page.title == self._last.rows[key]["title"] else RETITLED_KEPT_SHARE
        is_replaced = target in self._last.rows or (visit.redirect is Redirect.TEMPORARY and kept < needed)
        return f"it redirects temporarily to {saved.final_url}" if is_replaced else ""

    def _suspect(self, visit: Visit, saved: Saved, key: str, has_collapsed: bool) -> Suspect:
        page = saved.page
        is_retitled = bool(key) and page.title != self._last.rows[key]["title"]
        is_stranded = is_retitled and bool(visit.html) and not self._links_into_manual(visit, key)
        return Suspect(
            url=saved.url,
            last_key=key,
            title=page.title,
            text=Text.of(page.markdown, LONGEST_NOTICE),
            form=Text.of(page.markdown, LONGEST_NOTICE, self._own_words(key)) if has_collapsed else None,
            images=tuple(map(urls.digest, page.images)),
            sent_to=_sent_to(saved, key),
            stranded_layout=layout_of(visit.html) if is_stranded else None,
        )

    def _links_into_manual(self, visit: Visit, key: str) -> bool:
        """A link to the start page does not count, since notices have one too."""
        return any(self._last.key_of(url) not in ("", key, self._start_key) for url in visit.survey.addresses)

    def _own_words(self, key: str) -> set[str]:
        row = self._last.rows[key]
        return set(words(f"{row['title']} {unquote(row['url'])}".lower()))

    def _groups(self, pages: list[Suspect]) -> Iterator[tuple[list[Suspect], str]]:
        """The groups of pages that differed and have become alike, each with the way in which."""
        for group in alike_groups(((page, page.text) for page in pages), Text.is_like):
            has_notice = any(page.url in self.confirmed for page in group)
            if len(group) > 1 and (has_notice or self._differed(group, Text.is_like)):
                yield group, "says nearly the same"
        for group in alike_groups(((page, page.form) for page in pages if page.form), Text.has_form_of):
            if len(group) >= FEWEST_OF_ONE_FORM and self._differed(group, Text.has_form_of):
                yield group, "says nearly the same"
        traits: dict[str, Callable[[Suspect], Hashable]] = {
            "redirects to the same place": lambda page: page.sent_to,
            "shows only the same picture": lambda page: not page.text.length and page.images,
            "is short and has the same new title": lambda page: self._new_title(page) if page.form else "",
        }
        for likeness, trait in traits.items():
            by_trait = defaultdict[Hashable, list[Suspect]](list)
            for page in filter(trait, pages):
                by_trait[trait(page)].append(page)
            yield from ((group, likeness) for group in by_trait.values() if self._differed(group, Text.is_like))

    def _new_title(self, page: Suspect) -> str:
        return page.title if page.title != self._last.rows[page.last_key]["title"] else ""

    def _differed(self, group: list[Suspect], were_alike: Likeness) -> bool:
        """Whether these pages, which are now alike, were further apart. Stubs from one template change together."""
        known = list({page.last_key: page for page in group if page.last_key}.values())
        if len(known) < 2:
            return False
        titles_before = {self._last.rows[page.last_key]["title"] for page in known}
        if len({page.title for page in known}) < len(titles_before):
            return True
        first, *others = (Text.of(self._last.markdown(page.last_key), LONGEST_NOTICE) for page in known)
        have_merged = len({page.text.digest for page in known}) == 1 and any(t.digest != first.digest for t in others)
        return have_merged or not all(were_alike(first, other) for other in others)


def _sent_to(saved: Saved, last_key: str) -> str:
    """The key of the page that the URL redirects to, unless it did so in the last crawl too."""
    target = urls.page_key(saved.final_url)
    return "" if target in (urls.page_key(saved.url), last_key) else target
