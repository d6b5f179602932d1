from support.crawls import topic
from support.in_process import skill, webtoskill
from support.server import Reply, page

PATHS = ["/docs/", *(f"/docs/{number}" for number in range(5))]
DRAFT = "A draft that nobody should see. " * 12


def site():
    def body(number):
        return (
            f'<div class="m">{number + 2} min read</div><p>All about {topic(number)}. <a href="/shop/">Shop</a></p>'
            f'<p class="old">{DRAFT * (number == 3)}</p><div class="ad">Buy now</div><button>Copy page</button>'
        )

    head = '<link rel="stylesheet" href="/site.css">'
    return {path: page(topic(n), body(n), PATHS, head) for n, path in enumerate(PATHS)} | {
        "/site.css": ".old{display:none}"
    }


def test_a_page_alone(serve):
    server = serve(site())
    shown = webtoskill("explain", server.url("/docs/2"), "--keep", "button").stdout
    assert "Fetched:  with a plain request" in shown
    assert "Body:     main" in shown
    assert "hidden: its style hides it, and nothing opens it (72 words)\n      A draft that nobody" in shown
    assert f"{server.url('/docs/1')}  followed" in shown
    assert f"{server.url('/shop/')}  " in shown and f"{server.url('/shop/')}  followed" not in shown
    assert "min read" not in shown and "Copy page" not in shown


def test_a_crawl_flags_the_odd_page_and_explains_it_without_the_site(serve, tmp_path):
    server = serve(site())
    crawl = skill(server, tmp_path, "--drop", ".ad")
    assert [event["url"] for event in crawl.events("cleaning.unusual")] == [server.url("/docs/2")]
    assert "Much removed as boilerplate (1)" in crawl.stderr and "webtoskill explain" in crawl.stderr

    server.seen.clear()
    shown = webtoskill("explain", server.url("/docs/2"), "--task-dir", tmp_path).stdout
    assert all(text in shown for text in ("5 min read", "A draft that nobody", "drop: it matches .ad", "Copy page"))
    assert f"{server.url('/docs/1')}  saved" in shown
    assert server.paths == []


def test_a_page_that_fails_and_a_folder_without_a_crawl(serve, tmp_path):
    server = serve({})
    assert "not saved: HTTP 404" in webtoskill("explain", server.url("/gone")).stdout
    refused = webtoskill("explain", server.url("/gone"), "--task-dir", tmp_path, status=1)
    assert "holds no crawl" in refused.stderr


def test_a_page_that_is_not_html(serve):
    server = serve({"/a.md": Reply("# Valves\n\nClose them in winter.", headers={"Content-Type": "text/markdown"})})
    assert "read as markdown" in webtoskill("explain", server.url("/a.md")).stdout
