"""When a rendered page is ready, and what its address and status are."""

import pytest

from support.downloads import USER_AGENT
from support.server import Reply, page, redirect

INTRO = (
    "<main><h1>Options</h1><p>" + "This page looks complete without its script. " * 8 + "</p><div id=late></div></main>"
)
ADD = "const add = () => late.innerHTML = '<p>timeout: seconds to wait</p>';"
ROUTER = """<body><nav><a href="#/a">A</a></nav><main id=app></main><script>
async function route() {
  const reply = await fetch(location.hash.slice(1) + '.md');
  app.innerHTML = reply.ok ? `<p>${await reply.text()}</p>` : '<h1>404 - Not found</h1>';
}
onhashchange = route; route();
</script>"""


@pytest.mark.parametrize(
    "script",
    [
        "setTimeout(add, 2000)",
        "onload = () => setTimeout(() => fetch('/slow').then(() => setTimeout(add, 800)), 1200)",
        "let n = 0; const id = setInterval(() => ++n == 20 && (add(), clearInterval(id)), 100)",
        "const t = Date.now(); (function wait() { new Date() - t >= 1500 ? add() : setTimeout(wait, 500) })()",
        "const x = new XMLHttpRequest(); x.open('GET', '/slow'); x.onload = add; x.send()",
        "import('/slow.js').then(add)",
        "requestIdleCallback(() => requestAnimationFrame(() => requestAnimationFrame(add)))",
        "var URL = 2, Node = 3; setTimeout(add, 1000)",
        "late.innerHTML = '<img src=/never>'; onload = add",
        "new Worker('/worker.js').onmessage = add",
        "late.animate({opacity: [0, 1]}, 1500).onfinish = add",
    ],
)
def test_late_content_is_caught(show, script):
    routes = {"/slow": Reply("{}", delay=0.3), "/slow.js": Reply("", delay=0.3), "/worker.js": "postMessage(1)"}
    result = show(INTRO, ADD + script, routes | {"/never": Reply(delay=60)})
    assert result.texts("#late p") == ["timeout: seconds to wait"]
    assert result.flags == ["rendered"]


@pytest.mark.parametrize(
    "script",
    [
        "setInterval(() => late.textContent = new Date().toISOString(), 50)",
        "setInterval(() => fetch('/poll?t=' + Date.now()), 100)",
        "(async () => { for (let n = 0; ; n++) await (await fetch('/poll?n=' + n)).text() })()",
        "(function draw() { late.textContent = Math.random(); requestAnimationFrame(draw) })()",
        "const worker = new Worker('data:text/javascript,'); setInterval(() => worker.postMessage('alive'), 100)",
        "alert('hello'); onbeforeunload = () => 'stay'; open('/poll')",
    ],
)
def test_a_page_that_never_rests_still_ends(show, script):
    result = show(INTRO, script, {"/poll": Reply("{}", delay=0.01)})
    assert result.texts("h1") == ["Options"]
    assert result.flags == ["rendered"]


def test_a_worker_that_never_answers_is_waited_for_again_once_it_is_asked_something_new(browser, serve):
    worker = "onmessage = ({data}) => data == 'draw' && setTimeout(postMessage, 200, 1)"
    script = f"{ADD} const worker = new Worker('/worker.js'); worker.onmessage = add; worker.postMessage('index');"
    asks = "setTimeout(() => worker.postMessage('draw'), 500)"
    pages = {"/plain": f"{INTRO}<script>{script}</script>", "/asks": f"{INTRO}<script>{script}{asks}</script>"}
    site = serve(pages | {"/worker.js": worker})
    results = [browser.render(site.url(path)) for path in ("/plain", "/plain", "/plain", "/asks")]
    assert [len(result.css("#late p")) for result in results] == [0, 0, 0, 1]


def test_a_log_without_end_is_cut(show):
    """Whether the page is also marked partial depends on whether it was caught between two lines."""
    result = show(INTRO, "setInterval(() => late.append('one more line of a log that never ends'), 20)")
    assert "one more line" in result.texts("#late")[0]


def test_a_request_that_gets_no_answer_marks_the_page_partial(show):
    result = show(INTRO, "fetch('/never')", {"/never": Reply(delay=120)})
    assert result.texts("h1") == ["Options"]
    assert result.flags == ["rendered", "partial"]


def test_a_failed_data_request_marks_the_page_partial(show):
    assert show(INTRO, "fetch('/data')", {"/data": Reply(status=502)}).flags == ["rendered", "partial"]


def test_an_optional_file_that_is_missing_changes_nothing(show):
    result = show(INTRO, "fetch('/_sidebar.md')")
    assert (result.status, result.flags) == (200, ["rendered"])


def test_a_page_about_an_error_is_no_error(browser, serve):
    site = serve({"/": ROUTER + "<script>fetch('/_sidebar.md')</script>", "/404.md": "404 means not found."})
    assert browser.render(site.url("/#/404")).status == 200


@pytest.mark.parametrize("length", [0, 160, 161, 162, 163])
def test_a_page_about_loading_is_not_loading(show, length):
    assert show(f"<h1>Loading</h1><p>显示加载中的图标。{'x' * length}</p><p>Use it while you wait.</p>").flags == [
        "rendered"
    ]


