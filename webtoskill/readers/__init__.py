"""One reader for each kind of document, chosen by media type.

To add a kind, write a module with `read(resource, profile, template) -> Reading`, and name it in READERS.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from webtoskill.items import Reading
from webtoskill.profiles import Profile

if TYPE_CHECKING:
    from webtoskill.content.clean.template import Template

HTML = "text/html"
# Media type -> module. A module is imported only when such a document turns up.
READERS = {HTML: "html"}


@dataclass(frozen=True)
class Resource:
    """What a reader is given, however it was fetched."""

    url: str
    media_type: str
    content: str | bytes  # decoded, if the type is one of text
    rendered: bool = False
    sheets: tuple[str | None, ...] = ()  # of a plain HTML page; see `content.dom.document.Sheets`


def can_read(media_type: str) -> bool:
    return media_type in READERS


def read(resource: Resource, profile: Profile, template: "Template") -> Reading:
    """Converts a resource with the reader for its type. Runs in a worker process."""
    reader = import_module(f"{__name__}.{READERS[resource.media_type]}")
    reading: Reading = reader.read(resource, profile, template)
    return reading
