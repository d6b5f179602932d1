"""Discovery as the commands and their options show it."""

import itertools

import pytest

from support.commands import scrapy_crawl
from support.crawls import Crawl, manual
from support.in_process import skill, webtoskill
from support.server import Reply, page, redirect


def links_to(*addresses):
    return "<p>This page leads on to the others.</p>" + "".join(
        f'<p><a href="{url}">{url}</a></p>' for url in addresses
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


def test_links_with_and_without_www_are_one_site(serve, tmp_path):
    routes = manual("a", "b") | {"/docs/a": page("A", '<p>See <a href="http://www.acme.test/docs/b">b</a> too.</p>')}
    proxy = serve(routes)
    process = webtoskill("skill", "http://acme.test/docs/", "--task-dir", tmp_path, env={"http_proxy": proxy.origin})
    assert "(docs-b-" in Crawl(tmp_path / "crawl", process, "http://acme.test").markdown("/docs/a")


def test_a_pattern_that_matches_nothing_is_reported(serve, tmp_path):
    found = skill(serve(manual("a", "b") | {"/docs/b": Reply(status=404)}), tmp_path, "--include", "nowhere")
    assert found.listed == ["/docs/"]
    assert "No page matches --include nowhere" in found.stderr


def test_a_document_on_another_host_is_taken_only_from_the_same_domain(serve, tmp_path):
    linked = links_to("http://files.acme.com.cn/a.pdf", "http://other.com.cn/b.pdf")
    proxy = serve(manual("a") | {"/docs/a": page("A", linked)})
    webtoskill("skill", "http://docs.acme.com.cn/docs/", "--task-dir", tmp_path, env={"http_proxy": proxy.origin})
    assert [request.host for request in proxy.seen if request.path.endswith(".pdf")] == ["files.acme.com.cn"]
