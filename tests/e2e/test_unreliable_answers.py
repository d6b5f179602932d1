"""Timeouts among pages that are already read, and answers that carry no length."""

from support.commands import scrapy_crawl
from support.crawls import Crawl, crawl_list, manual, topic
from support.server import Reply, page

SLOW = Reply(page("Slow"), delay=5)


def without_length(body):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n" + body.encode())
        handler.close_connection = True

    return answer


def test_pages_read_before_a_timeout_stop_stay_saved(serve, tmp_path):
    notice = "<div>Acme sends you this manual with its very best wishes.</div>"
    good = {f"/{n}": page(topic(n), f"<p>All about {topic(n)}.</p>{notice}") for n in range(6)}
    slow = dict.fromkeys(["/w", "/x", "/y", "/z"], SLOW)
    found = crawl_list(serve(good | slow), tmp_path, [*good, *slow, "/late"], "DOWNLOAD_TIMEOUT=0.5")
    assert found.paths == list(good)
    assert found.done["skipped_pages_after_timeout_stop"] == 1


def test_a_page_that_discovery_kept_ends_a_streak(serve, tmp_path):
    names = [f"{kind}-{letter}" for letter in "abcd" for kind in ("slow", "good")]
    server = serve(manual(*names) | {f"/docs/{name}": Reply(status=500) for name in names[::2]})
    listing, quick = tmp_path / "url-list.txt", ["-s", "WEBTOSKILL_RETRY_PAUSE=0", "-s", "DOWNLOAD_TIMEOUT=0.5"]
    scrapy_crawl("discover", "-a", f"url={server.url('/docs/')}", "-a", f"out={listing}", *quick)
    server.routes |= {f"/docs/{name}": SLOW for name in names[::2]}
    listing.write_text("".join(server.url(f"/docs/{name}\n") for name in names))
    process = scrapy_crawl("pages", "-a", f"url_list={listing}", "-a", f"out_dir={tmp_path}", *quick)
    assert Crawl(tmp_path, process, server.origin).paths == [f"/docs/{name}" for name in names[1::2]]


def test_an_answer_without_a_length_is_judged_by_its_end(serve, tmp_path):
    routes = {
        "/whole": without_length(page("Whole")),
        "/cut-once": [without_length(page("Once")[:-30]), without_length(page("Once"))],
        "/cut": [without_length(page("Cut")[:-30]), without_length(page("Cut")[:-40])],
        "/unclosed": without_length(page("Unclosed").removesuffix("</body></html>")),
    }
    server = serve(dict(routes))
    found = crawl_list(server, tmp_path, routes)
    assert [(row["title"], row["partial"]) for row in found.rows] == [
        ("Whole", False),
        ("Once", False),
        ("Unclosed", True),
    ]
    assert "real content." in found.markdown("/cut-once")
    assert "cut short" in found.events("page.failed")[0]["detail"]
    assert server.paths.count("/whole") == 1
