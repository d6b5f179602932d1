from html import escape

import pytest

from webtoskill.portable.bot_checks import BotCheck, check_html

CHALLENGE = '<script id="anubis_challenge" type="application/json">{}</script>'
SOLVER = '<script async type="module" src="/base/.within.website/x/cmd/anubis/static/js/main.mjs?v=1"></script>'


@pytest.mark.parametrize("markup", [CHALLENGE, SOLVER, "<SCRIPT type=application/json id=anubis_version>1</SCRIPT>"])
def test_anubis_is_known_by_its_scripts(markup):
    with pytest.raises(BotCheck, match="Anubis"):
        check_html(f"<html><head>{markup}".encode())


def test_a_manual_that_quotes_them_is_a_page():
    quoted = f"<h2 id=anubis_challenge>It</h2><pre>{escape(CHALLENGE + SOLVER)}</pre><!-- {CHALLENGE} -->"
    assert check_html(f"{quoted}<script>const sample = '{CHALLENGE[:-9]}'</script>".encode()) is None
