import gzip
import itertools
import re
import secrets

import pytest

from support.commands import scrapy_crawl, webtoskill
from support.crawls import Crawl, manual, prepare, skill, topic
from support.server import Reply, page, redirect


def links_to(*addresses):
    return "<p>This page leads on to the others.</p>" + "".join(
        f'<p><a href="{url}">{url}</a></p>' for url in addresses
    )


def sitemap(*addresses, kind="urlset"):
    return (
        f"<?xml version='1.0'?><{kind}>" + "".join(f"<url><loc>{url}</loc></url>" for url in addresses) + f"</{kind}>"
    )


def test_several_addresses_are_listed_without_any_request(serve, tmp_path):
    server = serve({})
    given = [server.url("/b#top"), "Example.com/a?utm_source=x", server.url("/b")]
    webtoskill("prepare", "--out", tmp_path / "list.txt", *given)
    assert (tmp_path / "list.txt").read_text() == f"{server.url('/b')}\nhttps://example.com/a\n"
    assert server.seen == []


def test_the_spider_lists_the_start_page_first_and_logs_convergence(serve, tmp_path):
    server = serve(manual("a", "b"))
    process = scrapy_crawl("discover", "-a", f"url={server.url('/docs/b')}", "-a", f"out={tmp_path}/url-list.txt")
    found = Crawl(tmp_path, process, server.origin)
    assert found.listed == ["/docs/b", "/docs/", "/docs/a"]
    assert found.events("discovery.done")[0]["converged"]
    assert not (tmp_path / "index.jsonl").exists()


def test_a_redirect_to_another_host_gives_that_manual(serve, tmp_path):
    moved = serve(manual("a", "b"))
    old = serve({"/old": redirect(moved.url("/docs/a"), 301)})
    found = skill(old, tmp_path, "--allow-host", moved.origin.removeprefix("http://"), start="/old")
    assert found.listed == [moved.url(path) for path in ("/docs/a", "/docs/", "/docs/b")]
    assert f"Scope: {moved.url('/docs/')}" in found.stderr


def test_every_source_adds_its_pages(serve, tmp_path):
    routes = manual("menu") | {f"/docs/{name}": page(name) for name in ("linked", "mapped", "zipped", "twin", "late")}
    routes |= {
        "/docs/menu": page("Menu", links_to("linked", "http://[broken", "mailto:a@b.c")),
        "/docs/zipped": page("Zipped", links_to("late")),
        "/robots.txt": "Sitemap: https://your-site.example.com/maps/all.xml",
        "/maps/all.xml": sitemap("https://your-site.example.com/maps/1.xml.gz", "/maps/gone.xml", kind="sitemapindex"),
        "/maps/1.xml.gz": gzip.compress(sitemap("https://your-site.example.com/docs/zipped").encode()),
        "/docs/sitemap.xml": sitemap("http://[x", "/docs/stale", "/blog/post", "/docs/a&b<", "/docs/mapped")[:-12],
        "/llms.txt": "# Manual\n\n- [Twin](/docs/twin.md): notes\n- [Far](https://elsewhere.example/docs/x.md)",
    }
    server = serve(routes)
    found = prepare(server, tmp_path)
    assert set(found.listed) == {f"/docs/{name}" for name in ("", "menu", "linked", "mapped", "zipped", "twin", "late")}
    assert "/blog/post" not in server.paths


def test_a_page_is_listed_once_however_it_is_spelled(serve, tmp_path):
    spellings = ["index.html", "a", "a/", "a#part", "a?utm_source=feed", "moved", "copy", "b?ref=menu", "b"]
    text = "<p>" + " ".join(topic(number) for number in range(30)) + "</p>"
    server = serve(
        {
            "/docs/": page("Home", links_to(*spellings, "view?id=1", "view?id=2", "c", "folder/", "folder/index.html")),
            "/docs/a": page("A"),
            "/docs/copy": page("A"),
            "/docs/moved": redirect("/docs/a"),
            "/docs/b": page("B", text),
            "/docs/b?ref=menu": page("B", text + "<p>Welcome</p>", head='<link rel="canonical" href="/docs/b">'),
            "/docs/c": page("C", head='<link rel="canonical" href="/docs/">'),
            "/docs/view?id=1": page("First"),
            "/docs/view?id=2": page("Second"),
            "/docs/folder/index.html": page("Folder"),
        }
    )
    expected = ["", "a", "b", "view?id=1", "view?id=2", "c", "folder/index.html"]
    assert sorted(prepare(server, tmp_path).listed) == sorted(f"/docs/{name}" for name in expected)
    assert server.paths.count("/docs/a") == 1


