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
    TOOL = "a tool of the site, such as an editor, a word index or a search"
    FILE = "not a web page"
    ROBOTS = "excluded by robots.txt"
    # Known from the answer.
    REDIRECTS_AWAY = "redirects out of scope, to {}"
    DUPLICATE = "the same page as {}"
    PRINT_EDITION = "it repeats the whole manual"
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
