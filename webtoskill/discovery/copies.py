"""Pages that only repeat others: print editions, and variants that name a canonical page."""

import re
from collections import Counter

from webtoskill import urls
from webtoskill.discovery import non_pages
from webtoskill.discovery.context import Outcomes
from webtoskill.portable.headings import headings
from webtoskill.records.outcomes import Saved
from webtoskill.records.reading import Page
from webtoskill.text import words

# The share of its words that a variant has in common with its original; the rest is a banner or a date.
SAME_TEXT = 0.9
SIMILAR_TEXT = 0.6  # the same for two versions of a page, which may differ in whole sections
_LINK_TARGET = re.compile(r"\]\([^)\n]*\)")


def names_another(url: str, canonical: str) -> bool:
    """Whether `canonical` is another page. Many sites link to `a.html` and call `a` canonical on every page."""
    return urls.page_key(url).removesuffix(".html") != urls.page_key(canonical).removesuffix(".html")


def is_variant(page: Page, original: Page | None, share: float = SAME_TEXT) -> bool:
    """Whether the page has the title and nearly the text of the original. Many sites name a wrong canonical page."""
    if not original or original.title != page.title:
        return False
    own = word_counts(page.markdown)
    return (own & word_counts(original.markdown)).total() >= share * own.total()


def is_print_edition(saved: Saved, results: Outcomes) -> bool:
    """Whether it is named like the whole manual on one page, and has most other pages' titles as headings."""
    if not non_pages.may_be_all_in_one(saved.final_url):
        return False
    own = {text for _, _, text, _ in headings(saved.page.markdown.split("\n"))}
    titles = [other.page.title for other in results.all(Saved)]
    repeated = sum(title in own for title in titles)
    return repeated > 1 and 2 * repeated >= len(titles)


def word_counts(markdown: str) -> Counter[str]:
    """The words that a reader sees, without those in link targets."""
    return Counter(words(_LINK_TARGET.sub(" ", markdown)))
