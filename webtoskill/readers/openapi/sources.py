"""What the crawl and this reader hand each other."""

from dataclasses import dataclass, field
from enum import StrEnum

from webtoskill.records.outcomes import Failed

# For Page.missing.
UNREAD_DESCRIPTION = "API description file that could not be read"


class ViewerKind(StrEnum):
    """The program that shows a description, which decides how a link to one operation is spelled."""

    SWAGGER_UI = "Swagger UI"
    REDOC = "Redoc"
    REDOC_3 = "Redoc 3"
    SCALAR = "Scalar"
    RAPIDOC = "RapiDoc"
    ELEMENTS = "Stoplight Elements"
    OTHER = "other"


@dataclass(frozen=True)
class Description:
    """One API description, as far as it is known."""

    url: str  # where it is; for one that is written into a page or a script, that page
    name: str = ""  # in a viewer that offers several
    text: str = ""  # "" until it is downloaded
    files: dict[str, str] = field(default_factory=dict)  # the text of the files that it refers to, by URL


@dataclass(frozen=True)
class Viewer:
    """What a web page says about the API descriptions that it shows."""

    kind: ViewerKind
    descriptions: list[Description] = field(default_factory=list)  # a URL may also turn out to list several
    scripts: list[str] = field(default_factory=list)  # that may set the viewer up, where the page itself does not
    has_place: bool = False  # the element that it draws in is on the page; else an app may make one, or never do


@dataclass(frozen=True)
class FoundApis:
    """The downloaded descriptions of one page, and the files that could not be had."""

    page_url: str
    kind: ViewerKind
    descriptions: list[Description]
    failures: list[Failed]


@dataclass(frozen=True)
class Placement:
    """Where a description is shown."""

    page_url: str  # the viewer's page, or the description's own URL
    kind: ViewerKind = ViewerKind.OTHER
    is_alone: bool = True  # the page has no prose and no other description, so the overview takes its URL
    number: int = 0  # among the page's descriptions
