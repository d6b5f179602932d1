"""The reader for HTML: one parse gives the verdict, the links and the page."""

from dataclasses import replace
from functools import partial

from webtoskill.content.classify.browser_need import find_gaps, unopened_labels
from webtoskill.content.classify.verdict import judge, visible_text
from webtoskill.content.clean.template import Template
from webtoskill.content.convert import convert
from webtoskill.content.dom.document import Document, parse
from webtoskill.content.navigation.links import survey
from webtoskill.content.sampling import complete_sample, start_sample
from webtoskill.profiles import Profile
from webtoskill.readers import Resource
from webtoskill.readers.openapi.sources import UNREAD_DESCRIPTION, Viewer
from webtoskill.readers.openapi.viewers import find_viewer, remove_drawing, shows_only_an_error
from webtoskill.records.reading import Reading, Verdict

# A rendered page with this much text is kept as partial, although it still looks as if it were loading.
PARTIAL_TEXT = 60


def read(resource: Resource, profile: Profile, template: Template) -> Reading:
    assert isinstance(resource.content, str)
    url, rendered = resource.url, resource.rendered
    document = document_of(resource)
    viewer = find_viewer(document)
    is_described = bool(viewer and (viewer.descriptions or not rendered))
    if is_described or (rendered and shows_only_an_error(document)):
        return _around_viewer(document, viewer, resource, profile, template)
    judgement = judge(document, profile)
    need, hints, boxes, closed_groups = find_gaps(document, profile)
    surroundings = replace(survey(document, profile), closed_groups=closed_groups)
    if rendered:
        surroundings = replace(surroundings, unopened=unopened_labels(document))
    else:
        surroundings = replace(surroundings, browser_need=need, browser_hints=hints, empty_boxes=boxes)
    has_page = judgement.verdict is Verdict.OK or (
        rendered and judgement.verdict is Verdict.SHELL and len(visible_text(document, profile)) > PARTIAL_TEXT
    )
    sample = start_sample(document) if has_page and resource.is_sample else None
    observer = partial(complete_sample, sample) if sample else None
    page = convert(document, profile, template, observer) if has_page else None
    if page:
        page.missing.extend(["control that could not be opened"] * len(surroundings.unopened))
        page.missing.extend(["part that only a browser shows"] if surroundings.browser_need else [])
    return Reading(url, judgement.verdict, judgement.reason, surroundings, page, rendered, viewer=viewer, sample=sample)


def _around_viewer(
    document: Document, viewer: Viewer | None, resource: Resource, profile: Profile, template: Template
) -> Reading:
    """Reads what a page has besides an API viewer. The operations come from the description."""
    remove_drawing(document, resource.rendered)
    judgement, surroundings = judge(document, profile), survey(document, profile)
    verdict, reason, page = judgement.verdict, judgement.reason, None
    has_place = bool(viewer and viewer.has_place)
    if has_place:  # its scripts are the viewer's, and a probe would spend a minute on opening the viewer's menu
        surroundings = replace(surroundings, scripts="")
    is_in_app = verdict is Verdict.SHELL and not resource.rendered and not has_place
    if verdict is not Verdict.BLOCKED and not is_in_app:
        page = convert(document, profile, template)
        if not page.markdown.partition("\n")[2].strip():  # a title is no prose
            page = None
        elif not (viewer and viewer.descriptions):
            page = replace(page, missing=[*page.missing, UNREAD_DESCRIPTION])
        verdict = Verdict.OK if page else Verdict.EMPTY if resource.rendered else Verdict.SHELL
        reason = "" if page else f"its API viewer {'shows only an error' if resource.rendered else 'has to run'}"
    return Reading(resource.url, verdict, reason, surroundings, page, resource.rendered, viewer=viewer)


def document_of(resource: Resource) -> Document:
    assert isinstance(resource.content, str)
    return parse(resource.content, resource.url, resource.sheets)
