"""What is followed, what is not, and what the log and the summary say about it."""

import time
from collections import Counter

import pytest

from support.crawls import manual
from support.in_process import skill
from support.server import Reply, Server, page

HTML = {"Content-Type": "text/html"}
DOTTED = ["Array.map", "_.zip", "blog/setup", "pages/404"]


def links(*hrefs):
    return "<p>There is more to read elsewhere.</p>" + "".join(
        f'<p><a href="{href}">See this</a></p>' for href in hrefs
    )


def large_file(handler):
    handler.send_response(200)
    handler.send_header("Content-Type", "application/zip")
    handler.send_header("Content-Length", str(500 << 20))
    handler.end_headers()
    for _ in range(500):
        handler.wfile.write(bytes(1 << 20))
        handler.server.megabytes_sent += 1
        time.sleep(0.01)


@pytest.fixture(scope="module")
def site():
    routes = {path: Reply(html, headers=HTML) for path, html in manual("a", "links", "broken", *DOTTED).items()}
    pictures = [f"/docs/img/{number}/figure.png" for number in range(10)]
    others = ["/shop/", "/docs/blog/news", "/docs/fr/a", "/docs/private", "/docs/genindex.html", "/docs/gone"]
    routes |= dict.fromkeys(pictures, b"picture") | {
        "/docs/links": page("Links", links("http.patch", "tools.zip", *pictures, *others, "https://example.org/a")),
        "/docs/a": page("A", links("/shop/", "https://example.org/b", "//example.net/")),
        "/docs/http.patch": Reply(page("Patch requests"), headers=HTML),
        "/docs/tools.zip": large_file,
        "/docs/broken": Reply(status=400),
        "/robots.txt": "User-agent: *\nDisallow: /docs/private",
        "/sitemap.xml": "<urlset>"
        + "".join(f"<url><loc>/{path}</loc></url>" for path in ("docs/a", "docs/broken", "docs/old", "pricing"))
        + "</urlset>",
    }
    server = Server(routes)
    server.megabytes_sent = 0
    yield server
    server.stop()


@pytest.fixture(scope="module")
def found(site, tmp_path_factory):
    return skill(site, tmp_path_factory.mktemp("task"))


def test_the_answer_decides_whether_a_name_is_a_page(found):
    assert set(found.paths) == {f"/docs/{name}" for name in ("", "a", "links", "http.patch", *DOTTED)}


def test_files_are_sampled_and_a_large_one_is_not_downloaded(site, found):
    assert sum(path.endswith(".png") for path in site.paths) == 2
    assert site.paths.count("/docs/tools.zip") == 1
    assert site.megabytes_sent < 100


def test_each_link_that_was_not_followed_is_logged_once_with_its_reason(site, found):
    logged = [(event["url"].removeprefix(site.origin), event["reason"]) for event in found.events("link.left_out")]
    assert max(Counter(url for url, _ in logged).values()) == 1
    assert {url: reason for url, reason in logged if "figure" not in url} == {
        "/shop/": "out_of_scope",
        "/docs/blog/news": "blog",
        "/docs/fr/a": "other_edition",
        "/docs/private": "robots",
        "/docs/genindex.html": "tool",
        "/docs/tools.zip": "file",
        "/docs/old": "not_found",
    }
    hosts = {event["host"]: event["links"] for event in found.events("links.other_host")}
    assert hosts == {"example.org": 2, "example.net": 1}


def test_the_summary_and_the_skill_say_what_is_missing(site, found):
    assert (found.done["failed"], found.done["dead_links"]) == (2, 1)
    assert [event["url"] for event in found.events("listed.missing")] == [site.url("/docs/broken")]
    for text in (found.stderr, found.skill_md()):
        assert "1 failed" in text
        assert "Dead links" in text
        assert "lists name 1 page that could not be saved" in text
        assert "11 links to other kinds of file (10 × .png, 1 × .zip)" in text
