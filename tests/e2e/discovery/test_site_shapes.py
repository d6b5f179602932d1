"""Sites whose shape misleads: no marked menu, a catch-all page, session ids, numbered pages."""

import secrets

import pytest

from support.crawls import manual, topic
from support.in_process import build, prepare
from support.server import Reply, page, redirect


def bare(title, *links):
    bar = " ".join(f'<a href="{link}">{link}</a>' for link in links)
    return (
        f"<!doctype html><title>{title}</title><div>{bar}</div><h1>{title}</h1><p>All there is on {title}.</p></html>"
    )


def test_an_unmarked_menu_leads_from_a_leaf_to_the_whole_manual(serve, tmp_path):
    paths = ["/", "/pumps/a.html", "/pumps/b.html", "/valves/c.html"]
    server = serve({path: bare(path, *paths, "/blog/post") for path in paths})
    assert sorted(prepare(server, tmp_path, start="/pumps/a.html").listed) == paths


@pytest.mark.parametrize("front", [Reply("Forbidden", 403), page("Index of /docs/", links=["a", "b"])])
def test_a_root_that_nothing_links_to_is_listed_only_if_it_is_a_page(serve, tmp_path, front):
    routes = {f"/docs/{name}": page(name, links=["a", "b"]) for name in "ab"}
    assert prepare(serve(routes | {"/docs/": front}), tmp_path, start="/docs/a").listed == list(routes)


def test_the_page_for_every_unknown_address_is_no_page(serve, tmp_path):
    def anything(handler):
        notice = page("Acme", f"<p>We looked everywhere, and there is nothing at {handler.path}.</p>")
        return Reply(notice, headers={"Content-Type": "text/html"})

    routes = manual("a", "gone", "old/x")
    del routes["/docs/gone"], routes["/docs/old/x"]
    assert prepare(serve(routes | {"*": anything}), tmp_path).listed == ["/docs/", "/docs/a"]


def test_a_site_that_answers_unknown_addresses_with_its_front_page_keeps_it(serve, tmp_path):
    routes = manual("a", "b")
    server = serve(routes | {"*": Reply(routes["/docs/"], headers={"Content-Type": "text/html"})})
    assert set(prepare(server, tmp_path, start="/docs/a").listed) == set(routes)


def test_a_session_id_in_every_link_costs_few_requests_and_links_stay_local(serve, tmp_path):
    paths = ["/docs/", *(f"/docs/{number}a" for number in range(40))]

    def answer(handler):
        token, number = secrets.token_hex(8), paths.index(handler.path.partition("?")[0])
        body = f'<p>Read about {topic(number)}, then <a href="/docs/7a?visit={token}">the seventh</a>.</p>'
        return page(topic(number), body, [f"{path}?visit={token}" for path in paths])

    server = serve(dict.fromkeys(paths, answer))
    found = build(server, tmp_path)
    assert sorted(path.partition("?")[0] for path in found.paths) == sorted(paths)
    assert len(server.seen) < 150
    assert all("(docs-7a-" in found.markdown(path) for path in found.paths if not path.startswith("/docs/7a"))


@pytest.mark.parametrize("name", ["chapter{}.html", "view?id={}"])
def test_pages_that_differ_only_in_numbers_are_all_found(serve, tmp_path, name):
    paths = [f"/docs/{name.format(number)}" for number in range(200)]
    routes = {path: bare(f"Part {number}", *paths[number + 1 : number + 2]) for number, path in enumerate(paths)}
    found = prepare(serve(routes), tmp_path, start=paths[0])
    assert sorted(found.listed) == sorted(paths)
    assert not found.result.site.limits


def test_numbered_pages_without_an_end_are_still_a_trap(serve, tmp_path):
    def numbered(handler):
        number = int(handler.path.partition("=")[2])
        return bare(f"Part {number}", f"?page={number + 1}")

    found = prepare(serve({"/docs/list": numbered}), tmp_path, start="/docs/list?page=1")
    assert "seem endless" in found.result.site.limits[0]


def test_the_front_page_of_another_edition_stays_out(serve, tmp_path):
    routes = manual("a", "b") | manual("a", "b", root="/docs/next/")
    routes["/docs/next/"] = page("Unreleased", links=["a", "b"])
    routes["/docs/b"] = page("B", links=["a", "next/"])
    assert sorted(prepare(serve(routes), tmp_path).listed) == ["/docs/", "/docs/a", "/docs/b"]


