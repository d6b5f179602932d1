import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from webtoskill.portable.search.page import WHOLE_CODE, Page
from webtoskill.portable.search.quoting import GAP, quote
from webtoskill.portable.search.reply import LONG_PAGE
from webtoskill.portable.search.results import LONG_SECTION

from support.searches import FILLER, PAGES, Manual
from support.skills import page

STEPS = "\n".join(f"{n}. Turn screw number {n} by a quarter, and wait until the lamp goes out." for n in range(1, 13))
EXAMPLE = "\n\n".join(f"client.step_{n}(retries={n})" for n in range(50))
CONTENTS = "\n".join(f"  - [Walrus topic {n}](walrus-0000000{n}.md#part)" for n in range(9))
NOISE = "\n\n".join(f"Remark {n} is on a gearbox, a token and other matters. " * 5 for n in range(40))


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    more = [
        page("steps", "Care", f"{NOISE}\n\n## Work\n\nThe gearbox is calibrated by hand.\n\n{STEPS}\n\n## More\n\n{NOISE}"),
        page("code", "Client", f"{NOISE}\n\n## Use\n\nA token is refreshed by the client, as often as it needs to be and without any help.\n\nLike so:\n\n```python\n{EXAMPLE}\n```\n\n{NOISE}"),
        page("toc", "Animals", f"- Walrus\n{CONTENTS}\n  - Walrus teeth\n{CONTENTS}\n\n## Diet\n\nA walrus eats clams."),
    ]  # fmt: skip
    return Manual(tmp_path_factory.mktemp("excerpts"), PAGES + more)


def fenced(passage):
    return [token.content.strip().split("\n") for token in MarkdownIt().parse(passage) if token.type == "fence"]


def test_rows_keep_their_header(ask):
    html = MarkdownIt().enable("table").render(ask.best("option150x|option280x")["passage"])
    assert "<td>option150x</td>" in html
    assert html.count("<th>Meaning</th>") == html.count("<table>") > 1


def test_a_part_of_a_code_block_is_marked_at_both_cuts(ask):
    [code] = [lines for lines in fenced(ask.best("call150x")["passage"]) if "call150x = table[150](argument)" in lines]
    assert code[0] == code[-1] == GAP


