"""Reads a page that a site serves as Markdown."""

import re
from html import escape

import yaml

from webtoskill.content.clean.template import Template
from webtoskill.content.dom.document import parse
from webtoskill.content.markdown_to_html import to_html
from webtoskill.content.navigation.links import survey
from webtoskill.portable.headings import headings
from webtoskill.profiles import Profile
from webtoskill.readers import Resource
from webtoskill.readers.markdown_boxes import unwrapped
from webtoskill.readers.pages import page_from_html
from webtoskill.records.reading import Part, Reading, SourceKind, Survey

_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:[\w#-].*\n)(?:.*\n){0,200}?)---[ \t]*(?:\n|$)")
_NAMED_HEADING = re.compile(r"(#{1,6} .*?) *\{ ?:? ?#([\w.:-]+) ?\} *")
_HEADING_TAG = re.compile(r"<h([1-6])>(.*?)</h\1>")
_TAG = re.compile(r"<[^<>]*>")


def read(resource: Resource, profile: Profile, template: Template) -> Reading:
    html, url = markdown_as_html(resource.text), resource.url
    part = Part(url, page_from_html(html, url), SourceKind.MARKDOWN)
    links = survey(parse(html, url), profile)
    return Reading.of_parts(url, [part], Survey(part.page.title, links=links.addresses))


def markdown_as_html(markdown: str) -> str:
    """A whole document. The front matter gives its title and description, and headings get GitHub's ids."""
    fields, body = _split(markdown.lstrip("\ufeff").replace("\r\n", "\n"))
    html = to_html(unwrapped(body), _with_heading_id, breaks=False)
    names = [f"# {_TAG.sub('', found[2])}" for found in _HEADING_TAG.finditer(html)]
    slugs = (slug for *_, slug in headings(names))
    html = _HEADING_TAG.sub(lambda found: f'<h{found[1]} id="{next(slugs, "")}">{found[2]}</h{found[1]}>', html)
    title, description = (escape(fields.get(name, "")) for name in ("title", "description"))
    return f'<title>{title}</title><meta name="description" content="{description}"><body>{html}'


def _split(markdown: str) -> tuple[dict[str, str], str]:
    """The text fields of the front matter, and what follows it."""
    if not (found := _FRONT_MATTER.match(markdown)):
        return {}, markdown
    try:
        fields = yaml.load(found[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        fields = None
    if not isinstance(fields, dict):  # text between two rules
        return {}, markdown
    return {name: value for name, value in fields.items() if isinstance(value, str)}, markdown[found.end() :]


def _with_heading_id(line: str) -> str:
    """Many generators let `## Title {#name}` choose the heading's id."""
    found = _NAMED_HEADING.fullmatch(line) if line.endswith("}") and len(line) < 500 else None
    return f'<div id="{found[2]}"></div>\n\n{found[1]}' if found else line
