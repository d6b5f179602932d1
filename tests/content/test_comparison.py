import pytest

from webtoskill.crawl.render_policy import gains_from_scripts

from support.content import PROSE, page_of


@pytest.mark.parametrize(("added", "is_gain"), [("seen 12 times", False), ("seen 12 times today", True)])
def test_a_few_more_words_may_be_a_counter(added, is_gain):
    assert gains_from_scripts(page_of(PROSE), page_of(f"{PROSE}<p>{added}</p>"), has_hint=False) == is_gain
