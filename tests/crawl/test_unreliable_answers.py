"""Errors, timeouts, dropped connections and answers that are cut short."""

import json
import random

from support.crawls import manual, topic
from support.in_process import crawl_list, prepare, time_out, webtoskill
from support.server import Reply, page


def without_length(body):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n" + body.encode())
        handler.close_connection = True

    return answer


def test_pages_read_before_a_timeout_stop_stay_saved(serve, tmp_path):
    notice = "<div>Acme sends you this manual with its very best wishes.</div>"
    good = {f"/{n}": page(topic(n), f"<p>All about {topic(n)}.</p>{notice}") for n in range(6)}
    slow = dict.fromkeys(["/w", "/x", "/y", "/z"], time_out)
    found = crawl_list(serve(good | slow), tmp_path, [*good, *slow, "/late"])
    assert found.paths == list(good)
    assert found.done["skipped_pages_after_timeout_stop"] == 1


def test_a_page_that_discovery_kept_ends_a_streak(serve, tmp_path):
    names = [f"{kind}-{letter}" for letter in "abcd" for kind in ("slow", "good")]
    server = serve(manual(*names) | {f"/docs/{name}": Reply(status=500) for name in names[::2]})
    prepare(server, tmp_path)
    server.routes |= {f"/docs/{name}": time_out for name in names[::2]}
    found = crawl_list(server, tmp_path, [f"/docs/{name}" for name in names])
    assert found.paths == [f"/docs/{name}" for name in names[1::2]]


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


def drop(handler):
    handler.close_connection = True


def test_what_is_retried_once_and_what_never(serve, tmp_path):
    passing = {
        "/429": Reply(status=429),
        "/500": Reply(status=500),
        "/599": Reply(status=599),
        "/blank": "",
        "/hollow": "<html><body></body></html>",
        "/dropped": drop,
        "/slow": time_out,
    }
    lasting = {
        "/404": Reply(status=404),
        "/403": Reply(status=403),
        "/408": Reply(status=408),
        "/file": Reply("x", headers={"Content-Type": "application/zip"}),
    }
    server = serve(
        {path: [first, page(path)] for path, first in (passing | lasting).items()} | {"/503": Reply(status=503)}
    )
    crawl = crawl_list(server, tmp_path, [*passing, *lasting, "/503"])
    assert server.paths == [*(path for path in passing for _ in range(2)), *lasting, "/503", "/503"]
    assert crawl.paths == list(passing)
    assert [event["reason"] for event in crawl.events("page.failed")] == [
        "HTTP 404",
        "blocked",
        "HTTP 408",
        "not HTML",
        "HTTP 503",
    ]
    assert len(crawl.events("page.retry")) == len(passing) + 1


def test_four_timeouts_in_a_row_stop_the_crawl(serve, tmp_path):
    paths = ["/ok", "/t1", "/missing", "/t2", "/t3", "/t4", "/t5", "/never", "/nor"]
    server = serve({"/ok": page("Fine"), "/missing": Reply(status=404), "*": time_out})
    crawl = crawl_list(server, tmp_path, paths)
    assert server.paths[-1] == "/t5"
    expected = {
        "requested": 9,
        "attempted": 7,
        "succeeded": 1,
        "failed": 6,
        "duplicate_final_urls": 0,
        "max_consecutive_timeouts": 4,
        "stopped_by_consecutive_timeouts": True,
        "skipped_pages_after_timeout_stop": 2,
    }
    assert crawl.done.items() >= expected.items()
    assert len(crawl.events("crawl.timeout_stop")) == 1
    assert json.loads(webtoskill("validate", "--index", tmp_path / "index.jsonl").stdout)["status"] == "complete"


def test_a_server_that_closes_every_connection_costs_no_retry(serve, tmp_path):
    def old_fashioned(handler):
        handler.protocol_version, handler.close_connection = "HTTP/1.0", True
        return page(topic(int(handler.path[1:])))

    crawl = crawl_list(serve({"*": old_fashioned}), tmp_path, [f"/{number}" for number in range(40)])
    assert (len(crawl.rows), crawl.events("page.retry")) == (40, [])


def test_a_server_that_misbehaves_at_random_never_gets_a_damaged_page_saved(serve, tmp_path):
    chance = random.Random(11)

    def truncate(html):
        def answer(handler):
            handler.close_connection = True
            return Reply(html[: len(html) // 2], headers={"Content-Length": len(html)})

        return answer

    routes, can_succeed = {}, set()
    for number in range(60):
        html = page(topic(number), "<p>Many words come first.</p>" * 50 + "<p>THE END</p>")
        faults = [drop, truncate(html), time_out, Reply(html, 429), Reply(html, 503)]
        routes[f"/{number}"] = replies = [chance.choice(faults) if chance.random() < 0.35 else html for _ in range(2)]
        can_succeed |= {f"/{number}"} if html in replies else set()
    crawl = crawl_list(serve(routes), tmp_path, list(routes))
    failed = {event["url"].removeprefix(crawl.origin) for event in crawl.events("page.failed")}
    assert failed
    assert (set(crawl.paths), failed) == (can_succeed, routes.keys() - can_succeed)
    assert crawl.done["requested"] == crawl.done["succeeded"] + crawl.done["failed"] == 60
    assert all(crawl.markdown(path).endswith("THE END\n") for path in crawl.paths)
