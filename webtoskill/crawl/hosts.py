"""What a crawl learns about each host: its template, and whether its pages need the browser."""

import asyncio
import re
from collections import Counter
from dataclasses import dataclass, field

from webtoskill.content.clean.template import Template
from webtoskill.items import Page

SAMPLE_PAGES = 12
PROBES = 2
EQUAL_SHELLS = 3
MOST_SCRIPT_SETS = 5  # a page that loads other scripts than those probed gets a probe of its own
SHORTEST_CONTENT = 200  # characters outside links; a page with fewer is a poor probe
FEWEST_MISSING_WORDS = 4
_LINK = re.compile(r"\[[^\[\]\n]*\]\([^)\n]*\)")
_ADDRESS = re.compile(r"\]\([^)\n]*\)")
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W\d_\u3040-\u9fff\uac00-\ud7af]+|\d+")


@dataclass
class Host:
    render: bool = False
    probes_left: int = PROBES
    probed_scripts: set[str] = field(default_factory=set)
    has_no_browser: bool = False
    idle_placeholders: int = 0  # pages that said "Loading…" and gained nothing in the browser
    copied: set[str] = field(default_factory=set)  # pages that another address repeats
    has_probed_copy: bool = False
    has_met_browser: bool = False
    unprobed: list[str] = field(default_factory=list)  # pages to fall back on if no content page turns up
    plain_pages: dict[str, None] = field(default_factory=dict)  # to read again if the browser proves necessary
    opened: dict[str, bool] = field(default_factory=dict)  # folder -> whether opening a page's menu gave new links
    shells: dict[str, int] = field(default_factory=dict)  # address -> hash of its HTML, while they may be the rule

    template: Template = field(default_factory=Template)
    has_template: asyncio.Event = field(default_factory=asyncio.Event)
    samples: dict[str, str | None] = field(default_factory=dict)  # address -> HTML; None until it is read

    def needs_probe(self, scripts: str) -> bool:
        is_new = scripts not in self.probed_scripts and len(self.probed_scripts) < MOST_SCRIPT_SETS
        return self.probes_left > 0 or is_new

    @property
    def may_be_app(self) -> bool:
        """Whether it has sent nothing but shells, and that is still too few to tell."""
        return bool(self.shells) and not (self.render or self.plain_pages or self.has_template.is_set())

    def note_opened(self, url: str, had_links: bool) -> None:
        self.opened[_folder(url)] = had_links or self.opened.get(_folder(url), False)

    def may_hide_links(self, url: str) -> bool:
        """Where scripts build the menus, each folder may have its own."""
        results = [*self.opened.values()] if _folder(url) not in self.opened else []
        return any(results) and results.count(False) < PROBES

    def note_shell(self, url: str, html: str) -> None:
        """A single-page app sends one shell for every address."""
        if not self.has_template.is_set():
            self.shells[url] = hash(html)
            self.render |= self.may_be_app and [*self.shells.values()].count(hash(html)) >= EQUAL_SHELLS

    def is_sample(self, url: str) -> bool:
        """The first pages are read without a template, since it is learned from them."""
        if not self.has_template.is_set() and len(self.samples) < SAMPLE_PAGES:
            self.samples.setdefault(url, None)
        return not self.has_template.is_set() and url in self.samples

    @property
    def has_all_samples(self) -> bool:
        return len(self.samples) == SAMPLE_PAGES and None not in self.samples.values()


def _folder(url: str) -> str:
    return url.rpartition("/")[0]


def is_content(page: Page) -> bool:
    return len(_LINK.sub("", page.markdown)) >= SHORTEST_CONTENT


def gains_from_scripts(plain: Page, rendered: Page) -> bool:
    missing = words(rendered.markdown) - words(plain.markdown)
    gains_code = rendered.markdown.count("```") > plain.markdown.count("```")
    return gains_code or missing.total() >= FEWEST_MISSING_WORDS


def words(markdown: str) -> Counter[str]:
    return Counter(_WORD.findall(_ADDRESS.sub(" ", markdown)))
