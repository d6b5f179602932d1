"""What passes between conversion, spiders and pipelines."""

from dataclasses import dataclass, field
from enum import StrEnum


class Verdict(StrEnum):
    """What a response is worth."""

    OK = "ok"
    SHELL = "shell"  # the content arrives only when scripts run
    BLOCKED = "blocked"  # a login wall, a captcha or a deleted-article notice
    EMPTY = "empty"


@dataclass(frozen=True)
class Page:
    """One converted page. Its links and images are still absolute."""

    title: str
    description: str
    language: str  # as the page declares it, else guessed from its script, else ""
    markdown: str  # starts with the one H1; no front matter
    html: str  # the cleaned snapshot, a whole document
    images: list[str]  # distinct http(s) or data: addresses, spelled as `content.links` asks for them
    anchors: dict[str, str]  # every id in the body -> the Markdown fragment that lands there
    heading_ids: dict[str, str]  # Markdown heading slug -> that heading's id on the live page
    keywords: list[str]  # candidates, best first, before site-wide noise is dropped
    fingerprint: str  # equal for the same content at another address
    lost_words: int = 0  # words of the body that the Markdown lacks
    notes: list[str] = field(default_factory=list)  # for the log, such as a selector that missed
