from webtoskill.content.dom.document import parse
from webtoskill.content.navigation.links import survey
from webtoskill.discovery import link_fates
from webtoskill.plan import Options
from webtoskill.profiles import Profile

from support.server import page

DOCS = "https://example.com/docs/"


def test_each_link_has_a_fate_and_the_log_of_a_crawl_corrects_it():
    body = "".join(f'<p><a href="{href}">More</a></p>' for href in ("/shop/", "/files/a.pdf", "fr/a", "draft"))
    html = page("Title", body, ["a", "Array.map"])
    found = survey(parse(html, DOCS), Profile())
    fates = link_fates.predicted(DOCS, html, found, Profile(), Options(exclude=("draft",)))
    assert [fate.detail for fate in fates] == [
        "followed",
        "followed",
        f"outside {DOCS}",
        "followed",
        "in another language or version of the manual",
        "excluded by --exclude",
    ]
    events = [{"event": "link.left_out", "url": f"{DOCS}a/", "detail": "a search page"}]
    assert link_fates.as_logged(fates, events) == [(f"{DOCS}a", False, "a search page"), *fates[1:]]
