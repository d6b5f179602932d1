import pytest

from support.in_process import build
from support.prose import site
from support.server import Reply

NAMES = "abcdefghij"


@pytest.mark.parametrize(("refused", "stops"), [("bcd", False), ("bcde", True), ("bcefhi", False)])
def test_four_refusals_in_a_row_stop_the_run_and_the_next_goes_on(serve, tmp_path, refused, stops):
    server = serve(site(*NAMES) | {f"/docs/{name}": Reply(status=429) for name in refused})
    crawl = build(server, tmp_path)
    assert crawl.done["stopped_by_consecutive_refusals"] == stops == ("/docs/j" not in server.paths)
    assert crawl.stats["finish_reason"] == ("consecutive_refusals" if stops else "finished")
    server.routes = site(*NAMES)
    assert len(build(server, tmp_path).rows) == 11
    assert server.paths.count("/docs/a") == (1 if stops else 2)


def test_a_refresh_that_a_streak_cuts_short_names_it(serve, tmp_path):
    server = serve(site(*NAMES))
    build(server, tmp_path)
    server.routes |= {f"/docs/{name}": Reply(status=429) for name in NAMES}
    crawl = build(server, tmp_path)
    assert crawl.stats["finish_reason"] == "consecutive_refusals"
    assert "HTTP 429" in crawl.result.error and len(crawl.rows) == 11
