import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.searches import ALIASES, PAGES, Manual
from support.skills import SITE, page


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    return Manual(tmp_path_factory.mktemp("a folder?#%"), PAGES, metadata={"aliases": ALIASES})


@pytest.mark.parametrize(
    ("query", "path", "words"),
    [
        ("How long do failing jobs wait?", "retries", "waits twice as long before each retry."),
        ("--dry-run", "cli", "--dry-run"),
        ("what does -X do", "cli", "-X"),
        ("max_queue_size", "api", "max_queue_size"),
        ("user name", "api", "getUserName"),
        ("->>", "api", "->>"),
        ("NOT IN", "api", "NOT IN"),
        ('Error: "Connection refused: is the broker running?"', "errors", "Connection refused"),
        ("DLQ", "errors", "dead-letter"),
        ("死信是什么", "errors", "dead-letter"),
        ("zebra", "line", "The zebra is here."),
        ("最多可以有多少个连接？", "zh", "最大连接数"),
        ("删除", "zh", "移除节点"),
        ("タイムアウトはどうやって変えますか", "ja", "タイムアウト"),
        ("서버로 배포하려면?", "ko", "배포합니다"),
        ("настройки", "ru", "Настройка"),
        ("ＺＥＢＲＡ｜unicorn", "line", "zebra"),
    ],
)
def test_each_kind_of_query_finds_its_passage(ask, query, path, words):
    best = ask(query)["results"][0]
    assert best["url"] == SITE + path
    assert words in best["passage"]


def test_a_result_says_what_to_cite_and_which_lines_hold_its_whole_section(ask):
    best = ask.best("twice as long")
    assert list(best) == ["title", "url", "source_url", "markdown_path", "lines", "passage"]
    assert (best["url"], best["source_url"]) == (SITE + "retries", SITE + "retries#Retry.Delays")
    assert ask.section(best).startswith("### Back-off\n\nA failed job")
    assert "## Other" not in ask.section(best)
    assert ask.best("giraffe")["source_url"] == SITE + "#/guide?id=hash-routes"


def test_a_section_of_a_pdf_is_cited_by_its_own_page(tmp_path):
    part = page("manual.pdf#page=3", "Care", "## Oiling\n\nOil the hinge.", heading_ids={"oiling": "page=5"})
    assert Manual(tmp_path, [part]).best("hinge")["source_url"] == SITE + "manual.pdf#page=5"


def test_a_viewers_own_fragment_is_left_as_it_is(tmp_path):
    part = page("api#tag/doors", "Doors", "## Oiling\n\nOil the hinge.", heading_ids={"oiling": "oiling"})
    assert Manual(tmp_path, [part]).best("hinge")["source_url"] == SITE + "api#tag/doors"


def test_phrasings_are_fused_and_one_that_misses_does_no_harm(ask):
    assert "retries" not in ask.paths("pause between attempts")
    assert ask.paths("pause between attempts", "failed job waits longer", "retry back-off")[0] == "retries"
    assert set(ask.paths("zebra", "giraffe", "rehearsal")) == {"line", "#/guide", "cooking"}


def test_a_page_that_several_phrasings_find_beats_those_that_one_finds(tmp_path):
    pages = [page("a", "A", "Amber."), page("b", "B", "Basalt."), page("c", "C", "Amber. Basalt.")]
    assert Manual(tmp_path, pages).paths("amber", "basalt")[0] == "c"


def test_common_words_rank_alike_when_they_are_estimated(tmp_path):
    pages = [page(f"p{n}", f"Note {n}", "A queue is mentioned.") for n in range(600)]
    ask = Manual(tmp_path, [*pages, page("queues", "The queue", "How it works.")])
    assert ask.paths("queue")[0] == ask.paths("queue", "queues")[0] == "queues"


@given(
    st.lists(
        st.text(max_size=300) | st.text("\"*^()|:-+ {}NEAR OR AND\\'`weather连接/._", max_size=60),
        min_size=1,
        max_size=3,
    )
)
def test_no_query_is_an_error_and_no_reply_is_too_long(ask, phrasings):
    text = ask.text(*phrasings)
    assert json.loads(text)["result_count"] == len(json.loads(text)["results"])
    assert len(text.encode()) < 6000


def test_the_reply_is_spent_on_passages(ask):
    assert sum(len(result["passage"]) for result in ask("weather")["results"]) > 5000


@pytest.mark.parametrize(("limit", "count"), [(-1, 1), (2, 2), (99, 5)])
def test_the_limit_is_clamped(ask, limit, count):
    assert ask("widget|retries|command|dry|api|errors|options", limit=limit)["result_count"] == count


@pytest.mark.parametrize(("last_site", "best"), [("Widgetdb 2 Manual", "tables"), ("Gadget Manual", "history")])
def test_the_products_name_counts_little_unless_it_tells_sites_apart(tmp_path, last_site, best):
    pages = [
        page("history", "History of Widgetdb", "Widgetdb is old. Widgetdb is good.", site="Widgetdb 2 Manual"),
        page("tables", "Commands", "This one prints the tables and the views.", site=last_site),
    ]
    assert Manual(tmp_path, pages).paths("tables in Widgetdb")[0] == best
