import gzip
import json
import threading
import time

import pytest

from support.commands import PROJECT, json_lines, run, scrapy_crawl, webtoskill
from support.crawls import Crawl, crawl_list, manual, prepare, quick_skill, skill, topic
from support.server import Reply, page, redirect

HANG = Reply(page("Late"), delay=3)


def drop(handler):
    handler.close_connection = True


def test_the_stages_download_each_page_once_and_equal_the_whole_job(serve, tmp_path):
    names = [f"p{number}" for number in range(20)]
    server = serve(manual(*names))
    prepare(server, tmp_path / "staged")
    requests = len(server.seen)
    process = webtoskill("crawl", "--url-list", tmp_path / "staged/url-list.txt", "--out-dir", tmp_path / "staged")
    assert len(server.seen) == requests
    assert len(set(server.paths)) == requests
    staged, whole = Crawl(tmp_path / "staged", process), skill(server, tmp_path / "whole")
    assert (staged.rows, staged.files()) == (whole.rows, whole.files())
    assert whole.zip.parent == tmp_path / "whole/generate_skill"


def test_pages_are_fetched_in_list_order_one_at_a_time(serve, tmp_path):
    busy, overlaps = threading.Lock(), []

    def answer(handler):
        overlaps.append(busy.locked())
        with busy:
            time.sleep(0.02)
        return page(handler.path)

    paths = [f"/{number}" for number in (*range(30, 15, -1), *range(15))]
    server = serve({"*": answer})
    crawl = crawl_list(server, tmp_path, paths)
    assert server.paths == crawl.paths == paths
    assert not any(overlaps)


