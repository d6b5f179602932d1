"""A page checks itself: which of its words did not reach the Markdown?"""

import re
import string
from collections import Counter

from webtoskill.text import words

_SEPARATORS = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_NO_LETTERS = (string.punctuation + string.whitespace).encode()
# One pattern each, since a fixed start makes the search quick.
_WORDY_MARKUP = tuple(map(re.compile, (r"\]\([^()]*\)", r"```\w+", r"\n *\d+\. ", r"<(?:br|/?su[bp])>")))
# Each look at a doubtful word reads the whole page.
_MOST_LOOKS = 200


def lost_words(text: str, markdown: str) -> int:
    """`text` has a space wherever the page had a tag."""
    if _letters(text) == _letters(_without_markup(markdown)):  # as on most pages, and far quicker than counting
        return 0
    expected, written = Counter(_words(text)), _words(markdown)
    found = Counter(written)
    doubtful = [(word, count) for word, count in expected.items() if found.get(word, 0) < count]
    if not doubtful:
        return 0
    # Where a tag vanished, two pieces of the text are one word of the Markdown.
    joined = b"".join(written)
    lost = {word: count - joined.count(word) for word, count in doubtful[:_MOST_LOOKS]}
    if len(doubtful) > _MOST_LOOKS and any(count > 0 for count in lost.values()):
        lost |= {word: count - found[word] for word, count in doubtful[_MOST_LOOKS:]}
    return sum(count * len(words(word.decode())) for word, count in lost.items() if count > 0)


def _without_markup(markdown: str) -> str:
    for pattern in _WORDY_MARKUP:
        markdown = pattern.sub("", markdown)
    return markdown


def _letters(text: str) -> bytes:
    return text.replace("\xa0", "").encode().translate(None, _NO_LETTERS)


def _words(text: str) -> list[bytes]:
    if not text.isascii():
        text = " ".join(text.replace("\u200b", "").split())
    return text.encode().translate(_SEPARATORS).split()
