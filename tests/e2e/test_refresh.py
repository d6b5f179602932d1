import json
import sqlite3
import zlib

import pytest

from webtoskill.outputs.validate import validate

from support.commands import webtoskill
from support.crawls import Crawl, crawl_list, manual, png, prepare, quick_skill, skill, with_validator
from support.server import Reply, page, redirect

NAMES = [f"p{number}" for number in range(16)]


def validated(routes):
    return {path: with_validator(body, zlib.crc32(repr(body).encode())) for path, body in routes.items()}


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
    skill(server, tmp_path)
    before, converted, asked = the_zip(tmp_path), conversions(tmp_path), len(server.seen)
    again = skill(server, tmp_path)
    assert all("if-none-match" in request.headers for request in server.seen[asked:] if request.path in server.routes)
    assert (the_zip(tmp_path), conversions(tmp_path)) == (before, converted)
    assert "0 added, 0 changed, 0 removed" in again.stderr


def test_a_refresh_equals_a_fresh_build(serve, tmp_path):
    server = serve(validated(site()))
    skill(server, tmp_path / "kept")
    server.routes = validated(
        site([*NAMES[:-1], "new"]) | {"/docs/p3": page("Rewritten"), "/docs/p15": page("Unlinked")}
    )
    del server.routes["/docs/p4"]
    refreshed, fresh = skill(server, tmp_path / "kept"), skill(server, tmp_path / "fresh")
    assert "1 added, 1 changed, 2 removed" in refreshed.stderr
    assert (refreshed.rows, refreshed.files()) == (fresh.rows, fresh.files())
    assert refreshed.zip.read_bytes() == fresh.zip.read_bytes()


def test_a_deleted_file_comes_back(serve, tmp_path):
    server = serve(validated(site()))
    first = skill(server, tmp_path)
    before = first.files()
    for path in (first.rows[1]["markdown_path"], first.rows[1]["images"][0]):
        (first.folder / path).unlink()
    assert skill(server, tmp_path).files() == before


def test_a_passing_failure_keeps_the_last_good_copy_and_what_it_links_to(serve, tmp_path):
    routes = site() | {
        "/docs/p1": page("Hub", '<p>Read <a href="only-here">this</a> next.</p>'),
        "/docs/only-here": page("Leaf"),
    }
    server = serve(routes)
    before = quick_skill(server, tmp_path).files()
    server.routes |= {
        "/docs/p1": Reply(status=503),
        "/docs/p2": Reply(status=403),
        "/docs/p3": "",
        "/docs/p4": "<title>Error</title><h1>503 Service Temporarily Unavailable</h1><hr>nginx",
        "/docs/p5": redirect("/maintenance"),
        "/maintenance": "<title>Sorry</title><h1>Down for maintenance</h1><p>We will be back soon.</p>",
        "/docs/f.png": Reply(status=500),
    }
    again = quick_skill(server, tmp_path)
    assert again.files() == before
    assert [row["url"][-2:] for row in again.rows if row["stale"]] == ["p1", "p2", "p3", "p4", "p5"]
    assert (again.done["stale"], again.done["failed"]) == (5, 0)


@pytest.mark.parametrize("status", [502, 403])
def test_a_page_is_not_removed_while_the_sitemap_is_down(serve, tmp_path, status):
    server = serve(
        site() | {"/sitemap.xml": "<urlset><url><loc>/docs/orphan</loc></url></urlset>", "/docs/orphan": page("Orphan")}
    )
    quick_skill(server, tmp_path)
    server.routes["/sitemap.xml"] = Reply(status=status)
    for _ in range(2):
        assert "/docs/orphan" in quick_skill(server, tmp_path).paths


@pytest.mark.parametrize(
    ("routes", "reason"),
    [
        ({"*": Reply(status=503)}, "HTTP 503"),
        ({"*": Reply(status=403)}, "blocked"),
        ({"/docs/": site()["/docs/"], "*": Reply(status=500)}, "--fresh"),
        (manual("p1", "p2"), "--fresh"),
    ],
)
def test_a_bad_night_leaves_the_skill_alone(serve, tmp_path, routes, reason):
    server = serve(site())
    good = quick_skill(server, tmp_path)
    before = the_zip(tmp_path), good.rows, good.files(), good.listed
    server.routes = routes
    for _ in range(2):
        bad = quick_skill(server, tmp_path, status=1)
        assert reason in bad.stderr
        assert (the_zip(tmp_path), bad.rows, bad.files(), bad.listed) == before
        report = validate(bad.folder / "index.jsonl")
        assert (report["status"], report["run_done"]["succeeded"]) == ("complete", 17)
        assert reason in report["refused_refresh"]
    server.routes = site()
    quick_skill(server, tmp_path)
    assert the_zip(tmp_path) == before[0]


