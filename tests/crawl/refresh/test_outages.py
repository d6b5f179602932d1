"""A site that answers 200 while it is broken, against one that has really changed."""

import itertools
import re
import shutil
from functools import partial

import pytest

from webtoskill.crawl.refresh.likeness import Text
from webtoskill.plan import Options, Plan

from support.crawls import png
from support.in_process import build, crawl_list, prepare, run_plan
from support.prose import NOTICE, article, prose, site, validated
from support.server import Reply, Server, page, redirect

NAMES = ["alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple"]
MENU = list(site(*NAMES))
TICKETS = itertools.count(90210)


def firewall(handler):
    return f"<title>Declined</title><p>This visit was declined. Quote a{next(TICKETS)}f to the desk.</p>"


def in_layout(handler):
    name = handler.path.removeprefix("/docs/")
    return article(name, f"The text of {name} could not be shown just now. Please try it again later.", menu=MENU)


def with_a_ticket(handler):
    return article(handler.path[6:], f"This could not be shown. Quote {next(TICKETS)} to the desk.", menu=MENU)


def with_labels(name, text):
    """A page whose menu gives each page's title."""
    return re.sub(r">/docs/(\w+)<", lambda found: f">{found[1].title()}<", article(name, text, menu=MENU))


def naming_itself(handler):
    name = handler.path.removeprefix("/docs/")
    return article(name, f"{name} is unavailable.", menu=MENU)


def with_many_blanks(handler):
    node, zone, ticket = prose(handler.path, 3).split()
    text = f"This visit was declined by our node {node} in the zone {zone} today. Quote {ticket} to the help desk."
    return article(handler.path[6:], text, menu=MENU)


def with_own_layout(text):
    return f'<title>提醒</title><link rel="stylesheet" href="/e.css"><main><h1>提醒</h1><p>{text}</p></main><footer>'


def refresh_to(path):
    return f'<meta http-equiv="refresh" content="0;url={path}">'


def stale(crawl):
    return [path.removeprefix("/docs/") for path, row in zip(crawl.paths, crawl.rows, strict=True) if row["stale"]]


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    more = '<h2 id="use">Use</h2><p id="p">See <a href="birch#p">birch</a> <img src="f.png" alt="F"></p>'
    routes = site(*NAMES) | {f"/docs/{name}": article(name, more=more, menu=MENU) for name in NAMES[:2]}
    server = Server(validated(routes | {"/docs/f.png": png()}) | {"/notice": NOTICE, "/docs/notice": NOTICE})
    server.routes["/docs/terms"] = article("terms", menu=MENU)
    server.routes["/robots.txt"] = "User-agent: *\nDisallow: /private"
    server.files = build(server, task := tmp_path_factory.mktemp("task")).files()
    yield server, dict(server.routes), task
    server.stop()


@pytest.fixture
def server(first_night, tmp_path):
    """A site that has been crawled into `tmp_path`."""
    server, routes, task = first_night
    server.routes, server.seen = dict(routes), []
    shutil.copytree(task, tmp_path, dirs_exist_ok=True)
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
        (redirect("/docs/maple"), 1),
        (redirect("/nowhere"), 2),
        (redirect("/private/login"), 1),
        (refresh_to("/docs/"), 1),
        (refresh_to("/docs/terms"), 2),
        (article("home", menu=MENU), 1),
        (article("maple", menu=MENU), 1),
        (with_a_ticket, 1),
        (with_labels("error", "The database is not answering."), 1),
        (naming_itself, 3),
        (with_many_blanks, 3),
        (lambda handler: article("oops", prose(f"trace {handler.path}", 12), menu=MENU), 2),
        (lambda handler: page(handler.path[6:].title(), '<img src="f.png" alt="">', MENU), 2),
        (with_own_layout("您的请求已被网站管理员设置拦截。"), 1),
        (with_own_layout(prose("terms", 1500)), 1),
        (Reply("upstream connect error before any headers", headers={"Content-Type": "text/plain"}), 1),
        (lambda handler: article(handler.path[6:], menu=MENU).partition("</p>")[0][:-60], 1),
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


def test_an_image_that_turns_into_a_notice_of_its_own_type_keeps_its_copy(server, tmp_path):
    server.routes |= validated({"/docs/f.png": NOTICE})
    assert build(server, tmp_path).files() == server.files


def test_a_document_that_turns_into_a_page_keeps_its_copy(serve, tmp_path):
    notes = f"# Notes\n\n{prose('notes', 12)}\n"
    server = serve(site(*NAMES, "notes.md") | {"/docs/notes.md": notes})
    before = build(server, tmp_path).files()
    notice = article("notes", "This could not be shown just now. Please try it again later.", menu=MENU)
    server.routes["/docs/notes.md"] = Reply(notice, headers={"Content-Type": "text/html"})
    crawl = build(server, tmp_path)
    assert (stale(crawl), crawl.files()) == (["notes.md"], before)


