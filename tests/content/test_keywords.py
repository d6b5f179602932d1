import pytest

from webtoskill.content.keywords import candidates, without_noise

from support.content import page_of


def test_own_keywords_then_title_then_body():
    page = page_of(
        '<meta name="keywords" content="Tuning, 调优"><h1>Vacuum</h1><p>Set max_workers, then max_workers.</p>'
    )
    assert page.keywords == ["tuning", "调优", "vacuum", "max_workers"]


def test_chinese_is_cut_into_words():
    keywords = page_of("<h1>数据库备份</h1><p>我们可以使用命令恢复数据库。</p>").keywords
    assert keywords[:2] == ["数据库", "备份"]
    assert "可以" not in keywords


def test_noise_stays_only_where_the_title_has_it():
    pages = [("About Acme", ["acme", "a"]), ("Acmeology", ["acme", "b"]), ("C", ["c"]), ("D", ["d"])]
    assert without_noise(pages) == [["acme", "a"], ["b"], ["c"], ["d"]]
    assert without_noise(pages[:3]) == [terms for _, terms in pages[:3]]


def test_promoted_candidates_are_checked_too():
    common = [f"common{number}" for number in range(14)]
    own = [[f"{page}{number}" for number in range(14)] for page in "abcd"]
    assert without_noise([("", common + terms) for terms in own]) == [terms[:12] for terms in own]


@pytest.mark.parametrize(("pages", "sharing", "stays"), [(10, 3, True), (10, 4, False), (3, 3, True), (4, 4, False)])
def test_how_many_pages_make_a_keyword_noise(pages, sharing, stays):
    kept = without_noise([("", ["acme"] * (number < sharing)) for number in range(pages)])
    assert (kept[0] == ["acme"]) == stays


@pytest.mark.parametrize(("before", "length", "counts"), [(3900, 40, True), (3900, 41, False), (4000, 40, False)])
def test_keywords_are_short_and_from_the_opening(before, length, counts):
    assert ("z" * length in page_of(f"<p>{'1 ' * (before // 2)}{'z' * length}</p>").keywords) == counts


def test_a_page_has_thirty_candidates():
    terms = [f"term{number}" for number in range(31)]
    assert candidates("", "", "", " ".join(terms), "") == terms[:30]
