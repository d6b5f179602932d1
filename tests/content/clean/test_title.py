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
    body = parse(f"<body>{first}{second}{PROSE}", URL).body
    assert find_heading(body, "Zone timers guide") is body[winner]
