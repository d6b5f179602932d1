"""Style sheets in a real crawl."""

from webtoskill.crawl import style_sheets

from support.crawls import topic, with_validator
from support.in_process import build
from support.server import Reply, page

PATHS = ["/docs/", *(f"/docs/{number}" for number in range(4))]


def site(head=lambda path: '<link rel="stylesheet" href="/site.css">'):
    body = '<p>The limit for {} is nine bar.</p><p class="old">A draft said twelve.</p>'
    return {path: page(topic(n), body.format(topic(n)), PATHS, head(path)) for n, path in enumerate(PATHS)}


def test_a_sheet_is_read_once_refreshed_and_outlasts_a_bad_night(serve, tmp_path):
    sheets = {
        "/site.css": '@import "more.css";@import "site.css";',
        "/more.css": with_validator(".old{display:none}", 1),
    }
    server = serve(site() | sheets)
    assert "twelve" not in build(server, tmp_path).markdown("/docs/2")
    assert sorted(path for path in server.paths if path.endswith(".css")) == ["/more.css", "/site.css"]

    notice = Reply("<html>Down for maintenance</html>", headers={"Content-Type": "text/html"})
    for answer in (server.routes["/more.css"], Reply(status=503), notice, "<h1>Back soon</h1>"):
        server.routes["/more.css"] = answer
        crawl = build(server, tmp_path)
        assert (crawl.done["changed"], crawl.done["failed"]) == (0, 0)
    assert [seen.headers.get("if-none-match") for seen in server.seen if seen.path == "/more.css"][1] == '"1"'

    server.routes["/more.css"] = ".old{text-decoration:line-through}"
    assert "~~A draft said twelve.~~" in build(server, tmp_path).markdown("/docs/2")


def test_a_missing_sheet_hides_nothing_and_fails_nothing(serve, tmp_path):
    crawl = build(serve(site()), tmp_path)
    assert "twelve" in crawl.markdown("/docs/2")
    assert crawl.done["failed"] == 0


def test_a_site_that_renames_its_sheet_on_every_page_is_not_followed_for_ever(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(style_sheets, "MOST_SHEETS", 2)
    server = serve(site(lambda path: f'<link rel="stylesheet" href="/site.css?{path}">') | {"/site.css": "p{}"})
    assert build(server, tmp_path).done["succeeded"] == len(PATHS)
    assert sum(".css" in path for path in server.paths) == 2
