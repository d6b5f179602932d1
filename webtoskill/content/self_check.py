"""A page checks itself: each word that it came with is in the Markdown, or belongs to a named removal."""

import re
import string
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import median_low

from webtoskill import urls
from webtoskill.content.decisions import Removal
from webtoskill.content.dom.tree import Element, text_pieces
from webtoskill.records.reading import Page
from webtoskill.text import words

# A page is flagged when cleaning took this many words more from it than from its site's usual page, and these are
# also this share of what it kept. Less is the ordinary difference between one page's sidebar or footer and another's.
UNUSUAL_WORDS = 50
UNUSUAL_SHARE = 0.25
MOST_LOOKS = 200  # at doubtful words; each look is a search of many others

_SEPARATORS = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_NO_LETTERS = (string.punctuation + string.whitespace).encode()
# One pattern each, since a fixed start makes the search quick.
_WORDY_MARKUP = tuple(map(re.compile, (r"\]\([^()]*\)", r"```\w+", r"\n *\d+\. ", r"<(?:br|/?su[bp])>")))


def received_text(body: Element) -> list[str]:
    """The pieces of a page's text, before anything has changed it."""
    sources = [(element, element.text) for element in body.iter("script", "style")]
    for element, _ in sources:  # far quicker than asking each piece for its parent
        element.text = None
    pieces = text_pieces(body)
    for element, source in sources:
        element.text = source
    return pieces


def lost_words(received: str, markdown: str, removals: Iterable[Removal] = ()) -> list[str]:
    """The words of `received` that are neither in the Markdown nor in a removal. It has a space for each tag."""
    removed = " ".join(removal.text for removal in removals)
    # On most pages nothing was added either, and then a checksum settles it far quicker than counting words.
    if _checksum(received) == _checksum(removed + _without_markup(markdown)):
        return []
    expected, found = Counter(_tokens(received)), Counter(_tokens(f"{markdown} {removed}"))
    doubtful = list((expected - found).items())
    # Where a tag vanished, two pieces of the text became one word, which the page did not have.
    joined = b" ".join((found - expected).elements()) if doubtful else b""
    lost = {token: count - joined.count(token) for token, count in doubtful[:MOST_LOOKS]}
    if any(count > 0 for count in lost.values()):
        lost.update(doubtful[MOST_LOOKS:])
    return [word for token, count in lost.items() if count > 0 for word in words(token.decode()) * count]


def removed_words(removals: Iterable[Removal]) -> dict[str, int]:
    """How many words outside links each rule took. Menus are left out, since their size differs from page to page."""
    counts: Counter[str] = Counter()
    for removal in removals:
        if removal.prose and removal.rule != "drop":  # which the user asked for
            counts[removal.rule] += sum(not word.isdigit() for word in words(removal.prose))
    return dict(+counts)


def unusual_removals(pages: Mapping[str, Page]) -> dict[str, int]:
    """The pages, by URL, that lost far more words to cleaning than their site's usual page, and how many more."""
    by_site: dict[str, dict[str, int]] = defaultdict(dict)
    for url, page in pages.items():
        if page.word_count:  # only HTML is cleaned
            by_site[urls.site(url)][url] = sum(page.removed.values())
    found = {}
    for totals in by_site.values():
        usual = median_low(totals.values())
        for url, total in totals.items():
            if total - usual >= max(UNUSUAL_WORDS, UNUSUAL_SHARE * pages[url].word_count):
                found[url] = total - usual
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def rough_word_count(markdown: str) -> int:
    """Spaces and CJK characters, which have three bytes each. Counting real words would cost far more."""
    return markdown.count(" ") + (len(markdown.encode()) - len(markdown)) // 2


def _without_markup(markdown: str) -> str:
    for pattern in _WORDY_MARKUP:
        markdown = pattern.sub("", markdown)
    return markdown


def _checksum(text: str) -> tuple[int, int]:
    """The number of the letters' bytes and their sum, which do not depend on their order."""
    letters = text.replace("\xa0", "").encode().translate(None, _NO_LETTERS)
    return len(letters), zlib.adler32(letters) & 0xFFFF


def _tokens(text: str) -> list[bytes]:
    if not text.isascii():
        text = " ".join(text.replace("\u200b", "").split())
    return text.encode().translate(_SEPARATORS).split()