def test_text_that_scripts_add_survives_a_night_without_them(serve, tmp_path):
    links = ["/docs/", "/docs/a", "/docs/b"]
    text = "<p>This page has enough text of its own to look complete to anyone who reads it without a browser.</p>" * 3
    script = "<p id=more></p><script>fetch(location.pathname + '.txt').then(r => r.text()).then(t => more.append(t))</script>"
    server = serve({link: page(f"About {link}", text + script, links) for link in links})
    server.routes |= {f"{link}.txt": "Parameter timeout sets seconds before giving up" for link in links}
    quick_skill(server, tmp_path)
    before = the_zip(tmp_path)
    files = quick_skill(server, tmp_path).files()
    assert the_zip(tmp_path) == before
    assert "needs a browser" in quick_skill(server, tmp_path, env={"WEBTOSKILL_BROWSER": "/none"}, status=1).stderr
    server.routes["/docs/a.txt"] = Reply(status=503)
    again = quick_skill(server, tmp_path)
    assert (again.files(), [row["stale"] for row in again.rows]) == (files, [False, True, False])


def test_a_refused_list_does_not_replace_the_one_that_was_discovered(serve, tmp_path):
    server = serve(site())
    listed = skill(server, tmp_path, server.url("/docs/p1"), "--discover").listed
    assert skill(server, tmp_path, server.url("/docs/p1"), status=1).listed == listed


def test_the_last_crawl_does_not_vouch_for_another_list(serve, tmp_path):
    server = serve(site())
    crawl_list(server, tmp_path, ["/docs/p1"])
    crawl_list(server, tmp_path, ["/docs/none"], status=1)
    assert validate(tmp_path / "index.jsonl")["status"] == "error"


def stage_crawl(server, listing, out_dir):
    return Crawl(out_dir, webtoskill("crawl", "--url-list", listing, "--out-dir", out_dir), server.origin)


def test_the_stages_too_keep_what_only_a_failing_page_links_to(serve, tmp_path):
    hub = page("Hub", '<p>Read <a href="leaf">this</a> next.</p>')
    server = serve(manual("hub", "other") | {"/docs/hub": hub, "/docs/leaf": page("Leaf")})
    listed = prepare(server, tmp_path).listed
    before = stage_crawl(server, tmp_path / "url-list.txt", tmp_path).files()
    server.routes["/docs/hub"] = Reply(status=403)
    assert prepare(server, tmp_path).listed == listed
    again = stage_crawl(server, tmp_path / "url-list.txt", tmp_path)
    assert (again.files(), again.done["stale"]) == (before, 1)


def test_lists_in_one_folder_keep_each_others_last_good_copies(serve, tmp_path):
    server = serve(site())
    for name, pages in {"a": ("p1", "p2"), "b": ("p3", "p4")}.items():
        webtoskill("prepare", "--out", tmp_path / f"{name}.txt", *(server.url(f"/docs/{page}") for page in pages))
        stage_crawl(server, tmp_path / f"{name}.txt", tmp_path / name)
    server.routes["/docs/p2"] = Reply(status=403)
    assert stage_crawl(server, tmp_path / "a.txt", tmp_path / "a").row("/docs/p2")["stale"]


def test_fresh_accepts_a_smaller_site(serve, tmp_path):
    server = serve(site())
    skill(server, tmp_path)
    server.routes = manual("p1")
    assert skill(server, tmp_path, "--fresh").paths == ["/docs/", "/docs/p1"]
    assert len(list((tmp_path / "crawl/markdown").iterdir())) == 2


def test_edited_metadata_survives(serve, tmp_path):
    server = serve(site())
    skill(server, tmp_path)
    metadata = json.loads((tmp_path / "skill-metadata.json").read_text())
    metadata["description"] = "Written by its owner."
    metadata["topic_groups"][0]["page_urls"] = [server.url("/docs/p1"), server.url("/docs/p2")]
    (tmp_path / "skill-metadata.json").write_text(json.dumps(metadata))
    del server.routes["/docs/p2"]
    again = skill(server, tmp_path)
    assert "Written by its owner." in again.skill_md()
    assert "page_urls" in again.stderr
