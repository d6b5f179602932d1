"""Tells an outage that answers 200 from a real change, by comparison with the last good crawl."""

import re
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

from webtoskill import urls
from webtoskill.content.comparison import without_destinations
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.items import Redirect, Saved, Visit
from webtoskill.text import words

KEPT_SHARE = 0.5  # a page that still has this much of its text was edited, not replaced
LONGEST_NOTICE = 1000  # words; only this many are compared
# Two copies of a notice may differ in this many pairs of words, or in this share of them: it may quote the address.
VARYING_PAIRS = 4
VARYING_SHARE = 0.05
_PAIRS_TO_LOOK_UP = 5  # one more than may vary, so that short copies always meet
_HEADING = re.compile(r"^#{1,6} .*", re.MULTILINE)
_LAYOUT = re.compile(r"<(nav|main|article|aside|header|footer)\b|stylesheet", re.IGNORECASE)


@dataclass(frozen=True)
class Text:
    """What a page says below its headings."""

    length: int  # in words
    pairs: frozenset[int]  # of neighbouring words; tickets, times and other numbers are left out
    digest: int

    @classmethod
    def of(cls, markdown: str, most_words: int | None = None) -> "Text":
        found = words(without_destinations(_HEADING.sub("", markdown)).lower())
        plain = [word for word in found[:most_words] if word.isalpha()]
        pairs = frozenset(crc32(f"{first} {second}".encode()) for first, second in pairwise(["", *plain]))
        return cls(len(found), pairs, crc32(" ".join(found).encode()))

    def is_like(self, other: "Text") -> bool:
        shared = len(self.pairs & other.pairs)
        varying = max(len(self.pairs), len(other.pairs)) - shared
        return varying < shared and varying <= max(VARYING_PAIRS, VARYING_SHARE * shared)


@dataclass(frozen=True)
class Suspect:
    """A page that has lost most of its text, or a new one that may be the same notice."""

    url: str
    title: str
    text: Text
    last_key: str  # "" for a new page
    has_layout: bool
    fault: str = ""  # what shows an outage with no other page to compare


class Outages:
    def __init__(self, last_crawl: LastCrawl) -> None:
        self._last = last_crawl
        self._suspects: dict[str, Suspect] = {}
        self._site_has_layout = False
        self.confirmed: dict[str, str] = {}  # URL -> the evidence

    def __contains__(self, url: object) -> bool:
        """Whether the URL's page is in doubt until `judge` has seen the whole site."""
        return url in self._suspects

    def watch(self, visit: Visit) -> None:
        saved = visit.outcome
        self._suspects.pop(saved.url, None)
        if not self._last.is_trusted or not isinstance(saved, Saved) or saved.stale:
            return
        key = self._last.key_of(saved.url)
        if key and saved.page.fingerprint == self._last.manifest.fingerprints.get(key):
            self._site_has_layout = self._site_has_layout or bool(_LAYOUT.search(visit.html))
        elif not self._has_moved_for_good(visit, saved) and (suspect := self._suspect(visit, saved, key)):
            self._suspects[saved.url] = suspect

    def judge(self) -> list[str]:
        """Ends the doubt about the pages seen so far, and returns the URLs that are part of an outage."""
        suspects, self._suspects = list(self._suspects.values()), {}
        found = {page.url: fault for page in suspects if (fault := page.fault or self._is_foreign(page))}
        for group in _alike_groups(suspects):
            if any(page.url in found for page in group) or self._differed(group):
                evidence = f"it now says nearly the same as {len(group) - 1} other page{'s' * (len(group) > 2)}"
                found |= {page.url: evidence for page in group if page.url not in found}
        self.confirmed |= found
        return [page.url for page in suspects if page.url in found]

    def _has_moved_for_good(self, visit: Visit, saved: Saved) -> bool:
        """A redirect by a script or a meta tag does not say how long it will last; one to a known page is believed."""
        target = urls.page_key(saved.final_url)
        if target in (urls.page_key(saved.url), self._last.key_of(saved.url)):
            return False
        return visit.redirect is Redirect.PERMANENT or (visit.redirect is None and target in self._last.rows)

    def _suspect(self, visit: Visit, saved: Saved, key: str) -> Suspect | None:
        markdown, fault = saved.page.markdown, ""
        if key:
            before, now = Text.of(self._last.markdown(key)), Text.of(markdown)
            if len(before.pairs & now.pairs) >= KEPT_SHARE * len(before.pairs):
                return None
            has_moved = key == urls.page_key(saved.url) != urls.page_key(saved.final_url)
            if has_moved and visit.redirect is Redirect.TEMPORARY:
                fault = f"it redirects temporarily to {saved.final_url}"
            elif not now.length and not saved.page.images:
                fault = "it has lost all but its headings"
        has_layout = bool(_LAYOUT.search(visit.html)) or not visit.html
        return Suspect(saved.url, saved.page.title, Text.of(markdown, LONGEST_NOTICE), key, has_layout, fault)

    def _is_foreign(self, page: Suspect) -> str:
        """A firewall or a gateway answers without the site's title, text or layout."""
        if not page.last_key or page.has_layout or not self._site_has_layout:
            return ""
        is_renamed = page.title != self._last.rows[page.last_key]["title"]
        is_shorter = page.text.length < KEPT_SHARE * self._last_text(page).length
        return "a short page without the site's layout answers in its place" if is_renamed and is_shorter else ""

    def _differed(self, group: list[Suspect]) -> bool:
        """Whether these pages, which are now alike, were further apart. Stubs from one template change together."""
        known = list({page.last_key: page for page in group if page.last_key}.values())
        if len(known) < 2:
            return False
        titles_before = {self._last.rows[page.last_key]["title"] for page in known}
        if len({page.title for page in known}) < len(titles_before):
            return True
        first, *others = (self._last_text(page) for page in known)
        have_merged = len({page.text.digest for page in known}) == 1 and any(t.digest != first.digest for t in others)
        return have_merged or not all(first.is_like(other) for other in others)

    def _last_text(self, page: Suspect) -> Text:
        return Text.of(self._last.markdown(page.last_key), LONGEST_NOTICE)


def _alike_groups(pages: list[Suspect]) -> list[list[Suspect]]:
    """Groups of two or more. Each page is compared only with groups that share one of its lowest pair hashes."""
    groups: list[list[Suspect]] = []
    by_pair: dict[int, list[Suspect]] = {}
    for page in pages:
        lowest = sorted(page.text.pairs)[:_PAIRS_TO_LOOK_UP]
        candidates = (by_pair[pair] for pair in lowest if pair in by_pair)
        if (group := next((group for group in candidates if group[0].text.is_like(page.text)), None)) is None:
            groups.append(group := [])
        group.append(page)
        by_pair |= dict.fromkeys(lowest, group)
    return [group for group in groups if len(group) > 1]
