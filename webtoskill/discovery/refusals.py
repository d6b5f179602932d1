"""The reasons for which a link is not followed, or the page behind it is not kept."""

from enum import Enum
from typing import NamedTuple


class Refusal(Enum):
    """The log has the name in lower case. The value is what users read, with `{}` for the evidence."""

    # Known from the URL.
    OUT_OF_SCOPE = "outside {}"
    BLOG = "part of the site's blog"
    OTHER_EDITION = "in another language or version of the manual"
    UNDECIDED = "perhaps in another language or version of the manual"
    SKIPPED_FOLDER = "in /{}/"
    EXCLUDED = "excluded by --exclude"
    NOT_INCLUDED = "not matched by --include"
    TOOL = "a tool of the site, such as an editor, a word index or a search"
    ERROR_PAGE = "the site's error page"
    FILE = "not a web page"
    DOCUMENT = "a document, not a web page"
    ROBOTS = "excluded by robots.txt"
    # Known from the rest of the crawl.
    SOURCE_TEXT = "the source text of {}"
    LINKED_FROM_COPY = "linked only from a copy of another page"
    ENDLESS = "one of an endless series, like {}"
    PAGE_LIMIT = "past the limit on pages"
    UNLINKED = "nothing has led to it in {} runs"
    # Known from the answer.
    REDIRECTS_AWAY = "redirects out of scope, to {}"
    DUPLICATE = "the same page as {}"
    WHOLE_MANUAL = "it repeats the whole manual"
    NOT_FOUND = "the site has no such page: {}"
    FILE_LISTING = "the server's list of files"
    SEARCH_PAGE = "a search page"
    ONLY_LINKS = "it only leads to other pages"


class Refused(NamedTuple):
    url: str
    reason: Refusal
    evidence: str = ""

    def __str__(self) -> str:
        return self.reason.value.format(self.evidence)


Hints = frozenset[Refusal]  # refusals that rest on a name alone, and that better evidence overrules
NO_HINTS: Hints = frozenset()
IN_MENU: Hints = frozenset({Refusal.FILE, Refusal.BLOG, Refusal.ERROR_PAGE})  # an entry of the manual's own menu
AS_DOCUMENT: Hints = frozenset({Refusal.DOCUMENT, Refusal.OUT_OF_SCOPE, Refusal.BLOG, Refusal.UNDECIDED})
