"""How much text a shell or a wall may have, from both sides."""

import pytest

from webtoskill.content.classify.verdict import judge
from webtoskill.content.dom.document import parse
from webtoskill.profiles import Profile
from webtoskill.records.reading import Verdict

from support.content import URL

SCRIPT = '<script src="app.js"></script>'
# A page with a place for filler, its verdict, and the most letters of filler that it may have.
LIMITS = {
    "a caption beside a frame": ('<p>{}</p><iframe src="inner.html"></iframe>', Verdict.SHELL, 39),
    "a blurb beside a spinner": ('<div>{}</div><div class="spinner"></div>' + SCRIPT, Verdict.SHELL, 99),
    "a note on a page that is loading": ("<div>{}</div><div>Loading…</div>" + SCRIPT, Verdict.SHELL, 198),
    "a note below a demand to sign in": ("<div>Sign in to continue</div><div>{}</div>", Verdict.BLOCKED, 380),
    "a paragraph beside a login form": (
        '<title>Sign in</title><p>{}</p><form><input type="password"></form>',
        Verdict.BLOCKED,
        700,
    ),
}


@pytest.mark.parametrize(("html", "verdict", "most"), LIMITS.values(), ids=LIMITS)
def test_a_page_with_more_text_is_a_page(html, verdict, most):
    found = [judge(parse(html.format("x" * length), URL), Profile()).verdict for length in (most, most + 1)]
    assert found == [verdict, Verdict.OK]
