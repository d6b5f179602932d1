"""A document becomes a page."""

import html_to_markdown
from lxml import etree

from webtoskill import urls
from webtoskill.content import keywords, links
from webtoskill.content.document import Document
from webtoskill.content.template import Template
from webtoskill.content.tree import select, text_of
from webtoskill.items import Page
from webtoskill.profiles import Profile


def convert(document: Document, profile: Profile, template: Template) -> Page:
    body = next(found for css in (*profile.body, "main,[role=main]", "body") for found in select(document.root, css))
    etree.strip_elements(body, "script", "style", "nav", with_tail=False)
    resolve = urls.resolver(document.base_url)
    for tag, name in (("a", "href"), ("img", "src")):
        for element in body.iterfind(f".//{tag}[@{name}]"):
            address = links.spelled(resolve(element.get(name, "")))
            element.attrib.clear()
            element.set(name, address)
    heading = body.find(".//h1")
    title = document.title if heading is None else text_of(heading)
    etree.strip_elements(body, "h1", with_tail=False)
    html = etree.tostring(body, method="html", encoding=str)
    markdown = f"# {title}\n\n{html_to_markdown.convert(html).content}"
    description = document.meta("description")
    return Page(
        title,
        description,
        document.root.get("lang", ""),
        markdown,
        f"<!DOCTYPE html>{html}",
        list(dict.fromkeys(image.get("src", "") for image in body.iterfind(".//img[@src]"))),
        {},
        {},
        keywords.candidates(title, description, "", text_of(body), document.meta("keywords")),
        urls.digest(text_of(body)),
    )
