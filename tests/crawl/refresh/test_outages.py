"""A site that answers 200 while it is broken, against one that has really changed."""

import itertools
import shutil

import pytest

from webtoskill.crawl.refresh.outages import Text

from support.crawls import png
from support.in_process import build, crawl_list, prepare
from support.prose import NOTICE, article, prose, site, validated
from support.server import Reply, page, redirect

NAMES = ["alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple"]
MENU = list(site(*NAMES))
TICKETS = itertools.count(90210)


def firewall(handler):
    return f"<title>Declined</title><p>This visit was declined. Quote a{next(TICKETS)}f to the desk.</p>"


def in_layout(handler):
    name = handler.path.removeprefix("/docs/")
    return article(name, f"The text of {name} could not be shown just now. Please try it again later.", menu=MENU)


def stale(crawl):
    return [path.removeprefix("/docs/") for path, row in zip(crawl.paths, crawl.rows, strict=True) if row["stale"]]


@pytest.fixture
def server(serve, tmp_path):
    """A site that has been crawled into `tmp_path`."""
    more = '<h2 id="use">Use</h2><p id="p">See <a href="birch#p">birch</a> <img src="f.png" alt="F"></p>'
    routes = site(*NAMES) | {f"/docs/{name}": article(name, more=more, menu=MENU) for name in NAMES[:2]}
    server = serve(validated(routes | {"/docs/f.png": png()}) | {"/notice": NOTICE, "/docs/notice": NOTICE})
    server.files = build(server, tmp_path).files()
    return server


@pytest.mark.parametrize(
    ("reply", "count"),
    [
        (NOTICE, 3),
        (firewall, 3),
        (firewall, 1),
        (in_layout, 2),
        (redirect("/notice"), 3),
        (redirect("/docs/notice", 307), 1),
        (redirect("/docs/"), 2),
        (lambda handler: page(handler.path[6:].title(), "<h2>Use</h2><h2>Care</h2>", MENU), 1),
    ],
)
def test_pages_in_an_outage_keep_their_last_good_copies(server, tmp_path, reply, count):
    server.routes |= {f"/docs/{name}": reply for name in NAMES[:count]}
    crawl = build(server, tmp_path)
    assert sorted(stale(crawl)) == NAMES[:count]
    assert crawl.files() == server.files


def test_the_copies_do_not_depend_on_the_state(server, tmp_path):
    shutil.rmtree(tmp_path / "crawl/.state")
    server.routes |= {"/docs/alder": Reply(status=500), "/docs/f.png": Reply(status=500)}
    crawl = build(server, tmp_path)
    assert (stale(crawl), crawl.files()) == (["alder"], server.files)


def test_a_new_page_that_shows_the_same_notice_is_not_saved(server, tmp_path):
    server.routes |= {f"/docs/{name}": firewall for name in ("alder", "birch", "new")}
    server.routes["/docs/"] = article("home", menu=[*MENU, "/docs/new"])
    crawl = build(server, tmp_path)
    assert "/docs/new" not in crawl.paths
    assert crawl.events("page.failed")[0]["reason"] == "outage"


def test_real_changes_arrive_at_once(server, tmp_path):
    server.routes |= {
        "/docs/alder": article("alder", "Alder is withdrawn. Use birch."),
        "/docs/birch": article("renamed", "This page is now one short line.", menu=MENU),
        "/docs/cedar": redirect("/docs/maple", 301),
        "/docs/elm": redirect("/docs/maple", 308),
        "/docs/fir": redirect("/docs/moved"),
        "/docs/moved": article("fir", menu=MENU),
    }
    crawl = build(server, tmp_path)
    assert not stale(crawl)
    assert "withdrawn" in crawl.markdown("/docs/alder") and "one short line" in crawl.markdown("/docs/birch")
    assert {"/docs/cedar", "/docs/elm", "/docs/fir", "/docs/moved"} & set(crawl.paths) == {"/docs/moved"}


def test_a_rewrite_of_the_whole_site_arrives_at_once(server, tmp_path):
    server.routes = {path: article(path[6:] or "home", prose(f"{path} anew"), menu=MENU) for path in MENU}
    crawl = build(server, tmp_path)
    assert (crawl.done["changed"], crawl.done["stale"]) == (9, 0)


@pytest.mark.parametrize(("kept_words", "is_stale"), [(35, False), (25, True)])
def test_a_temporary_redirect_is_a_move_if_half_of_the_text_came_along(server, tmp_path, kept_words, is_stale):
    server.routes |= {"/docs/elm": redirect("/docs/moved"), "/docs/moved": article("elm", prose("elm", kept_words))}
    assert stale(build(server, tmp_path)) == ["elm"] * is_stale


@pytest.mark.parametrize(
    ("length", "varying", "are_alike"), [(20, 2, True), (20, 3, False), (200, 4, True), (200, 6, False)]
)
def test_how_far_two_copies_of_a_notice_may_differ(length, varying, are_alike):
    words = prose("notice", length).split()
    other = [f"{word}x" if index % 4 == 1 and index < 4 * varying else word for index, word in enumerate(words)]
    assert Text.of(" ".join(words)).is_like(Text.of(" ".join(other))) == are_alike


def test_a_refused_run_changes_no_copy_and_no_validator(server, tmp_path):
    good = dict(server.routes)
    server.routes |= validated({f"/docs/{name}": NOTICE for name in NAMES})
    assert "--fresh" in build(server, tmp_path).result.error
    server.routes, asked = good | {"/docs/alder": Reply(status=500)}, len(server.seen)
    crawl = build(server, tmp_path)
    assert (stale(crawl), crawl.files()) == (["alder"], server.files)
    assert crawl.stats["downloader/response_status_count/304"] >= len(NAMES)
    assert all("if-none-match" in request.headers for request in server.seen[asked:] if request.path in MENU)


@pytest.mark.parametrize(("gone", "is_refused"), [(4, False), (5, True)])
def test_the_stages_refuse_to_lose_over_half_of_the_pages(serve, tmp_path, gone, is_refused):
    server = serve(site(*NAMES))
    prepare(server, tmp_path)
    crawl_list(server, tmp_path)
    server.routes |= {f"/docs/{name}": Reply(status=404) for name in NAMES[:gone]}
    assert bool(prepare(server, tmp_path).result.error) == is_refused
    crawl = crawl_list(server, tmp_path)
    assert (bool(crawl.result.error), len(crawl.rows)) == (is_refused, 9 if is_refused else 5)


def test_a_list_that_the_user_shortened_is_no_loss(serve, tmp_path):
    server = serve(site(*NAMES))
    crawl_list(server, tmp_path, MENU)
    assert crawl_list(server, tmp_path, MENU[:2]).paths == MENU[:2]
