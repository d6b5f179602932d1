"""Compares the text of converted pages."""

import re
from collections import Counter

from webtoskill.text import words

FEWEST_MISSING_WORDS = 4  # fewer may be a date or a counter
_DESTINATION = re.compile(r"\]\([^)\n]*\)")


def without_destinations(markdown: str) -> str:
    return _DESTINATION.sub("] ", markdown)


def word_counts(markdown: str) -> Counter[str]:
    """How often each word occurs in the text that a reader sees, so not in link destinations."""
    return Counter(words(without_destinations(markdown)))
