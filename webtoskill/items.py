"""The items that the spiders yield to pipelines and feeds."""

from dataclasses import dataclass, field


@dataclass
class PageItem:
    """What the `pages` spider yields for each listed URL, and for each further page of a document.

    A pipeline's edits to a saved page are published.
    """

    url: str  # as in the URL list
    requested_url: str  # before redirects; it identifies the item, so leave it as it is
    outcome: str  # saved, failed, duplicate or skipped
    reason: str = ""  # why it failed, or is stale
    final_url: str = ""  # after redirects; for a duplicate, the page that it repeats
    title: str = ""
    description: str = ""
    language: str = ""
    keywords: list[str] = field(default_factory=list)
    markdown: str = field(default="", repr=False)  # links and images are absolute here, and local in the files
    html: str = field(default="", repr=False)
    images: list[str] = field(default_factory=list)
    fetched_by: str = ""
    source_type: str = ""  # a SourceKind
    part_of: str = ""  # the listed URL's page, if this is a further page of the same file
    partial: bool = False
    stale: bool = False


@dataclass
class UrlItem:
    """What the `discover` spider yields for each URL of the list that it writes."""

    url: str
    requested_url: str  # as in PageItem
    title: str = ""
