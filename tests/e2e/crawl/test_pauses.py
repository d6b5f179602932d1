"""The pauses between requests, on the real clock."""

import time
from itertools import pairwise

import pytest

from support import commands
from support.in_process import build, webtoskill
from support.prose import site
from support.server import Reply, page


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0.8, "DOWNLOAD_DELAY_JITTER": 0}, {"debug": True}),
        ({}, {"delay": 0.08, "parallel": 4}),
    ],
)
def test_requests_are_spaced(serve, tmp_path, settings, options):
    server, started = serve(site("a", "b", "c")), time.monotonic()  # a busy server notes the first request late
    build(server, tmp_path, settings, **options)
    assert server.seen[-1].time - started > (0.07 * (len(server.seen) - 1) if "delay" in options else 0.4)


def test_the_delay_also_parts_robots_txt_from_the_start_page(serve, tmp_path):
    server, started = serve({"/docs/": page("Start")}), time.monotonic()
    build(server, tmp_path, delay=1, parallel=4)
    assert {request.path for request in server.seen[:2]} == {"/docs/", "/robots.txt"}
    assert server.seen[1].time - started > 0.95


def test_a_mirrors_pages_are_a_second_apart(serve, in_own_folder):
    server = serve({"/": page("Start", links=["a", "b"]), "/a": page("Alpha"), "/b": page("Beta")})
    webtoskill("mirror", server.url())
    times = [request.time for request in server.seen if request.path != "/robots.txt"]
    assert [later - earlier > 0.95 for earlier, later in pairwise(times)] == [True, True]


def test_the_pause_before_a_retry_is_three_seconds_or_what_the_site_asks(serve, tmp_path):
    server = serve(
        {
            "/a": [Reply(status=500), page("A")],
            "/b": [Reply(status=429, headers={"Retry-After": "4"}), page("B")],
            "/c": page("C"),
        }
    )
    (tmp_path / "list").write_text("\n".join(map(server.url, ["/a", "/b", "/c"])))
    commands.webtoskill("crawl", "--url-list", tmp_path / "list", "--out-dir", tmp_path / "out")
    times = [request.time for request in server.seen]
    assert times[1] - times[0] > 2.9
    assert times[3] - times[2] > 3.9
    assert times[4] - times[3] >= 0.4  # slowed down by the 429
