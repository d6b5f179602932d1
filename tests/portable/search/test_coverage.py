import pytest

from webtoskill.portable.search.languages import SMALLEST_SHARE, languages
from webtoskill.portable.search.reply import SHORT_REPLY

from support.searches import Manual
from support.skills import page

BROKER = "The broker holds each message until a worker takes it. " * 9
ENGLISH = [page(f"p{n}", f"Part {n}", "\n\n".join([BROKER] * 9)) for n in range(8)]
ENGLISH += [page("redis", "Redis", "Redis keeps a heartbeat and a visibility timeout. A rehearsal helps. Drop it.")]
CHINESE = [page(f"p{n}", f"开发指南 {n}", "开发者在开发环境中启动服务，用浏览器查看。" * 40) for n in range(8)]
CHINESE += [page("pool", "连接池", "连接池的最大连接数由 `max_size` 决定。")]


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    return Manual(tmp_path_factory.mktemp("en"), ENGLISH)


@pytest.fixture(scope="module")
def chinese(tmp_path_factory):
    return Manual(tmp_path_factory.mktemp("zh"), CHINESE)


@pytest.mark.parametrize(
    "phrasings",
    [["Kafka as broker"], ["kafka as broker"], ["Can Kafka be the broker?", "Kafka worker", "message broker"]],
)
def test_when_only_common_words_match_the_reply_says_so_and_is_short(english, phrasings):
    reply = english(*phrasings)
    assert [word.lower() for word in reply["not_in_manual"]] == ["kafka"]
    assert reply["message"].startswith("Only common words match")
    assert len(english.text(*phrasings).encode()) < SHORT_REPLY < len(english.text("broker")) / 3


def test_a_missing_word_beside_telling_ones_is_named_and_costs_nothing(english):
    reply = english("tweak the heartbeat and visibility timeout")
    assert (reply["not_in_manual"], reply["results"][0]["title"]) == (["tweak"], "Redis")
    assert "message" not in reply


def test_a_missing_name_outweighs_what_a_missing_word_does_not(english):
    assert "message" not in english("tweak heartbeat")
    assert "message" in english("Tarantool heartbeat")


def test_another_form_or_a_synonym_is_not_missing(english):
    assert "not_in_manual" not in english("removing brokers")


def test_no_match_says_so_and_suggests_near_terms(english):
    reply = english("rehearsel")
    assert (reply["result_count"], reply["suggestions"][0]) == (0, "rehearsal")
    assert reply["message"].startswith("No page matches")


@pytest.mark.parametrize(
    ("query", "missing"), [("开发票", "开发票"), ("怎么开发票", "开发票"), ("开发环境支持微信吗", "支持微信")]
)
def test_a_chinese_word_is_not_matched_by_its_first_characters(chinese, query, missing):
    reply = chinese(query)
    assert reply["not_in_manual"] == [missing]


def test_a_chinese_word_that_the_manual_lacks_gets_a_short_reply(chinese):
    assert len(chinese.text("开发票").encode()) < SHORT_REPLY


def test_common_characters_between_known_words_are_not_missing(chinese):
    assert "not_in_manual" not in chinese("连接池在浏览器中最大连接数")


def test_a_query_in_another_script_is_told_the_language(english, chinese):
    assert english("心跳超时")["message"] == "This manual is in English: ask again in English."
    mixed = english("怎么设置 heartbeat")
    assert "in English" in mixed["message"] and mixed["results"][0]["title"] == "Redis" and "not_in_manual" not in mixed
    assert "in Chinese" in chinese("how large is the pool")["message"]
    assert "in Chinese" in chinese("接続プールのサイズ")["message"]


def test_names_and_translated_rewordings_need_no_such_advice(english, chinese):
    assert "message" not in chinese("max_size")
    assert "message" not in english("heartbeat in µs")
    assert "message" not in english("心跳超时", "heartbeat timeout")


@pytest.mark.parametrize(
    ("title", "description", "declared", "code"),
    [
        ("安装指南", "", "en", "zh"),
        ("安裝指南", "", "zh-TW", "zh-hant"),
        ("インストール手順", "", "", "ja"),
        ("Установка", "", "uk", "uk"),
        ("Start", "Die Warteschlange ist leer und wartet", "en", "de"),
        ("Start", "This is the start of the guide", "zh-CN", "en"),
        ("Avvio", "", "it", "it"),
        ("Start", "", "", "en"),
    ],
)
def test_the_text_outranks_the_declared_language(title, description, declared, code):
    assert languages([page("", title, description=description, language=declared)]) == [code]


@pytest.mark.parametrize(("more", "codes"), [(1, ["en", "zh"]), (-1, ["en"])])
def test_a_second_language_is_named_if_enough_pages_have_it(more, codes):
    chinese = round(100 * SMALLEST_SHARE) + more
    assert languages([page("", "Start", language="en")] * (100 - chinese) + [page("", "安装")] * chinese) == codes


def test_the_capital_that_starts_a_sentence_marks_no_name(english):
    assert "message" not in english("Tweak the heartbeat for me please")
    assert "message" in english("Tweak the heartbeat")


def test_a_variable_is_in_a_manual_that_writes_it_without_its_sigil(english):
    assert "not_in_manual" not in english("$heartbeat")


def test_one_page_in_another_script_does_not_decide_for_pages_with_few_words():
    signatures = [page("", f"get_{n}") for n in range(20)]
    assert languages([*signatures, page("", "安装")]) == ["en"]
    assert languages([*signatures, page("", "Start", description="Die Liste ist leer und wartet")]) == ["de"]
