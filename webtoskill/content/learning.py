"""Learns a site's template from its first pages."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from statistics import median_low

from webtoskill import urls
from webtoskill.content.clean.body import Body
from webtoskill.content.clean.repetition import Candidate, Repeat, candidates, targets
from webtoskill.content.clean.template import Template
from webtoskill.content.clean.wrappers import name_of
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import prose_size, raw_text, size, text_of
from webtoskill.content.passes import clean_copy, find_content
from webtoskill.profiles import Profile

FEWEST_PAGES = 3  # two pages may share a block by chance
RECURRING_SHARE = 0.6  # a start page and its indexes often lack the template's blocks
CONTROL_SHARE = 0.3  # a control comes only with what it works, such as code


def learn(documents: list[Document], profile: Profile) -> Template:
    """Compares some pages of one site. Changes the documents."""
    site_name = _site_name(documents, profile)
    # The links are taken before cleaning removes the menus, but few sites have a pager for which they are needed.
    links = [(document.base_url, document.body.xpath(".//a/@href", smart_strings=False)) for document in documents]
    neighbours = cache(lambda: {pair for page in links for pair in _menu_neighbours(*page)})
    bodies = [find_content(document, profile, Template(site_name=site_name)) for document in documents]
    distinct = list({raw_text(body.root): body for body in bodies}.values())
    found: dict[str, dict[int, Candidate]] = defaultdict(dict)  # key -> page -> candidate
    for number, body in enumerate(distinct):
        for candidate in candidates(body):
            found[candidate.key][number] = candidate
    blocks = (key for key, pages in found.items() if _is_template(pages, distinct, neighbours))
    return Template(tuple(sorted(blocks)), site_name, _margins(distinct))


def _is_template(
    pages: dict[int, Candidate], bodies: list[Body], neighbours: Callable[[], set[tuple[str, str]]]
) -> bool:
    repeat = next(iter(pages.values())).repeat
    if len(pages) < max(FEWEST_PAGES, len(bodies) * (CONTROL_SHARE if repeat is Repeat.CONTROL else RECURRING_SHARE)):
        return False
    if repeat is not Repeat.PAGER:
        return True
    # An author may end every page with links too. A pager's lead to neighbours in the menu, or to pages that lead back.
    steps = [step for number, candidate in pages.items() for step in _steps(bodies[number].document, candidate)]
    to_neighbours = [
        (page, to) for page, to in steps if page != to and ((to, page) in steps or (page, to) in neighbours())
    ]
    return 2 * len(to_neighbours) > len(steps)


def _steps(document: Document, pager: Candidate) -> Iterator[tuple[str, str]]:
    resolve = urls.resolver(document.base_url)
    return ((urls.page_key(document.url), _key(resolve(target))) for target in targets(pager.block))


def _menu_neighbours(base_url: str, addresses: list[str]) -> Iterator[tuple[str, str]]:
    """The pairs of pages whose first links on one page follow each other, in both orders."""
    resolve = urls.resolver(base_url)
    for one, other in pairwise(dict.fromkeys(_key(resolve(address)) for address in dict.fromkeys(addresses))):
        yield from ((one, other), (other, one))


def _key(url: str) -> str:
    return urls.page_key(urls.clean(url) or "")


def _site_name(documents: list[Document], profile: Profile) -> str:
    """The H1 that most pages would take as their title, although their `title` elements differ. Else ""."""
    named = list({document.title: document for document in documents}.values())
    needed = max(FEWEST_PAGES, RECURRING_SHARE * len(documents))
    texts = Counter(text for document in named for text in set(map(text_of, document.body.iter("h1"))))
    if not any(count >= needed for count in texts.values()):
        return ""
    bodies = (clean_copy(document, profile) for document in named)
    titles = Counter(text_of(body.heading) for body in bodies if body.heading is not None)
    return next((text for text, count in titles.items() if count >= needed), "")


def _margins(bodies: Iterable[Body]) -> tuple[tuple[str, int], ...]:
    """The wrappers that the content was narrowed to, each with the usual length of the prose that this left out."""
    seen = defaultdict(list)
    for wrapper, outer in (pair for body in bodies for pair in body.wrappers):
        if size(outer) > size(wrapper):
            seen[name_of(wrapper)].append(prose_size(outer) - prose_size(wrapper))
    return tuple((name, median_low(sizes)) for name, sizes in sorted(seen.items()) if len(sizes) >= FEWEST_PAGES)
