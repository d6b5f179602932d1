"""Sitemaps, `llms.txt` and the indexes of generators."""

import gzip
import threading

import pytest

from support.crawls import manual
from support.in_process import build, prepare
from support.server import Reply, page


def sitemap(base, *names):
    return "<urlset>" + "".join(f"<url><loc>{base}{name}</loc></url>" for name in names) + "</urlset>"


NAMES = ("a.html", "b.html", "unlinked.html")


@pytest.mark.parametrize(
    "lists",
    [
        {"/docs/sitemap.xml": sitemap("https://example.com/", *NAMES)},
        {"/docs/sitemap.xml": sitemap("https://example.com/team/project/", *NAMES)},
        {
            "/sitemap.xml": sitemap("https://example.com/", "pricing"),
            "/docs/sitemap.xml.gz": gzip.compress(sitemap("https://example.com/docs/", *NAMES).encode()),
        },
        {"/llms.txt": "- [A](/docs/a.md)\n- [More](/docs/unlinked.md): notes"},
        {"/llms.txt": "".join(f"- [Page](https://example.com/docs/{name}.md)\n" for name in NAMES)},
    ],
)
def test_an_unlinked_page_is_found(serve, tmp_path, lists):
    server = serve(manual("a.html", "b.html") | {"/docs/unlinked.html": page("Unlinked")} | lists)
    assert prepare(server, tmp_path).listed == ["/docs/", *(f"/docs/{name}" for name in NAMES)]


def test_the_list_of_another_part_of_the_site_is_not_moved(serve, tmp_path):
    server = serve(manual("a.html") | {"/sitemap.xml": sitemap("https://example.com/shop/", "", "cart", "shoes")})
    prepare(server, tmp_path)
    assert not [path for path in server.paths if "shoes" in path]


def test_a_sitemap_that_robots_txt_names_on_another_host_is_read(serve, tmp_path):
    server = serve(manual("a.html") | {"/docs/unlinked.html": page("Unlinked"), "/docs/other.html": page("Other")})
    store = serve({"/sitemap.xml": sitemap(server.url("/docs/"), "unlinked.html")})
    server.routes["/sitemap.xml"] = sitemap(server.url("/docs/"), "other.html")
    server.routes["/robots.txt"] = f"Sitemap: {store.url('/sitemap.xml')}"
    found = build(server, tmp_path, allow_host=(store.origin.removeprefix("http://"),))
    assert set(found.paths) == {f"/docs/{name}" for name in ("", "a.html", "other.html", "unlinked.html")}


def test_a_generators_index_finds_pages_also_in_a_part_of_the_manual(serve, tmp_path):
    head = '<meta name="generator" content="mkdocs-1.6"><script>var base_url = ".";</script>'
    routes = manual("a", "api/") | {
        "/docs/api/": page("API", head=head),
        "/docs/api/search/search_index.json": '{"docs": [{"location": ""}, {"location": "hidden/#part"}]}',
        "/docs/api/hidden/": page("Hidden"),
    }
    assert "/docs/api/hidden/" in build(serve(routes), tmp_path).paths


@pytest.mark.parametrize("start", ["/sitemap.xml", "/maps/all", "/llms.txt"])
def test_a_list_as_the_start_url_stands_for_what_it_lists(serve, tmp_path, start):
    routes = manual("a", "b", "not-listed") | {
        "/help/c": page("C"),
        "/sitemap.xml": sitemap("https://example.com/", "docs/b", "docs/a", "help/c"),
        "/maps/all": Reply(
            "<sitemapindex><loc>/sitemap.xml</loc></sitemapindex>", headers={"Content-Type": "text/xml"}
        ),
        "/llms.txt": "# Acme\n\n- [B](/docs/b.md)\n- [A](docs/a)\n- [C](/help/c)\n- [Code](https://example.org/x)",
    }
    found = build(serve(routes), tmp_path, start=start)
    assert set(found.paths) == {"/docs/a", "/docs/b", "/help/c"}
    assert found.done["failed"] == 0


@pytest.mark.parametrize(("body", "error"), [("<urlset/>", "lists no pages"), (page("Busy"), "not answer with a list")])
def test_a_start_url_that_should_list_pages_and_does_not_is_a_plain_error(serve, tmp_path, body, error):
    assert error in build(serve({"/sitemap.xml": body}), tmp_path, start="/sitemap.xml").stderr


@pytest.mark.parametrize(
    "together",
    [["/docs/", "/robots.txt"], ["/docs/a", "/docs/llms.txt", "/llms.txt", "/docs/sitemap.xml", "/sitemap.xml"]],
)
def test_independent_requests_share_a_round_trip(serve, tmp_path, together):
    all_here = threading.Barrier(len(together))

    def once_all_are_here(reply):
        def answer(handler):
            all_here.wait(timeout=20)
            return reply

        return answer

    routes = manual("a")
    routes |= {path: once_all_are_here(routes.get(path, Reply(status=404))) for path in together}
    assert build(serve(routes), tmp_path, parallel=8).paths == ["/docs/", "/docs/a"]
    assert not all_here.broken


@pytest.mark.parametrize(("most", "limits"), [(4, 0), (3, 2)])
def test_too_many_lists_are_reported(serve, tmp_path, monkeypatch, most, limits):
    monkeypatch.setattr("webtoskill.discovery.lists.sitemaps.MOST_SITEMAPS", most)
    monkeypatch.setattr("webtoskill.discovery.lists.llms_txt.MOST_FILES", most)
    lists = {
        "/sitemap.xml": "<sitemapindex><loc>/1.xml</loc><loc>/2.xml</loc></sitemapindex>",
        "/1.xml": sitemap("/docs/", "a"),
        "/2.xml": sitemap("/docs/", "a"),
        "/docs/llms.txt": "[One](one/llms.txt) [Two](two/llms.txt)",
    }
    assert len(prepare(serve(manual("a") | lists), tmp_path).result.site.limits) == limits


@pytest.mark.parametrize("start", ["/docs/", "/sitemap.xml"])
@pytest.mark.parametrize("reply", [Reply(status=404), Reply(status=403), page("Busy")])
def test_a_part_of_a_sitemap_index_that_cannot_be_read_is_reported(serve, tmp_path, reply, start):
    index = "<sitemapindex><loc>/1.xml</loc><loc>/2.xml</loc><loc>/3.xml</loc></sitemapindex>"
    server = serve(manual("a") | {"/sitemap.xml": index, "/1.xml": sitemap("/docs/", "a"), "/2.xml": reply})
    sentence = f"The sitemap {server.url('/2.xml')} and 1 more could not be read, so pages may be missing."
    assert build(server, tmp_path, start=start).done["limits"] == [sentence]


@pytest.mark.parametrize(("status", "limits"), [(404, 0), (403, 0), (503, 1)])
def test_a_sitemap_outside_an_index_is_reported_only_if_it_may_exist(serve, tmp_path, status, limits):
    routes = manual("a") | {"/robots.txt": "Sitemap: /all.xml", "/all.xml": Reply(status=status)}
    assert len(prepare(serve(routes), tmp_path).result.site.limits) == limits