def test_what_is_not_a_page_stays_off_the_list(serve, tmp_path):
    others = [
        "search.html",
        "search?q=x",
        "print.html",
        "soft",
        "a.png",
        "b.zip",
        "export",
        "lib/print.html",
        "http-404",
    ]
    explained = "<p>The server answers with this status when no route matches. Check the path, the method and the API version of your request first.</p>"
    server = serve(
        manual("a", "b")
        | {
            "/docs/a": page("About a", links_to(*others)),
            "/docs/search.html": page("Search", "<form><input name=q></form><p>Type to see results.</p>"),
            "/docs/print.html": page(
                "Manual", "".join(f"<h1>About {name}</h1><p>Text</p>" for name in ("the manual", "a", "b"))
            ),
            "/docs/soft": page("Page not found", "<p>Sorry, the page you are looking for has moved.</p>"),
            "/docs/export": Reply(b"PK\x03\x04...." * 200_000, headers={"Content-Type": "application/zip"}),
            "/docs/lib/print.html": page("print()"),
            "/docs/http-404": page("404 Not Found", explained),
        }
    )
    found = prepare(server, tmp_path)
    assert sorted(found.listed) == ["/docs/", "/docs/a", "/docs/b", "/docs/http-404", "/docs/lib/print.html"]
    assert "Left out 3 links to other kinds of file" in found.stderr


def test_a_doubtful_folder_is_judged_by_its_pages(serve, tmp_path):
    routes = manual("a", "b") | manual("a", "b", root="/docs/next/") | manual("laptops", "printers", root="/docs/it/")
    routes = {path: html.replace("</h1>", f" in {path}</h1>") for path, html in routes.items()}
    routes["/docs/b"] = page("B", links_to("next/b", "it/"))
    assert sorted(prepare(serve(routes), tmp_path).listed) == [
        f"/docs/{name}" for name in ("", "a", "b", "it/", "it/laptops", "it/printers")
    ]


def calendar(handler):
    month = int(re.search(r"-?\d+", handler.path)[0])
    name = ["January", "May", "October"][month % 3]
    return page(f"{name} {month}", "<p>No events.</p>" + links_to(f"?month={month + 1}", f"?month={month - 1}"))


def growing(handler):
    return page(f"Folder {handler.path}", links_to("more/", "other/"))


def changing(handler):
    return page(f"Visit {secrets.token_hex(8)}", links_to(*(f"/docs/trap/7{secrets.token_hex(8)}" for _ in range(3))))


@pytest.mark.parametrize(("entry", "trap"), [("trap?month=5", calendar), ("trap/", growing), ("trap/0", changing)])
def test_endless_addresses_end_quickly_and_are_reported(serve, tmp_path, entry, trap):
    gone = dict.fromkeys(["/robots.txt", "/llms.txt", "/docs/llms.txt"], Reply(status=404))
    server = serve(
        manual("a", entry)
        | gone
        | {f"/docs/{entry}": trap, "*": lambda handler: trap(handler) if "trap" in handler.path else Reply(status=404)}
    )
    found = skill(server, tmp_path)
    assert "/docs/a" in found.paths
    assert len(server.seen) < 150
    assert "seem endless" in found.stderr
    assert "seem endless" in found.skill_md()


def test_a_long_chain_of_real_pages_is_no_trap(serve, tmp_path):
    routes = {f"/docs/?p={n}": page(topic(n), links_to(f"?p={(n + 1) % 200}")) for n in range(200)}
    found = prepare(serve(routes), tmp_path, "/docs/?p=0")
    assert found.listed[:200] == list(routes)


