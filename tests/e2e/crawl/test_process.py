"""Crawls that need a process of their own: for its locale, memory or exit status."""

import gzip

from support.commands import PROJECT, run, scrapy_crawl, webtoskill
from support.crawls import crawl_list, manual, quick_skill
from support.server import Reply, page

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_saving_nothing_is_a_failure_under_scrapy_too(serve, tmp_path):
    crawl = crawl_list(serve({}), tmp_path, ["/a", "/b"], status=1)
    assert (crawl.done["succeeded"], crawl.done["failed"]) == (0, 2)
    assert "No page was saved" in crawl.stderr
    assert "-a url=URL" in scrapy_crawl("discover", status=1).stderr


def test_pages_past_a_limit_are_refused_and_the_crawl_goes_on(serve, tmp_path):
    bomb = Reply(gzip.compress(b"<p>" + b"a" * (200 << 20), 1), headers={"Content-Encoding": "gzip"})
    huge = Reply("<p>", headers={"Content-Length": 1 << 30})
    server = serve(
        {"/bomb": bomb, "/huge": huge, "/deep": page("Deep", "<div>" * 100_000 + "text"), "/ok": page("Fine")}
    )
    crawl = crawl_list(server, tmp_path, ["/bomb", "/huge", "/deep", "/ok"], memory_mb=2000)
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
    crawl = crawl_list(serve({"/spec": html}), tmp_path, ["/spec"], timeout=600, memory_mb=3000)
    assert crawl.markdown("/spec").count("\n## Clause ") == 10_000


def test_chinese_arguments_work_in_an_ascii_locale(serve, tmp_path):
    server = serve(manual("安装", "旧版", root="/文档/"))
    arguments = server.url("/文档/"), "--task-dir", "任务 一", "--exclude", "旧版"
    done = webtoskill("skill", *arguments, cwd=tmp_path, env=ASCII_LOCALE)
    assert "Saved 2 pages" in done.stderr
    assert done.stdout == f"{next(tmp_path.glob('任务 一/generate_skill/*.zip'))}\n"
    assert len(quick_skill(server, tmp_path / "任务 二", start="/文档/", env=ASCII_LOCALE).rows) == 3


def test_scrapy_fetch_and_shell_work(serve):
    url = serve({"/a": page("Misting")}).url("/a")
    assert "<h1>Misting</h1>" in run("scrapy", "fetch", url, cwd=PROJECT).stdout
    assert run("scrapy", "shell", url, "-c", "response.css('h1::text').get()", cwd=PROJECT).stdout == "Misting\n"


def test_legacy_encodings_and_xhtml(serve, tmp_path):
    titles = {"gbk": "安装指南", "big5": "安裝指南", "shift_jis": "はじめに", "euc-kr": "설치 안내"}
    routes = {}
    for charset, text in titles.items():
        xhtml = f'<?xml version="1.0" encoding="{charset}"?><html xmlns="http://www.w3.org/1999/xhtml"><body><h1>{text} 2</h1><p>{text}</p></body></html>'
        routes[f"/{charset}/meta"] = page(text).replace("utf-8", charset).encode(charset)
        routes[f"/{charset}/xhtml"] = Reply(xhtml.encode(charset), headers={"Content-Type": "application/xhtml+xml"})
    crawl = crawl_list(serve(routes), tmp_path, list(routes), env=ASCII_LOCALE)
    assert [row["title"] for row in crawl.rows] == [text + end for text in titles.values() for end in ("", " 2")]
