"""Pipelines, feeds, extensions and settings do what Scrapy's manual says."""

import asyncio
import itertools
import shutil
import threading
import time

import pytest
from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

from webtoskill.outputs.validate import validate

from support.commands import json_lines
from support.in_process import build, crawl_list, prepare
from support.prose import NOTICE, article, site
from support.server import Reply, redirect

NAMES = [first + second for first in "abcd" for second in "wxyz"]


class Censor:
    async def process_item(self, item):
        await asyncio.sleep(0.001)
        page = ItemAdapter(item)
        if page["url"].endswith("/ax"):
            raise DropItem("not for this audience")
        if page.get("markdown"):
            page["markdown"] = page["markdown"].replace("swordfish", "herring")
        return page.asdict()


class Rehost:
    def process_item(self, item):
        item.url = "https://docs.example.com/" + item.url.split("/", 3)[3]
        return item


class Brand:
    def process_item(self, item):
        item.title, item.markdown = f"Acme {item.title}", f"{item.markdown}\nInternal copy.\n"
        return item


class OneUrl:
    def process_item(self, item):
        item.url = "https://docs.example.com/"
        return item


class ForgetsToReturn:
    def process_item(self, item):
        pass


class Typo:
    def process_request(self, request):
        if request.url.endswith("/ax"):
            raise KeyError("a mistake")


class Footnote:
    def process_response(self, request, response):
        return response.replace(body=response.body.replace(b"</main>", b"<p>Noted.</p></main>"))


class NothingToAdd:
    def update_settings(self, settings):
        pass


def linked_site():
    more = '<p>See <a href="ax">this</a> and <a href="ay">that</a>.</p>'
    return site(*NAMES) | {"/docs/aw": article("aw", "The password is swordfish, as everyone here knows.", more)}


@pytest.mark.parametrize("order", [1, 1000])
def test_what_leaves_the_pipelines_is_published(serve, tmp_path, order):
    server = serve(linked_site())
    crawl = build(server, tmp_path, {"ITEM_PIPELINES": {Censor: order}})
    assert "/docs/ax" not in crawl.paths
    assert f"[this]({server.url('/docs/ax')}) and [that](docs-ay-" in crawl.markdown("/docs/aw")
    assert "herring" in crawl.markdown("/docs/aw")
    assert b"swordfish" not in b"".join(crawl.files().values()) + (crawl.folder / "index.jsonl").read_bytes()
    [dropped] = crawl.events("page.failed")
    assert (dropped["reason"], dropped["detail"]) == ("dropped", "not for this audience")
    assert (crawl.done["requested"], crawl.done["succeeded"], crawl.done["failed"]) == (17, 16, 1)
    assert validate(crawl.folder / "index.jsonl")["status"] == "complete"
    assert "swordfish" in build(server, tmp_path).markdown("/docs/aw")


def test_a_pipeline_may_give_pages_another_url(serve, tmp_path):
    crawl = build(serve(linked_site()), tmp_path, {"ITEM_PIPELINES": {Rehost: 1}})
    row = next(row for row in crawl.rows if row["url"] == "https://docs.example.com/docs/aw")
    assert "[this](docs-ax-" in (crawl.folder / row["markdown_path"]).read_text()


@pytest.mark.parametrize(
    ("pipeline", "fault", "loses_state"),
    [
        (Brand, Reply(status=500), False),
        (Rehost, NOTICE, False),
        (Rehost, redirect("/docs/ax"), False),
        (Rehost, Reply(status=500), True),
    ],
)
def test_a_stale_page_is_published_as_before(serve, tmp_path, pipeline, fault, loses_state):
    server, settings = serve(linked_site()), {"ITEM_PIPELINES": {pipeline: 1}}
    before = build(server, tmp_path, settings).files()
    server.routes["/docs/aw"] = fault
    if loses_state:
        shutil.rmtree(tmp_path / "crawl/.state")
    for _ in range(2):
        crawl = build(server, tmp_path, settings)
        assert (crawl.done["stale"], crawl.files()) == (1, before)


def test_a_pipeline_that_gives_pages_one_url_leaves_the_last_crawl_alone(serve, tmp_path):
    server = serve(site("a", "b"))
    before = build(server, tmp_path).files()
    crawl = build(server, tmp_path, {"ITEM_PIPELINES": {OneUrl: 1}})
    assert "must give each its own" in crawl.result.error
    assert crawl.files() == before


def test_a_pipeline_that_loses_its_item_publishes_nothing(serve, tmp_path):
    crawl = build(serve(site("a")), tmp_path, {"ITEM_PIPELINES": {ForgetsToReturn: 1}})
    assert crawl.result.crash
    assert not crawl.files()


