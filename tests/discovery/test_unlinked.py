"""Pages of the last crawl that nothing leads to any more."""

import shutil

from support.crawls import manual
from support.in_process import build
from support.server import Reply, page


def sitemap(*names):
    return "<urlset>" + "".join(f"<url><loc>/docs/{name}</loc></url>" for name in names) + "</urlset>"


def counts(found):
    return {row["url"].rpartition("/")[2]: row["unlinked_runs"] for row in found.rows if "unlinked_runs" in row}


def test_an_unlinked_page_stays_while_it_answers_until_the_third_run(serve, tmp_path):
    server = serve(manual("a", "b", "c", "kept", "back", "gone"))
    build(server, tmp_path)

    server.routes |= manual("a", "b", "c") | {"/docs/gone": Reply(status=404)}
    server.routes["/docs/kept"] = page("Kept", "<p>This page was edited after its link had been removed.</p>")
    first = build(server, tmp_path)
    assert counts(first) == {"kept": 1, "back": 1}
    assert "was edited" in first.markdown("/docs/kept")
    assert "/docs/gone" not in first.paths

    shutil.rmtree(next(tmp_path.rglob(".state")))
    server.routes["/sitemap.xml"] = sitemap("a", "back")
    server.routes["/docs/back"] = page("About back")
    assert counts(build(server, tmp_path)) == {"kept": 2}

    last = build(server, tmp_path)
    assert set(last.paths) == {f"/docs/{name}" for name in ("", "a", "b", "c", "back")}
    assert (last.events("link.left_out")[-1]["url"], last.done["removed"]) == (server.url("/docs/kept"), 1)


def test_a_sitemap_that_cannot_be_read_whole_proves_nothing(serve, tmp_path):
    whole = sitemap("a", "b", "listed")
    server = serve(manual("a", "b") | {"/docs/listed": page("Listed"), "/sitemap.xml": whole})
    build(server, tmp_path)
    for broken in (
        whole[:60],
        Reply(page("Maintenance"), headers={"Content-Type": "text/html"}),
        "",
        Reply(status=403),
    ):
        server.routes["/sitemap.xml"] = broken
        found = build(server, tmp_path)
        assert "/docs/listed" in found.paths
        assert not counts(found)


def test_a_rule_that_now_excludes_a_page_removes_it_at_once(serve, tmp_path):
    server = serve(manual("a", "b", "c", "secret", "draft"))
    build(server, tmp_path)
    server.routes |= manual("a", "b", "c") | {"/robots.txt": "User-agent: *\nDisallow: /docs/secret"}
    assert build(server, tmp_path, exclude=("draft",)).paths == ["/docs/", "/docs/a", "/docs/b", "/docs/c"]
