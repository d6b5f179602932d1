"""The reader for API descriptions."""

from html import escape

from webtoskill.content.clean.template import Template
from webtoskill.profiles import Profile
from webtoskill.readers import Resource
from webtoskill.readers.openapi import markup
from webtoskill.readers.openapi.pages import TITLE_SEPARATOR, pages_of
from webtoskill.readers.openapi.sources import Description, Placement
from webtoskill.readers.pages import page_from_html
from webtoskill.records.reading import Page, Part, Reading, SourceKind, Survey, Verdict


def read(resource: Resource, profile: Profile, template: Template) -> Reading:
    description, placement = resource.api or (Description(resource.url, text=resource.text), Placement(resource.url))
    overview, *others = pages_of(description, placement)
    survey = Survey(overview.page.title)
    return Reading(overview.url, Verdict.OK, "", survey, overview.page, False, SourceKind.OPENAPI, tuple(others))


def list_of_apis(overviews: list[Part], url: str) -> Page:
    """The page that stands for a viewer with several descriptions and no text of its own."""
    names = {part.page.title.rpartition(TITLE_SEPARATOR)[2] for part in overviews}
    links = markup.bullets(markup.link(part.url, escape(part.page.title)) for part in overviews)
    return page_from_html(markup.heading(1, names.pop() if len(names) == 1 else "API reference") + links, url)
