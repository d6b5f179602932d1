import sqlite3

import pytest

from webtoskill.outputs.validate import validate

from support.crawls import manual, png
from support.in_process import build, crawl_list
from support.prose import validated
from support.server import Reply, page, redirect

NAMES = [f"p{number}" for number in range(16)]


def site(names=NAMES):
    return manual(*names) | {"/docs/p0": page("Figure", '<p>See <img src="f.png" alt="F"></p>'), "/docs/f.png": png()}


def the_zip(task):
    [built] = task.rglob("*.zip")
    return built.read_bytes()


def conversions(task):
    with sqlite3.connect(task / "crawl/.state/state.sqlite") as state:
        return dict(state.execute("SELECT key, run FROM readings"))


def test_an_unchanged_site_is_only_asked_and_gives_the_same_bytes(serve, tmp_path):
    server = serve(validated(site()))
    build(server, tmp_path)
    before, converted, asked = the_zip(tmp_path), conversions(tmp_path), len(server.seen)
    again = build(server, tmp_path)
    assert all("if-none-match" in request.headers for request in server.seen[asked:] if request.path in server.routes)
    assert (the_zip(tmp_path), conversions(tmp_path)) == (before, converted)
    assert [again.done[kind] for kind in ("added", "changed", "removed")] == [0, 0, 0]


def test_a_refresh_equals_a_fresh_build(serve, tmp_path):
    server = serve(validated(site()))
    build(server, tmp_path / "kept")
    server.routes = validated(site([*NAMES[:-1], "new"]) | {"/docs/p3": page("Rewritten")})
    del server.routes["/docs/p4"]
    refreshed, fresh = build(server, tmp_path / "kept"), build(server, tmp_path / "fresh")
    assert [refreshed.done[kind] for kind in ("added", "changed", "removed")] == [1, 1, 2]
    assert (refreshed.rows, refreshed.files()) == (fresh.rows, fresh.files())
    assert refreshed.zip.read_bytes() == fresh.zip.read_bytes()


def test_a_deleted_file_comes_back(serve, tmp_path):
    server = serve(validated(site()))
    first = build(server, tmp_path)
    before = first.files()
    for path in (first.rows[1]["markdown_path"], first.rows[1]["images"][0]):
        (first.folder / path).unlink()
    assert build(server, tmp_path).files() == before


def test_a_passing_failure_keeps_the_last_good_copy_and_what_it_links_to(serve, tmp_path):
    routes = site() | {
        "/docs/p1": page("Hub", '<p>Read <a href="only-here">this</a> next.</p>'),
        "/docs/only-here": page("Leaf"),
    }
    server = serve(routes)
    before = build(server, tmp_path).files()
    server.routes |= {
        "/docs/p1": Reply(status=503),
        "/docs/p2": Reply(status=403),
        "/docs/p3": "",
        "/docs/p4": "<title>Error</title><h1>503 Service Temporarily Unavailable</h1><hr>nginx",
        "/docs/p5": redirect("/maintenance"),
        "/maintenance": "<title>Sorry</title><h1>Down for maintenance</h1><p>We will be back soon.</p>",
        "/docs/f.png": Reply(status=500),
    }
    again = build(server, tmp_path)
    assert again.files() == before
    assert [row["url"][-2:] for row in again.rows if row["stale"]] == ["p1", "p2", "p3", "p4", "p5"]
    assert (again.done["stale"], again.done["failed"]) == (5, 0)


@pytest.mark.parametrize("status", [502, 403])
def test_a_page_is_not_removed_while_the_sitemap_is_down(serve, tmp_path, status):
    server = serve(
        site() | {"/sitemap.xml": "<urlset><url><loc>/docs/orphan</loc></url></urlset>", "/docs/orphan": page("Orphan")}
    )
    build(server, tmp_path)
    server.routes["/sitemap.xml"] = Reply(status=status)
    for _ in range(2):
        assert "/docs/orphan" in build(server, tmp_path).paths


@pytest.mark.parametrize(
    ("routes", "reason"),
    [
        ({"*": Reply(status=503)}, "HTTP 503"),
        ({"*": Reply(status=403)}, "blocked"),
        ({"/docs/": site()["/docs/"], "/robots.txt": "", "*": Reply(status=500)}, "--fresh"),
        (manual("p1", "p2"), "--fresh"),
    ],
)
def test_a_bad_night_leaves_the_skill_alone(serve, tmp_path, routes, reason):
    server = serve(site())
    good = build(server, tmp_path)
    before = the_zip(tmp_path), good.rows, good.files(), good.listed
    server.routes = routes
    for _ in range(2):
        bad = build(server, tmp_path)
        assert reason in bad.stderr
        assert (the_zip(tmp_path), bad.rows, bad.files(), bad.listed) == before
        report = validate(bad.folder / "index.jsonl")
        assert (report["status"], report["run_done"]["succeeded"]) == ("complete", 17)
        assert reason in report["refused_refresh"]
    server.routes = site()
    build(server, tmp_path)
    assert the_zip(tmp_path) == before[0]


def test_the_last_crawl_does_not_vouch_for_another_list(serve, tmp_path):
    server = serve(site())
    crawl_list(server, tmp_path, ["/docs/p1"])
    crawl_list(server, tmp_path, ["/docs/none"])
    assert validate(tmp_path / "index.jsonl")["status"] == "error"


def test_fresh_accepts_a_smaller_site(serve, tmp_path):
    server = serve(site())
    build(server, tmp_path)
    server.routes = manual("p1")
    assert build(server, tmp_path, fresh=True).paths == ["/docs/", "/docs/p1"]
    assert len(list((tmp_path / "crawl/markdown").iterdir())) == 2


def test_fresh_does_not_continue_an_ordinary_run(serve, tmp_path):
    server = serve(site() | {f"/docs/{name}": Reply(status=429) for name in NAMES[4:]})
    assert build(server, tmp_path).done["stopped_by_consecutive_refusals"]
    server.routes["/docs/p1"] = page("Rewritten")
    assert build(server, tmp_path, fresh=True).row("/docs/p1")["title"] == "Rewritten"
    server.routes = site()
    assert len(build(server, tmp_path, fresh=True).rows) == 17
    assert server.paths.count("/docs/p2") == 2
