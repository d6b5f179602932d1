from itertools import count

import pytest

from webtoskill.crawl.render_policy import MOST_IDLE_PROBES, SHORTEST_CONTENT, RenderPolicy, gains_from_scripts
from webtoskill.profiles import Profiles
from webtoskill.records.outcomes import Saved, Visit
from webtoskill.records.reading import Survey

from support.content import page_of

NUMBERS = count()


def probes(policy, length=SHORTEST_CONTENT, gains=False, **survey):
    """Shows the policy a new plain page, and returns whether it had that page probed."""
    url = f"https://example.com/{(number := next(NUMBERS))}"
    page = page_of(f"<h1>T</h1><p>{str(number).ljust(length, 'x')}</p>")
    visit = Visit(Saved(url, url, page, "", "plain", ""), Survey(**survey))
    if doubts := policy.doubts(visit):
        policy.note_probe(visit, doubts, gains)
    return bool(doubts)


@pytest.fixture
def policy():
    return RenderPolicy("auto", Profiles.load())


@pytest.mark.parametrize(("length", "probed"), [(SHORTEST_CONTENT, 2), (SHORTEST_CONTENT - 20, 4)])
def test_scripts_are_trusted_after_two_pages_with_content_or_four_without(policy, length, probed):
    assert [probes(policy, length, scripts="a") for _ in range(6)] == [True] * probed + [False] * (6 - probed)
    assert [probes(policy, scripts="b") for _ in range(2)] == [True, False]


def test_new_doubts_are_followed_up_only_so_often(policy):
    answers = [probes(policy, scripts=str(number)) for number in range(MOST_IDLE_PROBES + 1)]
    assert answers == [True] * MOST_IDLE_PROBES + [False]


def test_doubts_about_scripts_do_not_use_up_the_probes_for_hints(policy):
    assert not all(probes(policy, scripts=str(number)) for number in range(MOST_IDLE_PROBES + 1))
    answers = [probes(policy, browser_hints=[f"<div {number}>"]) for number in range(MOST_IDLE_PROBES + 1)]
    assert answers == [True] * MOST_IDLE_PROBES + [False]


def test_an_empty_box_gets_one_probe_unless_it_is_filled(policy):
    assert [probes(policy, scripts="a") for _ in range(3)] == [True, True, False]
    assert [probes(policy, scripts="a", empty_boxes=["<div clear>"]) for _ in range(2)] == [True, False]
    assert all(probes(policy, gains=gains, scripts="a", empty_boxes=["<div rows>"]) for gains in (True, False, False))
    assert not policy.rendered_hosts


def test_a_hint_that_hid_text_once_is_always_followed_and_concerns_no_other_page(policy):
    assert probes(policy, gains=True, browser_hints=["<button more>"])
    assert all(probes(policy, browser_hints=["<button more>"]) for _ in range(MOST_IDLE_PROBES + 1))
    assert not probes(policy)
    assert not policy.rendered_hosts


def test_text_that_scripts_add_without_a_hint_has_the_host_rendered(policy):
    assert probes(policy, gains=True, scripts="a")
    assert policy.wants_browser("https://example.com/next")


def test_on_a_host_of_many_builds_only_pages_with_like_scripts_are_followed_up(policy):
    assert all(probes(policy, scripts=name) for name in ("shop.js", "wiki.js"))
    assert probes(policy, gains=True, scripts="app.js chunk-1.js")
    assert not policy.rendered_hosts
    assert all(probes(policy, scripts=f"app.js chunk-{number}.js") for number in range(MOST_IDLE_PROBES + 1))
    assert [probes(policy, scripts="app.js shop.js wiki.js"), probes(policy, scripts="shop.js")] == [True, False]
    assert probes(policy, gains=True, scripts="app.js")
    assert policy.rendered_hosts


@pytest.mark.parametrize(
    ("added", "has_hint", "gains"),
    [("a b c", False, False), ("a b c d", False, True), ("a", True, True), ("", True, False)],
)
def test_a_few_more_words_count_only_where_the_page_hinted_at_them(added, has_hint, gains):
    plain, rendered = (page_of(f"<h1>T</h1><p>Some text. {more}</p>") for more in ("", added))
    assert gains_from_scripts(plain, rendered, has_hint) == gains


@pytest.mark.parametrize(("code", "gains"), [("int size()", False), ("int size(list)", True)])
def test_code_that_only_the_browser_styles_as_such_is_no_gain(code, gains):
    plain, rendered = (page_of(f"<h1>T</h1>{block}") for block in ("<div>int size()</div>", f"<pre>{code}</pre>"))
    assert gains_from_scripts(plain, rendered, has_hint=False) == gains
