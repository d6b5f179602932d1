"""Decides which pages need the browser. Only this module changes that decision.

A page that shows what it lacks is always rendered: see `content.classify.browser_need`. For a page that may lack
something, the answer comes from probes: the first pages that raise a doubt are rendered and compared with their text.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from webtoskill import urls
from webtoskill.content.comparison import FEWEST_MISSING_WORDS, word_counts
from webtoskill.profiles import Profiles
from webtoskill.records.outcomes import Saved, Visit
from webtoskill.records.reading import Page, Survey

PROBES = 2  # a doubt is dropped after this many pages have gained nothing in the browser
# Sites that give each page scripts or ids of its own raise doubts without end. A host gets this many probes in vain
# for its hints, and as many for all other doubts, so that those cannot use up the hints' share.
MOST_IDLE_PROBES = 12
EQUAL_SHELLS = 3  # from which on a host counts as a single-page app
SHORTEST_CONTENT = 200  # characters outside links; a page with fewer proves half as much
_LINK = re.compile(r"\[[^\[\]\n]*\]\([^)\n]*\)")

# Doubts about a whole host. The others are a page's hints and empty boxes, and concern only pages with the same.
HAS_SCRIPTS = "the page has scripts"
HAS_ADDING_SCRIPTS = "the page has scripts that added text to another"
IS_COPY = "the page repeats another"  # an app may send its front page for every URL, and draw the right one over it


@dataclass
class Host:
    """What the probes have found out about a host."""

    has_no_browser: bool = False
    plain_pages: dict[str, str] = field(default_factory=dict)  # URLs that have been decided on -> `Survey.scripts`
    fingerprints: set[str] = field(default_factory=set)  # of those pages
    probed_scripts: set[str] = field(default_factory=set)  # values of `Survey.scripts`
    adding_scripts: set[str] = field(default_factory=set)  # those with which a page gained text
    idle: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))  # doubt -> probes in vain
    idle_probes: int = 0
    idle_probes_of_hints: int = 0
    confirmed: set[str] = field(default_factory=set)  # hints behind which a probe found text


class RenderPolicy:
    def __init__(self, mode: str, profiles: Profiles) -> None:
        self.mode, self._profiles = mode, profiles
        self.hosts = defaultdict[str, Host](Host)
        self._rendered_urls: set[str] = set()
        self._rendered_hosts: set[str] = set()
        self._shells = defaultdict[str, dict[str, int]](dict)  # host -> URL -> hash of the HTML, among its first pages
        self._sampled_hosts: set[str] = set()

    @property
    def rendered_hosts(self) -> list[str]:
        return sorted(self._rendered_hosts)

    def host(self, url: str) -> Host:
        return self.hosts[urls.site(url)]

    def wants_browser(self, url: str) -> bool:
        if self.mode != "auto":
            return self.mode == "always"
        is_known = self.renders_host_of(url) or url in self._rendered_urls
        return is_known or "#" in url or self._profiles.match(url).render == "always"

    def renders_host_of(self, url: str) -> bool:
        return urls.site(url) in self._rendered_hosts

    def render_url(self, url: str) -> None:
        self._rendered_urls.add(url)

    def render_host(self, site: str) -> None:
        self._rendered_hosts.add(site)

    def may_probe(self, url: str) -> bool:
        return self.mode == "auto" and not self.host(url).has_no_browser

    def trusts_scripts(self, visit: Visit) -> bool:
        """Whether the page has no scripts, or is from a generator whose scripts are known to add no text."""
        return not visit.survey.scripts or self._profiles.match(visit.outcome.url, visit.html).render == "static"

    def doubts(self, visit: Visit) -> list[str]:
        """The reasons to compare a plain page with its rendered form. Each URL is asked about once."""
        saved, host = visit.outcome, self.host(visit.outcome.url)
        if not isinstance(saved, Saved) or not visit.is_plain or saved.url in host.plain_pages:
            return []
        is_copy = saved.page.fingerprint in host.fingerprints
        host.plain_pages[saved.url] = visit.survey.scripts
        host.fingerprints.add(saved.page.fingerprint)
        if not self.may_probe(saved.url) or visit.survey.browser_need:
            return []
        survey = visit.survey
        if confirmed := [hint for hint in (*survey.browser_hints, *survey.empty_boxes) if hint in host.confirmed]:
            return confirmed
        if any(_are_alike(survey.scripts, scripts) for scripts in host.adding_scripts):
            return [HAS_ADDING_SCRIPTS]
        hints = survey.browser_hints if host.idle_probes_of_hints < MOST_IDLE_PROBES else []
        doubts = [hint for hint in hints if host.idle[hint] < PROBES]
        if host.idle_probes < MOST_IDLE_PROBES and not self.trusts_scripts(visit):
            doubts += _doubts_about_scripts(host, survey, is_copy)
        return doubts

    def note_probe(self, plain: Visit, doubts: list[str], has_gained: bool) -> None:
        """Learns from the comparison of a page that raised `doubts` with its rendered form."""
        saved, survey = plain.outcome, plain.survey
        assert isinstance(saved, Saved)
        host, hints = self.host(saved.url), set(doubts).intersection(survey.browser_hints)
        if has_gained:
            self.render_url(saved.url)
            host.confirmed |= hints or set(doubts).intersection(survey.empty_boxes)
            is_explained = hints or (doubts and host.confirmed.issuperset(doubts))
            if not is_explained:
                self._note_adding_scripts(saved.url, survey.scripts)
        elif host.confirmed.isdisjoint(doubts) and HAS_ADDING_SCRIPTS not in doubts:
            host.idle_probes += not hints
            host.idle_probes_of_hints += bool(hints)
            host.probed_scripts.add(survey.scripts)
            for doubt in doubts:
                host.idle[doubt] += 1 if doubt != HAS_SCRIPTS or is_content(saved.page) else 0.5

    def note_failed_probe(self, url: str) -> None:
        """Counts it as idle, or a browser that keeps failing would get every page."""
        self.host(url).idle_probes += 1
        self.host(url).idle_probes_of_hints += 1

    def confirm(self, url: str, hint: str) -> None:
        """From here on every page of the URL's host with this hint is probed."""
        self.host(url).confirmed.add(hint)

    def _note_adding_scripts(self, url: str, scripts: str) -> None:
        """A host that is mostly built like this page is rendered. On one of many builds, only the like are probed."""
        host = self.host(url)
        if not any(_are_alike(scripts, known) for known in host.adding_scripts):
            host.adding_scripts.add(scripts)
        scripted = [other for other in host.plain_pages.values() if other]
        if 2 * sum(_are_alike(scripts, other) for other in scripted) >= len(scripted):
            self.render_host(urls.site(url))

    def may_be_app(self, url: str) -> bool:
        """Whether the URL's host has sent nothing but shells, and still too few to tell."""
        site = urls.site(url)
        is_settled = site in self._rendered_hosts or site in self._sampled_hosts or self.hosts[site].plain_pages
        return bool(self._shells[site]) and not is_settled

    def note_shell(self, url: str, html: str) -> None:
        """A single-page app sends one shell for every address."""
        if (site := urls.site(url)) not in self._sampled_hosts:
            self._shells[site][url] = hash(html)
            if self.may_be_app(url) and [*self._shells[site].values()].count(hash(html)) >= EQUAL_SHELLS:
                self.render_host(site)

    def note_sampled(self, site: str, pages: int) -> None:
        """A host is rendered from here on if its first pages, `pages` of them, all came as shells."""
        self._sampled_hosts.add(site)
        if len(self._shells[site]) >= pages >= EQUAL_SHELLS and not self.hosts[site].plain_pages:
            self.render_host(site)


def _doubts_about_scripts(host: Host, survey: Survey, is_copy: bool) -> list[str]:
    doubts = [box for box in survey.empty_boxes if not host.idle[box]]
    if host.idle[HAS_SCRIPTS] < PROBES or survey.scripts not in host.probed_scripts:
        doubts.append(HAS_SCRIPTS)
    return [*doubts, IS_COPY] if is_copy and host.idle[IS_COPY] < PROBES else doubts


def _are_alike(scripts: str, other: str) -> bool:
    """Whether two pages come from one build: the one with fewer scripts shares at least half of them."""
    names, others = set(scripts.split()), set(other.split())
    return bool(names & others) and 2 * len(names & others) >= min(len(names), len(others))


def is_content(page: Page) -> bool:
    return len(_LINK.sub("", page.markdown)) >= SHORTEST_CONTENT


def gains_from_scripts(plain: Page, rendered: Page, has_hint: bool) -> bool:
    """Whether the rendered page says more. With a hint of something hidden, or new code, one word is enough."""
    missing = word_counts(rendered.markdown) - word_counts(plain.markdown)
    gains_code = rendered.markdown.count("```") > plain.markdown.count("```")
    return missing.total() >= (1 if has_hint or gains_code else FEWEST_MISSING_WORDS)
