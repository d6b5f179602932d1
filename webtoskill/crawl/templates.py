"""Learns each host's template, the boilerplate that its pages share, from the host's first pages."""

import asyncio
from dataclasses import dataclass, field

from webtoskill import urls
from webtoskill.content.clean.template import Template
from webtoskill.content.learning import Sample

SAMPLE_PAGES = 12


@dataclass
class HostTemplate:
    """The samples are converted without a template, and again if it changes them. Other pages wait for it."""

    template: Template = field(default_factory=Template)
    digest: str = ""  # of the template, once it is learned
    is_learned: asyncio.Event = field(default_factory=asyncio.Event)
    observed: dict[str, Sample] = field(default_factory=dict)  # by a digest of the HTML that was converted
    _samples: dict[str, str | None] = field(default_factory=dict)  # URL -> its HTML, "" if it failed, None if unread

    def take_as_sample(self, url: str) -> bool:
        """Whether the URL is a sample. It becomes one if more are needed."""
        if not self.is_learned.is_set() and len(self._samples) < SAMPLE_PAGES:
            self._samples.setdefault(url, None)
        return url in self._samples

    def note_html(self, url: str, html: str) -> None:
        if self.take_as_sample(url):
            self._samples[url] = html

    @property
    def has_all_samples(self) -> bool:
        return len(self._samples) == SAMPLE_PAGES and None not in self._samples.values()

    @property
    def samples(self) -> dict[str, str]:
        """The HTML of the samples that gave a page, by URL."""
        return {url: html for url, html in self._samples.items() if html}

    def settle(self, template: Template) -> None:
        if template != self.template:
            self.template, self.digest = template, urls.digest(repr(template))
        self._samples.clear()
        self.is_learned.set()
