"""OpenClaw Docs: one manual for each language, whose sidebar shows only the current tab."""

from webtoskill.content.dom.tree import text_of
from webtoskill.content.platforms.markup import pick
from webtoskill.content.platforms.openclaw import BODY
from webtoskill.discovery import editions
from webtoskill.discovery.root import Steps, steps
from webtoskill.discovery.sitemaps import Get
from webtoskill.discovery.sources import Source
from webtoskill.discovery.sources._embedded import article, filled, from_json, parsed, text_at
from webtoskill.discovery.sources._markdown import to_html


class OpenClaw(Source):
    def root(self, url: str) -> Steps:
        first = steps(url)[:1]
        return first if editions.kind(first[0]) == editions.LANGUAGE else ()

    async def page(self, url: str, html: str, get: Get) -> str:
        """The page's source stands in for a body that is empty."""
        if "data-page-markdown" not in html or filled(document := parsed(html, url), BODY) is not None:
            return html
        script, title = pick(document.root, "script[data-page-markdown]"), pick(document.body, "article h1")
        data = None if script is None else from_json(script.text or "")
        if pick(document.body, BODY) is None or not (source := text_at(data) or text_at(data, "markdown")):
            return html
        body = source.split("\n---\n", 1)[-1] if source.startswith("---\n") else source
        return html + article(document.title if title is None else text_of(title), to_html(body))


SOURCE = OpenClaw()
