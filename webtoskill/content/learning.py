"""Learns a site's template by comparing the samples that its first pages give while they are converted."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from statistics import median_low

from webtoskill import urls
from webtoskill.content.clean.template import Repeat, Template

FEWEST_PAGES = 3  # two pages may share a block by chance
RECURRING_SHARE = 0.6  # a start page and its indexes often lack the template's blocks
CONTROL_SHARE = 0.3  # a control comes only with what it works, such as code


@dataclass
class Sample:
    """What one page shows of its site's template. It holds no part of the tree, so it can leave a worker process."""

    url: str
    base_url: str
    title: str
    top_headings: set[str]
    links: list[str]  # all of them, in order, as written
    heading: str = ""  # the one that was taken as the page's title
    text_digest: str = ""
    blocks: dict[str, tuple[Repeat, set[str]]] = field(default_factory=dict)  # a candidate's key -> its kind and links
    margins: list[tuple[str, int]] = field(default_factory=list)  # each wrapper entered, and the prose that it left out
    other_wrappers: list[str] = field(default_factory=list)  # those that a known margin might lead into

    def is_changed_by(self, template: Template) -> bool:
        """Whether the page might come out otherwise than it did without a template."""
        has_margin = any(name in self.other_wrappers for name, _ in template.margins)
        is_renamed = bool(template.site_name or template.shared_title)
        return is_renamed or has_margin or not self.blocks.keys().isdisjoint(template.blocks)


def shared_heading(samples: list[Sample]) -> str:
    """The H1 that most pages took as their title, although their `title` elements differ: the site's name. Else "".

    If there is one, the samples have to be taken again with it, since it misled the cleaning.
    """
    named = {sample.title: sample for sample in samples}.values()
    needed = max(FEWEST_PAGES, RECURRING_SHARE * len(samples))
    if not any(count >= needed for count in Counter(text for each in named for text in each.top_headings).values()):
        return ""
    titles = Counter(sample.heading for sample in named)
    return next((text for text, count in titles.items() if count >= needed and text), "")


def learn(samples: list[Sample], site_name: str = "") -> Template:
    # Few sites have a pager, for which alone the neighbours are needed.
    neighbours = cache(lambda: {pair for sample in samples for pair in _menu_neighbours(sample.base_url, sample.links)})
    distinct = list({sample.text_digest: sample for sample in samples}.values())
    holders: dict[str, list[Sample]] = defaultdict(list)
    for sample in distinct:
        for key in sample.blocks:
            holders[key].append(sample)
    blocks = (key for key, pages in holders.items() if _is_template(key, pages, len(distinct), neighbours))
    return Template(tuple(sorted(blocks)), site_name, _shared_title(distinct), _margins(distinct))


def _shared_title(samples: list[Sample]) -> str:
    """The `title` of most pages, if it is all that they have for a name."""
    titles = Counter(sample.title for sample in samples if not sample.heading)
    needed = max(FEWEST_PAGES, RECURRING_SHARE * len(samples))
    return next((title for title, count in titles.items() if count >= needed), "")


def _is_template(key: str, pages: list[Sample], total: int, neighbours: Callable[[], set[tuple[str, str]]]) -> bool:
    repeat = pages[0].blocks[key][0]
    if len(pages) < max(FEWEST_PAGES, total * (CONTROL_SHARE if repeat is Repeat.CONTROL else RECURRING_SHARE)):
        return False
    if repeat is not Repeat.PAGER:
        return True
    # An author may end every page with links too. A pager's lead to neighbours in the menu, or to pages that lead back.
    steps = [step for sample in pages for step in _steps(sample, sample.blocks[key][1])]
    to_neighbours = [
        (page, to) for page, to in steps if page != to and ((to, page) in steps or (page, to) in neighbours())
    ]
    return 2 * len(to_neighbours) > len(steps)


def _steps(sample: Sample, links: set[str]) -> Iterator[tuple[str, str]]:
    resolve = urls.resolver(sample.base_url)
    return ((urls.page_key(sample.url), _key(resolve(target))) for target in links)


def _menu_neighbours(base_url: str, addresses: list[str]) -> Iterator[tuple[str, str]]:
    """The pairs of pages whose first links on one page follow each other, in both orders."""
    resolve = urls.resolver(base_url)
    for one, other in pairwise(dict.fromkeys(_key(resolve(address)) for address in dict.fromkeys(addresses))):
        yield from ((one, other), (other, one))


def _key(url: str) -> str:
    return urls.page_key(urls.clean(url) or "")


def _margins(samples: Iterable[Sample]) -> tuple[tuple[str, int], ...]:
    """The wrappers that the content was narrowed to, each with the usual length of the prose that this left out."""
    seen = defaultdict(list)
    for name, margin in (pair for sample in samples for pair in sample.margins):
        seen[name].append(margin)
    return tuple((name, median_low(sizes)) for name, sizes in sorted(seen.items()) if len(sizes) >= FEWEST_PAGES)
