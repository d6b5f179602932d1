"""Pages that only repeat others: print editions, and variants that name a canonical page."""

from webtoskill import urls
from webtoskill.crawl.hosts import words
from webtoskill.discovery import non_pages
from webtoskill.discovery.context import Context
from webtoskill.items import Saved

SAME_TEXT = 0.9  # share of its words that a copy has in common with its canonical page


def names_another(url: str, canonical: str) -> bool:
    """Sites that link to `a.html` and call `a` canonical do so on every page; fetching both would double the job."""
    return urls.page_key(url).removesuffix(".html") != urls.page_key(canonical).removesuffix(".html")


def is_variant(context: Context, saved: Saved, canonical: str) -> bool:
    """Many sites name a wrong canonical page, so the text decides."""
    if not (original := context.saved_page(canonical)) or original.title != saved.page.title:
        return False
    own = words(saved.page.markdown)
    return (own & words(original.markdown)).total() >= SAME_TEXT * own.total()


def is_print_edition(context: Context, saved: Saved) -> bool:
    return non_pages.may_be_all_in_one(saved.final_url) and non_pages.is_all_in_one(
        saved.page, [other.page.title for other in context.results.all(Saved)]
    )
