"""OpenClaw Docs: one manual for each language, whose sidebar shows only the current tab."""

from webtoskill import languages, urls
from webtoskill.content.dom.tree import text_of
from webtoskill.content.markdown_to_html import to_html
from webtoskill.platforms.base import Download, Platform
from webtoskill.platforms.embedded import article, first_with_content, from_json, parse_leniently, text_at
from webtoskill.platforms.markup import pick
from webtoskill.platforms.openclaw.repairs import BODY


class OpenClaw(Platform):
    def root(self, url: str) -> tuple[str, ...]:
        first = urls.path_segments(url)[:1]
        return first if languages.may_be_code(first[0]) else ()

    async def page_html(self, url: str, html: str, download: Download) -> str:
        """The page's source stands in for a body that is empty."""
        if (
            "data-page-markdown" not in html
            or first_with_content(document := parse_leniently(html, url), BODY) is not None
        ):
            return html
        script, title = pick(document.root, "script[data-page-markdown]"), pick(document.body, "article h1")
        data = None if script is None else from_json(script.text or "")
        if pick(document.body, BODY) is None or not (source := text_at(data) or text_at(data, "markdown")):
            return html
        body = source.split("\n---\n", 1)[-1] if source.startswith("---\n") else source
        return html + article(document.title if title is None else text_of(title), to_html(body))


PLATFORM = OpenClaw()