def test_a_copy_may_lead_to_pages_of_its_own(serve, tmp_path):
    routes = manual("pumps/", "valves/")
    for name in ("pumps", "valves"):
        routes |= {f"/docs/{name}/": page("Overview", links=["setup"]), f"/docs/{name}/setup": page(name)}
    assert "/docs/valves/setup" in prepare(serve(routes), tmp_path).listed


def test_pages_named_like_tools_or_files(serve, tmp_path):
    names = ["intro.md", "next.md", "api/logout", "errors/404"]
    routes = manual(*names) | {"/docs/404.html": page("Lost?")}
    routes["/docs/next.md"] = page("Next", '<p>Wrong addresses show <a href="404.html">a page of ours</a>.</p>')
    found = prepare(serve(routes), tmp_path, start="/docs/intro.md")
    assert sorted(found.listed) == sorted(f"/docs/{name}" for name in ["", *names])


def test_preparing_again_sees_what_has_changed(serve, tmp_path):
    server = serve(manual("a"))
    prepare(server, tmp_path)
    server.routes = manual("b")
    assert prepare(server, tmp_path).listed == ["/docs/", "/docs/b"]


def test_a_stub_is_followed_but_a_page_that_moves_on_later_is_kept(serve, tmp_path):
    routes = manual("a", "stub", "timed") | {
        "/docs/stub": '<meta http-equiv="refresh" content="0; url=a">',
        "/docs/timed": page("Timed", head='<meta http-equiv="refresh" content="60; url=/docs/">'),
    }
    assert prepare(serve(routes), tmp_path).listed == ["/docs/", "/docs/a", "/docs/timed"]


@pytest.mark.parametrize("options", [{"max_pages": 2}, {"exclude": ("/api/",)}])
def test_pages_that_new_options_leave_out_are_no_loss(serve, tmp_path, options):
    server = serve(manual("a", "api/w", "api/x", "api/y", "api/z"))
    build(server, tmp_path)
    assert build(server, tmp_path, **options).paths == ["/docs/", "/docs/a"]


def test_a_start_page_with_only_a_menu_is_no_failure(serve, tmp_path):
    routes = manual("a", "b") | {"/docs/": '<title>Docs</title><nav><a href="a">A</a> <a href="b">B</a></nav></html>'}
    found = build(serve(routes | {"/docs": redirect("/docs/")}), tmp_path, start="/docs")
    assert found.listed == ["/docs/a", "/docs/b"]
    assert found.done["failed"] == 0


def test_a_version_folder_with_one_menu_entry_is_a_chapter_unless_it_repeats_the_manual(serve, tmp_path):
    routes = manual("a", "b", "v2/upgrading", "v1/overview")
    routes |= {f"/docs/v1/{name}": page(f"Old {name}", links=["overview", "a", "b"]) for name in ("overview", "a", "b")}
    assert prepare(serve(routes), tmp_path).listed == ["/docs/", "/docs/a", "/docs/b", "/docs/v2/upgrading"]


def test_a_name_that_ends_like_a_language_is_a_translation_only_if_its_text_is(serve, tmp_path):
    routes = manual("text.html", "text.id.html", "text.TH.html", "text.it.html")
    routes["/docs/text.it.html"] = page("Testo", lang="it")
    assert set(prepare(serve(routes), tmp_path).listed) == set(routes) - {"/docs/text.it.html"}


@pytest.mark.parametrize("name", ["chinese/{}", "zh_CN.UTF-8/{}", "{}-cn", "i18n/zh/{}", "{}?l=zh-CN"])
def test_a_translation_stays_out_however_its_address_names_the_language(serve, tmp_path, name):
    routes = manual("a", "b", "i18n/en/a")
    routes["/docs/b"] = page("B", links=[name.format("a")])
    server = serve(routes | {f"/docs/{name.format('a')}": page("甲", lang="zh")})
    assert set(prepare(server, tmp_path).listed) == set(routes)


def test_archived_versions_stay_out_but_release_notes_are_pages(serve, tmp_path):
    routes = manual("a", "b") | {"/docs/releases/1.0/notes": page("Notes on 1.0")}
    routes["/docs/b"] = page("B", links=["archive/1.0/", "releases/1.0/notes"])
    server = serve(routes | {f"/docs/archive/1.0/{name}": page(f"Old {name}", links="ab") for name in ("", "a", "b")})
    assert set(prepare(server, tmp_path).listed) == set(routes)


