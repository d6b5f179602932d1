from dataclasses import replace

import pytest

from webtoskill.content import passes
from webtoskill.content.dom.tree import discard
from webtoskill.content.self_check import lost_words, unusual_removals

from support.content import PROSE, account_of, page_of


def test_missing_words_are_found():
    assert lost_words("one two two three 配置文件", "one two") == ["two", "three", *"配置文件"]
    assert lost_words("un break able", "**unbreak**able") == []


def test_added_words_do_not_hide_a_loss():
    assert lost_words("one two", "one six") == ["two"]


def test_a_large_loss_is_counted_whole():
    assert len(lost_words(" ".join(f"w{number}x" for number in range(600)), "")) == 600


def test_text_that_a_pass_drops_without_a_decision_is_lost(monkeypatch):
    html = f'<nav><a href="a">Menu</a></nav><main><h1>T</h1>{PROSE}<aside>Mind the gap</aside></main>'
    assert account_of(html).lost == []
    monkeypatch.setitem(passes.PASSES, "roles", lambda page: discard(page.root.find("aside")))
    assert account_of(html).lost == ["Mind", "the", "gap"]
    assert page_of(html).lost_words == 3


def test_each_removal_is_recorded_once_and_only_its_prose_is_counted():
    footer = '<footer>Acme makes things <div class="footer"><a href="a">Legal notes</a></div></footer>'
    account = account_of(f"<div><h1>T</h1>{PROSE}</div>{footer}")
    assert " ".join(removal.text for removal in account.removals).count("Legal") == 1
    assert account.page.removed == {"footer": 3}


@pytest.mark.parametrize(
    ("more", "kept", "is_flagged"), [(50, 100, True), (49, 100, False), (100, 400, True), (100, 401, False)]
)
def test_a_page_is_flagged_if_it_lost_much_more_than_its_sites_others(more, kept, is_flagged):
    page = replace(page_of(PROSE), word_count=kept)
    pages = {f"https://a.example/{number}": replace(page, removed={"footer": 300}) for number in range(3)}
    pages["https://a.example/odd"] = replace(page, removed={"footer": 300, "hidden": more})
    pages["https://b.example/"] = replace(page, removed={"footer": 900})
    assert unusual_removals(pages) == ({"https://a.example/odd": more} if is_flagged else {})


@pytest.mark.parametrize(("joined", "lost"), [(200, 1), (201, 2)])
def test_after_a_real_loss_only_so_many_words_are_looked_for_inside_others(joined, lost):
    pieces = [f"w{number}x" for number in range(joined - 1)]
    assert len(lost_words(" ".join(["gone", *pieces]), "".join(pieces))) == lost
