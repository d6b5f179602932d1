"""The stages as commands, and what a crawl of a list writes."""

import json
import threading
import time

from support.commands import json_lines
from support.crawls import Crawl, manual, topic
from support.in_process import crawl_list, prepare, skill, webtoskill
from support.server import page, redirect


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
        deadline = time.monotonic() + 90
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


def test_redirects_to_parts_of_one_page_download_it_once(serve, tmp_path):
    server = serve({"/all": page("All"), "/one": redirect("/all#one"), "/two": redirect("/all#two")})
    assert crawl_list(server, tmp_path, ["/one", "/all", "/two"]).done["duplicate_final_urls"] == 2
    assert server.paths == ["/one", "/all", "/two"]


def test_a_zip_that_could_not_be_written_costs_no_download(serve, tmp_path):
    server = serve(manual("a", "b"))
    (tmp_path / "generate_skill").touch()
    assert "Cannot write to" in skill(server, tmp_path, status=1).stderr
    (tmp_path / "generate_skill").unlink()
    assert skill(server, tmp_path).zip.exists()
    assert server.paths.count("/docs/a") == 1
