import pytest

from support.in_process import build, crawl_list, prepare
from support.prose import article, site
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


@pytest.mark.parametrize(("headers", "stops"), [({"Retry-After": "60"}, True), ({}, False)])
def test_a_503_is_a_refusal_if_it_says_how_long_to_wait(serve, tmp_path, headers, stops):
    server = serve(site(*NAMES) | {f"/docs/{name}": Reply(status=503, headers=headers) for name in NAMES[1:]})
    assert build(server, tmp_path).done["stopped_by_consecutive_refusals"] == stops


def second_edition():
    return {path: body.replace("</main>", "<p>Second edition.</p></main>") for path, body in site(*NAMES).items()}


@pytest.mark.parametrize(("quota", "runs"), [(5, 3), (7, 2)])
def test_a_site_with_a_quota_is_refreshed_to_its_end(serve, tmp_path, quota, runs):
    def limited(body):
        return lambda _: body if sum(path in pages for path in server.paths) <= quota else Reply(status=429)

    server, pages = serve(site(*NAMES)), second_edition()
    build(server, tmp_path)
    server.routes = {path: limited(body) for path, body in pages.items()}
    for _ in range(runs):
        server.seen.clear()
        crawl = build(server, tmp_path)
    assert not crawl.done["stale"]
    assert all("Second edition." in crawl.markdown(path) for path in pages)


def test_a_continued_refresh_has_what_changed_since_the_stop(serve, tmp_path):
    server = serve(site(*NAMES))
    build(server, tmp_path)
    server.routes |= {f"/docs/{name}": Reply(status=429) for name in NAMES[2:]}
    assert build(server, tmp_path).result.error
    unlinked = {"/sitemap.xml": "<urlset><url><loc>/docs/new</loc></url></urlset>", "/docs/new": article("new")}
    server.routes, server.seen = second_edition() | unlinked, []
    done = build(server, tmp_path).done
    assert (done["added"], done["changed"], done["stale"]) == (1, 11, 0)
    assert [server.paths.count(path) for path in site(*NAMES)] == [1] * 11


def test_prepare_continues_what_crawl_left_and_misses_no_change(serve, tmp_path):
    server = serve(site(*NAMES))
    prepare(server, tmp_path)
    crawl_list(server, tmp_path)
    server.routes |= {f"/docs/{name}": Reply(status=429) for name in NAMES[2:]}
    assert crawl_list(server, tmp_path).result.error
    server.routes = second_edition()
    prepare(server, tmp_path)
    assert crawl_list(server, tmp_path).done["changed"] == 11


CHECK = "<title>Just a moment...</title><p>Checking your browser before you go on.</p><script></script>"
LOGIN = "<title>Members</title><p>Please log in to view this page.</p>"


@pytest.mark.parametrize(
    ("reply", "stops"),
    [
        (CHECK + '<a href="/">Help</a>' * 4, True),
        (CHECK + f"<!--{'x' * 60_000}-->", True),
        (Reply(CHECK, 403), True),
        (Reply(CHECK, 503), True),
        (CHECK + '<a href="/">Help</a>' * 5, False),
        (CHECK + f"<!--{'x' * 70_000}-->", False),
        (LOGIN, False),
        (Reply(LOGIN, 403), False),
    ],
    ids=["links", "large", "403", "503", "too many links", "too large", "login", "login 403"],
)
def test_bot_checks_known_only_by_their_wording_stop_the_run_too(serve, tmp_path, reply, stops):
    crawl = build(serve(site(*NAMES) | {f"/docs/{name}": reply for name in NAMES[1:]}), tmp_path)
    assert crawl.done["stopped_by_consecutive_refusals"] == stops
    assert {event["reason"] for event in crawl.events("page.failed")} == {"blocked"}