def test_order_and_sections_follow_the_menus(serve, tmp_path):
    def with_open(section):
        items = (
            f'<li><a href="/docs/{name}">{name.title()}</a>'
            + (
                f'<ul><li><a href="/docs/{name}-z">Z</a></li><li><a href="/docs/{name}-a">A</a></li></ul>'
                * (name == section)
            )
            + "</li>"
            for name in ("setup", "api")
        )
        return f"<nav><ul>{''.join(items)}</ul></nav>"

    names = ["", *(section + end for section, end in itertools.product(("setup", "api"), ("", "-z", "-a")))]
    server = serve(
        {
            f"/docs/{name}": page(name or "Home").replace("<nav><ul></ul></nav>", with_open(name.partition("-")[0]))
            for name in names
        }
    )
    found = skill(server, tmp_path)
    assert found.paths == found.listed == [f"/docs/{name}" for name in names]
    assert found.row("/docs/api-a")["trail"] == ["Api"]
    tree = webtoskill("skill", server.url("/docs/"), "--dry-run", cwd=(empty := tmp_path / "crawl/html")).stdout
    assert f"  api-a  {server.url('/docs/api-a')}" in tree.splitlines()
    assert not (empty / "output").exists()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--exclude", "/api/*"], ["", "a"]),
        (["--include", "/docs/api/"], ["", "api/x", "api/y"]),
        (["--include", "deep"], ["", "deep"]),
        (["--max-pages", "2"], ["", "a"]),
    ],
)
def test_options_narrow_the_manual(serve, tmp_path, options, expected):
    routes = manual("a", "api/x", "api/y") | {
        "/docs/api/y": page("Y", links_to("/docs/deep") * ("deep" in options)),
        "/docs/deep": page("Deep"),
    }
    found = skill(serve(routes), tmp_path, *options)
    assert found.paths == [f"/docs/{name}" for name in expected]
    assert ("limit of 2 pages" in found.stderr and "limit of 2 pages" in found.skill_md()) == ("--max-pages" in options)


def test_several_addresses_are_saved_as_given_unless_discovered(serve, tmp_path):
    server = serve(manual("a", root="/one/") | manual("b", root="/two/") | {"/two/": page("Two", links=["b", "./"])})
    given = skill(server, tmp_path / "given", server.url("/two/"), start="/one/")
    assert given.paths == ["/one/", "/two/"]
    assert "--discover" in given.stderr
    whole = skill(server, tmp_path / "whole", server.url("/two/"), "--discover", start="/one/")
    assert whole.paths == ["/one/", "/one/a", "/two/", "/two/b"]


def test_robots_govern_discovery_but_not_the_given_page(serve, tmp_path):
    server = serve(
        manual("a", "private")
        | {"/robots.txt": "User-agent: *\nDisallow: /docs/private\nDisallow: /docs/$\nCrawl-delay: 0.3"}
    )
    found = skill(server, tmp_path)
    assert found.paths == ["/docs/", "/docs/a"]
    assert found.done["robots_excluded"] == 1
    assert "robots.txt excludes 1 page" in found.stderr
    assert all(later.time - earlier.time >= 0.3 for earlier, later in itertools.pairwise(server.seen[1:]))
    assert "WebToSkill/" in server.seen[0].headers["user-agent"]


def test_robots_that_exclude_everything_name_the_option(serve, tmp_path):
    server = serve(manual("a", "b") | {"/robots.txt": "User-agent: *\nDisallow: /"})
    assert "--ignore-robots" in skill(server, tmp_path, status=1).stderr
    assert len(skill(server, tmp_path, "--ignore-robots").rows) == 3


def test_a_language_in_a_name_needs_a_twin_to_be_a_translation(serve, tmp_path):
    names = ["a.html", "a.fr.html", "struct.Lt.html", "es/install", "es/query"]
    assert prepare(serve(manual(*names)), tmp_path).listed == [
        f"/docs/{name}" for name in ["", *names] if "fr" not in name
    ]
