"""Bot checks, Accept-Language, and headers and bodies that are too long."""

import gzip
import json

import pytest

from support.commands import json_lines, webtoskill
from support.server import Reply, page, redirect

PROSE = "<p>The administrator of this website has set up a check to protect the server against scrapers.</p>" * 20
SOLVE = "document.cookie = 'solved=1'; fetch('/solved'); location = '/solved'"
ANUBIS = page(
    "Making sure",
    f"{PROSE}<script>{SOLVE}</script>",
    head='<script id="anubis_challenge" type="application/json">{}</script><meta http-equiv=refresh content="0; url=/solved">',
)
CHECK = page("One moment", f"{PROSE}<script>{SOLVE}</script>")
CHECKS = {
    "/cloudflare": Reply(CHECK, 200, {"cf-mitigated": "challenge"}),
    "/anubis": Reply(gzip.compress(ANUBIS.encode()), 200, {"Content-Encoding": "gzip"}),
    "/aws": Reply(CHECK, 202, {"x-amzn-waf-action": "challenge"}),
    "/vercel": Reply(CHECK, 429, {"X-Vercel-Mitigated": "challenge"}),
    "/moved": Reply("", 302, {"cf-mitigated": "challenge", "Location": "/solved"}),
}
both_ways = pytest.mark.parametrize("render", ["auto", "always"])


def events(folder, name):
    return [event for event in json_lines(folder / "crawl/crawl.log") if event["event"] == name]


@both_ways
def test_a_bot_check_is_blocked_and_never_run(serve, tmp_path, render):
    pages = {f"/page{number}": page(f"Page {number}") for number in range(len(CHECKS))}
    site = serve(CHECKS | pages)
    paths = [path for pair in zip(pages, CHECKS, strict=True) for path in pair]
    webtoskill("skill", *map(site.url, paths), "--render", render, "--task-dir", tmp_path)
    failed = events(tmp_path, "page.failed")
    assert {event["url"]: event["reason"] for event in failed} == dict.fromkeys(map(site.url, CHECKS), "blocked")
    assert [path for path in site.paths if path in CHECKS or path == "/solved"] == list(CHECKS)
    assert not any("solved" in seen.headers.get("cookie", "") for seen in site.seen)


@both_ways
def test_extract_reports_a_bot_check(serve, tmp_path, render):
    site = serve(CHECKS)
    report = json.loads(webtoskill("extract", site.url("/anubis"), "--render", render, cwd=tmp_path, status=1).stdout)
    assert "bot check (Anubis)" in str(report["notes"])
    assert "/solved" not in site.paths


def test_extract_refuses_a_saved_bot_check(tmp_path):
    (tmp_path / "saved.html").write_text(ANUBIS)
    assert "bot check (Anubis)" in webtoskill("extract", "saved.html", cwd=tmp_path, status=1).stdout


def test_a_streak_of_bot_checks_stops_the_run(serve, tmp_path):
    site = serve({"/": page("Home"), "*": CHECKS["/anubis"]})
    webtoskill(
        "skill", site.url(), *(site.url(f"/p{number}") for number in range(30)), "--task-dir", tmp_path, status=None
    )
    assert len([path for path in site.paths if path.startswith("/p")]) < 15


@both_ways
def test_the_site_stays_in_the_language_of_the_url(serve, tmp_path, render):
    def negotiating(language):
        def answer(request):
            wanted = request.headers.get("Accept-Language", "*")
            if "*" in wanted:
                return Reply("RangeError: Incorrect locale information provided", 500)
            if wanted[:2] in ("en", "zh") and wanted[:2] != language:
                return redirect("/elsewhere")
            return page(
                f"In {language}",
                head="<script>navigator.language.startsWith('en') && location.pathname.startsWith('/zh') && (location = '/elsewhere')</script>",
            )

        return answer

    routes = {"/zh-cn/a": negotiating("zh"), "/a": negotiating("fr"), "/en/a": negotiating("en")}
    routes["/strict"] = lambda request: (
        page("Strict") if request.headers["Accept-Language"] == "*" else Reply("None", 406)
    )
    routes["/long"] = Reply(page("Long"), headers={"Content-Security-Policy": "img-src " + "a.example " * 10_000})
    site = serve(routes)
    webtoskill("skill", *map(site.url, routes), "--render", render, "--task-dir", tmp_path)
    assert events(tmp_path, "page.failed") == []
    assert "/elsewhere" not in site.paths


@both_ways
def test_an_endless_body_is_called_too_large(serve, tmp_path, render):
    def endless(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n")
        while True:
            request.wfile.write(b"100000\r\n<!--" + b"x" * (0x100000 - 7) + b"-->\r\n")

    site = serve({"/": endless})
    said = webtoskill("skill", site.url(), "--render", render, "--task-dir", tmp_path, status=1).stderr
    assert "over the size limit of 64 MB" in said
    assert "Traceback" not in said
    assert site.paths.count("/") == 1
