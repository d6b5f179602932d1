import shutil
from dataclasses import replace

import pytest

from webtoskill.crawl.workers import Workers
from webtoskill.middlewares.robots import RobotsTxt
from webtoskill.plan import Options, Plan
from webtoskill.spiders.pages import PagesSpider

from support.in_process import build, run_spider
from support.prose import NOTICE, site
from support.server import Reply, redirect

RULES = {"/robots.txt": "User-agent: *\nDisallow: /docs/secret"}


def test_a_redirect_does_not_lead_into_a_disallowed_page(serve, tmp_path):
    server = serve(site("a", "b", "secret") | RULES | {"/docs/b": redirect("/docs/secret", 301)})
    assert build(server, tmp_path).paths == ["/docs/", "/docs/a"]
    assert "/docs/secret" not in server.paths


@pytest.mark.parametrize("fault", [Reply(status=503), NOTICE, "upstream connect error"])
def test_the_last_copy_is_obeyed_while_the_file_is_down(serve, tmp_path, fault):
    server = serve(site("a", "secret") | RULES)
    build(server, tmp_path)
    shutil.rmtree(tmp_path / "crawl/.state")
    server.routes["/robots.txt"] = fault
    for _ in range(2):
        crawl = build(server, tmp_path)
        assert crawl.paths == ["/docs/", "/docs/a"]
        assert "its last copy was obeyed" in crawl.result.warnings[0]


@pytest.mark.parametrize(("status", "is_forbidden"), [(503, True), (429, True), (403, False), (404, False)])
def test_without_a_copy_only_an_unreachable_file_forbids_everything(serve, tmp_path, status, is_forbidden):
    server = serve(site("a") | {"/robots.txt": Reply(status=status)})
    error = build(server, tmp_path).result.error
    assert ("RFC 9309" in error and "--ignore-robots" in error) == is_forbidden
    assert ("/docs/a" not in server.paths) == is_forbidden
    assert len(build(server, tmp_path, ignore_robots=True).rows) == 2


def test_a_bot_check_in_place_of_the_file_does_not_lift_its_rules(serve, tmp_path):
    server = serve(site("a", "secret") | RULES)
    build(server, tmp_path)
    server.routes["/robots.txt"] = Reply("Wait", 403, {"cf-mitigated": "challenge"})
    assert build(server, tmp_path).paths == ["/docs/", "/docs/a"]


@pytest.mark.parametrize(("text", "is_fresh"), [("", False), ("# Anything goes", False), (NOTICE, True)])
def test_the_rules_can_be_lifted(serve, tmp_path, text, is_fresh):
    server = serve(site("a", "secret") | RULES)
    build(server, tmp_path)
    server.routes["/robots.txt"] = text
    crawl = build(server, tmp_path, fresh=is_fresh)
    assert (len(crawl.rows), crawl.result.warnings) == (3, [])


def test_a_run_that_fails_at_once_leaves_no_download_of_the_file_behind(serve, tmp_path):
    def never(handler):
        handler.rfile.read()  # until the client hangs up

    server = serve({"/docs/": Reply(status=403), "/robots.txt": never})
    plan = Plan.skill([server.url("/docs/")], Options(task_dir=tmp_path, parallel=4))
    crawler = run_spider(PagesSpider, plan=plan, workers=Workers(replace(plan, discover=False, save=False)))
    assert "403" in crawler.spider.result.error
    assert [task.cancelled() for task in crawler.get_downloader_middleware(RobotsTxt)._rules.values()] == [True]