@pytest.mark.parametrize(("size", "is_whole"), [(WHOLE_CODE - 50, True), (WHOLE_CODE + 50, False)])
def test_a_short_code_block_is_one_block(size, is_whole):
    lines = ["```", *["x" * 9] * (size // 10), "```"]
    assert ([block.text for block in Page(lines).blocks(100, 101)] == ["\n".join(lines)]) == is_whole


def test_the_best_passage_brings_the_procedure_or_the_example_that_it_introduces(ask):
    assert STEPS in ask.best("how is the gearbox calibrated")["passage"]
    assert EXAMPLE in ask.best("when is a token refreshed")["passage"]


def test_a_step_brings_the_others(ask):
    assert STEPS in ask.best("screw number 11")["passage"]


def test_a_table_of_contents_is_never_quoted(ask):
    passage = ask.best("walrus")["passage"]
    assert "eats clams" in passage
    assert "- Walrus" not in passage
    assert "topic" not in ask.best("walrus topic")["passage"]


def test_rows_and_lines_of_links_are_contents_too():
    lines = [
        "[A](a-1.md) · [B](b-2.md#x)",
        "",
        "| [C](c-3.md) | [D](d-4.md) |",
        "",
        "[E](https://e.test/)",
        "",
        "- [F](f-5.md) is good",
    ]
    assert [block.text.split() for block in Page(lines).blocks(0, len(lines))] == [["E", "-", "F", "is", "good"]]


def test_a_definitions_paragraph_is_quoted_under_its_name():
    lines = ["# API", "", "## Files", "", "- [`open(path)`](#open)", "", "  Opens it. " * 20, "", "  Raises OSError."]
    last = list(Page(lines).blocks(0, len(lines)))[-1]
    assert quote(Page(lines), [last]) == "## Files\n\n`open(path)`\n\nRaises OSError."


@pytest.mark.parametrize(("sections", "results"), [(LONG_PAGE - 5, 1), (LONG_PAGE + 5, 2)])
def test_a_long_page_gives_a_result_for_each_matching_section(tmp_path, sections, results):
    body = "\n\n".join(f"## Part {n}\n\n{'An otter swims.' if n in (3, 20) else 'Nothing.'}" for n in range(sections))
    ask = Manual(tmp_path, [page("all", "All", body, heading_ids={f"part-{n}": f"p{n}" for n in range(sections)})])
    found = ask("otter")["results"]
    assert len(found) == results
    assert "".join(result["passage"] for result in found).count("An otter swims.") == 2
    assert len({result["source_url"] for result in found}) == results


@pytest.mark.parametrize(
    ("terms", "opening"), [(LONG_SECTION // 4 - 5, "## Options"), (LONG_SECTION // 4 + 5, "- `k9`")]
)
def test_in_a_long_section_the_lines_to_read_are_the_terms(tmp_path, terms, opening):
    body = "\n\n".join(
        f"- `k{n}`\n\n  {'Feeds the otter.' if n == 9 else 'Does nothing.'} {FILLER[:90]}" for n in range(terms)
    )
    ask = Manual(tmp_path, [page("all", "All", f"## Options\n\n{body}")])
    assert ask.section(ask.best("feeding otters")).startswith(opening)


@given(st.data())
def test_any_choice_of_blocks_closes_its_fences_and_marks_cut_code(data):
    code = ["x = 1 " * 60, "", "```", "# not a heading"] * 4
    lines = ["# T", "", "- item", "", "  ````py", *(f"  {line}" for line in code), "  ````", "", "> ~~~"]
    lines += [
        *[f"> {n}" + " y" * 99 for n in range(9)],
        "> ~~~",
        "",
        "```",
        " ".join(map(str, range(900))),
        "```",
        "",
        "End " * 400,
    ]
    blocks = list(Page(lines).blocks(0, len(lines)))
    passage = quote(Page(lines), data.draw(st.lists(st.sampled_from(blocks), min_size=1, unique=True)))
    assert MarkdownIt().parse(passage + "\n\nAfter")[-2].content == "After"
    whole = fenced("\n".join(lines))
    assert all(code in whole or GAP in (code[0], code[-1]) for code in fenced(passage))


def test_a_block_counts_the_words_of_its_headings(tmp_path):
    chatter = "\n\n".join(
        f"The timeout of pump {n} has a default, as any timeout has. {FILLER[:200]}." for n in range(40)
    )
    body = f"## Pumps\n\n{chatter}\n\n## Valve timeout\n\n{FILLER[:500]}.\n\nIts default is nine seconds, which suits most pipes in most houses and many in a garden."
    ask = Manual(tmp_path, [page("all", "All", body), *PAGES])
    best = ask.best("default valve timeout")
    assert "nine seconds" in best["passage"]
    assert ask.section(best).startswith("## Valve timeout")


def test_a_page_with_the_words_in_one_block_passes_those_that_have_them_apart(tmp_path):
    rest = f"{FILLER[:90]}."
    apart = [page(f"apart{n}", "Parts", f"See the valve. {rest}\n\nSee the leak. {rest}") for n in range(3)]
    together = page("together", "Parts", f"See the leak at the old valve. {rest}\n\nSee the rest of it. {rest}")
    ask = Manual(tmp_path, [*apart, together, *PAGES])
    assert ask.paths("valve leak")[0] == "together"
    assert "together" not in ask.paths("valve", "leak")  # the ranking alone


@pytest.mark.parametrize("label", ["Feed the otter like so:", "**Example 3. The otter**", "### The otter"])
def test_a_label_is_not_quoted_without_what_it_introduces(tmp_path, label):
    code = "\n".join(f"feed({n})" for n in range(120))
    body = "\n\n".join([f"An otter swims, and an otter dives. {FILLER[:60]}.\n\n{label}\n\n```\n{code}\n```"] * 9)
    passage = Manual(tmp_path, [page("all", "All", body)]).best("otter")["passage"]
    assert "An otter swims" in passage
    assert f"{label}\n\n{GAP}" not in passage