def test_a_page_wiped_by_a_late_script_keeps_its_content(show):
    # On a very slow machine the timer comes due by itself, before the page has been looked at.
    is_run_early = "performance.now() > new Event('now').timeStamp + 100"
    script = f"setTimeout(() => {is_run_early} && document.body.replaceChildren(), 2500)"
    assert show(INTRO, script).texts("h1") == ["Options"]


def test_each_hash_route_gives_its_own_content(browser, serve):
    site = serve({"/": ROUTER, "/a.md": "Alpha", "/b.md": Reply("Beta", delay=0.3), "/down.md": Reply(status=503)})
    for route, text in [("a", "Alpha"), ("b", "Beta"), ("b", "Beta"), ("a", "Alpha")]:
        result = browser.render(site.url(f"/#/{route}"))
        assert (result.url, result.css("main p::text").getall()) == (site.url(f"/#/{route}"), [text])
    assert browser.render(site.url("/#/gone")).status == 404
    assert browser.render(site.url("/#/down")).status == 503


@pytest.mark.parametrize("script", ["location.replace('%s')", "setTimeout(() => location = '%s', 1000)"])
@pytest.mark.parametrize(("target", "final", "status"), [("/hop", "/new", 200), ("/gone", "/gone", 404)])
def test_a_script_redirect_gives_the_targets_address_and_status(show, script, target, final, status):
    result = show("<p>Moved.</p>", script % target, {"/hop": redirect("/new"), "/new": Reply(page("New"), delay=0.2)})
    assert (result.url, result.status) == (result.site.url(final), status)
    assert "Moved" not in result.text


def test_an_error_without_a_body_keeps_its_status(browser, serve):
    site = serve({f"/{status}": Reply(status=status) for status in (204, 401, 404, 503)})
    assert [browser.render(site.url(path)).status for path in site.routes] == [204, 401, 404, 503]


@pytest.mark.parametrize(
    ("path", "kind"), [("/a.json", "application/json"), ("/a.pdf", "application/pdf"), ("/a.zip", "application/zip")]
)
def test_a_file_keeps_its_type(browser, serve, path, kind):
    site = serve({path: "{}", "/hop": redirect(path), "/script": f"<script>location = '{path}'</script>"})
    for start in (path, "/hop", "/script"):
        result = browser.render(site.url(start))
        assert (result.error, result.url, result.content_type, result.text) == (None, site.url(path), kind, "{}")


def test_text_in_another_encoding_comes_out_as_utf8(browser, serve):
    site = serve({"/": "<meta charset=gbk><p>安装指南</p>".encode("gbk")})
    result = browser.render(site.url())
    assert result.css("p::text").get() == "安装指南"
    assert result.css("meta::attr(charset)").getall() == ["utf-8"]


def test_half_a_character_does_not_cost_the_page(show):
    assert show("<p id=p></p>", "p.textContent = 'Cut ' + '😀'[0]").texts("p")[0].startswith("Cut ")


def test_the_cache_is_used_and_fonts_and_media_are_skipped(browser, serve):
    head = "<script src=/app.js></script><style>@font-face{font-family:x;src:url(/f.woff2)} *{font-family:x}</style>"
    html = page("One", "<p>Text.</p><video src=/v.mp4 autoplay></video>", head=head)
    site = serve({"/1": html, "/2": html, "/app.js": Reply("1", headers={"Cache-Control": "max-age=600"})})
    assert [browser.render(site.url(path)).status for path in ("/1", "/2")] == [200, 200]
    assert [path for path in site.paths if path != "/favicon.ico"] == ["/1", "/app.js", "/2"]
    assert {seen.headers["user-agent"] for seen in site.seen} == {USER_AGENT}
    assert {seen.headers["accept-language"] for seen in site.seen} == {"en"}


def test_cookies_set_by_a_script_reach_plain_requests(show, browser):
    result = show(INTRO, "document.cookie = 'pass=7'")
    browser.get(result.site.url("/image.png"))
    assert "pass=7" in result.site.seen[-1].headers["cookie"]


def test_pages_render_side_by_side(browser, serve):
    site = serve({"/": ROUTER} | {f"/{n}.md": f"Page {n}" for n in range(5)})
    browser.send(*(site.url(f"/#/{n}") for n in range(5)), render=True)
    assert [result.css("main p::text").get() for result in browser.receive()] == [f"Page {n}" for n in range(5)]


@pytest.mark.parametrize("name", ["Map", "Promise", "Set", "JSON", "URL", "Symbol", "eval", "MessageChannel"])
def test_a_page_may_define_its_own_globals(show, name):
    script = f"window.{name} = function () {{ this.size = 0 }}; setTimeout(() => p.textContent = 'Late text', 500)"
    assert show("<p id=p></p>", script, explore=True).texts("p") == ["Late text"]


def test_an_images_address_is_resolved_as_the_browser_does(show):
    result = show("<p>Figure</p><img id=picture>", "picture.src = origin + '/js/../a.png'")
    assert result.css("img::attr(src)").getall() == [result.site.url("/a.png")]


def test_a_route_whose_file_is_missing_is_a_404_in_any_words(browser, serve):
    script = (
        "fetch(location.hash.slice(2) + '.md').then(r => p.textContent = r.ok ? 'Short.' : 'Oops!'); fetch('extra.md')"
    )
    site = serve({"/": f"<p id=p></p><script>{script}</script>", "/here.md": "Short."})
    assert [browser.render(site.url(f"/#/{name}")).status for name in ("here", "gone")] == [200, 404]