def test_a_redirect_to_the_error_page_gives_no_page(serve, tmp_path):
    routes = manual("a", "gone") | {"/docs/gone": redirect("/docs/404.html"), "/docs/404.html": page("Lost?")}
    assert prepare(serve(routes), tmp_path).listed == ["/docs/", "/docs/a"]


def test_a_page_of_links_for_crawlers_is_no_failure(serve, tmp_path):
    routes = manual("a", "crawl") | {"/docs/crawl": '<a href="b"></a></html>', "/docs/b": page("B")}
    assert prepare(serve(routes), tmp_path).listed == ["/docs/", "/docs/a", "/docs/b"]


def links(*hrefs):
    return "<p>There is more to read elsewhere.</p>" + "".join(
        f'<p><a href="{href}">See this</a></p>' for href in hrefs
    )


def test_links_past_the_page_limit_are_logged(serve, tmp_path):
    found = build(serve(manual("a", "b", "c")), tmp_path, max_pages=2)
    assert [(event["url"][-1], event["reason"]) for event in found.events("link.left_out")] == [
        ("b", "page_limit"),
        ("c", "page_limit"),
    ]


def test_a_blogs_own_menu_does_not_bring_in_its_posts(serve, tmp_path):
    posts = [f"/docs/blog/post-{name}" for name in "abc"]
    routes = manual("a", "blog/") | {path: page(path, links=posts) for path in ("/docs/blog/", *posts)}
    assert build(serve(routes), tmp_path).paths == ["/docs/", "/docs/a", "/docs/blog/"]


def test_a_version_that_only_its_text_gives_away_stays_out(serve, tmp_path):
    text = "<p>The pump is primed by hand, and then left to run until the pressure is steady.</p>"
    routes = manual("a", "b") | {
        "/docs/a": page("A", text + links("a?release=1.4", "b?section=1.4")),
        "/docs/a?release=1.4": page("A", text + links("old?release=1.4") + "<p>An older release.</p>"),
        "/docs/old": page("Old"),
        "/docs/b?section=1.4": page("Section 1.4 of B"),
    }
    assert set(build(serve(routes), tmp_path).paths) == {"/docs/", "/docs/a", "/docs/b", "/docs/b?section=1.4"}


def test_a_list_of_links_beside_an_empty_frame_for_search_results_is_a_page(serve, tmp_path):
    body = '<iframe src="javascript:void(0)"></iframe><ul><li>open() : <a href="a">File</a></li></ul>'
    assert (
        "/docs/members"
        in build(serve(manual("a", "members") | {"/docs/members": page("Members", body)}), tmp_path).paths
    )


def test_only_so_many_links_of_a_copy_are_followed_and_the_rest_are_logged(serve, tmp_path):
    routes = manual("a/", "b/") | {f"/docs/{name}/": page("Overview", links=range(101)) for name in "ab"}
    server = serve(routes)
    reasons = [event["reason"] for event in prepare(server, tmp_path).events("link.left_out")]
    assert ("/docs/b/99" in server.paths, "/docs/b/100" in server.paths) == (True, False)
    assert reasons.count("linked_from_copy") == 1


@pytest.mark.parametrize(("length", "is_notice"), [(1900, True), (2100, False)])
def test_a_long_answer_to_every_address_is_a_page(serve, tmp_path, length, is_notice):
    answer = Reply(page("Acme", f"<p>{'word ' * (length // 5)}</p>"), headers={"Content-Type": "text/html"})
    routes = {path: html for path, html in manual("a", "other").items() if path != "/docs/other"}
    assert ("/docs/other" in prepare(serve(routes | {"*": answer}), tmp_path).listed) is not is_notice


def test_a_lone_page_in_a_folder_named_like_a_language_is_kept_and_a_translation_is_not(serve, tmp_path):
    server = serve(manual("a", "es/cluster", "fr/a", "de/"))
    assert set(prepare(server, tmp_path).listed) == {"/docs/", "/docs/a", "/docs/es/cluster"}
    assert not {"/docs/fr/a", "/docs/de/"} & set(server.paths)


def test_a_path_in_the_parameter_s_is_a_page_and_a_word_is_a_search(serve, tmp_path):
    server = serve(manual("a", "index.php?s=/page/3", "index.php?s=pumps"))
    assert prepare(server, tmp_path).listed == ["/docs/", "/docs/a", "/docs/index.php?s=/page/3"]
