"""Each tuned number of discovery, from both sides."""

import pytest

from webtoskill.discovery import copies, non_pages
from webtoskill.discovery.edition_names import versions_in_query
from webtoskill.discovery.editions import Edition, Editions
from webtoskill.discovery.files import FileSamples, repeats_of_pages
from webtoskill.discovery.hierarchy import Hierarchy
from webtoskill.discovery.parameters import IdleParameters
from webtoskill.discovery.traps import Traps
from webtoskill.records.reading import Page, Survey
from webtoskill.urls import page_key

from support.crawls import topic

DOCS = "https://example.com/docs/"


def page_with(text, title="Title"):
    return Page(title, "", "en", f"# {title}\n{text}", "", [], {}, {}, [], "")


@pytest.mark.parametrize(("pages", "asked"), [(["a.html"], 2), (["a"], 20), (["a.html", "Array.map"], 30)])
def test_how_many_links_that_end_like_files_are_requested(pages, asked):
    samples, links = FileSamples(), [f"{DOCS}file-{number}.map" for number in range(30)]
    first = samples.pick(links, [DOCS + name for name in pages])
    assert len(first) == asked
    assert not samples.pick(links[asked:], [DOCS + name for name in pages])


def test_a_plain_name_is_requested_before_those_of_downloads():
    links = [f"{DOCS}{name}.zip" for name in ("tool-1", "tool-2", "tool-3", "_")]
    assert FileSamples().pick(links, [f"{DOCS}a.html"])[0] == f"{DOCS}_.zip"


@pytest.mark.parametrize(("names", "repeats"), [("a", 0), ("ab", 2)])
def test_a_folder_holds_sources_if_two_of_its_files_are_named_like_pages(names, repeats):
    pages = {page_key(url): url for url in (f"{DOCS}a.html", f"{DOCS}b.html")}
    assert len(repeats_of_pages([f"{DOCS}raw/{name}.md" for name in (*names, "c")], pages, DOCS)) == repeats


@pytest.mark.parametrize(("count", "edition"), [(2, Edition.UNDECIDED), (3, Edition.OWN)])
def test_three_new_names_make_a_folder_a_topic(count, edition):
    editions = Editions(DOCS, Survey(), "en", ("docs",), set())
    editions.decide([f"{DOCS}it/page{number}" for number in range(count)], set())
    assert editions.of(f"{DOCS}it/more") is edition


@pytest.mark.parametrize(("linked", "edition"), [("b", Edition.OWN), ("bc", Edition.OTHER)])
def test_a_parameter_is_the_version_if_three_pages_share_its_value(linked, edition):
    survey = Survey(links=[f"{DOCS}{name}?view=net-8.0" for name in linked])
    assert Editions(f"{DOCS}a?view=net-8.0", survey, "en", ("docs",), set()).of(f"{DOCS}b?view=net-6.0") is edition


@pytest.mark.parametrize(
    ("own", "other", "edition"),
    [("v=3", "v=2", Edition.OTHER), ("at=latest", "at=1.0", Edition.OTHER), ("book=3", "book=2", Edition.OWN)],
)
def test_a_bare_number_is_a_version_only_under_a_versions_name(own, other, edition):
    survey = Survey(links=[f"{DOCS}{name}?{own}" for name in "bc"])
    assert Editions(f"{DOCS}a?{own}", survey, "en", ("docs",), set()).of(f"{DOCS}b?{other}") is edition


def test_a_parameter_that_numbers_chapters_is_no_version():
    survey = Survey(links=[f"{DOCS}show?id=1.{number}" for number in range(9)])
    assert Editions(f"{DOCS}show?id=1.1", survey, "en", ("docs",), set()).of(f"{DOCS}show?id=1.2") is Edition.OWN


@pytest.mark.parametrize(("share", "same"), [(copies.SAME_TEXT, 90), (copies.SIMILAR_TEXT, 60)])
def test_how_much_text_a_variant_shares(share, same):
    def with_shared(count):
        return page_with("old " * (count - 1) + "new " * (100 - count))

    assert copies.is_variant(with_shared(same), with_shared(100), share)
    assert not copies.is_variant(with_shared(same - 1), with_shared(100), share)


@pytest.mark.parametrize(("count", "is_idle"), [(2, False), (3, True)])
def test_three_copies_make_a_parameter_idle(count, is_idle):
    parameters = IdleParameters()
    for number in range(count):
        parameters.note_copy(f"{DOCS}{number}?visit=v{number}", f"{DOCS}{number}")
    parameters.first_spelling(f"{DOCS}a?visit=x")
    assert parameters.first_spelling(f"{DOCS}a?visit=y").endswith("x") is is_idle


@pytest.mark.parametrize(("path", "most"), [("day/2024-01-{}", 20), ("list?page={}", 100)])
def test_how_many_pages_of_one_shape_may_say_nothing_new(path, most):
    traps, series = Traps(), [DOCS + path.format(number) for number in range(most + 2)]
    for number in range(most + 1):
        assert not traps.is_endless(series[number])
        traps.visited(series[number], "No events.", [series[number + 1]])
    assert traps.is_endless(series[-1])


def test_how_long_a_chain_of_dated_pages_may_be():
    traps, series = Traps(), [f"{DOCS}log/2024-01/{number}" for number in range(151)]
    for number in range(150):
        assert not traps.is_endless(series[number])
        traps.visited(series[number], topic(number), [series[number + 1]])
    assert traps.is_endless(series[-1])


def test_how_long_a_url_may_be_and_how_often_it_may_repeat_a_folder():
    urls = [DOCS.ljust(2000, "a"), DOCS + "more/" * 4, DOCS.ljust(2001, "a"), DOCS + "more/" * 5]
    assert list(map(Traps().is_endless, urls)) == [False, False, True, True]


@pytest.mark.parametrize(("opening", "longest"), [("Sorry.", 400), ("Gone.", 100)])
def test_how_long_a_not_found_notice_is(opening, longest):
    assert non_pages.says_not_found(page_with(opening.ljust(longest - 1, "x"), "Page not found"))
    assert not non_pages.says_not_found(page_with(opening.ljust(longest, "x"), "Page not found"))


@pytest.mark.parametrize(("opening", "longest"), [("Results.", 300), ("Find.", 29)])
def test_how_long_a_search_form_is(opening, longest):
    assert non_pages.is_search_form(f"{DOCS}search", page_with(opening.ljust(longest, "x")))
    assert not non_pages.is_search_form(f"{DOCS}search", page_with(opening.ljust(longest + 1, "x")))


@pytest.mark.parametrize(("links", "trail"), [(4, []), (5, ["Hub"])])
def test_a_page_with_more_links_than_a_pager_is_a_section(links, trail):
    hierarchy = Hierarchy()
    hierarchy.add(f"{DOCS}hub", Survey(links=[f"{DOCS}{number}" for number in range(links)]))
    titles = {page_key(DOCS + name): name.title() for name in ("", "hub", "0")}
    assert hierarchy.trails(page_key(DOCS), titles, {})[page_key(f"{DOCS}0")] == trail


def test_a_trail_has_at_most_six_sections():
    titles = {page_key(DOCS + "a/" * depth): "A" for depth in range(9)}
    assert [len(trail) for trail in Hierarchy().trails(page_key(DOCS), titles, {}).values()][-3:] == [5, 6, 6]


def test_a_date_is_a_version_only_under_such_a_name():
    assert versions_in_query(f"{DOCS}a?api-version=2024-01-01-preview&day=2024-01-01") == {
        "api-version": "2024-01-01-preview"
    }
