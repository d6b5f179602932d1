"""Decides which pages need the browser. Only this module changes that decision."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from webtoskill import urls
from webtoskill.content.comparison import FEWEST_MISSING_WORDS, word_counts
from webtoskill.items import Page, Visit
from webtoskill.profiles import Profiles

PROBES = 2  # content pages of a host that are rendered and compared with their plain text
EQUAL_SHELLS = 3  # in a row, from which on a host counts as a single-page app
MOST_SCRIPT_SETS = 5  # a page that loads other scripts than those probed gets a probe of its own
SHORTEST_CONTENT = 200  # characters outside links; a page with fewer is a poor probe
_LINK = re.compile(r"\[[^\[\]\n]*\]\([^)\n]*\)")


@dataclass
class Host:
    """What the probes have found out about a host."""

    probes_left: int = PROBES
    probed_scripts: set[str] = field(default_factory=set)
    has_no_browser: bool = False
    idle_placeholders: int = 0  # pages that said "Loading…" and gained nothing in the browser
    copied: set[str] = field(default_factory=set)  # pages that another address repeats
    has_probed_copy: bool = False
    unprobed: list[str] = field(default_factory=list)  # pages to fall back on if no content page turns up
    plain_pages: dict[str, None] = field(default_factory=dict)  # to read again if the browser proves necessary
    opened: dict[str, bool] = field(default_factory=dict)  # folder -> whether opening a page's menu gave new links

    def needs_probe(self, scripts: str) -> bool:
        is_new = scripts not in self.probed_scripts and len(self.probed_scripts) < MOST_SCRIPT_SETS
        return self.probes_left > 0 or is_new

    def note_opened(self, url: str, had_links: bool) -> None:
        self.opened[_folder(url)] = had_links or self.opened.get(_folder(url), False)

    def may_hide_links(self, url: str) -> bool:
        """Where scripts build the menus, each folder may have its own."""
        results = [*self.opened.values()] if _folder(url) not in self.opened else []
        return any(results) and results.count(False) < PROBES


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

    def may_change(self, visit: Visit) -> bool:
        """Whether scripts could add to the page, and it is still open whether they do."""
        url = visit.outcome.url
        if self.mode != "auto" or not visit.survey.scripts or self.renders_host_of(url):
            return False
        return not self.host(url).has_no_browser and self._profiles.match(url, visit.html).render != "static"

    def is_undecided(self, url: str) -> bool:
        """Whether the URL's host still waits for a probe, after which its pages may be read again."""
        host = self.host(url)
        return bool(host.unprobed) and host.probes_left > 0 and not (self.renders_host_of(url) or host.has_no_browser)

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

    def note_probe(self, url: str, plain: Page, rendered: Page) -> bool:
        """Renders the whole host if the browser showed more of this page. Returns whether it did."""
        if gains := gains_from_scripts(plain, rendered):
            self.render_host(urls.site(url))
        return gains


def _folder(url: str) -> str:
    return url.rpartition("/")[0]


def is_content(page: Page) -> bool:
    return len(_LINK.sub("", page.markdown)) >= SHORTEST_CONTENT


def gains_from_scripts(plain: Page, rendered: Page) -> bool:
    missing = word_counts(rendered.markdown) - word_counts(plain.markdown)
    gains_code = rendered.markdown.count("```") > plain.markdown.count("```")
    return gains_code or missing.total() >= FEWEST_MISSING_WORDS