def test_the_feed_has_one_item_for_each_listed_url(serve, tmp_path):
    server = serve(site(*NAMES) | {"/docs/ax": Reply(status=500), "/docs/ay": redirect("/docs/new", 301)})
    server.routes["/docs/new"] = article("new")
    crawl = build(server, tmp_path, {"FEEDS": {tmp_path / "feed.jsonl": {"format": "jsonlines"}}})
    items = json_lines(tmp_path / "feed.jsonl")
    assert sorted(item["url"] for item in items) == sorted(map(server.url, crawl.listed))
    assert [item["reason"] for item in items if item["outcome"] != "saved"] == ["HTTP 500"]
    assert all(item["markdown"].startswith(f"# {item['title']}\n") for item in items if item["outcome"] == "saved")
    assert crawl.stats["item_scraped_count"] == 17
    assert crawl.stats["downloader/request_count"] == len(server.seen)


def test_discover_lists_the_items_that_leave_the_pipelines(serve, tmp_path):
    server = serve(site(*NAMES))
    settings = {"FEEDS": {tmp_path / "feed.jsonl": {"format": "jsonlines"}}, "ITEM_PIPELINES": {Censor: 1}}
    listed = prepare(server, tmp_path, settings).listed
    assert {item["url"] for item in json_lines(tmp_path / "feed.jsonl")} == set(map(server.url, listed))
    assert len(listed) == 16 and "/docs/ax" not in listed


@pytest.mark.parametrize("limit", ["pagecount", "itemcount"])
def test_a_closespider_stop_is_named_and_resumed(serve, tmp_path, limit):
    routes = site(*(name + suffix for name in NAMES for suffix in "ab"))
    server = serve({path: Reply(body, delay=0.005) for path, body in routes.items()})
    stopped = build(server, tmp_path, {f"CLOSESPIDER_{limit.upper()}": 5})
    assert f"closespider_{limit}" in stopped.result.error
    assert stopped.events("run.stopped")[0]["reason"] == stopped.stats["finish_reason"] == f"closespider_{limit}"
    assert not stopped.files()
    assert len(build(server, tmp_path).rows) == 33
    assert sum(path in routes for path in server.paths) <= 34  # one may have been on its way


def test_runs_with_the_same_page_count_get_to_the_end(serve, tmp_path):
    server = serve(site(*NAMES))
    errors = [build(server, tmp_path, {"CLOSESPIDER_PAGECOUNT": 14}).result.error for _ in range(3)]
    assert errors[0] and "" in errors


@pytest.mark.parametrize(("settings", "most"), [({}, 1), ({"CONCURRENT_REQUESTS": 12}, 12)])
def test_concurrent_requests_is_the_limit_on_pages_in_flight(serve, tmp_path, settings, most):
    lock, flying, counts = threading.Lock(), set(), []

    def counted(body):
        def answer(handler):
            with lock:
                flying.add(handler)
                counts.append(len(flying))
            deadline = time.monotonic() + 60
            while max(counts) < most and time.monotonic() < deadline:
                time.sleep(0.005)
            time.sleep(0.005)
            flying.remove(handler)
            return body

        return answer

    routes = {path: counted(body) for path, body in site(*NAMES).items()}
    assert len(crawl_list(serve(routes), tmp_path, routes, settings).rows) == 17
    assert max(counts) == most


def test_the_zip_is_the_same_at_any_number_in_flight(serve, tmp_path):
    delays = itertools.cycle([0.03, 0, 0.01])
    server = serve({path: Reply(body, delay=next(delays)) for path, body in linked_site().items()})
    one, many = (build(server, tmp_path / str(number), parallel=number) for number in (1, 16))
    assert one.zip.read_bytes() == many.zip.read_bytes()


def test_a_mistake_in_a_middleware_has_a_traceback_and_costs_one_page(serve, tmp_path):
    crawl = build(serve(site("aw", "ax")), tmp_path, {"DOWNLOADER_MIDDLEWARES": {Typo: 400}})
    assert crawl.paths == ["/docs/", "/docs/aw"]
    assert crawl.events("page.failed")[0]["reason"] == "internal error"
    assert 'raise KeyError("a mistake")' in crawl.events("internal_error")[0]["traceback"]


def test_a_middlewares_edit_is_made_once_also_on_a_cached_response(serve, tmp_path):
    server = serve(site("a"))
    for _ in range(2):
        assert (
            build(server, tmp_path, {"DOWNLOADER_MIDDLEWARES": {Footnote: 543}}).markdown("/docs/a").count("Noted") == 1
        )


def test_a_middleware_may_choose_the_proxy(serve, tmp_path):
    direct, proxy = serve({}), serve(site("a", "b") | {"/docs/b": redirect("/docs/a")})

    class Proxy:
        def process_request(self, request):
            request.meta["proxy"] = proxy.origin.replace("//", "//bob:pass@")

    assert build(direct, tmp_path, {"DOWNLOADER_MIDDLEWARES": {Proxy: 350}}).paths == ["/docs/", "/docs/a"]
    assert direct.seen == []
    assert all("proxy-authorization" in request.headers for request in proxy.seen)


def test_an_add_on_of_the_users_leaves_the_address_rule_on(serve, tmp_path):
    inner = serve(site("a"))
    crawl = build(
        serve(site("a") | {"/docs/a": redirect(inner.url("/docs/a"))}), tmp_path, {"ADDONS": {NothingToAdd: 1}}
    )
    assert (crawl.paths, inner.seen) == (["/docs/"], [])