def test_what_is_retried_once_and_what_never(serve, tmp_path):
    passing = {
        "/429": Reply(status=429),
        "/500": Reply(status=500),
        "/599": Reply(status=599),
        "/blank": "",
        "/hollow": "<html><body></body></html>",
        "/dropped": drop,
        "/slow": HANG,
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
    crawl = crawl_list(server, tmp_path, [*passing, *lasting, "/503"], "DOWNLOAD_TIMEOUT=1")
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


def test_the_pause_before_a_retry_is_three_seconds_or_what_the_site_asks(serve, tmp_path):
    server = serve(
        {
            "/a": [Reply(status=500), page("A")],
            "/b": [Reply(status=429, headers={"Retry-After": "4"}), page("B")],
            "/c": page("C"),
        }
    )
    (tmp_path / "list").write_text("\n".join(map(server.url, ["/a", "/b", "/c"])))
    webtoskill("crawl", "--url-list", tmp_path / "list", "--out-dir", tmp_path / "out")
    times = [request.time for request in server.seen]
    assert times[1] - times[0] >= 3
    assert times[3] - times[2] >= 4
    assert times[4] - times[3] >= 0.4  # slowed down by the 429


def test_four_timeouts_in_a_row_stop_the_crawl(serve, tmp_path):
    paths = ["/ok", "/t1", "/missing", "/t2", "/t3", "/t4", "/t5", "/never", "/nor"]
    server = serve({"/ok": page("Fine"), "/missing": Reply(status=404), "*": HANG})
    crawl = crawl_list(server, tmp_path, paths, "DOWNLOAD_TIMEOUT=0.5")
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


def test_addresses_that_end_at_one_page_are_duplicates(serve, tmp_path):
    server = serve(
        {
            "/old": redirect("/new"),
            "/new": page("New"),
            "/older": redirect("/old"),
            "/same": page("New"),
            "/loop": redirect("/loop"),
        }
    )
    crawl = crawl_list(server, tmp_path, ["/old", "/new", "/older", "/same", "/loop"])
    assert crawl.paths == ["/new"]
    assert (crawl.done["duplicate_final_urls"], crawl.done["failed"]) == (3, 1)
    assert crawl.events("page.failed")[0]["reason"] == "too many redirects"
    assert server.paths.count("/new") == 1


def test_events_are_logged_as_pages_arrive_and_files_appear_together(serve, tmp_path):
    def after_the_first_event(handler):
        deadline = time.monotonic() + 20
        while time.monotonic() < deadline and "page.saved" not in (tmp_path / "crawl.log").read_text():
            time.sleep(0.02)
        is_logged = "page.saved" in (tmp_path / "crawl.log").read_text()
        return page(f"Logged {is_logged}, written {any(tmp_path.glob('[!.]*/*.md'))}")

    routes = {f"/{number}": page(topic(number)) for number in range(14)} | {"/last": after_the_first_event}
    assert crawl_list(serve(routes), tmp_path, routes).row("/last")["title"] == "Logged True, written False"


def test_debug_takes_five_and_another_folder_gets_its_own_list(serve, tmp_path):
    server = serve(routes := manual(*"abcdefg"))
    (tmp_path / "mine.txt").write_text("\n".join(map(server.url, routes)))
    for out in (tmp_path / "out", tmp_path):
        assert not (tmp_path / ".state").exists()
        crawl = Crawl(
            out, webtoskill("crawl", "--url-list", tmp_path / "mine.txt", "--out-dir", out, "--debug"), server.origin
        )
        assert crawl.paths == list(routes)[:5]
        assert json.loads(webtoskill("validate", "--index", out / "index.jsonl").stdout)["url_count"] == 5
    assert len((tmp_path / "mine.txt").read_text().split()) == 8


def test_a_trial_leaves_the_full_build_alone(serve, tmp_path):
    server = serve(manual(*"abcdefg"))
    full = skill(server, tmp_path)
    before = full.zip.read_bytes()
    trial = skill(server, tmp_path, "--debug")
    assert len(json_lines(tmp_path / "crawl-debug/index.jsonl")) == 5
    assert trial.zip.is_relative_to(tmp_path / "crawl-debug")
    assert (full.zip.read_bytes(), len(full.rows)) == (before, 8)


def test_saving_nothing_is_a_failure_under_scrapy_too(serve, tmp_path):
    crawl = crawl_list(serve({}), tmp_path, ["/a", "/b"], status=1)
    assert (crawl.done["succeeded"], crawl.done["failed"]) == (0, 2)
    assert "No page was saved" in crawl.stderr
    assert "-a url=URL" in scrapy_crawl("discover", status=1).stderr


def test_links_between_pages_become_relative(serve, tmp_path):
    links = '<p><a href="old#setup_1">moved</a> <a href="b.html">spelled</a> <a href="/elsewhere#x">away</a></p>'
    routes = manual("a", "b") | {
        "/docs/a": page("A", links),
        "/docs/old": redirect("/docs/b"),
        "/docs/b": page("B", '<h2 id="setup_1">Set it up</h2><p>Run it.</p>'),
    }
    server = serve(routes)
    crawl = skill(server, tmp_path)
    target = crawl.row("/docs/b")["markdown_path"].removeprefix("markdown/")
    assert f"[moved]({target}#set-it-up) [spelled]({target}) [away]({server.url('/elsewhere#x')})" in crawl.markdown(
        "/docs/a"
    )


def test_keywords_that_most_pages_share_are_dropped(serve, tmp_path):
    routes = {
        f"/{number}": page(
            topic(number), f"<p>{'Kubernetes cluster. ' * 9}</p>", head='<meta name="description" content="Notes">'
        )
        for number in range(5)
    }
    routes["/k"] = page(
        "Kubernetes", "<p>Kubernetes 使用数据库连接池。</p>", head='<meta name="keywords" content="helm">'
    )
    crawl = crawl_list(serve(routes), tmp_path, list(routes))
    keywords = [[word.lower() for word in row["keywords"]] for row in crawl.rows]
    assert ["kubernetes" in words for words in keywords] == [False] * 5 + [True]
    assert {"helm", "数据库"} <= set(keywords[-1])


@pytest.mark.parametrize(
    ("charset", "text"), [("gbk", "安装指南"), ("big5", "安裝指南"), ("shift_jis", "はじめに"), ("euc-kr", "설치 안내")]
)
def test_legacy_encodings_and_xhtml(serve, tmp_path, charset, text):
    declared = page(text).replace("utf-8", charset).encode(charset)
    xhtml = f'<?xml version="1.0" encoding="{charset}"?><html xmlns="http://www.w3.org/1999/xhtml"><body><h1>{text} 2</h1><p>{text}</p></body></html>'
    routes = {
        "/meta": declared,
        "/xhtml": Reply(xhtml.encode(charset), headers={"Content-Type": "application/xhtml+xml"}),
    }
    crawl = crawl_list(
        serve(routes), tmp_path, list(routes), env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    )
    assert [row["title"] for row in crawl.rows] == [text, f"{text} 2"]


def test_pages_past_a_limit_are_refused_and_the_crawl_goes_on(serve, tmp_path):
    bomb = Reply(gzip.compress(b"<p>" + b"a" * (200 << 20), 1), headers={"Content-Encoding": "gzip"})
    huge = Reply("<p>", headers={"Content-Length": 1 << 30})
    server = serve(
        {"/bomb": bomb, "/huge": huge, "/deep": page("Deep", "<div>" * 100_000 + "text"), "/ok": page("Fine")}
    )
    crawl = crawl_list(server, tmp_path, ["/bomb", "/huge", "/deep", "/ok"], timeout=60, memory_mb=2000)
    assert crawl.paths == ["/ok"]
    assert [event["reason"] for event in crawl.events("page.failed")] == ["too large", "too large", "not converted"]
    assert len(server.seen) == 4


def test_a_very_long_page_converts(serve, tmp_path):
    section = (
        "<h2>Clause {0}</h2><p>"
        + "The implementation <em>must</em> keep every word of this sentence. " * 30
        + "</p><pre>code {0}</pre>"
    )
    html = page("Specification", "".join(section.format(number) for number in range(10_000)))
    assert len(html) > 20_000_000
    crawl = crawl_list(serve({"/spec": html}), tmp_path, ["/spec"], timeout=120, memory_mb=3000)
    assert crawl.markdown("/spec").count("\n## Clause ") == 10_000


def test_a_server_that_closes_every_connection_costs_no_retry(serve, tmp_path):
    def old_fashioned(handler):
        handler.protocol_version, handler.close_connection = "HTTP/1.0", True
        return page(topic(int(handler.path[1:])))

    crawl = crawl_list(serve({"*": old_fashioned}), tmp_path, [f"/{number}" for number in range(40)])
    assert (len(crawl.rows), crawl.events("page.retry")) == (40, [])


def test_chinese_arguments_work_in_an_ascii_locale(serve, tmp_path):
    server = serve(manual("安装", "旧版", root="/文档/"))
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = server.url("/文档/"), "--task-dir", "任务 一", "--exclude", "旧版"
    done = webtoskill("skill", *arguments, cwd=tmp_path, env=ascii_locale)
    assert "Saved 2 pages" in done.stderr
    assert done.stdout == f"{next(tmp_path.glob('任务 一/generate_skill/*.zip'))}\n"
    assert len(quick_skill(server, tmp_path / "任务 二", start="/文档/", env=ascii_locale).rows) == 3


def test_redirects_to_parts_of_one_page_download_it_once(serve, tmp_path):
    server = serve({"/all": page("All"), "/one": redirect("/all#one"), "/two": redirect("/all#two")})
    assert crawl_list(server, tmp_path, ["/one", "/all", "/two"]).done["duplicate_final_urls"] == 2
    assert server.paths == ["/one", "/all", "/two"]


def test_scrapy_fetch_and_shell_work(serve):
    url = serve({"/a": page("Misting")}).url("/a")
    assert "<h1>Misting</h1>" in run("scrapy", "fetch", url, cwd=PROJECT).stdout
    assert run("scrapy", "shell", url, "-c", "response.css('h1::text').get()", cwd=PROJECT).stdout == "Misting\n"
