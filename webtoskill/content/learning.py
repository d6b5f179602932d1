"""Learns a site's template from its first pages."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import median_low

from webtoskill.content.clean.body import Body, name_of
from webtoskill.content.clean.repetition import candidates
from webtoskill.content.clean.template import Template
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import prose_size, raw_text, size, text_of
from webtoskill.content.passes import clean, clean_copy
from webtoskill.profiles import Profile

FEWEST_PAGES = 3
_RECURRING_SHARE = 0.6


def learn(documents: list[Document], profile: Profile) -> Template:
    """Compares some pages of one site. Changes the documents."""
    site_name = _site_name(documents, profile)
    bodies = [clean(document, profile, Template(site_name=site_name)) for document in documents]
    distinct = {raw_text(body.root): body for body in bodies}.values()
    counts = Counter(key for body in distinct for key in {key for _, key, _ in candidates(body)})
    needed = max(FEWEST_PAGES, _RECURRING_SHARE * len(distinct))
    blocks = tuple(sorted(key for key, count in counts.items() if count >= needed))
    return Template(blocks, site_name, _margins(distinct))


def _site_name(documents: list[Document], profile: Profile) -> str:
    """The H1 that would name most pages, although their `title`s tell them apart."""
    named = list({document.title: document for document in documents}.values())
    needed = max(FEWEST_PAGES, _RECURRING_SHARE * len(documents))
    texts = Counter(text for document in named for text in set(map(text_of, document.body.iter("h1"))))
    if not any(count >= needed for count in texts.values()):
        return ""
    bodies = (clean_copy(document, profile) for document in named)
    titles = Counter(text_of(body.heading) for body in bodies if body.heading is not None)
    return next((text for text, count in titles.items() if count >= needed), "")


def _margins(bodies: Iterable[Body]) -> tuple[tuple[str, int], ...]:
    """Only where there is something to leave out: a template that changes has the first pages read again."""
    seen = defaultdict(list)
    for wrapper, outer in (pair for body in bodies for pair in body.wrappers):
        if size(outer) > size(wrapper):
            seen[name_of(wrapper)].append(prose_size(outer) - prose_size(wrapper))
    return tuple((name, median_low(sizes)) for name, sizes in sorted(seen.items()) if len(sizes) >= FEWEST_PAGES)
