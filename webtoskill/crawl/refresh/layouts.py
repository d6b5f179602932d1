"""What a site's healthy pages look like tonight, to tell them from the page of a firewall or a gateway."""

import re

MOST_SAMPLES = 50  # a site has a few layouts, and searching every page of a large one would slow its refresh
_LANDMARK = re.compile(r"<(nav|main|article|aside|header|footer)\b|<link\b[^>]*stylesheet[^>]*>", re.IGNORECASE)
_OPENS = re.compile(r"<(html|body)\b", re.IGNORECASE)
_CLOSES = re.compile(r"</(html|body)\b", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")

Layout = frozenset[str]


def layout_of(html: str) -> Layout:
    """The page's kinds of landmark, and its style sheets."""
    return frozenset((found[1] or _DIGITS.sub("", found[0])).lower() for found in _LANDMARK.finditer(html))


class Layouts:
    def __init__(self) -> None:
        self._known: set[Layout] = set()
        self._samples = self._closed = 0

    def learn(self, html: str) -> None:
        if html and self._samples < MOST_SAMPLES:
            self._known.add(layout_of(html))
            self._samples += 1
            self._closed += bool(_CLOSES.search(html))

    def is_foreign(self, layout: Layout) -> bool:
        """Whether it has under half in common with each layout seen. False while none has been."""
        return bool(self._known) and all(2 * len(layout & known) < len(layout | known) for known in self._known)

    def ends_early(self, html: str) -> bool:
        """Whether the page lacks the closing tags that HTML may leave out but this site always writes."""
        return 0 < self._closed == self._samples and bool(_OPENS.search(html)) and not _CLOSES.search(html)