def test_stale_pages_stay_for_many_nights_and_then_recover(server, tmp_path):
    good = dict(server.routes)
    server.routes |= validated({"/docs/alder": NOTICE, "/docs/birch": NOTICE})
    for _ in range(4):
        crawl = build(server, tmp_path)
        assert stale(crawl) == NAMES[:2] and "--fresh" in crawl.result.warnings[0]
    server.routes = good
    crawl = build(server, tmp_path)
    assert (stale(crawl), crawl.files()) == ([], server.files)


@pytest.mark.parametrize(("count", "loses_state"), [(2, True), (len(NAMES), False)])
def test_an_outage_that_shrinks_to_one_page_is_still_known(server, tmp_path, count, loses_state):
    good = dict(server.routes)
    server.routes |= {f"/docs/{name}": in_layout for name in NAMES[:count]}
    build(server, tmp_path)
    server.routes = good | {"/docs/alder": in_layout}
    if loses_state:
        shutil.rmtree(tmp_path / "crawl/.state")
    for _ in range(2):
        assert stale(build(server, tmp_path)) == ["alder"]


def test_a_lone_notice_that_passes_during_the_run_is_not_saved(server, tmp_path):
    server.routes["/docs/alder"] = [in_layout, server.routes["/docs/alder"]]
    crawl = build(server, tmp_path)
    assert (stale(crawl), crawl.files()) == ([], server.files)


@pytest.mark.parametrize(("count", "requests"), [(5, 2), (6, 1)])
def test_a_few_pages_made_short_are_asked_for_twice_and_arrive(server, tmp_path, count, requests):
    server.routes |= {f"/docs/{name}": with_labels(name, prose(f"short {name}", 8)) for name in NAMES[:count]}
    assert build(server, tmp_path).done["changed"] == count
    assert server.paths.count("/docs/alder") == requests


@pytest.mark.parametrize("text", ["Alder is no more.", 'Read <a href="maple">this</a> instead.'])
def test_a_short_page_under_another_title_arrives_if_it_names_its_subject_or_a_successor(server, tmp_path, text):
    server.routes["/docs/alder"] = with_labels("withdrawn", text)
    assert build(server, tmp_path).row("/docs/alder")["title"] == "Withdrawn"


@pytest.mark.parametrize(("successors", "stale_runs"), [(["fir", "hazel", "larch"], 0), (["maple"] * 3, 2)])
def test_pages_withdrawn_in_the_same_words_arrive_if_they_name_a_successor(server, tmp_path, successors, stale_runs):
    for name, successor in zip(NAMES, successors, strict=False):
        text = f'This call is deprecated since version 3. Use <a href="{successor}">its successor</a> instead.'
        server.routes[f"/docs/{name}"] = article(name, text, menu=MENU)
    for _ in range(stale_runs):
        assert stale(build(server, tmp_path)) == NAMES[:3]
    assert build(server, tmp_path).done["changed"] == 3


@pytest.mark.parametrize("is_list", [False, True])
def test_a_page_that_shows_a_later_one_does_not_take_its_place(serve, tmp_path, is_list):
    names = [f"{name}{letter}" for name in NAMES for letter in "xy"]
    server = serve(routes := site(*names))
    run = partial(crawl_list, server, tmp_path, list(routes)) if is_list else partial(build, server, tmp_path)
    run()
    edited = article("mapley", more="<p>One more line.</p>", menu=list(routes))
    server.routes |= {"/docs/larchy": edited, "/docs/mapley": edited}
    crawl = run()
    assert (stale(crawl), crawl.paths) == (["larchy"], list(routes))
    assert "One more line." in crawl.markdown("/docs/mapley")


def test_a_rewritten_page_that_another_once_showed_is_not_remembered_as_a_notice(server, tmp_path):
    rewritten, good = article("fir", prose("anew"), menu=MENU), dict(server.routes)
    server.routes |= {"/docs/elm": rewritten, "/docs/fir": rewritten}
    build(server, tmp_path)
    server.routes = good | {"/docs/fir": rewritten}
    assert prose("anew") in build(server, tmp_path).markdown("/docs/fir")


def test_two_pages_may_swap_their_texts(server, tmp_path):
    server.routes |= {"/docs/elm": server.routes["/docs/fir"], "/docs/fir": server.routes["/docs/elm"]}
    assert build(server, tmp_path).done["changed"] == 2


def test_pages_behind_an_outage_do_not_count_as_unlinked(serve, tmp_path):
    hub = {"/docs/alder": article("alder", more='<a href="leaf">Leaf</a>'), "/docs/leaf": article("leaf")}
    server = serve(site(*NAMES) | hub)
    build(server, tmp_path)
    server.routes |= {"/docs/alder": in_layout, "/docs/birch": in_layout}
    for _ in range(3):
        shutil.rmtree(tmp_path / "crawl/.state")
        assert "unlinked_runs" not in build(server, tmp_path).row("/docs/leaf")


