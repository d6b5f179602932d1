"""Pages that have lost their text since the last crawl, and the groups of them that have become alike."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from webtoskill import urls
from webtoskill.crawl.refresh.last_crawl import LastCrawl
from webtoskill.crawl.refresh.layouts import Layout, layout_of
from webtoskill.crawl.refresh.likeness import Likeness, Text, alike_groups
from webtoskill.records.outcomes import Saved, Visit
from webtoskill.text import words

LONGEST_NOTICE = 1000  # words; only this many are compared
FEWEST_OF_ONE_FORM = 3  # two pages may well be withdrawn in similar words
_LINK = re.compile(r"\]\((https?://[^)\s]+)")


@dataclass(frozen=True)
class Suspect:
    """A page that has lost most of its text, or a new one that may be the same notice."""

    url: str
    last_key: str  # "" for a new page
    title: str
    fingerprint: str
    text: Text
    images: tuple[str, ...]
    sent_to: str  # the key of the page that it redirects to, or ""
    is_retitled: bool = False
    form: Text | None = None  # if it is under half as long as before: its text without the words of its title and URL
    stranded_layout: Layout | None = None  # its layout, if it has another title and no link into the manual
    successors: frozenset[str] = frozenset()  # if it keeps its title: the manual's pages that its text newly links to
    contradicts_menu: bool = False  # its own menu still gives it a name that it no longer mentions


def as_suspect(visit: Visit, saved: Saved, last: LastCrawl, has_collapsed: bool = False) -> Suspect:
    page, key = saved.page, last.key_of(saved.url)
    text, images = Text.of(page.markdown, LONGEST_NOTICE), tuple(map(urls.digest, page.images))
    basics = saved.url, key, page.title, page.fingerprint, text, images, sent_to(saved, key)
    if not key:
        return Suspect(*basics)
    row = last.rows[key]
    is_retitled = page.title != row["title"]
    is_stranded = is_retitled and bool(visit.html) and not last.inner_pages(visit.survey.addresses) - {key}
    own_words = set(words(f"{row['title']} {unquote(row['url'])}".lower()))
    successors = _new_links(saved, last, key)
    return Suspect(
        *basics,
        is_retitled=is_retitled,
        form=Text.of(page.markdown, LONGEST_NOTICE, own_words) if has_collapsed else None,
        stranded_layout=layout_of(visit.html) if is_stranded else None,
        successors=frozenset() if is_retitled else successors,
        contradicts_menu=has_collapsed and not successors and _contradicts_menu(visit, saved, row["title"]),
    )


def sent_to(saved: Saved, last_key: str) -> str:
    """The key of the page that the URL redirects to, unless it did so in the last crawl too."""
    target = urls.page_key(saved.final_url)
    return "" if target in (urls.page_key(saved.url), last_key) else target


def _new_links(saved: Saved, last: LastCrawl, key: str) -> frozenset[str]:
    """Links that were there before, such as a breadcrumb's, would be in a notice too."""
    before, linked = (
        last.markdown(key),
        last.inner_pages(filter(None, map(urls.clean, _LINK.findall(saved.page.markdown)))),
    )
    return frozenset(other for other in linked - {key} if last.file_name(other) not in before)


def _contradicts_menu(visit: Visit, saved: Saved, last_title: str) -> bool:
    key = urls.page_key(saved.final_url)
    labels = (entry.label for entry in visit.survey.menu if entry.url and urls.page_key(entry.url) == key)
    return last_title in labels and set(words(last_title.lower())).isdisjoint(words(saved.page.markdown.lower()))


def groups_that_became_alike(pages: list[Suspect], last: LastCrawl) -> Iterator[tuple[list[Suspect], str]]:
    """Each group of pages that differed and are now alike, with the way in which."""
    for group in alike_groups(((page, page.text) for page in pages), Text.is_like):
        if _differed(group, last, Text.is_like):
            yield group, "says nearly the same"
    for group in alike_groups(((page, page.form) for page in pages if page.form), Text.has_form_of):
        if len(group) >= FEWEST_OF_ONE_FORM and _differed(group, last, Text.has_form_of):
            yield group, "says nearly the same"
    traits: dict[str, Callable[[Suspect], Hashable]] = {
        "redirects to the same place": lambda page: page.sent_to,
        "shows only the same picture": lambda page: not page.text.length and page.images,
        "is short and has the same new title": lambda page: page.form and page.is_retitled and page.title,
    }
    for likeness, trait in traits.items():
        by_trait = defaultdict[Hashable, list[Suspect]](list)
        for page in filter(trait, pages):
            by_trait[trait(page)].append(page)
        yield from ((group, likeness) for group in by_trait.values() if _differed(group, last, Text.is_like))


def _differed(group: list[Suspect], last: LastCrawl, were_alike: Likeness) -> bool:
    """Whether these pages, which are now alike, were further apart. Stubs from one template change together."""
    known = list({page.last_key: page for page in group if page.last_key}.values())
    if len(known) < 2:
        return False
    titles_before = {last.rows[page.last_key]["title"] for page in known}
    if len({page.title for page in known}) < len(titles_before):
        return True
    first, *others = (Text.of(last.markdown(page.last_key), LONGEST_NOTICE) for page in known)
    have_merged = len({page.text.digest for page in known}) == 1 and any(t.digest != first.digest for t in others)
    return have_merged or not all(were_alike(first, other) for other in others)
