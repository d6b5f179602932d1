"""One reader for each kind of document, chosen by media type.

To add a kind, write a module with `read(resource, profile, template) -> Reading`, and name it in READERS.
If servers do not declare its type reliably, teach `readers/detect.py` to recognise it.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from webtoskill.profiles import Profile
from webtoskill.readers.watchdog import watched
from webtoskill.records.reading import Reading

if TYPE_CHECKING:
    from webtoskill.content.clean.template import Template
    from webtoskill.content.learning import Sample
    from webtoskill.readers.openapi.sources import Description, Placement

HTML, MARKDOWN, TEXT, PDF = "text/html", "text/markdown", "text/plain", "application/pdf"
OFFICE = "application/vnd.openxmlformats-officedocument"  # stands for all; the parser tells them apart
OPENAPI = "application/openapi"  # in JSON or YAML; Swagger too
# Media type -> module. A module is imported only when such a document turns up.
READERS = {
    HTML: "html",
    MARKDOWN: "markdown",
    TEXT: "text",
    PDF: "pdf.read",
    OFFICE: "office.read",
    OPENAPI: "openapi.read",
}


@dataclass(frozen=True)
class Resource:
    """What a reader is given, however it was fetched."""

    url: str
    media_type: str
    content: str | bytes  # decoded, if the type is one of text
    rendered: bool = False
    sheets: tuple[str | None, ...] = ()  # of a plain HTML page; see `content.dom.document.Sheets`
    is_sample: bool = False  # whether the site's template is to be learned from it
    api: "tuple[Description, Placement] | None" = None  # a description with its files; `content` then identifies it

    @property
    def is_binary(self) -> bool:
        """Whether a native parser reads it, which may crash or hang, and so needs a process of its own."""
        return self.media_type in (PDF, OFFICE)

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.content.decode("utf-8-sig", "replace")

    @property
    def data(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.encode()


def can_read(media_type: str) -> bool:
    return media_type in READERS


def read(resource: Resource, profile: Profile, template: "Template") -> Reading:
    """Converts a resource with the reader for its type. Runs in a worker process. May raise Unreadable."""
    reader = import_module(f"{__name__}.{READERS[resource.media_type]}")
    with watched(resource.is_binary):
        reading: Reading = reader.read(resource, profile, template)
    return reading


def read_sample(resource: Resource, profile: Profile, site_name: str) -> "Sample":
    """What an HTML page shows of its site's template. Only the workers load the cleaning rules."""
    from webtoskill.content.sampling import sample_of
    from webtoskill.readers.html import document_of

    return sample_of(document_of(resource), profile, site_name)