def test_a_page_that_is_gone_where_it_always_redirected_is_removed(serve, tmp_path):
    server = serve(site(*NAMES) | {"/docs/elm": redirect("/docs/elm-2"), "/docs/elm-2": article("elm")})
    build(server, tmp_path)
    del server.routes["/docs/elm-2"]
    assert build(server, tmp_path).done["removed"] == 1


def test_a_permanent_redirect_to_what_cannot_be_saved_removes_the_page(serve, server, tmp_path):
    server.routes |= {
        "/docs/alder": redirect(serve({}).url("/alder"), 301),
        "/docs/birch": redirect("/birch.zip", 308),
        "/docs/cedar": redirect("/birch.zip"),
        "/birch.zip": b"PK",
    }
    crawl = build(server, tmp_path)
    assert (crawl.done["removed"], stale(crawl)) == (2, ["cedar"])


def test_two_pages_withdrawn_in_similar_words_and_pages_merged_by_a_meta_tag_are_real(server, tmp_path):
    server.routes |= {
        "/docs/alder": article("alder", "Alder is withdrawn. Use the fogger."),
        "/docs/birch": article("birch", "Birch is withdrawn. Use the fan."),
        "/docs/cedar": refresh_to("/docs/maple"),
        "/docs/elm": refresh_to("/docs/maple"),
    }
    done = build(server, tmp_path).done
    assert (done["stale"], done["changed"], done["removed"]) == (0, 2, 2)


@pytest.mark.parametrize(("links", "is_stale"), [("", True), ('<a href="birch">Birch</a>', False)])
def test_a_page_in_another_layout_is_real_if_it_links_into_the_manual(server, tmp_path, links, is_stale):
    server.routes["/docs/alder"] = with_own_layout(f'{prose("landing")} <a href="/docs/">Home</a> {links}')
    assert stale(build(server, tmp_path)) == ["alder"] * is_stale


@pytest.mark.parametrize(("kept_words", "is_stale"), [(57, False), (50, True)])
def test_a_temporary_redirect_to_another_title_needs_nearly_all_the_text(server, tmp_path, kept_words, is_stale):
    server.routes |= {"/docs/elm": redirect("/docs/moved"), "/docs/moved": article("ulmus", prose("elm", kept_words))}
    assert stale(build(server, tmp_path)) == ["elm"] * is_stale


@pytest.mark.parametrize(("shared", "have_one_form"), [(13, True), (11, False)])
def test_how_much_two_texts_of_one_form_share(shared, have_one_form):
    first, second = (Text.of(f"{prose('form', shared)} {prose(own, 20 - shared)}") for own in "ab")
    assert first.has_form_of(second) == have_one_form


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


def test_prepare_knows_the_last_crawl_in_another_folder(serve, tmp_path):
    server = serve(site(*NAMES))
    for broken in ([], NAMES[:3]):
        server.routes |= {f"/docs/{name}": NOTICE for name in broken}
        prepare(server, tmp_path / "list")
        plan = Plan.fetch_list(tmp_path / "list/url-list.txt", tmp_path / "out", Options(render="never"))
        crawl = run_plan(plan, server)
        shutil.rmtree(tmp_path / "list/.state")
        assert (len(crawl.rows), stale(crawl)) == (9, broken)


def test_a_list_that_the_user_shortened_is_no_loss(serve, tmp_path):
    server = serve(site(*NAMES))
    crawl_list(server, tmp_path, MENU)
    assert crawl_list(server, tmp_path, MENU[:2]).paths == MENU[:2]


@pytest.mark.parametrize(("text", "is_kept"), [(NOTICE, True), (article("moved", "Now in the handbook."), False)])
def test_a_manual_of_one_page_outlasts_a_bare_notice(serve, tmp_path, text, is_kept):
    server = serve({"/docs/": article("alder")})
    build(server, tmp_path)
    server.routes["/docs/"] = text
    assert (prose("alder") in build(server, tmp_path).markdown("/docs/")) == is_kept


def test_a_description_that_loses_all_of_its_operations_keeps_them(serve, tmp_path):
    described = '{"openapi": "3.0.0", "info": {"title": "Trees"}, "paths": {%s}}'
    routes = site("alder", "birch", "openapi.json") | {"/docs/openapi.json": described % '"/trees": {"get": {}}'}
    before = build(server := serve(routes), tmp_path).paths
    server.routes["/docs/openapi.json"] = described % ""
    after = build(server, tmp_path)
    assert (after.paths, after.done["stale"]) == (before, 2)
