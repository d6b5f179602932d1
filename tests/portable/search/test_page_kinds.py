import pytest

from webtoskill.portable.search.indexing import index_page
from webtoskill.portable.search.page_kinds import FEWEST_RELEASES, SHORTEST_LISTING

from support.searches import FILLER, Manual
from support.skills import page

CODE = "\n".join(f"def throttle_{n}(rate): return throttle(rate)" for n in range(80))
PAGES = [
    page("src", "Source code for jobs.limits", f"```python\n{CODE}\nzeta_only = 1\n```"),
    page("index", "Index", "\n".join(f"- [throttle rate {n}](guide-00000000.md)" for n in range(40))),
    page("log", "Story so far", "\n\n".join(f"## 1.{n}.0\n\n- Fixed the throttle rate for eta_only." for n in range(6))),
    page("folded", "Helpers", f"## helper\n\nHelps.\n\nSource code in `jobs/helper.py`\n\n```python\n{CODE[:900]}\ntheta_only = 1\n```"),
    page("guide", "Limits", f"A throttle keeps the rate low. Set the throttle before you start.\n\n{FILLER[:900]}"),
    *(page(f"p{n}", f"Other {n}", FILLER[:1500]) for n in range(20)),
]  # fmt: skip


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    return Manual(tmp_path_factory.mktemp("kinds"), PAGES)


def test_the_guide_comes_before_listings_indexes_changelogs_and_folded_source(ask):
    assert ask.paths("throttle rate")[0] == "guide"


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("zeta_only", "src"),
        ("eta_only", "log"),
        ("theta_only", "folded"),
        ("Index", "index"),
        ("source code of throttle", "src"),
        ("throttle fix in 1.3.0", "log"),
    ],
)
def test_they_stay_findable(ask, query, path):
    assert ask.paths(query)[0] == path


def indexed(body):
    return index_page(page("a", "A"), f"# A\n\n{body}\n", "")


def test_a_page_of_code_is_a_listing_only_if_it_is_long_and_has_little_else():
    def code(lines):
        return "```\n" + "x = compute(1)\n" * lines + "```"

    assert indexed(code(SHORTEST_LISTING)).is_listing
    assert not indexed(code(SHORTEST_LISTING - 5)).is_listing
    assert not indexed(f"{FILLER[:150]}\n\n{code(SHORTEST_LISTING)}").is_listing


def test_an_index_is_mostly_a_list_of_links():
    entries = "- [Some entry](a-00000000.md)\n" * 20
    assert indexed(f"{FILLER[:150]}\n\n{entries}").is_index
    assert not indexed(f"{FILLER[:250]}\n\n{entries}").is_index


def test_a_changelog_is_known_by_its_headings_but_numbered_sections_are_none():
    def headings(form, count):
        return "\n\n".join(f"## {form.format(n)}" for n in range(count))

    assert indexed(headings("[2.{}.0] - 2024-05-01", FEWEST_RELEASES)).is_history
    assert not indexed(headings("Version 2.{}", FEWEST_RELEASES - 1)).is_history
    assert not indexed(headings("2.{} Setup", 9)).is_history
