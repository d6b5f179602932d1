"""Which pages of a Docusaurus site go to the browser for a diagram that their HTML does not show."""

import asyncio

import pytest

from webtoskill.content.classify.browser_need import find_gaps
from webtoskill.content.dom.document import parse
from webtoskill.platforms.docusaurus.source import Docusaurus
from webtoskill.profiles import Profile

FOLDER = "https://example.com/assets/js/"
PAGE = """<script src="/assets/js/runtime~main.1a.js"></script><script src="/assets/js/main.2b.js"></script>
<main><h1>Pumps</h1><div class="{}"><p>Words.</p></div></main>"""
ROUTES = r"""{"/docs/flow-638":{"__comp":"17","content":"aa"},"/docs/\\u6cf5/-c83":{"__comp":"17","content":"bb"}}"""
SCRIPTS = {
    "runtime~main.1a.js": '({270:"aa",3e3:"bb"}[e]||e)+"."+{12:"h0",270:"h1",3e3:"h2"}[e]+".js"',
    "aa.h1.js": '(0,l.jsx)(a.mermaid,{value:"pie"})',
    "bb.h2.js": '(0,l.jsx)(a.p,{children:"Words on mermaid."})',
}


def visit(paths, box="theme-admonition", has_diagrams=True):
    """Whether each page needs the browser, and the scripts that were downloaded to tell."""
    scripts, asked = SCRIPTS | {"main.2b.js": f"markdown:{{mermaid:!{int(not has_diagrams)}}},{ROUTES}"}, []
    platform = Docusaurus()

    async def download(url):
        asked.append(url.removeprefix(FOLDER))
        return scripts[asked[-1]].encode()

    async def needs_browser(url):
        html = await platform.page_html(url, PAGE.format(box), download)
        return bool(find_gaps(parse(html, url), Profile()).need)

    async def visit_all():
        return await asyncio.gather(*(needs_browser(f"https://example.com{path}") for path in paths))

    loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(visit_all()), sorted(asked)
    finally:
        loop.close()


def test_a_page_whose_chunk_has_a_diagram_or_is_unknown_needs_the_browser():
    needs, asked = visit(["/docs/flow/", "/docs/%E6%B3%B5", "/docs/unknown"])
    assert (needs, asked) == ([True, False, True], ["aa.h1.js", "bb.h2.js", "main.2b.js", "runtime~main.1a.js"])


@pytest.mark.parametrize(("site", "asked"), [({"has_diagrams": False}, ["main.2b.js"]), ({"box": "plain"}, [])])
def test_no_chunk_is_downloaded_where_no_diagram_can_hide(site, asked):
    assert visit(["/docs/flow", "/docs/unknown"], **site) == ([False, False], asked)
