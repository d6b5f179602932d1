from webtoskill.content.document import parse
from webtoskill.content.template import Template, learn
from webtoskill.profiles import Profile

from support.content import PROSE, URL, page_of

NAMES = ["alpha", "beta", "gamma", "delta", "omega"]


def site_page(name):
    return (
        f'<div class="q1">Acme makes work lighter</div><div class="q2"><h1>{name}</h1>{PROSE}<h2>Parameters</h2>'
        '<div class="warning">Back up first.</div><pre>acme run</pre><p>Restart afterwards.</p></div>'
        f'<div class="q3">Onward: <a href="{name}">the page after {name}</a></div><div class="q4">Acme Ltd, 2031</div>'
    )


def learned(pages):
    return learn([parse(html, URL) for html in pages], Profile())


def test_what_repeats_around_the_content_goes_and_what_repeats_inside_stays():
    markdown = page_of(site_page("sigma"), learned(map(site_page, NAMES))).markdown
    assert "Acme Ltd" in page_of(site_page("sigma")).markdown
    assert not any(text in markdown for text in ("lighter", "Onward", "Acme Ltd"))
    assert markdown.endswith("## Parameters\n\n> Back up first.\n\n```\nacme run\n```\n\nRestart afterwards.\n")


def test_copies_of_one_page_teach_nothing():
    assert learned([site_page("alpha")] * 5) == Template()


def test_unrelated_pages_teach_nothing():
    assert learned(f"<div>About {name}</div><div><h1>{name}</h1>{PROSE}</div>" for name in NAMES) == Template()


def test_repeated_links_under_a_heading_stay():
    pages = [f'<h1>{name}</h1>{PROSE}<h2>See also</h2><ul><li><a href="faq">FAQ</a></li></ul>' for name in NAMES]
    assert "[FAQ]" in page_of(pages[0], learned(pages)).markdown
