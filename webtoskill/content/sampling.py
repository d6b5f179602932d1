"""Takes a page's sample, from which `learning` finds the site's template."""

from webtoskill import urls
from webtoskill.content.clean.body import Body
from webtoskill.content.clean.repetition import candidates, targets
from webtoskill.content.clean.template import Template
from webtoskill.content.clean.wrappers import name_of
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import prose_size, raw_text, size, text_of
from webtoskill.content.learning import Sample
from webtoskill.content.passes import find_content
from webtoskill.profiles import Profile


def start_sample(document: Document) -> Sample:
    """Takes what cleaning removes, such as the menu. `complete_sample` adds the rest."""
    headings = set(map(text_of, document.body.iter("h1")))
    links = document.body.xpath(".//a/@href", smart_strings=False)
    return Sample(document.url, document.base_url, document.title, headings, links)


def complete_sample(sample: Sample, body: Body) -> None:
    sample.heading = "" if body.heading is None else text_of(body.heading)
    sample.text_digest = urls.digest(raw_text(body.root))
    sample.blocks = {found.key: (found.repeat, targets(found.block)) for found in candidates(body)}
    sample.margins = [
        (name_of(wrapper), prose_size(outer) - prose_size(wrapper))
        for wrapper, outer in body.wrappers
        if size(outer) > size(wrapper)
    ]
    sample.other_wrappers = body.other_wrappers


def sample_of(document: Document, profile: Profile, site_name: str = "") -> Sample:
    """The sample of a page that is not being converted. Changes the document."""
    sample = start_sample(document)
    complete_sample(sample, find_content(document, profile, Template(site_name=site_name)))
    return sample
