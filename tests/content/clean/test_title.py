import pytest

from webtoskill.content.clean.title import find_heading
from webtoskill.content.dom.document import parse

from support.content import PROSE, URL, page_of


@pytest.mark.parametrize(("before", "title"), [(19, "Zones"), (20, "Zones | Acme")])
def test_the_title_is_looked_for_among_the_first_headings(before, title):
    assert page_of(f"<title>Zones | Acme</title>{'<h2>Other</h2>' * before}<h2>Zones</h2>{PROSE}").title == title


@pytest.mark.parametrize(("name", "is_title"), [("abcdefghij", True), ("abcdefghi", False)])
def test_a_styled_line_is_the_title_if_it_ends_like_the_pages(name, is_title):
    html = f'<title>Acme: src/{name}</title>{PROSE}<div class="title">{name}</div>'
    assert (page_of(html).title == name) == is_title


def test_a_heading_that_is_the_title_beats_an_earlier_one_that_is_part_of_it():
    html = f"<title>Zone timers | Acme</title><h2>Timers</h2><h2>Zone timers</h2>{PROSE}"
    assert page_of(html).title == "Zone timers"


@pytest.mark.parametrize(
    ("first", "second", "winner"),
    [
        ("<h2>Timers guide</h2>", "<h2>Zone timers</h2>", 1),
        ("<h2>Zone timers</h2>", "<h2>Zone timers guide</h2>", 0),
        ("<h1>Timers guide</h1>", "<h1>Zone timers guide</h1>", 0),
        ('<h1><a href="/timers">Zone timers guide</a></h1>', "<h2>Timers guide</h2>", 0),
    ],
)
def test_a_later_heading_must_be_clearly_better(first, second, winner):
    document = parse(f"<title>Zone timers guide</title><body>{first}{second}{PROSE}", URL)
    assert find_heading(document.body, document) is document.body[winner]


@pytest.mark.parametrize(
    ("url", "href", "title"),
    [
        (URL, "page.html", "Zones and timers"),
        (URL, "other.html", "Zones"),
        ("https://docs.example.com/guide/index.html", "index.html", "Zones"),
    ],
)
def test_a_heading_that_links_to_its_own_file_is_no_link_home(url, href, title):
    html = f'<title>Zones and timers</title><div><h2><a href="{href}">Zones and timers</a></h2></div><h3>Zones</h3>'
    assert page_of(html + PROSE, url=url).title == title


@pytest.mark.parametrize(
    ("logo", "second", "title"),
    [
        ('<a href="/"><img src="logo.png"></a>', "Valves", "Valves"),
        ('<a href="/"><img src="logo.png"></a>', "Overview", "Acme Reference"),
        ("", "Valves", "Acme Reference"),
    ],
)
def test_the_name_beside_a_logo_gives_way_to_the_heading_that_ends_the_title(logo, second, title):
    banner = f"<header><div>{logo}<h1>Acme Reference</h1></div></header>"
    html = f"<title>Acme Reference (2.1) - Valves</title>{banner}<div><h2>{second}</h2>{PROSE}</div>"
    assert page_of(html).title == title


@pytest.mark.parametrize(("option", "is_title"), [("file dire", False), ("file directives", True)])
def test_a_heading_opens_the_title_only_with_whole_words(option, is_title):
    html = f"<title>File Directives for Servers and Proxies | Acme</title><h3>Usage</h3>{PROSE}<h3>{option}</h3>{PROSE}"
    assert (page_of(html).title == option) == is_title


def test_a_title_may_follow_breadcrumbs_in_its_heading():
    html = f'<title>Zones - Setup - Acme</title><h1><a href="/">Acme</a></h1><h2>Setup &gt; Zones</h2>{PROSE}'
    assert page_of(html).title == "Setup > Zones"
