import gzip
import re
import secrets

import pytest

from support.crawls import manual, topic
from support.in_process import build, prepare
from support.server import Reply, page, redirect


def links_to(*addresses):
    return "<p>This page leads on to the others.</p>" + "".join(
        f'<p><a href="{url}">{url}</a></p>' for url in addresses
    )


def sitemap(*addresses, kind="urlset"):
    return (
        f"<?xml version='1.0'?><{kind}>" + "".join(f"<url><loc>{url}</loc></url>" for url in addresses) + f"</{kind}>"
    )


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
    assert found.result.site.file_kinds == {".png": 1, ".zip": 1, "application/zip": 1}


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
    found = build(server, tmp_path)
    assert "/docs/a" in found.paths
    assert len(server.seen) < 150
    assert "seem endless" in found.result.site.limits[0]
    assert "seem endless" in found.skill_md()


def test_a_long_chain_of_real_pages_is_no_trap(serve, tmp_path):
    routes = {f"/docs/?p={n}": page(topic(n), links_to(f"?p={(n + 1) % 200}")) for n in range(200)}
    found = prepare(serve(routes), tmp_path, start="/docs/?p=0")
    assert found.listed[:200] == list(routes)


def test_a_language_in_a_name_needs_a_twin_to_be_a_translation(serve, tmp_path):
    names = ["a.html", "a.fr.html", "struct.Lt.html", "es/install", "es/query"]
    assert prepare(serve(manual(*names)), tmp_path).listed == [
        f"/docs/{name}" for name in ["", *names] if "fr" not in name
    ]
