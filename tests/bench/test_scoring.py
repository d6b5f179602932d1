import pytest

from bench.manuals.facts import of_html, of_markdown
from bench.manuals.score import ADDED_WORDS_ALLOWED, LOST_WORDS_ALLOWED, WORD_TOLERANCE, is_intact, score

HTML = """<nav>Menu</nav><h1>Title</h1><h2>Part</h2><pre>if a:\n    b</pre>
<table><tr><th>Name</th><th>值</th></tr><tr><td>x</td><td>1</td></tr></table>"""
MARKDOWN = "# Title\n\n## Part\n\n```\nif a:\n    b\n```\n\n| Name | 值 |\n|---|---|\n| x | 1 |\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [("## Part", "Part"), ("# Title\n\n## Part", "## Part\n\n# Title"), ("    b", "b"), ("| x | 1 |", "\nx 1")],
)
def test_one_fault_spoils_a_page(old, new):
    truth = of_html(HTML, boilerplate="nav")
    assert is_intact(truth, of_markdown(MARKDOWN))
    assert not is_intact(truth, of_markdown(MARKDOWN.replace(old, new)))


@pytest.mark.parametrize(
    ("words", "change"), [(20, -LOST_WORDS_ALLOWED), (20, ADDED_WORDS_ALLOWED), (4000, -int(4000 * WORD_TOLERANCE))]
)
def test_a_few_words_may_differ(words, change):
    truth, one_more = of_html("word " * words), change + change // abs(change)
    assert is_intact(truth, of_markdown("word " * (words + change)))
    assert not is_intact(truth, of_markdown("word " * (words + one_more)))


def test_a_missing_page_is_neither_found_nor_intact():
    page = of_markdown(MARKDOWN)
    assert score({"a": page, "b": page}, {"a": page, "stray": page}) == {
        "pages": 2,
        "found": 0.5,
        "intact": 0.5,
        "code": 1,
    }
