"""The reader for HTML: one parse gives the verdict, the links and the page."""

from webtoskill.content.classify.verdict import judge, visible_text
from webtoskill.content.clean.template import Template
from webtoskill.content.convert import convert
from webtoskill.content.dom.document import Document, parse
from webtoskill.content.learning import learn
from webtoskill.content.navigation.links import survey
from webtoskill.items import Reading, Verdict
from webtoskill.profiles import Profile
from webtoskill.readers import Resource

# A rendered page with this much text is kept as partial, although it still looks as if it were loading.
PARTIAL_TEXT = 60


def read(resource: Resource, profile: Profile, template: Template) -> Reading:
    url, rendered = resource.url, resource.rendered
    document = document_of(resource)
    judgement = judge(document, profile)
    surroundings = survey(document, profile)
    has_page = judgement.verdict is Verdict.OK or (
        rendered and judgement.verdict is Verdict.SHELL and len(visible_text(document, profile)) > PARTIAL_TEXT
    )
    page = convert(document, profile, template) if has_page else None
    return Reading(url, judgement.verdict, judgement.reason, surroundings, page, rendered)


def learn_template(samples: list[Resource], profile: Profile) -> Template:
    return learn(list(map(document_of, samples)), profile)


def document_of(resource: Resource) -> Document:
    assert isinstance(resource.content, str)
    return parse(resource.content, resource.url, resource.sheets)
